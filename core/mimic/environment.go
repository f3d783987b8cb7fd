package mimic

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/core/sim/motion"
)

// ID names the environment in which a character follows reference motions.
const ID = "Mimic-v0"

// GoalKey is the keyword by which a policy with no encoder observes its next reference frame, as one with an encoder does.
const GoalKey = "observe_goal"

func init() {
	envs.Register(envs.Maker{
		ID: ID, Keywords: map[string]any{"motions": []string{}, "window_gap": 0, "held_out": 0.0, GoalKey: false}, Make: makeEnvironment,
		Score: envs.Score{Metric: "pose_error", Label: "pose error (m)", Direction: policy.Lower},
		Headlines: []envs.Headline{
			{Metric: "pose_error", Heading: "pose error", Unit: "m"}, {Metric: "root_drift", Heading: "root drift", Unit: "m"},
			{Metric: "fall", Heading: "fallen", Unit: "%"},
		},
		Example: map[string]any{"motions": []any{"walk"}},
	})
}

func makeEnvironment(in *envs.Input) (*envs.Environment, error) {
	task, err := findTask(in)
	if err != nil {
		return nil, err
	}
	in.Omit("motions", "window_gap", "held_out") // the task holds them
	actions, goal := task.Character.Actions(), in.Encoder || envs.Arg[bool](in, GoalKey)
	ofPolicy, ofEncoder := Observations(task, goal)
	e := &envs.Environment{
		Observations: max(ofPolicy, ofEncoder), MaxSteps: defaultLength(task), Metrics: metrics(goal),
		Actions:   env.Actions{Low: slices.Repeat([]float64{-1}, actions), High: slices.Repeat([]float64{1}, actions)},
		Simulator: simulator{task, goal},
	}
	e.Task = task
	return e, nil
}

// findTask takes the character and the clips that are given, and otherwise the humanoid and the shipped clips that are named.
func findTask(in *envs.Input) (*policy.Task, error) {
	task := policy.Task{Character: character.Humanoid()}
	if in.Task != nil {
		task = *in.Task
	}
	if in.Given("window_gap") {
		task.WindowGap = envs.Arg[int](in, "window_gap")
	}
	if task.WindowGap < 0 || task.WindowGap > motion.MaxFrames {
		return nil, &envs.ArgError{Key: "window_gap", Problem: fmt.Sprintf("must be from 0 to %d, not %d", motion.MaxFrames, task.WindowGap)}
	}
	if in.Given("motions") && in.Shipped == nil {
		return nil, &envs.ArgError{Key: "motions", Problem: "is for a spec: give a policy other motions with --motion"}
	}
	if len(task.Clips) == 0 {
		for _, name := range envs.Arg[[]string](in, "motions") {
			shipped, err := in.Shipped(name)
			if err != nil {
				return nil, &envs.ArgError{Key: "motions", Problem: "cannot be found: " + err.Error()}
			}
			clips, err := ClipsFor(task.Character, shipped.Task)
			if err != nil {
				return nil, err
			}
			task.Clips = append(task.Clips, clips...)
		}
	}
	if len(task.Clips) == 0 {
		return nil, errors.New("there is no motion to follow: give one (--motion), or name shipped ones in env.motions")
	}
	share := envs.Arg[float64](in, "held_out")
	if share < 0 || share > 0.5 {
		return nil, &envs.ArgError{Key: "held_out", Problem: fmt.Sprintf("must be from 0 to 0.5, not %g", share)}
	}
	if err := task.Check(); err != nil {
		return nil, err
	}
	task.Clips = holdOut(task.Clips, share)
	return &task, nil
}

// ClipsFor gives a task's clips to a character. They are retargeted if it has another number of bodies.
func ClipsFor(c *character.Character, t *policy.Task) ([]*motion.Clip, error) {
	clips := slices.Clone(t.Clips)
	for i := 0; i < len(clips) && len(c.Bodies) != len(t.Character.Bodies); i++ {
		var err error
		if clips[i], err = motion.Retarget(clips[i], t.Character, c); err != nil {
			return nil, fmt.Errorf("the motion %q is of %q: %w", t.Clips[i].Name, t.Character.Name, err)
		}
	}
	return clips, nil
}

// SeesGoal reports whether the policies of an environment observe their next reference frame.
func SeesGoal(e *envs.Environment) bool {
	s, ok := e.Simulator.(simulator)
	return ok && s.goal
}

// simulator is a character that follows a task's clips.
type simulator struct {
	task *policy.Task
	goal bool
}

func (s simulator) StateSize() int { return Rows(s.task) }

func (s simulator) StepCost() int {
	const bodySubstep = 1100
	return bodySubstep * len(s.task.Character.Bodies) * s.task.Character.World.Substeps
}

func (s simulator) Place(b *program.Builder, use envs.Use) envs.Dynamics {
	d := dynamics{References: NewReferences(b, s.task, use.MaxSteps), builder: b, goal: s.goal}
	if use.Training {
		return rewarded{d}
	}
	return d
}

// CheckLength refuses episodes whose reference frames would take too much memory.
func (s simulator) CheckLength(steps int) error {
	frames := 0
	for _, c := range s.task.Clips {
		frames += kept(c, steps)
	}
	if most := maxValues / s.task.Character.Width(); frames > most {
		return fmt.Errorf("episodes of %d steps need %d frames of these motions, over the limit of %d", steps, frames, most)
	}
	return nil
}

// DistinctEpisodes counts clips and first frames, which go no further than the shortest clip.
func (s simulator) DistinctEpisodes(most int64) int64 {
	gap := s.task.WindowGap
	if gap == 0 {
		return int64(len(s.task.Clips))
	}
	for _, c := range s.task.Clips {
		most = min(most, int64((Period(c)+gap-1)/gap))
	}
	return most * int64(len(s.task.Clips))
}

// StepsToShow follows the clip of that number to its end or, if it has a cycle, for a while.
func (s simulator) StepsToShow(episode uint32, most int) (int, error) {
	const cycleSeconds = 20
	if int64(episode) >= int64(len(s.task.Clips)) {
		return 0, fmt.Errorf("there is no clip %d among the policy's %d", episode, len(s.task.Clips))
	}
	clip := s.task.Clips[episode]
	steps := float64(len(clip.Frames) - 2) // the step onto the last frame puts the character back on the first
	if clip.Cycle > 0 {
		steps = max(steps, cycleSeconds/s.StepSeconds())
	}
	return max(1, int(min(steps, float64(most)))), nil
}

// Record gives the layout of a trajectory file.
func (s simulator) Record(state []float32) []float32 { return motion.WithFloor(state[:len(state)-1]) }

func (s simulator) Shove(state []float32, body int, impulse [3]float32) error {
	bodies := s.task.Character.Bodies
	if body < 0 || body >= len(bodies) {
		return fmt.Errorf("there is no body %d to shove", body)
	}
	velocity := state[7*len(bodies)+3*body:]
	for axis, push := range impulse {
		velocity[axis] += push / float32(bodies[body].Mass)
	}
	return nil
}

// TaskOf gives the character and the clips that a policy follows, or an error for one that follows none.
func TaskOf(p *policy.Policy) (*policy.Task, error) {
	if p.Task == nil {
		return nil, fmt.Errorf("it is a policy for %s, which follows no motion", p.Env)
	}
	return p.Task, nil
}

package deep

import (
	"errors"
	"fmt"
	"hash"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/sim/scene"
	"github.com/rollscope/rollscope/core/train"
)

// robot is one of MuJoCo's that is rewarded for its speed. It measures distance in metres, seconds until it falls or its time is up,
// and return, each as the mean of the same few greedy episodes.
type robot struct {
	learner    *train.Learner
	bodies     envs.Drawable
	evaluator  *rollout.Evaluator
	simulation *rollout.Simulation
	poser      *scene.Poser
	closers    []io.Closer
}

// NewRobot trains the spec of a recipe, whose task the program must have registered.
func NewRobot(backend ir.Backend, recipe demo.Recipe) (demo.Experiment, error) {
	learner, err := newLearner(backend, recipe)
	if err != nil {
		return nil, err
	}
	r := &robot{learner: learner, closers: []io.Closer{learner}}
	if err := r.compile(backend); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func (r *robot) compile(backend ir.Backend) error {
	var drawable bool
	if r.bodies, drawable = r.learner.World.Env.Simulator.(envs.Drawable); !drawable {
		return fmt.Errorf("%s has no robot to show", r.learner.World.Env.ID)
	}
	first, err := r.learner.Policy()
	if err != nil {
		return err
	}
	tests := r.learner.EvalSettings()
	tests.Episodes = testEpisodes
	if r.evaluator, err = rollout.NewEvaluator(backend, first, tests); err != nil {
		return err
	}
	r.closers = append(r.closers, r.evaluator)
	if r.simulation, err = rollout.NewSimulation(backend, first, tests, 0); err != nil {
		return err
	}
	r.closers = append(r.closers, r.simulation)
	if r.poser, err = r.bodies.Scene().NewPoser(backend, r.learner.World.Env.Simulator.StateSize(), r.bodies.Pose); err != nil {
		return err
	}
	r.closers = append(r.closers, r.poser)
	return nil
}

func (r *robot) Close() error { return closeAll(r.closers) }

func (r *robot) Outline() demo.Outline {
	l := r.learner
	return demo.Outline{
		Scene: l.World.Env.ID, Total: l.Total, Stride: l.Stride, StepsPerSecond: 1 / r.bodies.StepSeconds(), Actions: []demo.Action{}, Bodies: r.bodies.Scene(),
	}
}

func (r *robot) Step(bool) (*demo.Transition, error) { return nil, r.learner.Step() }

func (r *robot) Freeze() (demo.Snapshot, error) {
	p, err := r.learner.Policy()
	return &robotSnapshot{robot: r, policy: p}, err
}

func (r *robot) Measure(now demo.Snapshot) (map[string]float64, error) {
	result, err := test(r.evaluator, now.(*robotSnapshot).policy, 0, testEpisodes)
	if err != nil {
		return nil, err
	}
	step := r.bodies.StepSeconds()
	return map[string]float64{
		"return":   result.Score(),
		"distance": float64(result.Metrics["eval/episode_reward_forward"]) * step, // that reward is the speed
		"seconds":  float64(result.Steps) / testEpisodes * step,
	}, nil
}

func (r *robot) Remark(curve demo.Curve, done bool) demo.Remarks {
	last := len(curve["distance"]) - 1
	distance, seconds := curve["distance"][last], curve["seconds"][last]
	remarks := demo.Remarks{Figures: []demo.Figure{
		{Label: "Distance", Text: metres(distance)},
		{Label: "Episode lasts", Text: demo.Show(seconds) + " s"},
		{Label: "Test return", Text: demo.Show(curve["return"][last])},
	}}
	switch whole := float64(r.learner.World.MaxSteps) * r.bodies.StepSeconds(); {
	case !done || distance > 1:
	case seconds < curve["seconds"][0]/2:
		remarks.Notice = "It has learned to lose its balance at once. Every step costs more than it earns, so the best episode is the shortest."
	case seconds > whole/2:
		remarks.Notice = "It has learned to stay where it is. Under this reward, that pays better than any way of moving that it has found."
	}
	return remarks
}

func metres(distance float64) string { return demo.Show(math.Round(10*distance)/10) + " m" }

// robotSnapshot is a policy with its first test episode.
type robotSnapshot struct {
	robot   *robot
	policy  *policy.Policy
	moments []rollout.Moment // once it has been played
}

func (s *robotSnapshot) Hash(h hash.Hash) { hashLayers(h, s.policy.Layers) }

func (s *robotSnapshot) simulate() (_ []rollout.Moment, err error) {
	if s.moments == nil {
		s.moments, err = record(s.robot.simulation, s.policy)
	}
	return s.moments, err
}

func (s *robotSnapshot) Learned() (demo.Learned, error) {
	moments, err := s.simulate()
	if err != nil {
		return demo.Learned{}, err
	}
	l := demo.Learned{Kind: "bars", Caption: "How hard each motor is driven, on average, as a share of its strength", High: 1}
	for motor := range moments[0].Action {
		var sum float32
		for _, m := range moments[1:] {
			sum += min(1, max(m.Action[motor], -m.Action[motor]))
		}
		l.Labels, l.Values = append(l.Labels, strconv.Itoa(motor+1)), append(l.Values, sum/float32(len(moments)-1))
	}
	return l, nil
}

func (s *robotSnapshot) Play(uint32) (demo.Episode, error) {
	moments, err := s.simulate()
	if err != nil {
		return nil, err
	}
	var states []float32
	episode, speeds := &replay{}, 0.0
	for _, m := range moments {
		states, episode.rewards = append(states, m.State...), append(episode.rewards, m.Reward)
		speeds += float64(m.Metrics["reward_forward"])
	}
	poses, err := s.robot.poser.Poses(states)
	if err != nil {
		return nil, err
	}
	for pose := range slices.Chunk(poses, len(poses)/len(moments)) {
		episode.moments = append(episode.moments, demo.Moment{State: pose})
	}
	how := "time is up"
	if len(moments) <= s.robot.learner.World.MaxSteps {
		how = "it lost its balance"
	}
	episode.ending = fmt.Sprintf("%s after %s", how, metres(speeds*s.robot.bodies.StepSeconds()))
	return episode, nil
}

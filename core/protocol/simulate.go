package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/sim/character"
)

func init() {
	handlers["simulate"] = (*Conn).simulate
}

const (
	// cycleSeconds is how long a motion with a cycle is followed by default.
	cycleSeconds = 20
	// maxSimulated bounds the frames that the peer keeps, and that going back has to play again.
	maxSimulated = 3600
	maxImpulse   = 1000 // newton seconds
)

// watched are the metrics that go with each frame.
var watched = []string{"pose_error", "root_drift", "fall"}

// A simulateRequest has a policy that mimics as its data. It follows one clip from its start, with greedy actions.
type simulateRequest struct {
	withTask
	Clip    int64   `json:"clip"`
	Seconds float64 `json:"seconds"` // at most; by default the whole clip
	// Settings make it an episode of an evaluation instead, whose number is Clip.
	Settings *rollout.Settings `json:"settings"`
}

// A simulateStep asks for the frames that follow frame From, which may be one that has passed.
type simulateStep struct {
	From   int     `json:"from"`
	Frames int     `json:"frames"`
	Shoves []shove `json:"shoves"` // all of the episode's; those before From must be as they were
}

type shove struct {
	Frame   int        `json:"frame"`
	Body    int        `json:"body"`
	Impulse [3]float32 `json:"impulse"`
}

// simulated is the progress. Its spans hold float32 numbers for each frame from First on.
type simulated struct {
	Setting *setting `json:"setting,omitempty"` // in the first report

	First      int                      `json:"first"`
	Poses      span                     `json:"poses"`
	References span                     `json:"references"`
	Metrics    span                     `json:"metrics"` // those of watched
	Latents    span                     `json:"latents"`
	Means      map[string]jsonnum.Float `json:"means"` // of the metrics, over the steps up to the last frame
}

type setting struct {
	Character *character.Character `json:"character"`
	Steps     int                  `json:"steps"`
	Policy    inspectResult        `json:"policy"`
}

// A liveEpisode is a simulation that can go back, by playing its start again.
type liveEpisode struct {
	*rollout.Simulation
	steps, at int
	sums      [3]float64 // of watched
}

// simulate reports frame 0, and then the frames that each step asks for, until it is cancelled.
func (c *Conn) simulate(ctx context.Context, r *request) (reply, error) {
	if c.host.Backend == nil {
		return reply{}, errors.New("nothing is simulated live here: the page does that in the browser")
	}
	var ask simulateRequest
	if err := r.decode(&ask); err != nil {
		return reply{}, err
	}
	policy, err := ask.policy(r.Data)
	if err != nil {
		return reply{}, err
	}
	settings, err := ask.settings(policy)
	if err != nil {
		return reply{}, err
	}
	steps := min(settings.EpisodeLength/settings.ActionRepeat, maxSimulated)
	simulation, err := rollout.NewSimulation(c.host.Backend, policy, settings, uint32(ask.Clip))
	if err != nil {
		return reply{}, err
	}
	defer simulation.Close()
	e := &liveEpisode{Simulation: simulation, steps: steps}
	start, err := e.Now()
	if err != nil {
		return reply{}, err
	}
	r.report(e.describe([]rollout.Moment{start}, &setting{policy.Task.Character, steps, describe(policy)}))
	for {
		select {
		case <-ctx.Done():
			return reply{body: struct{}{}}, nil
		case step := <-r.steps:
			moments, err := e.play(step)
			if err != nil {
				return reply{}, err
			}
			r.report(e.describe(moments, nil))
		}
	}
}

func (ask simulateRequest) settings(p *policy.Policy) (rollout.Settings, error) {
	if _, err := mimic.TaskOf(p); err != nil {
		return rollout.Settings{}, err
	}
	if ask.Settings != nil {
		return ask.Settings.Resolve(p)
	}
	if ask.Clip < 0 || ask.Clip >= int64(len(p.Task.Clips)) || ask.Seconds < 0 {
		return rollout.Settings{}, fmt.Errorf("there is no clip %d of %g seconds among the policy's %d", ask.Clip, ask.Seconds, len(p.Task.Clips))
	}
	clip, step := p.Task.Clips[ask.Clip], p.Task.Character.World.Step
	steps := float64(len(clip.Frames) - 2) // the step onto the last frame puts the character back on the first
	if clip.Cycle > 0 {
		steps = max(steps, cycleSeconds/step)
	}
	length := max(1, int(min(steps, cmp.Or(ask.Seconds, math.Inf(1))/step, maxSimulated)))
	return rollout.Settings{EpisodeLength: length, ActionRepeat: 1}, nil
}

func (e *liveEpisode) play(m message) (moments []rollout.Moment, err error) {
	var ask simulateStep
	if err := m.decode(&ask); err != nil {
		return nil, err
	}
	if ask.From < 0 || ask.From > e.steps || ask.Frames < 0 || ask.Frames > e.steps-ask.From {
		return nil, fmt.Errorf("an episode of %d steps has no %d frames after frame %d", e.steps, ask.Frames, ask.From)
	}
	if ask.From < e.at {
		e.at, e.sums = 0, [3]float64{}
		if err := e.Reset(); err != nil {
			return nil, err
		}
	}
	for e.at < ask.From+ask.Frames {
		now, err := e.step(ask.Shoves)
		if err != nil {
			return nil, err
		}
		if e.at > ask.From {
			moments = append(moments, now)
		}
	}
	return moments, nil
}

func (e *liveEpisode) step(shoves []shove) (rollout.Moment, error) {
	for _, s := range shoves {
		if s.Frame != e.at {
			continue
		}
		if max(slices.Max(s.Impulse[:]), -slices.Min(s.Impulse[:])) > maxImpulse {
			return rollout.Moment{}, fmt.Errorf("the limit of a shove is %d newton seconds along each axis", maxImpulse)
		}
		if err := e.Shove(s.Body, s.Impulse); err != nil {
			return rollout.Moment{}, err
		}
	}
	now, err := e.Step()
	e.at++
	for i, name := range watched {
		e.sums[i] += float64(now.Metrics[name])
	}
	return now, err
}

// describe reports the moments that led up to now.
func (e *liveEpisode) describe(moments []rollout.Moment, first *setting) reply {
	var poses, references, metrics, latents []float32
	for _, m := range moments {
		poses, references, latents = append(poses, pose(m.State)...), append(references, pose(m.Reference)...), append(latents, m.Latent...)
		for _, name := range watched {
			metrics = append(metrics, m.Metrics[name])
		}
	}
	var data attachments
	body := simulated{
		Setting: first, First: e.at + 1 - len(moments), Means: map[string]jsonnum.Float{},
		Poses: attach(&data, poses), References: attach(&data, references), Metrics: attach(&data, metrics), Latents: attach(&data, latents),
	}
	for i, name := range watched {
		body.Means[name] = jsonnum.Float(e.sums[i] / float64(max(1, e.at)))
	}
	return reply{body, data}
}

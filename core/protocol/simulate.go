package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

func init() {
	handlers["simulate"] = (*Conn).simulate
}

// cycleSeconds is how long a motion with a cycle is followed by default.
const cycleSeconds = 20

// A simulateRequest has as its data a policy whose environment can be drawn in 3D.
type simulateRequest struct {
	withTask
	Episode uint32 `json:"episode"`
	// Settings are those of an evaluation. Without them actions are greedy, and a policy that mimics follows the clip whose
	// number is Episode, from its start.
	Settings *rollout.Settings `json:"settings"`
	Seconds  float64           `json:"seconds"` // at most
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
	e, err := newLiveEpisode(c.host.Backend, policy, settings, ask.Episode)
	if err != nil {
		return reply{}, err
	}
	defer e.close()
	if ask.Seconds > 0 {
		e.setting.Steps = int(min(float64(e.setting.Steps), max(1, ask.Seconds/e.setting.StepSeconds)))
	}
	for report, err := e.describe([]rollout.Moment{e.now}, &e.setting); ; {
		if err != nil {
			return reply{}, err
		}
		r.report(report)
		select {
		case <-ctx.Done():
			return reply{body: struct{}{}}, nil
		case step := <-r.steps:
			report, err = e.answer(step)
		}
	}
}

func (ask simulateRequest) settings(p *policy.Policy) (rollout.Settings, error) {
	if ask.Settings != nil || p.Task == nil {
		return *cmp.Or(ask.Settings, &rollout.Settings{}), nil
	}
	if int64(ask.Episode) >= int64(len(p.Task.Clips)) {
		return rollout.Settings{}, fmt.Errorf("there is no clip %d among the policy's %d", ask.Episode, len(p.Task.Clips))
	}
	clip, step := p.Task.Clips[ask.Episode], p.Task.Character.World.Step
	steps := float64(len(clip.Frames) - 2) // the step onto the last frame puts the character back on the first
	if clip.Cycle > 0 {
		steps = max(steps, cycleSeconds/step)
	}
	return rollout.Settings{EpisodeLength: max(1, int(min(steps, maxSimulated))), ActionRepeat: 1}, nil
}

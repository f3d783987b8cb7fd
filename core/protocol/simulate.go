package protocol

import (
	"context"
	"errors"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

func init() {
	handlers["simulate"] = (*Conn).simulate
}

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
	if err := r.Decode(&ask); err != nil {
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
	if ask.Settings != nil {
		return *ask.Settings, nil
	}
	e, err := envs.Of(p)
	if err != nil {
		return rollout.Settings{}, err
	}
	scripted, ok := envs.Part[envs.Scripted](e.Simulator)
	if !ok {
		return rollout.Settings{}, nil
	}
	steps, err := scripted.StepsToShow(ask.Episode, maxSimulated)
	return rollout.Settings{EpisodeLength: steps, ActionRepeat: 1}, err
}

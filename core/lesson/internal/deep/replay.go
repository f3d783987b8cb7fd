package deep

import (
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

// record plays a simulation's episode under a policy, and returns its start and the moment after each step.
func record(simulation *rollout.Simulation, p *policy.Policy) ([]rollout.Moment, error) {
	if err := simulation.Use(p); err != nil {
		return nil, err
	}
	var moments []rollout.Moment
	for now, err := simulation.Now(); ; now, err = simulation.Step() {
		if err != nil {
			return nil, err
		}
		if moments = append(moments, now); !now.Live {
			return moments, nil
		}
	}
}

// replay goes through a recorded episode, whatever actions it is given.
type replay struct {
	moments []demo.Moment
	rewards []float32 // of the step onto each moment
	ending  string
	at      int
}

func (r *replay) Now() demo.Moment { return r.moments[r.at] }

func (r *replay) Decide() (demo.Decision, error) { return demo.Decision{Kind: demo.None}, nil }

func (r *replay) Step(float32) (reward float32, ending string, _ error) {
	if r.at++; r.at == len(r.moments)-1 {
		ending = r.ending
	}
	return r.rewards[r.at], ending, nil
}

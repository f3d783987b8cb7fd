package env

import (
	"math"

	"github.com/rollscope/rollscope/core/graph"
)

// pendulum swings a rod up with a weak motor. The state is θ, which is 0 upright, and θ′.
// Version 1 limits the speed before it moves the rod; version 0 does so afterwards.
func pendulum(id string, limitFirst bool) Env {
	const (
		maxTorque = 2
		maxSpeed  = 8
		dt        = 0.05
	)
	return Env{
		ID: id, MaxSteps: 200, Actions: Actions{Low: []float64{-maxTorque}, High: []float64{maxTorque}},
		ObservationLow: []float64{-1, -1, -maxSpeed}, ObservationHigh: []float64{1, 1, maxSpeed},
		Reset: uniformStart(math.Pi, 1),
		Observe: func(state []graph.Float) []graph.Float {
			sin, cos := state[0].SinCos()
			return []graph.Float{cos, sin, state[1]}
		},
		Step: func(state, action []graph.Float, _ *graph.Random) Transition {
			theta, spin, torque := state[0], state[1], within(action[0], maxTorque)
			cost := graph.Sum(wrap(theta).Square(), spin.Square().Times(0.1), torque.Square().Times(0.001))
			sin, _ := theta.SinCos()
			spin = spin.Add(sin.Times(15).Add(torque.Times(3)).Times(dt))
			limited := within(spin, maxSpeed)
			if limitFirst {
				spin = limited
			}
			return Transition{State: []graph.Float{theta.Add(spin.Times(dt)), limited}, Reward: cost.Neg()}
		},
	}
}

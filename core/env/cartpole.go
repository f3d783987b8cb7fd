package env

import (
	"math"

	"github.com/rollscope/rollscope/core/graph"
)

// cartPole balances a pole on a cart (Barto, Sutton and Anderson, 1983). The state is x, x′, θ, θ′; action 1 pushes right.
func cartPole(id string, maxSteps int) Env {
	const (
		gravity    = 9.8
		force      = 10
		poleMass   = 0.1
		totalMass  = 1.1
		halfLength = 0.5
		dt         = 0.02
		maxX       = 2.4
		maxTheta   = 12 * math.Pi / 180
	)
	inf := math.Inf(1)
	return Env{
		ID: id, MaxSteps: maxSteps, Actions: Actions{Discrete: 2},
		ObservationLow: []float64{-2 * maxX, -inf, -2 * maxTheta, -inf}, ObservationHigh: []float64{2 * maxX, inf, 2 * maxTheta, inf},
		Reset: uniformStart(0.05, 0.05, 0.05, 0.05),
		Step: func(state, action []graph.Float, _ *graph.Random) Transition {
			x, speed, theta, spin := state[0], state[1], state[2], state[3]
			sin, cos := theta.SinCos()
			push := action[0].Times(2 * force).Plus(-force)

			thrust := push.Add(spin.Square().Mul(sin).Times(poleMass * halfLength)).Times(1 / totalMass)
			inertia := cos.Square().Times(-halfLength * poleMass / totalMass).Plus(halfLength * 4 / 3)
			angular := sin.Times(gravity).Sub(thrust.Mul(cos)).Div(inertia)
			linear := thrust.Sub(angular.Mul(cos).Times(poleMass * halfLength / totalMass))

			// Explicit Euler: positions move by the old velocities.
			x, theta = x.Add(speed.Times(dt)), theta.Add(spin.Times(dt))
			return Transition{
				State:      []graph.Float{x, speed.Add(linear.Times(dt)), theta, spin.Add(angular.Times(dt))},
				Reward:     graph.Const(1),
				Terminated: x.Abs().Greater(graph.Const(maxX)).Or(theta.Abs().Greater(graph.Const(maxTheta))),
			}
		},
	}
}

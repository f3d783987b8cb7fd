package env

import (
	"math"

	"github.com/rollscope/rollscope/core/graph"
)

// acrobot swings the tip of a two-link chain above a line, by a torque at the middle joint (Sutton, 1996).
// The state is θ1, θ2, θ1′, θ2′; the actions are the torques −1, 0 and 1.
func acrobot() Env {
	const dt = 0.2
	return Env{
		ID: "Acrobot-v1", MaxSteps: 500, Actions: Actions{Discrete: 3},
		ObservationLow: []float64{-1, -1, -1, -1, -4 * math.Pi, -9 * math.Pi}, ObservationHigh: []float64{1, 1, 1, 1, 4 * math.Pi, 9 * math.Pi},
		Reset: uniformStart(0.1, 0.1, 0.1, 0.1),
		Observe: func(state []graph.Float) []graph.Float {
			sin1, cos1 := state[0].SinCos()
			sin2, cos2 := state[1].SinCos()
			return []graph.Float{cos1, sin1, cos2, sin2, state[2], state[3]}
		},
		Step: func(state, action []graph.Float, _ *graph.Random) Transition {
			torque := action[0].Plus(-1)
			next := rungeKutta(state, dt, func(s []graph.Float) []graph.Float { return acrobotRates(s, torque) })
			next = []graph.Float{wrap(next[0]), wrap(next[1]), within(next[2], 4*math.Pi), within(next[3], 9*math.Pi)}
			_, upper := next[0].SinCos()
			_, lower := next[0].Add(next[1]).SinCos()
			reached := upper.Add(lower).Less(graph.Const(-1))
			return Transition{State: next, Reward: reached.Float().Plus(-1), Terminated: reached}
		},
	}
}

// acrobotRates is the state's derivative, for links of unit mass, length and inertia with their centres of mass halfway.
func acrobotRates(state []graph.Float, torque graph.Float) []graph.Float {
	theta1, theta2, spin1, spin2 := state[0], state[1], state[2], state[3]
	sin1, _ := theta1.SinCos()
	sin2, cos2 := theta2.SinCos()
	sin12, _ := theta1.Add(theta2).SinCos()

	d1, d2 := cos2.Plus(3.5), cos2.Times(0.5).Plus(1.25)
	phi2 := sin12.Times(4.9)
	phi1 := sin1.Times(14.7).Add(phi2).Sub(spin2.Square().Times(0.5).Add(spin1.Mul(spin2)).Mul(sin2))
	ratio := d2.Div(d1)
	second := torque.Add(phi1.Mul(ratio)).Sub(spin1.Square().Mul(sin2).Times(0.5)).Sub(phi2).Div(d2.Mul(ratio).Neg().Plus(1.25))
	first := d2.Mul(second).Add(phi1).Div(d1).Neg()
	return []graph.Float{spin1, spin2, first, second}
}

// rungeKutta takes one step of the classical fourth-order method.
func rungeKutta(y []graph.Float, dt float64, rates func([]graph.Float) []graph.Float) []graph.Float {
	along := func(from, rate []graph.Float, time float64) []graph.Float {
		to := make([]graph.Float, len(from))
		for i := range to {
			to[i] = from[i].Add(rate[i].Times(time))
		}
		return to
	}
	k1 := rates(y)
	k2 := rates(along(y, k1, dt/2))
	k3 := rates(along(y, k2, dt/2))
	k4 := rates(along(y, k3, dt))
	return along(y, along(along(along(k1, k2, 2), k3, 2), k4, 1), dt/6)
}

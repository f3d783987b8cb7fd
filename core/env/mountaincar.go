package env

import "github.com/rollscope/rollscope/core/graph"

var valleyLow, valleyHigh = []float64{-1.2, -0.07}, []float64{0.6, 0.07}

// mountainCar rocks a weak car out of a valley (Moore, 1990). The state is x and x′; the actions push left, not at all, and right.
func mountainCar() Env {
	return Env{
		ID: "MountainCar-v0", MaxSteps: 200, Actions: Actions{Discrete: 3}, Reset: parkInValley,
		ObservationLow: valleyLow, ObservationHigh: valleyHigh,
		Step: func(state, action []graph.Float, _ *graph.Random) Transition {
			t := drive(state, action[0].Plus(-1).Times(0.001), 0.5)
			t.Reward = graph.Const(-1)
			return t
		},
	}
}

// mountainCarContinuous pays 100 at the goal, and charges for the force used.
func mountainCarContinuous() Env {
	return Env{
		ID: "MountainCarContinuous-v0", MaxSteps: 999, Actions: Actions{Low: []float64{-1}, High: []float64{1}}, Reset: parkInValley,
		ObservationLow: valleyLow, ObservationHigh: valleyHigh,
		Step: func(state, action []graph.Float, _ *graph.Random) Transition {
			t := drive(state, within(action[0], 1).Times(0.0015), 0.45)
			t.Reward = t.Terminated.Float().Times(100).Sub(action[0].Square().Times(0.1))
			return t
		},
	}
}

func parkInValley(random *graph.Random) []graph.Float {
	return []graph.Float{random.Uniform(-0.6, -0.4), graph.Const(0)}
}

func drive(state []graph.Float, push graph.Float, goal float64) Transition {
	zero, wall, summit := graph.Const(0), graph.Const(-1.2), graph.Const(0.6)
	_, slope := state[0].Times(3).SinCos()
	speed := within(state[1].Add(push.Sub(slope.Times(0.0025))), 0.07)
	x := state[0].Add(speed).Clamp(wall, summit)
	speed = graph.Where(x.Equal(wall).And(speed.Less(zero)), zero, speed)
	return Transition{State: []graph.Float{x, speed}, Terminated: graph.Const(goal).LessEq(x).And(zero.LessEq(speed))}
}

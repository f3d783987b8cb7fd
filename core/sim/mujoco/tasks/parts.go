package tasks

import (
	"math"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
	"github.com/rollscope/rollscope/core/sim/mujoco"
)

const excludePositions = "exclude_current_positions_from_observation"

var infinity = math.Inf(1)

type interval struct{ low, high float64 }

// surrounds is low < x < high.
func (i interval) surrounds(x graph.Float) graph.Bool {
	return graph.Const(i.low).Less(x).And(x.Less(graph.Const(i.high)))
}

// contains is low ≤ x ≤ high.
func (i interval) contains(x graph.Float) graph.Bool {
	return graph.Const(i.low).LessEq(x).And(x.LessEq(graph.Const(i.high)))
}

func (i interval) clip(values ...graph.Float) []graph.Float {
	clipped := make([]graph.Float, len(values))
	for n, x := range values {
		clipped[n] = x.Clamp(graph.Const(i.low), graph.Const(i.high))
	}
	return clipped
}

// observable is what the tasks that clip a velocity or a force clip it to.
var observable = interval{-10, 10}

func sumOfSquares(values []graph.Float) (sum graph.Float) {
	for _, x := range values {
		sum = sum.Add(x.Square())
	}
	return sum
}

func sinCos(angles []graph.Float) (sines, cosines []graph.Float) {
	for _, angle := range angles {
		sin, cos := angle.SinCos()
		sines, cosines = append(sines, sin), append(cosines, cos)
	}
	return sines, cosines
}

// noise draws a number of some scale.
type noise func(random *graph.Random, scale float64) graph.Float

func uniform(random *graph.Random, scale float64) graph.Float { return random.Uniform(-scale, scale) }
func normal(random *graph.Random, scale float64) graph.Float  { return random.Normal().Times(scale) }

func perturbed(values []float64, random *graph.Random, draw noise, scale float64) []graph.Float {
	traced := fold.Constants(values)
	for i, x := range traced {
		traced[i] = x.Add(draw(random, scale))
	}
	return traced
}

// nearStart puts uniform noise on the position and the given kind on the velocity.
func (s *setup) nearStart(velocity noise) func(*graph.Random) (qpos, qvel []graph.Float) {
	scale := s.number("reset_noise_scale")
	return func(random *graph.Random) (qpos, qvel []graph.Float) {
		return perturbed(s.start.Qpos, random, uniform, scale), perturbed(s.start.Qvel, random, velocity, scale)
	}
}

// hidden is how many of qpos's first coordinates are left out of the observation: those that place the robot on the ground.
func (s *setup) hidden(horizontal int) int {
	if s.flag(excludePositions) {
		return horizontal
	}
	return 0
}

// progress rewards the speed along x, given the distance that a step covers.
func (s *setup) progress(distance func(step) graph.Float) term {
	weight := s.number("forward_reward_weight") / s.dt
	return term{"reward_forward", func(t step) graph.Float { return distance(t).Times(weight) }}
}

func firstCoordinate(t step) graph.Float { return t.after.Moved[0] }

// effort costs the square of the action.
func (s *setup) effort(name, key string) term {
	weight := s.number(key)
	return term{name, func(t step) graph.Float { return sumOfSquares(t.action).Times(-weight) }}
}

// survival rewards a healthy state and, unless told otherwise, ends an episode at any other. Before v5, the step that ends an
// episode is rewarded too.
func (s *setup) survival(r *rules, v5 bool, healthy func(*mujoco.Data) graph.Bool) {
	reward, terminates := s.number("healthy_reward"), s.flag("terminate_when_unhealthy")
	if terminates {
		r.terminated = func(d *mujoco.Data) graph.Bool { return healthy(d).Not() }
	}
	r.terms = append(r.terms, term{"reward_survive", func(t step) graph.Float {
		if terminates && !v5 {
			return graph.Const(reward)
		}
		return healthy(t.after).Float().Times(reward)
	}})
}

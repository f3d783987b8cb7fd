package envs

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
)

// CanFollow reports whether the agent can see after just when it has seen before: one step later, or at the start of the next episode.
// That is known only where it sees the state itself.
func (e *Environment) CanFollow(before, after []float32) (follows, known bool) {
	p, ok := e.Simulator.(plain)
	if !ok || p.env.Observe != nil || len(before) != p.stateSize || len(after) != p.stateSize {
		return false, false
	}
	const draws = 64
	var starts, successors [][]graph.Float
	for draw := range draws { // every input is a constant, so tracing computes the result
		random := graph.NewRandom(graph.Uint{}, graph.ConstUint(uint32(draw)), graph.Uint{}, 0)
		starts = append(starts, p.env.Reset(random))
		successors = append(successors, p.env.Step(fold.Constants(before), p.extremeAction(draw), random).State)
	}
	return amid(after, successors) || amid(after, starts), true
}

// extremeAction is the nth of the discrete actions, or of the corners of their box.
func (p plain) extremeAction(n int) []graph.Float {
	actions := p.env.Actions
	if actions.Discrete > 0 {
		return fold.Constants([]float64{float64(n % actions.Discrete)})
	}
	corner := slices.Clone(actions.Low)
	for i := range corner {
		if n>>(i%6)&1 == 1 {
			corner[i] = actions.High[i]
		}
	}
	return fold.Constants(corner)
}

// amid reports whether a point lies in the box around some samples, with room for the rarer ones and for rounding.
func amid(point []float32, samples [][]graph.Float) bool {
	for i, x := range point {
		low, high := math.Inf(1), math.Inf(-1)
		for _, sample := range samples {
			value := fold.Value(sample[i])
			low, high = min(low, value), max(high, value)
		}
		if room := (high-low)/2 + 1e-4*max(1, -low, high); float64(x) < low-room || float64(x) > high+room {
			return false
		}
	}
	return true
}

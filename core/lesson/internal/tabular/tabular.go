// Package tabular holds the experiments that need no network: bandits, and planning and learning on a grid.
//
// They are plain Go. To give the same bits on every processor they convert each product before adding it, as nn's host.go
// explains, and take nothing from package math but Sqrt.
package tabular

import (
	"math/rand/v2"
	"slices"
)

// The uses of random numbers. Each has a stream of its own, so that a student's episode has the luck of the agent's.
const (
	useLayout = iota
	useWorld
	useAgent
	useEpisodeWorld
	useEpisodeAgent
)

func stream(seed uint32, use uint64, episode uint32) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(seed), use<<32|uint64(episode)))
}

// epsilonGreedy is the probability of each action. The best ones share what is not spent on exploring.
func epsilonGreedy(values []float64, epsilon float64) []float64 {
	best, ties := slices.Max(values), 0.0
	for _, value := range values {
		if value == best {
			ties++
		}
	}
	probabilities := make([]float64, len(values))
	for i, value := range values {
		probabilities[i] = epsilon / float64(len(values))
		if value == best {
			probabilities[i] += (1 - epsilon) / ties
		}
	}
	return probabilities
}

// draw picks an index by its probability.
func draw(random *rand.Rand, probabilities []float64) (picked int) {
	left := float64(random.Float64())
	for i, p := range probabilities {
		if p > 0 && left >= 0 {
			picked, left = i, left-p
		}
	}
	return picked
}

// holdsNothing is the Close of an experiment that has no back end.
type holdsNothing struct{}

func (holdsNothing) Close() error { return nil }

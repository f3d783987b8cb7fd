package agent

import (
	"math"

	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/policy"
)

// running is moments on the host, in float64.
type running struct {
	count         float64
	mean, squares []float64
}

func newRunning(size int) running {
	r := running{priorCount, make([]float64, size), make([]float64, size)}
	for i := range r.squares {
		r.squares[i] = priorCount
	}
	return r
}

// addSums adds count vectors, given their sums and the sums of their squares (Chan, Golub and LeVeque, 1979).
func (r *running) addSums(count float64, sums, squares []float64) {
	for i, sum := range sums {
		shift := sum/count - r.mean[i]
		r.squares[i] += max(0, squares[i]-sum*sum/count) + shift*shift*r.count*count/(r.count+count)
		r.mean[i] += shift * count / (r.count + count)
	}
	r.count += count
}

// normaliser covers the first n components. No deviation is below floor.
func (r *running) normaliser(n int, floor, clip float64) *policy.Normaliser {
	to := &policy.Normaliser{Clip: float32(clip)}
	for i, mean := range r.mean[:n] {
		to.Mean, to.Std = append(to.Mean, float32(mean)), append(to.Std, float32(max(floor, r.std(i))))
	}
	return to
}

func (r *running) std(i int) float64 { return math.Sqrt(r.squares[i]/r.count + leastVariance) }

func (r *running) archive(ar archive.Archive) {
	archive.Value(ar, "count", &r.count)
	ar.Doubles("mean", &r.mean, archive.Exactly(len(r.mean)))
	ar.Doubles("squares", &r.squares, archive.Exactly(len(r.squares)))
}

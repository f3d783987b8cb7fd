package slmlab

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rollscope/rollscope/core/stats"
)

// noise is the change in strength that the lab puts down to chance.
const noise = 0.05

// Vector is the strength, speed and stability of one body in v2 and v3.
type Vector [3]float64

// Strength returns the share of the way from the random return to the solved one, for each return.
// It rounds to float32 as the lab does, because with whole-number returns a mean can land exactly on a threshold.
func (g Generation) Strength(returns []float64, b Baseline) []float64 {
	strengths := make([]float64, len(returns))
	for i, r := range returns {
		strengths[i] = float64((float32(r) - float32(b.Random)) / float32(b.Solved-b.Random))
		if g != V32 && r < b.Random {
			strengths[i] = 0
		}
	}
	return strengths
}

// Body returns the vector of a body with at least one row, from its returns and its total steps.
func (g Generation) Body(returns, steps []float64, b Baseline) Vector {
	if g == V32 {
		return peak(g.Strength(returns, b), steps, b)
	}
	return threshold(g.Strength(returns, b), steps, b)
}

func threshold(strengths, steps []float64, b Baseline) Vector {
	if len(strengths) < Window {
		return Vector{}
	}
	// means[j] is the mean of the full window that starts at row j.
	means := stats.TrailingMean(strengths, Window)[Window-1:]
	for i, s := range strengths {
		for j := max(0, i-Window+1); math.IsNaN(s) && j <= min(i, len(means)-1); j++ {
			means[j] = math.NaN()
		}
	}
	var best tally
	for _, m := range means {
		best.add(m)
	}
	reaches := func(level float64) int { return slices.IndexFunc(means, func(m float64) bool { return m >= level }) }
	v := Vector{best.max()}
	if j := reaches(1 - noise); j >= 0 {
		v[1] = b.Steps / steps[j]
	}
	if j := reaches(max(noise, min(v[0], 1)-noise)); j >= 0 {
		for i := j; i < len(strengths); i++ {
			if i == 0 || !(strengths[i]-strengths[i-1] < -noise) {
				v[2]++
			}
		}
		v[2] /= float64(len(strengths) - j)
	}
	return v
}

func peak(strengths, steps []float64, b Baseline) Vector {
	// On a plateau the means are equal but for rounding, which must not count as a rise or a fall.
	const rounding = 1e-12
	means := stats.TrailingMean(strengths, Window)
	k, rises := 0, 0.0
	for i, m := range means {
		if m > means[k]+rounding || math.IsNaN(means[k]) {
			k = i
		}
		if i > 0 && m >= means[i-1]-rounding {
			rises++
		}
	}
	v := Vector{means[k]}
	if steps[k] != 0 {
		v[1] = means[k] * b.Steps / steps[k]
	}
	if means[k] > 0 {
		v[2] = rises / float64(len(means)-1)
	}
	return v
}

// fitness is the root mean square in v2, and the mean absolute value after it.
func (g Generation) fitness(values ...float64) float64 {
	if g == V2 {
		return floats.Norm(values, 2) / math.Sqrt(float64(len(values)))
	}
	return floats.Norm(values, 1) / float64(len(values))
}

func meanVector(vectors []Vector) (mean Vector) {
	for i := range mean {
		mean[i] = Mean(component(vectors, i))
	}
	return mean
}

func component(vectors []Vector, i int) []float64 {
	values := make([]float64, len(vectors))
	for j, v := range vectors {
		values[j] = v[i]
	}
	return values
}

// FitnessSession returns the metrics of a session from the vectors of its bodies.
func (g Generation) FitnessSession(bodies []Vector) Metrics {
	v := meanVector(bodies)
	return Metrics{"strength": v[0], "speed": v[1], "stability": v[2], "fitness": g.fitness(v[:]...)}
}

// FitnessTrial returns the metrics of a trial from, for each body, its vector in each session.
func (g Generation) FitnessTrial(bodies [][]Vector) Metrics {
	var means []Vector
	var consistency tally
	for _, sessions := range bodies {
		means = append(means, meanVector(sessions))
		consistency.add(g.Consistency(sessions))
	}
	m, v := g.FitnessSession(means), meanVector(means)
	m["consistency"], m["fitness"] = consistency.mean(), g.fitness(v[0], v[1], v[2], consistency.mean())
	return m
}

// Consistency returns the share of the sessions that are not outliers.
func (g Generation) Consistency(sessions []Vector) float64 {
	if !slices.ContainsFunc(sessions, func(v Vector) bool { return v[0] != 0 }) {
		return 0
	}
	if len(sessions) == 2 {
		a, b := sessions[0][:], sessions[1][:]
		apart := floats.Distance(a, b, math.Inf(1)) / 3
		if g == V2 {
			apart = floats.Distance(a, b, 2) / math.Sqrt(3)
		}
		if apart <= noise {
			return 1
		}
		return 0
	}
	// The modified z-score of Iglewicz and Hoaglin, on distances from the median vector.
	var centre Vector
	for i := range centre {
		centre[i] = median(component(sessions, i))
	}
	distances := make([]float64, len(sessions))
	for j, v := range sessions {
		distances[j] = floats.Distance(v[:], centre[:], 2)
	}
	typical, inliers := median(slices.Clone(distances)), 0.0
	for _, d := range distances {
		if !(0.6745*d/typical > 3.5) {
			inliers++
		}
	}
	return inliers / float64(len(sessions))
}

func median(values []float64) float64 {
	if slices.ContainsFunc(values, math.IsNaN) {
		return math.NaN()
	}
	return stats.Quantile(values, 0.5)
}

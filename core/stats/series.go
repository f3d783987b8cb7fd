// Package stats holds the statistics for comparing runs: aggregates with bootstrap intervals, and
// the alignment, smoothing and thinning of curves.
//
// The aggregates follow Agarwal et al., "Deep Reinforcement Learning at the Edge of the Statistical
// Precipice" (NeurIPS 2021), as implemented by rliable.
package stats

import (
	"math"
	"slices"
)

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Pick returns the values at the given indices. It returns nil for nil.
func Pick[T any](values []T, indices []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = values[index]
	}
	return picked
}

// SmoothInto fills a slice as long as the curve with TensorBoard's debiased moving average, of weight w in [0, 1):
//
//	s ← w·s + (1 − w)·y, shown as s / (1 − wᵏ) after k points
func (c Curve) SmoothInto(smoothed []float64, w float64) {
	// Updating the debiased value itself is the same formula, and keeps a constant series exact.
	mean, power, gain := 0.0, 1.0, 0.0
	for i := 0; i < len(c.Y); i++ {
		// Once 1 − power is 1 the gain is settled, and four points can share a turn of the loop, which is dear in WebAssembly.
		for ; power < 1e-17 && i+4 < len(c.Y); i += 4 {
			y, s := (*[4]float64)(c.Y[i:]), (*[4]float64)(smoothed[i:])
			s[0] = mean + float64((y[0]-mean)*gain)
			s[1] = s[0] + float64((y[1]-s[0])*gain)
			s[2] = s[1] + float64((y[2]-s[1])*gain)
			mean = s[2] + float64((y[3]-s[2])*gain)
			s[3] = mean
		}
		power *= w
		gain = (1 - w) / (1 - power)
		mean += float64((c.Y[i] - mean) * gain)
		smoothed[i] = mean
	}
}

// WindowInto sets each of smoothed to the mean of the curve's points within width/2 of that point's x.
func (c Curve) WindowInto(smoothed []float64, width float64) {
	start, end, fresh, sum := 0, 0, 0, 0.0
	for i, x := range c.X {
		for ; end < len(c.X) && c.X[end] <= x+width/2; end++ {
			sum += c.Y[end]
		}
		for ; c.X[start] < x-width/2; start++ {
			sum -= c.Y[start]
		}
		if start >= fresh {
			// Summing afresh stops the rounding error of one huge value from lasting.
			sum, fresh = 0, end
			for _, v := range c.Y[start:end] {
				sum += v
			}
		}
		smoothed[i] = sum / float64(end-start)
	}
}

// TrailingMean returns, for each point, the mean of up to window points that end there.
// Missing points use up the window but are not counted; a window of none has the mean NaN.
func TrailingMean(y []float64, window int) []float64 {
	means := make([]float64, len(y))
	sum, n := 0.0, 0.0
	add := func(v, sign float64) {
		if Finite(v) {
			sum, n = sum+sign*v, n+sign
		}
	}
	for i, v := range y {
		if i%window == 0 {
			// Summing afresh stops the rounding error of one huge value from lasting.
			sum, n = 0, 0
			for _, earlier := range y[max(0, i-window+1):i] {
				add(earlier, 1)
			}
		} else if i >= window {
			add(y[i-window], -1)
		}
		add(v, 1)
		means[i] = math.NaN()
		if n > 0 {
			means[i] = sum / n
		}
	}
	return means
}

// Thin returns the indices, in order, of at most limit points (and at least 4) that draw like the
// whole line: both ends, and the lowest and highest point in each of equal stretches of x.
// x must not fall.
func Thin(x, y []float64, limit int) []int {
	last := len(x) - 1
	if len(x) <= max(limit, 4) {
		keep := make([]int, len(x))
		for i := range keep {
			keep[i] = i
		}
		return keep
	}
	stretches := max(1, (limit-2)/2)
	width := (x[last] - x[0]) / float64(stretches)
	keep := []int{0}
	for i, stretch := 1, 1; i < last; stretch++ {
		end := x[0] + width*float64(stretch)
		low, high, start := i, i, i
		for ; i < last && (x[i] <= end || stretch == stretches); i++ {
			if y[i] < y[low] || math.IsNaN(y[low]) {
				low = i
			}
			if y[i] > y[high] || math.IsNaN(y[high]) {
				high = i
			}
		}
		if i > start {
			keep = append(keep, min(low, high), max(low, high))
		}
	}
	return slices.Compact(append(keep, last))
}

// Smoothing is a window in units of x or, if that is 0, TensorBoard's weight.
type Smoothing struct {
	Weight, Window float64
	FewestPoints   int // of a curve that is smoothed at all
}

// Applies reports whether smoothing changes a curve.
func (s Smoothing) Applies(c Curve) bool {
	return (s.Weight > 0 || s.Window > 0) && len(c.X) >= s.FewestPoints
}

// Into smooths a curve into a slice of its length.
func (s Smoothing) Into(smoothed []float64, c Curve) {
	if s.Window > 0 {
		c.WindowInto(smoothed, s.Window)
	} else {
		c.SmoothInto(smoothed, s.Weight)
	}
}

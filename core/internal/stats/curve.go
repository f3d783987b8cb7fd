package stats

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Curve is a run's finite values at finite x that never falls. It has at least one point.
type Curve struct{ X, Y []float64 }

// First returns the x at which the curve starts.
func (c Curve) First() float64 { return c.X[0] }

// Last returns the x at which the curve ends.
func (c Curve) Last() float64 { return c.X[len(c.X)-1] }

// after returns the index of the first point beyond x.
func (c Curve) after(x float64) int {
	return sort.Search(len(c.X), func(i int) bool { return c.X[i] > x })
}

// level returns the mean of the points that share the x of point i.
func (c Curve) level(i int) float64 {
	start, end := i, i+1
	if i > 0 && c.X[i-1] == c.X[i] || end < len(c.X) && c.X[end] == c.X[i] {
		start, end = sort.SearchFloat64s(c.X, c.X[i]), c.after(c.X[i])
	}
	return Average(c.Y[start:end])
}

// Average returns the mean, summed in order so that every processor gives the same bits.
func Average(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// At interpolates linearly. It returns NaN beyond the curve's ends.
func (c Curve) At(x float64) float64 {
	i := c.after(x)
	switch {
	case i > 0 && c.X[i-1] == x:
		return c.level(i - 1)
	case i == 0 || i == len(c.X):
		return math.NaN()
	}
	left := c.level(i - 1)
	return left + (c.level(i)-left)*(x-c.X[i-1])/(c.X[i]-c.X[i-1])
}

// Final returns the mean of the points in the last share of the way to budget, or if there is none
// the last point before it. Like Best and Area, it needs a curve that starts by the budget.
func (c Curve) Final(budget, share float64) float64 {
	end := c.after(budget)
	start := c.after(budget - share*(budget-min(0, c.First())))
	if share == 1 {
		start = 0
	}
	return Average(c.Y[min(start, end-1):end])
}

// Best returns the highest value up to budget, or the lowest where lower is better.
func (c Curve) Best(budget float64, lowerIsBetter bool) float64 {
	if lowerIsBetter {
		return floats.Min(c.Y[:c.after(budget)])
	}
	return floats.Max(c.Y[:c.after(budget)])
}

// Area returns the area under the curve up to budget, by trapezoids, divided by its width.
func (c Curve) Area(budget float64) float64 {
	budget = min(budget, c.Last())
	end := c.after(budget)
	if budget == c.First() {
		return Average(c.Y[:end])
	}
	area := 0.0
	for i := 1; i < end; i++ {
		area += (c.X[i] - c.X[i-1]) * (c.Y[i] + c.Y[i-1]) / 2
	}
	area += (budget - c.X[end-1]) * (c.Y[end-1] + c.At(budget)) / 2
	return area / (budget - c.First())
}

// Grid returns the x values at which to align curves: all of theirs, or for a curve with more than
// limit points those that thinning keeps.
func Grid(curves []Curve, limit int) []float64 {
	var grid []float64
	for _, c := range curves {
		grid = append(grid, Pick(c.X, Thin(c.X, c.Y, limit))...)
	}
	slices.Sort(grid)
	return slices.Compact(grid)
}

// Band is a kind of band around the mean of runs.
type Band int

// The kinds of band.
const (
	Interval  Band = iota // Student's t interval of the mean
	Deviation             // one sample standard deviation on each side
	Range                 // from the lowest run to the highest
)

// Aligned is the mean of curves on a common grid. Low and High are NaN where fewer than two reach x.
type Aligned struct {
	Mean, Low, High []float64
	Counts          []int
}

// Align interpolates each curve on the grid, never beyond its ends, and summarises those present.
func Align(curves []Curve, grid []float64, band Band) Aligned {
	var a Aligned
	critical := map[int]float64{}
	values := make([]float64, 0, len(curves))
	for _, x := range grid {
		values = values[:0]
		for _, c := range curves {
			if v := c.At(x); !math.IsNaN(v) {
				values = append(values, v)
			}
		}
		n, mean, low, high := len(values), Average(values), math.NaN(), math.NaN()
		switch {
		case n < 2:
		case band == Range:
			low, high = floats.Min(values), floats.Max(values)
		default:
			half := stat.StdDev(values, nil)
			if band == Interval {
				if critical[n] == 0 {
					critical[n] = distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile((1 + Confidence) / 2)
				}
				half = critical[n] * stat.StdErr(half, float64(n))
			}
			low, high = mean-half, mean+half
		}
		a.Mean, a.Low, a.High, a.Counts = append(a.Mean, mean), append(a.Low, low), append(a.High, high), append(a.Counts, n)
	}
	return a
}

package stats

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"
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
	if i > 0 && c.X[i-1] == c.X[i] || i+1 < len(c.X) && c.X[i+1] == c.X[i] {
		return Average(c.Y[sort.SearchFloat64s(c.X, c.X[i]):c.after(c.X[i])])
	}
	return c.Y[i]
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

// Coarsen returns the curve's level at each x of a rising grid: that of the least-squares line through the points within half the
// distance to the nearer neighbour in the grid. Unlike their mean, that is not biased at the ends or where points are uneven.
func (c Curve) Coarsen(grid []float64) []float64 {
	levels := make([]float64, len(grid))
	for i, x := range grid {
		reach := (c.Last() - c.First()) / 2
		if i > 0 {
			reach = min(reach, (x-grid[i-1])/2)
		}
		if i+1 < len(grid) {
			reach = min(reach, (grid[i+1]-x)/2)
		}
		start, end := sort.SearchFloat64s(c.X, x-reach), c.after(x+reach)
		if end-start < 3 {
			levels[i] = c.At(min(max(x, c.First()), c.Last()))
		} else {
			levels[i] = Curve{c.X[start:end], c.Y[start:end]}.trendAt(x)
		}
	}
	return levels
}

// trendAt returns the value of the least-squares line, kept within the range of the points.
func (c Curve) trendAt(x float64) float64 {
	meanX, meanY := Average(c.X), Average(c.Y)
	covariance := 0.0
	for i := range c.X {
		covariance += float64((c.X[i] - meanX) * (c.Y[i] - meanY))
	}
	level := meanY + float64(covariance/squares(c.X, meanX)*(x-meanX))
	if !Finite(level) {
		level = meanY
	}
	return min(max(level, floats.Min(c.Y)), floats.Max(c.Y))
}

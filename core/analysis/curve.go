package analysis

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/stats"
)

// curve is the points of a pair of columns, put in order.
type curve struct {
	logs.Curve
	sheet          *logs.Sheet
	points         stats.Curve
	gaps, restarts []float64 // as in trace.Run
	averaged       bool      // over episodes
	summary        Series
	problems       table.Problems
}

// newCurve returns nil if the columns have no finite point.
func newCurve(sheet *logs.Sheet, columns logs.Curve) *curve {
	if columns.X.Len() == 0 || columns.Y.Len() == 0 {
		return nil
	}
	c := &curve{Curve: columns, sheet: sheet}
	x, y, gaps := c.finitePoints()
	if len(x) == 0 {
		return nil
	}
	first, last := x[0], x[len(x)-1]
	if rises(x) {
		c.points, c.gaps = stats.Curve{X: x, Y: y}, gapsBetween(gaps, 0, len(x))
	} else {
		first, last = c.order(x, y, gaps)
	}
	c.summarise(first, last)
	return c
}

// rises is slices.IsSorted for finite numbers, at a third of the cost.
func rises(x []float64) bool {
	for i := 1; i < len(x); i++ {
		if x[i] < x[i-1] {
			return false
		}
	}
	return true
}

func allFinite(values []float64) bool {
	for _, v := range values {
		if v-v != 0 {
			return false
		}
	}
	return true
}

func (c *curve) summarise(first, last float64) {
	y := c.points.Y
	c.summary = Series{
		Role: string(c.Role), X: c.X.Heading, Y: c.Y.Heading, Unit: c.Unit, Count: len(y), FirstX: Number(first), LastX: Number(last),
		LastY: Number(y[len(y)-1]), MinY: Number(floats.Min(y)), MaxY: Number(floats.Max(y)), MeanY: Number(stats.Average(y)),
	}
}

// ranges returns the minimum and maximum over runs, for a curve that is already their mean.
func (c *curve) ranges() [2]*table.Column { return c.sheet.Ranges[c.Y] }

// beside returns another column's value at each of the curve's points, or NaN.
func (c *curve) beside(column *table.Column) []float64 {
	at := map[float64]float64{}
	for _, pair := range table.Pairs(c.X, column) {
		at[pair[0]] = pair[1]
	}
	return collect(c.points.X, func(x float64) float64 {
		if v, ok := at[x]; ok {
			return v
		}
		return math.NaN()
	})
}

// finitePoints returns the columns' own cells where it can, so they must not be changed.
func (c *curve) finitePoints() (x, y []float64, gaps []gap) {
	x, y = c.X.Values(), c.Y.Values()
	nans := c.Y.NaNs()
	if c.X.Complete() && c.Y.Complete() && len(x) >= len(y) && nans == nil && allFinite(x) && allFinite(y) {
		return x[:len(y)], y, nil
	}
	x, y = make([]float64, 0, len(y)), make([]float64, 0, len(y))
	infinite, firstRow := 0, 0
	for row, pair := range table.Pairs(c.X, c.Y) {
		for ; len(nans) > 0 && int(nans[0]) < row; nans = nans[1:] {
			gaps = extendGaps(gaps, x, c.X.At(int(nans[0])), false)
		}
		if stats.Finite(pair[0]) && stats.Finite(pair[1]) {
			x, y = append(x, pair[0]), append(y, pair[1])
			continue
		}
		gaps = extendGaps(gaps, x, pair[0], true)
		if infinite == 0 {
			firstRow = row
		}
		infinite++
	}
	for _, row := range nans {
		gaps = extendGaps(gaps, x, c.X.At(int(row)), false)
	}
	if infinite > 0 {
		c.problems.Note(c.sheet.Line(firstRow), "%s of %q are left out as infinite", count(infinite, "point"), c.Y.Heading)
	}
	return x, y, meaningfulGaps(gaps, len(x))
}

// lines returns the line of the file from which each of the rising indices of finite points comes.
func (c *curve) lines(indices []int) (lines []int) {
	i := 0
	for row, pair := range table.Pairs(c.X, c.Y) {
		if !stats.Finite(pair[0]) || !stats.Finite(pair[1]) {
			continue
		}
		if len(lines) < len(indices) && indices[len(lines)] == i {
			lines = append(lines, c.sheet.Line(row))
		}
		i++
	}
	return lines
}

// order deals with x that falls. It sets the points, and returns their first and last x as logged.
// Many falls are rows out of order; a few are restarts.
func (c *curve) order(x, y []float64, gaps []gap) (first, last float64) {
	var falls []int
	small := 0
	for i := 1; i < len(x); i++ {
		if x[i] < x[i-1] {
			if falls = append(falls, i); !startsOver(x[0], x[i-1], x[i]) {
				small++
			}
		}
	}
	lines := c.lines(falls)
	if len(falls) > 1 && 3*len(falls) >= len(x) || small > 10+len(x)/200 {
		c.problems.Note(lines[0], "%s falls %d times, so the rows are sorted by it; if they are several runs, add a seed column", c.X.Heading, len(falls))
		order := make([]int, len(x))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(x[a], x[b]) })
		c.points, c.gaps = stats.Curve{X: stats.Pick(x, order), Y: stats.Pick(y, order)}, gapsBetween(gaps, 0, len(x))
		return c.points.First(), c.points.Last()
	}
	s, start := splice{curve: c}, 0
	for i, end := range append(falls, len(x)) {
		replaced := s.add(stats.Curve{X: x[start:end], Y: y[start:end]}, gapsBetween(gaps, start, end), nil)
		switch {
		case i == 0:
		case replaced == 0:
			c.problems.Note(lines[i-1], "%s falls from %s to %s, its start: the counter restarted, so the later points follow the earlier ones; "+
				"if these are separate runs, add a seed column", c.X.Heading, plain(x[start-1]), plain(x[start]))
		default:
			c.problems.Note(lines[i-1], "%s falls from %s to %s: the run was resumed, so newer points replace %s of %q",
				c.X.Heading, plain(x[start-1]), plain(x[start]), count(replaced, "older point"), c.Y.Heading)
		}
		start = end
	}
	return x[0], x[len(x)-1]
}

package analysis

import (
	"cmp"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/rollscope/rollscope/core/internal/logs"
	"github.com/rollscope/rollscope/core/internal/stats"
	"github.com/rollscope/rollscope/core/internal/table"
)

// curve is the points of a pair of columns, put in order.
type curve struct {
	logs.Curve
	sheet    *logs.Sheet
	points   stats.Curve
	summary  Series
	problems table.Problems
}

// newCurve returns nil if the columns have no finite point.
func newCurve(sheet *logs.Sheet, columns logs.Curve) *curve {
	if columns.X.Len() == 0 || columns.Y.Len() == 0 {
		return nil
	}
	c := &curve{Curve: columns, sheet: sheet}
	x, y := c.finitePoints()
	if len(x) == 0 {
		return nil
	}
	first, last := x[0], x[len(x)-1]
	if !slices.IsSorted(x) {
		x, y, first, last = c.order(x, y)
	}
	c.points = stats.Curve{X: x, Y: y}
	c.summary = Series{
		Role: string(c.Role), X: c.X.Heading, Y: c.Y.Heading, Unit: c.Unit, Count: len(x), FirstX: Number(first), LastX: Number(last),
		LastY: Number(y[len(y)-1]), MinY: Number(floats.Min(y)), MaxY: Number(floats.Max(y)), MeanY: Number(stats.Average(y)),
	}
	return c
}

// ranges returns the minimum and maximum over runs, for a curve that is already their mean.
func (c *curve) ranges() [2]*table.Column { return c.sheet.Ranges[c.Y] }

// finitePoints returns the columns' own cells where it can, so they must not be changed.
func (c *curve) finitePoints() (x, y []float64) {
	notFinite := func(v float64) bool { return !stats.Finite(v) }
	x, y = c.X.Values(), c.Y.Values()
	if c.X.Complete() && c.Y.Complete() && len(x) >= len(y) && !slices.ContainsFunc(x, notFinite) && !slices.ContainsFunc(y, notFinite) {
		return x[:len(y)], y
	}
	x, y = make([]float64, 0, len(y)), make([]float64, 0, len(y))
	infinite, firstRow := 0, 0
	for row, pair := range table.Pairs(c.X, c.Y) {
		if stats.Finite(pair[0]) && stats.Finite(pair[1]) {
			x, y = append(x, pair[0]), append(y, pair[1])
		} else if infinite++; infinite == 1 {
			firstRow = row
		}
	}
	if infinite > 0 {
		c.problems.Note(c.sheet.Line(firstRow), "%s of %q are left out as infinite", count(infinite, "point"), c.Y.Heading)
	}
	return x, y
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

// order deals with x that falls. It returns new points, and their first and last x as logged.
//
// A fall to a step inside the run is a resume, and the newer points win. A fall to the start is a
// restarted counter, and the second part follows the first. Many falls are rows out of order.
func (c *curve) order(x, y []float64) (orderedX, orderedY []float64, first, last float64) {
	var falls []int
	start, small := x[0], 0
	restarts := func(from, to float64) bool { return to <= start+(from-start)/100 }
	for i := 1; i < len(x); i++ {
		if x[i] < x[i-1] {
			if falls = append(falls, i); !restarts(x[i-1], x[i]) {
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
		return stats.Pick(x, order), stats.Pick(y, order), x[order[0]], x[order[len(x)-1]]
	}
	offset := 0.0
	for i := range x {
		if len(falls) > 0 && falls[0] == i {
			if restarts(x[i-1], x[i]) {
				offset, start = orderedX[len(orderedX)-1]-min(x[i], 0), x[i]
				c.problems.Note(lines[0], "%s falls from %s to %s, its start: the counter restarted, so the later points follow the earlier ones; "+
					"if these are separate runs, add a seed column", c.X.Heading, plain(x[i-1]), plain(x[i]))
			} else {
				keep := sort.SearchFloat64s(orderedX, x[i]+offset)
				c.problems.Note(lines[0], "%s falls from %s to %s: the run was resumed, so newer points replace %s of %q",
					c.X.Heading, plain(x[i-1]), plain(x[i]), count(len(orderedX)-keep, "older point"), c.Y.Heading)
				orderedX, orderedY = orderedX[:keep], orderedY[:keep]
			}
			falls, lines = falls[1:], lines[1:]
		}
		orderedX, orderedY = append(orderedX, x[i]+offset), append(orderedY, y[i])
	}
	return orderedX, orderedY, x[0], x[len(x)-1]
}

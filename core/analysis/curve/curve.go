// Package curve turns a pair of logged columns into a run's curve: finite, in order, with its gaps and restarts.
package curve

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/stats"
)

// Curve is one run's values of one metric: the finite points of a pair of columns, put in order.
type Curve struct {
	logs.Curve
	Sheet  *logs.Sheet
	Points stats.Curve
	// Gaps holds the first x of each stretch of values that are not finite, and restarts where the log went back or was continued. Both rise.
	Gaps, Restarts []float64
	DivergedFor    float64 // how far in x the log goes on after it has diverged
	Averaged       bool    // over episodes
	Summary        report.Series
	Problems       table.Problems

	// The rest is set in a copy that is drawn.
	RunName string
	// Low and High are the lowest and highest run at each point, of a curve that is already a mean of runs.
	Low, High []float64
	// Worst is set if the run diverged. It stands for the run in its group from there on.
	Worst *float64
}

// New returns nil if the columns have no finite point.
func New(sheet *logs.Sheet, columns logs.Curve) *Curve {
	if columns.X.Len() == 0 || columns.Y.Len() == 0 {
		return nil
	}
	c := &Curve{Curve: columns, Sheet: sheet}
	x, y, gaps := c.finitePoints()
	if len(x) == 0 {
		return nil
	}
	first, last := x[0], x[len(x)-1]
	if rises(x) {
		c.Points, c.Gaps = stats.Curve{X: x, Y: y}, gapsBetween(gaps, 0, len(x))
	} else {
		first, last = c.order(x, y, gaps)
	}
	if _, diverged := c.DivergedAt(); diverged {
		c.DivergedFor = gaps[len(gaps)-1].width()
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

// AllFinite reports whether no value is NaN or infinite.
func AllFinite(values []float64) bool {
	for _, v := range values {
		if v-v != 0 {
			return false
		}
	}
	return true
}

func (c *Curve) summarise(first, last float64) {
	y := c.Points.Y
	c.Summary = report.Series{
		Role: string(c.Role), X: c.X.Heading, Y: c.Y.Heading, Unit: c.UnitName(), Count: len(y), FirstX: report.Number(first), LastX: report.Number(last),
		LastY: report.Number(y[len(y)-1]), MinY: report.Number(floats.Min(y)), MaxY: report.Number(floats.Max(y)), MeanY: report.Number(stats.Average(y)),
	}
}

// Ranges returns the minimum and maximum over runs, for a curve that is already their mean.
func (c *Curve) Ranges() [2]*table.Column { return c.Sheet.Ranges[c.Y] }

// beside returns another column's value at each of the curve's points, or NaN.
func (c *Curve) beside(column *table.Column) []float64 {
	at := map[float64]float64{}
	for _, pair := range table.Pairs(c.X, column) {
		at[pair[0]] = pair[1]
	}
	return collect.Map(c.Points.X, func(x float64) float64 {
		if v, ok := at[x]; ok {
			return v
		}
		return math.NaN()
	})
}

// finitePoints returns the columns' own cells where it can, so they must not be changed.
func (c *Curve) finitePoints() (x, y []float64, gaps []gap) {
	x, y = c.X.Values(), c.Y.Values()
	nans := c.Y.NaNs()
	if c.X.Complete() && c.Y.Complete() && len(x) >= len(y) && nans == nil && AllFinite(x) && AllFinite(y) {
		return x[:len(y)], y, nil
	}
	x, y = make([]float64, 0, len(y)), make([]float64, 0, len(y))
	infinite, firstRow := 0, 0
	for row, pair := range table.Pairs(c.X, c.Y) {
		for ; len(nans) > 0 && int(nans[0]) < row; nans = nans[1:] {
			gaps = extendGaps(gaps, x, c.X.At(int(nans[0])), false)
		}
		if stats.Finite(pair[0]) && stats.Finite(pair[1]) {
			x = append(x, pair[0])
			y = append(y, pair[1])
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
		c.Problems.Note(c.Sheet.Line(firstRow), "%s of %q are left out as infinite", phrase.Count(infinite, "point"), c.Y.Heading)
	}
	return x, y, meaningfulGaps(gaps, len(x))
}

// lines returns the line of the file from which each of the rising indices of finite points comes.
func (c *Curve) lines(indices []int) (lines []int) {
	i := 0
	for row, pair := range table.Pairs(c.X, c.Y) {
		if !stats.Finite(pair[0]) || !stats.Finite(pair[1]) {
			continue
		}
		if len(lines) < len(indices) && indices[len(lines)] == i {
			lines = append(lines, c.Sheet.Line(row))
		}
		i++
	}
	return lines
}

// order deals with x that falls. It sets the points, and returns their first and last x as logged.
// Many falls are rows out of order; a few are restarts.
func (c *Curve) order(x, y []float64, gaps []gap) (first, last float64) {
	var falls []int
	small := 0
	for i := 1; i < len(x); i++ {
		if x[i] < x[i-1] {
			falls = append(falls, i)
			if !startsOver(x[0], x[i-1], x[i]) {
				small++
			}
		}
	}
	lines := c.lines(falls)
	if len(falls) > 1 && 3*len(falls) >= len(x) || small > 10+len(x)/200 {
		c.Problems.Note(lines[0], "%s falls %d times, so the rows are sorted by it; if they are several runs, add a seed column", c.X.Heading, len(falls))
		order := make([]int, len(x))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(x[a], x[b]) })
		c.Points = stats.Curve{X: stats.Pick(x, order), Y: stats.Pick(y, order)}
		c.Gaps = gapsBetween(gaps, 0, len(x))
		return c.Points.First(), c.Points.Last()
	}
	s, start := splice{Curve: c}, 0
	for i, end := range append(falls, len(x)) {
		replaced := s.add(stats.Curve{X: x[start:end], Y: y[start:end]}, gapsBetween(gaps, start, end), nil)
		switch {
		case i == 0:
		case replaced == 0:
			c.Problems.Note(lines[i-1], "%s falls from %s to %s, its start: the counter restarted, so the later points follow the earlier ones; "+
				"if these are separate runs, add a seed column", c.X.Heading, phrase.Plain(x[start-1]), phrase.Plain(x[start]))
		default:
			c.Problems.Note(lines[i-1], "%s falls from %s to %s: the run was resumed, so newer points replace %s of %q",
				c.X.Heading, phrase.Plain(x[start-1]), phrase.Plain(x[start]), phrase.Count(replaced, "older point"), c.Y.Heading)
		}
		start = end
	}
	return x[0], x[len(x)-1]
}

// Average turns the returns of single episodes into the trailing mean of so many, unless that is 0.
func (c *Curve) Average(episodes int) {
	if episodes > 0 && (c.Kind == logs.Episode || c.Kind == logs.Unstated) {
		c.Points.Y, c.Averaged = stats.TrailingMean(c.Points.Y, episodes), true
	}
}

// PointKind says what one of the curve's points is, after any averaging.
func (c *Curve) PointKind() logs.Kind {
	if c.Averaged {
		return logs.Lagging
	}
	return c.Kind
}

// ShownAs returns a copy of the curve for drawing, under the name of its run.
func (c *Curve) ShownAs(run string) *Curve {
	shown := *c
	shown.RunName = run
	if ranges := c.Ranges(); ranges[0] != nil && ranges[1] != nil {
		shown.Low, shown.High = c.beside(ranges[0]), c.beside(ranges[1])
	}
	return &shown
}

package packing

import (
	"math"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/lines"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/scoring"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/stats"
)

// reducer makes the curves of one panel small: at common x, which then cost nothing, and in about 200 steps of y.
type reducer struct {
	stats.Smoothing
	grid     []float64
	from, to float64 // the x that the view shows
	// roundShown is for the points in that stretch, and round for the rest.
	roundShown, round func(y float64) float64
	smoothed          []float64 // has room for any of the curves
}

func (p *packer) newReducer(curves []*curve.Curve, metric string, drawn bool, smoothing stats.Smoothing) reducer {
	longest := slices.Max(collect.Map(curves, func(c *curve.Curve) int { return len(c.Points.X) }))
	r := reducer{Smoothing: smoothing, smoothed: make([]float64, longest)}
	log := drawn && p.View.XScale.Log
	first, last := curve.Span(curves, log)
	if !stats.Finite(last - first) {
		log, first, last = false, curves[0].Points.First(), curves[0].Points.Last()
	}
	r.from, r.to = first, last
	if low, high := runset.XRange(p.View, curves); drawn && max(low, first) < min(high, last) {
		r.from, r.to = max(low, first), min(high, last)
	}
	r.grid = r.newGrid(first, last, min(p.Points, max(2, longest)), log)

	r.round = func(y float64) float64 { return stats.Round(y, 3) }
	r.roundShown = r.round
	if hasOwnScale(p.View, metric) {
		return r
	}
	var shown, all []float64
	for _, c := range curves {
		points := r.points(c)
		for i, y := range points[1] {
			all = append(all, y)
			if r.shows(points[0][i]) {
				shown = append(shown, y)
			}
		}
	}
	r.round, r.roundShown = roundingFor(all, r.round), roundingFor(shown, r.round)
	return r
}

func (r reducer) shows(x float64) bool { return x >= r.from && x <= r.to }

// newGrid returns at most n values of x. A view that shows only a part of the curves spends two thirds of them there.
func (r reducer) newGrid(first, last float64, n int, log bool) []float64 {
	outside := n / 3
	if outside < 2 || r.from == first && r.to == last {
		return roundGrid(r.from, r.to, n, log)
	}
	grid := collect.Filter(roundGrid(first, last, outside, log), func(x float64) bool { return !r.shows(x) })
	grid = append(grid, roundGrid(r.from, r.to, n-len(grid), log)...)
	slices.Sort(grid)
	return grid
}

// roundingFor returns the rounding that divides the range of some values into about 200 steps, if they have a range.
func roundingFor(values []float64, otherwise func(float64) float64) func(float64) float64 {
	values = collect.Filter(values, stats.Finite)
	if len(values) == 0 {
		return otherwise
	}
	steps := stats.RoundSteps(slices.Min(values), slices.Max(values), 150)
	if len(steps) < 2 {
		return otherwise
	}
	step := stats.Round(steps[1]-steps[0], 1)
	return func(y float64) float64 { return stats.Round(math.Round(y/step)*step, 13) + 0 }
}

// hasOwnScale reports whether any panel of the metric may show only a small part of its range.
func hasOwnScale(v view.View, metric string) bool {
	for key := range v.YScales {
		if strings.HasPrefix(key+"|", metric+"|") {
			return true
		}
	}
	return v.ClipOutliers
}

// roundGrid returns n values from one end to the other, with no more digits than they need.
func roundGrid(from, to float64, n int, log bool) []float64 {
	grid := lines.NewFrame(from, to, n-1, log)
	for i := 1; i < n-1; i++ {
		if to-from > 100*float64(n) && (!log || from >= 100) {
			grid[i] = math.Round(grid[i])
		} else {
			grid[i] = stats.Round(grid[i], 7)
		}
	}
	return slices.Compact(grid)
}

// points returns x, y, and the lowest and highest run if the curve has them. A NaN in y is a gap.
func (r reducer) points(c *curve.Curve) [][]float64 {
	series := [][]float64{c.Points.Y}
	if r.Applies(c.Points) {
		series[0] = r.smoothed[:len(c.Points.Y)]
		r.Into(series[0], c.Points)
	}
	if c.Low != nil {
		series = append(series, c.Low, c.High)
	}
	points := [][]float64{slices.Clone(c.Points.X[:min(len(c.Points.X), len(r.grid))])}
	if len(c.Points.X) > len(r.grid) {
		points[0] = r.gridWithin(c.Points)
	}
	for _, y := range series {
		if len(c.Points.X) > len(r.grid) {
			points = append(points, stats.Curve{X: c.Points.X, Y: y}.Coarsen(points[0]))
		} else {
			points = append(points, slices.Clone(y))
		}
	}
	if last := len(c.Gaps) - 1; last >= 0 && c.Gaps[last] > c.Points.Last() { // it diverged
		kept, _ := slices.BinarySearch(points[0], c.Gaps[last])
		points[0] = append(points[0][:kept], c.Gaps[last])
		for i := 1; i < len(points); i++ {
			points[i] = append(points[i][:kept], math.NaN())
		}
	}
	return points
}

// gridWithin returns the part of the grid that a curve covers, or else its end.
func (r reducer) gridWithin(c stats.Curve) []float64 {
	// A run that ends just short of a point still has it, or few would reach the last.
	slack := (1 - scoring.NearlyThere) * min(c.Last()-c.First(), r.to-r.from)
	if grid := collect.Filter(r.grid, func(x float64) bool { return x >= c.First()-slack && x <= c.Last()+slack }); len(grid) > 0 {
		return grid
	}
	return []float64{c.Last()}
}

func (r reducer) sheet(run runset.RunCurve, metric, axis string) *logs.Sheet {
	s := &logs.Sheet{Table: &table.Table{}, Format: run.Format, Unit: run.Curve.Unit}
	points := r.points(run.Curve)
	if _, counted := runset.CountedAxes[axis]; counted || axis == view.StepsAxis {
		axis = "(x)"
	}
	name := metric
	if metric == view.Return {
		name = run.Curve.Y.Name
	}
	s.AddValues(axis, points[0])
	for i, values := range points[1:] {
		column := s.Add([]string{name, "(lowest)", "(highest)"}[i])
		for row, y := range values {
			if r.shows(points[0][row]) {
				column.Log(row, r.roundShown(y))
			} else {
				column.Log(row, r.round(y))
			}
		}
	}
	if len(points) > 2 {
		s.Ranges = map[*table.Column][2]*table.Column{s.Columns[1]: {s.Columns[2], s.Columns[3]}}
	}
	if metric == view.Return {
		c := run.Returns.Curve
		c.X, c.Y, c.Unit, c.Kind = s.Columns[0], s.Columns[1], s.Unit, logs.Batch
		s.Curves = []logs.Curve{c}
	}
	return s
}

package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/lines"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/stats"
)

const scoreDigits = 8

// reduce returns the runs with a small sheet for each curve, and sets the pack's view and what it says of itself.
// Each run keeps the score that it has in full.
func (p *packing) reduce(ctx context.Context, pack *Pack) ([]*logs.Run, error) {
	runs := map[*member]*logs.Run{}
	for _, i := range p.chosen {
		runs[p.runs[i]] = p.newRun(p.runs[i], p.runs[i])
	}
	v := p.packedView()
	v.X, v.Y, v.ColumnAliases = "", "", nil
	var smoothing lines.Smoothing
	pack.Reduced = "The data is reduced: values are rounded, and only the curves that were shown are kept."
	if pack.Longest > p.Points {
		// Smoothing fewer points would give another picture, so it is done first.
		pack.Reduced = fmt.Sprintf("The data is reduced: each curve has at most %d rounded points, each fitted to its stretch", p.Points)
		smoothing = v.smoother()
		if v.smoothingText() != "" && pack.Longest >= smoothing.FewestPoints {
			pack.Reduced += " after smoothing by " + v.smoothingText()
		}
		pack.Reduced += ", so spikes are lost."
		v.Smoothing, v.SmoothWindow = new(0.0), 0
	}
	pack.View, pack.Reduced = v, pack.Reduced+" Scores are those of the full logs."

	// The return along its own x comes first, as it is the curve that is scored.
	axis := cmp.Or(v.Axis, stepsAxis)
	curves := [][2]string{{returnMetric, stepsAxis}}
	for _, metric := range v.metrics() {
		if wanted := [2]string{metric, axis}; wanted != curves[0] {
			curves = append(curves, wanted)
		}
	}
	for _, c := range curves {
		tracks, err := p.tracksOf(ctx, c[0], c[1])
		if err != nil {
			return nil, err
		}
		for _, panel := range p.panelsOf(p.chosen, tracks) {
			r := p.newReducer(tracksIn(panel.runs), c[0], c[1] == axis, smoothing)
			for _, run := range panel.runs {
				runs[run.member].Sheets = append(runs[run.member].Sheets, r.sheet(run, c[0], c[1]))
			}
		}
	}
	scored := p.scored(p.Used)
	for _, panel := range panels(scored.members) {
		for _, m := range panel.members {
			packed := runs[p.runs[p.names.whole[m.Name]]].Packed
			if packed.Scoring, packed.Budget, packed.Score = v.scoring(), float64(scored.Scoring.Budgets[panel.name]), nil; hasScore(m) {
				packed.Score = new(stats.Round(min(max(scoreOf(m), -1e300), 1e300), scoreDigits))
			}
		}
	}
	var all []*logs.Run
	for _, i := range p.chosen {
		m := p.runs[i]
		if m.used != nil && m.used.sheet.Final {
			runs[m].Sheets = []*logs.Sheet{finalSheet(m)}
		}
		if m.used != nil && m.used.isEmpty() {
			runs[m].Sheets = slices.Insert(runs[m].Sheets, 0, neverFiniteSheet(m))
		}
		if runs[m].Sheets != nil {
			all = append(all, runs[m])
		}
	}
	return all, nil
}

func finalSheet(m *member) *logs.Sheet {
	s := &logs.Sheet{Table: &table.Table{}, Format: m.Format, Final: true}
	c := m.used.Curve
	c.X, c.Y = s.AddValues("(x)", []float64{0}), s.AddValues(c.Y.Name, []float64{float64(m.used.summary.LastY)})
	s.Curves = []logs.Curve{c}
	return s
}

func neverFiniteSheet(m *member) *logs.Sheet {
	s := &logs.Sheet{Table: &table.Table{}, Format: m.Format, Unit: m.used.Unit}
	c := m.used.Curve
	c.X, c.Y = s.AddValues("(x)", []float64{float64(m.used.summary.FirstX), float64(m.used.summary.LastX)}), s.Add(c.Y.Name)
	c.Y.Log(0, math.NaN())
	c.Y.Log(1, math.NaN())
	s.Curves = []logs.Curve{c}
	return s
}

// reducer makes the curves of one panel small: at common x, which then cost nothing, and in about 200 steps of y.
type reducer struct {
	lines.Smoothing
	grid     []float64
	from, to float64 // the x that the view shows
	// roundShown is for the points in that stretch, and round for the rest.
	roundShown, round func(y float64) float64
	smoothed          []float64 // has room for any of the curves
}

func (p *packing) newReducer(tracks []*track, metric string, drawn bool, smoothing lines.Smoothing) reducer {
	longest := slices.Max(collect(tracks, func(t *track) int { return len(t.X) }))
	r := reducer{Smoothing: smoothing, smoothed: make([]float64, longest)}
	log := drawn && p.view.XScale.Log
	first, last := span(tracks, log)
	if !stats.Finite(last - first) {
		log, first, last = false, tracks[0].First(), tracks[0].Last()
	}
	r.from, r.to = first, last
	if low, high := p.view.xRange(tracks); drawn && max(low, first) < min(high, last) {
		r.from, r.to = max(low, first), min(high, last)
	}
	r.grid = r.newGrid(first, last, min(p.Points, max(2, longest)), log)

	r.round = func(y float64) float64 { return stats.Round(y, 3) }
	r.roundShown = r.round
	if p.view.hasOwnScale(metric) {
		return r
	}
	var shown, all []float64
	for _, t := range tracks {
		points := r.points(t)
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
	grid := those(roundGrid(first, last, outside, log), func(x float64) bool { return !r.shows(x) })
	grid = append(grid, roundGrid(r.from, r.to, n-len(grid), log)...)
	slices.Sort(grid)
	return grid
}

// roundingFor returns the rounding that divides the range of some values into about 200 steps, if they have a range.
func roundingFor(values []float64, otherwise func(float64) float64) func(float64) float64 {
	values = those(values, stats.Finite)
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
func (v View) hasOwnScale(metric string) bool {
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

// points returns x, y, and the lowest and highest run if the track has them. A NaN in y is a gap.
func (r reducer) points(t *track) [][]float64 {
	series := [][]float64{t.Y}
	if r.Applies(t.Curve) {
		series[0] = r.smoothed[:len(t.Y)]
		r.Into(series[0], t.Curve)
	}
	if t.Low != nil {
		series = append(series, t.Low, t.High)
	}
	points := [][]float64{slices.Clone(t.X[:min(len(t.X), len(r.grid))])}
	if len(t.X) > len(r.grid) {
		points[0] = r.gridWithin(t.Curve)
	}
	for _, y := range series {
		if len(t.X) > len(r.grid) {
			points = append(points, stats.Curve{X: t.X, Y: y}.Coarsen(points[0]))
		} else {
			points = append(points, slices.Clone(y))
		}
	}
	if last := len(t.Gaps) - 1; last >= 0 && t.Gaps[last] > t.Last() { // it diverged
		kept, _ := slices.BinarySearch(points[0], t.Gaps[last])
		points[0] = append(points[0][:kept], t.Gaps[last])
		for i := 1; i < len(points); i++ {
			points[i] = append(points[i][:kept], math.NaN())
		}
	}
	return points
}

// gridWithin returns the part of the grid that a curve covers, or else its end.
func (r reducer) gridWithin(c stats.Curve) []float64 {
	// A run that ends just short of a point still has it, or few would reach the last.
	slack := (1 - nearlyThere) * min(c.Last()-c.First(), r.to-r.from)
	if grid := those(r.grid, func(x float64) bool { return x >= c.First()-slack && x <= c.Last()+slack }); len(grid) > 0 {
		return grid
	}
	return []float64{c.Last()}
}

func (r reducer) sheet(run drawn, metric, axis string) *logs.Sheet {
	s := &logs.Sheet{Table: &table.Table{}, Format: run.Format, Unit: run.track.unit}
	points := r.points(run.track)
	if _, counted := countedAxes[axis]; counted || axis == stepsAxis {
		axis = "(x)"
	}
	name := metric
	if metric == returnMetric {
		name = run.track.column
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
	if metric == returnMetric {
		c := run.used.Curve
		c.X, c.Y, c.Unit, c.Kind = s.Columns[0], s.Columns[1], s.Unit, logs.Batch
		s.Curves = []logs.Curve{c}
	}
	return s
}

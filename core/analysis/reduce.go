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
		pack.Reduced = fmt.Sprintf("The data is reduced: each curve has at most %d rounded points, each a mean over its stretch", p.Points)
		if smoothing = v.smoother(); v.smoothingText() != "" {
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

// reducer makes the curves of one panel small: at common x, which then cost nothing, and in about 200 steps of y.
type reducer struct {
	lines.Smoothing
	grid     []float64
	round    func(y float64) float64
	smoothed []float64 // has room for any of the curves
}

func (p *packing) newReducer(tracks []*track, metric string, drawn bool, smoothing lines.Smoothing) reducer {
	longest := slices.Max(collect(tracks, func(t *track) int { return len(t.X) }))
	r := reducer{Smoothing: smoothing, smoothed: make([]float64, longest)}
	log := drawn && p.view.XScale.Log
	from, to := span(tracks, log)
	if !stats.Finite(to - from) {
		log, from, to = false, tracks[0].First(), tracks[0].Last()
	}
	// A view that shows only a part spends most of its points there.
	spent := 0
	if low, high := p.view.xRange(tracks); drawn && p.Points > 4 && max(low, from) < min(high, to) && (low > from || high < to) {
		spent = p.Points * 2 / 3
		r.grid = roundGrid(max(low, from), min(high, to), spent, log)
	}
	r.grid = append(r.grid, roundGrid(from, to, min(p.Points-spent, max(2, longest)), log)...)
	slices.Sort(r.grid)
	r.grid = slices.Compact(r.grid)

	r.round = func(y float64) float64 { return stats.Round(y, 3) }
	if p.view.hasOwnScale(metric) {
		return r
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, t := range tracks {
		for _, y := range those(r.points(t)[1], stats.Finite) {
			low, high = min(low, y), max(high, y)
		}
	}
	if steps := stats.RoundSteps(low, high, 150); len(steps) > 1 {
		step := stats.Round(steps[1]-steps[0], 1)
		r.round = func(y float64) float64 { return stats.Round(math.Round(y/step)*step, 13) + 0 }
	}
	return r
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
	return grid
}

// points returns x, y, and the lowest and highest run if the track has them. A NaN in y is a gap.
func (r reducer) points(t *track) [][]float64 {
	series := [][]float64{t.Y}
	if r.Smoothing != (lines.Smoothing{}) {
		series[0] = r.smoothed[:len(t.Y)]
		r.Into(series[0], t.Curve)
	}
	if t.Low != nil {
		series = append(series, t.Low, t.High)
	}
	points := make([][]float64, 1+len(series))
	add := func(x float64, start, end int) {
		points[0] = append(points[0], x)
		for i, values := range series {
			points[i+1] = append(points[i+1], stats.Average(values[start:end]))
		}
	}
	// A run that ends just short of a point still has it, or few would reach the last.
	slack := (1 - nearlyThere) * (t.Last() - t.First())
	for i, start := 0, 0; i < len(r.grid) && len(t.X) > len(r.grid); i++ {
		end := len(t.X)
		if i+1 < len(r.grid) {
			end, _ = slices.BinarySearch(t.X, r.grid[i]/2+r.grid[i+1]/2)
		}
		if x := r.grid[i]; start < end && x >= t.First()-slack && x <= t.Last()+slack {
			add(x, start, end)
		}
		start = end
	}
	switch {
	case len(t.X) <= len(r.grid):
		for i, x := range t.X {
			add(x, i, i+1)
		}
	case points[0] == nil:
		add(t.Last(), 0, len(t.X))
	}
	if last := len(t.Gaps) - 1; last >= 0 && t.Gaps[last] > max(t.Last(), points[0][len(points[0])-1]) {
		add(t.Gaps[last], 0, 0) // it diverged
	}
	return points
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
			column.Log(row, r.round(y))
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

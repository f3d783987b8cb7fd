package packing

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/scoring"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/stats"
)

const scoreDigits = 8

// reduce returns the runs with a small sheet for each curve, and sets the pack's view and what it says of itself.
// Each run keeps the score that it has in full.
func (p *packer) reduce(ctx context.Context, pack *Pack) ([]*logs.Run, error) {
	runs := map[*runset.Run]*logs.Run{}
	for _, i := range p.chosen {
		runs[p.Runs[i]] = p.newRun(p.Runs[i], p.Runs[i])
	}
	v := p.packedView()
	v.X, v.Y, v.ColumnAliases = "", "", nil
	var smoothing stats.Smoothing
	pack.Reduced = "The data is reduced: values are rounded, and only the curves that were shown are kept."
	if pack.Longest > p.Points {
		// Smoothing fewer points would give another picture, so it is done first.
		pack.Reduced = fmt.Sprintf("The data is reduced: each curve has at most %d rounded points, each fitted to its stretch", p.Points)
		smoothing = v.Smoother()
		if v.SmoothingText() != "" && pack.Longest >= smoothing.FewestPoints {
			pack.Reduced += " after smoothing by " + v.SmoothingText()
		}
		pack.Reduced += ", so spikes are lost."
		v.Smoothing, v.SmoothWindow = new(0.0), 0
	}
	pack.View, pack.Reduced = v, pack.Reduced+" Scores are those of the full logs."

	// The return along its own x comes first, as it is the curve that is scored.
	axis := cmp.Or(v.Axis, view.StepsAxis)
	curves := [][2]string{{view.Return, view.StepsAxis}}
	for _, metric := range v.DrawnMetrics() {
		if wanted := [2]string{metric, axis}; wanted != curves[0] {
			curves = append(curves, wanted)
		}
	}
	for _, c := range curves {
		tracks, err := p.CurvesOf(ctx, c[0], c[1])
		if err != nil {
			return nil, err
		}
		for _, panel := range p.PanelsOf(p.chosen, tracks) {
			r := p.newReducer(runset.CurvesIn(panel.Runs), c[0], c[1] == axis, smoothing)
			for _, run := range panel.Runs {
				runs[run.Run].Sheets = append(runs[run.Run].Sheets, r.sheet(run, c[0], c[1]))
			}
		}
	}
	scored := scoring.Score(p.Selection, p.Used)
	for _, panel := range scoring.ByBudget(scored.Runs) {
		for _, m := range panel.Runs {
			packed := runs[p.Runs[p.Index.Whole[m.Name]]].Packed
			packed.Scoring = v.ScoringKey()
			packed.Budget = float64(scored.Scoring.Budgets[panel.Name])
			packed.Score = nil
			if runset.HasScore(m) {
				packed.Score = new(stats.Round(min(max(runset.ScoreOf(m), -1e300), 1e300), scoreDigits))
			}
		}
	}
	var all []*logs.Run
	for _, m := range p.inReadOrder() {
		switch {
		case m.Returns == nil:
		case m.Returns.Sheet.Final:
			runs[m].Sheets = []*logs.Sheet{finalSheet(m)}
		case m.Returns.IsEmpty():
			runs[m].Sheets = slices.Insert(runs[m].Sheets, 0, neverFiniteSheet(m))
		}
		if runs[m].Sheets != nil {
			all = append(all, runs[m])
		}
	}
	return all, nil
}

func finalSheet(run *runset.Run) *logs.Sheet {
	s := &logs.Sheet{Table: &table.Table{}, Format: run.Format, Final: true}
	c := run.Returns.Curve
	c.X = s.AddValues("(x)", []float64{0})
	c.Y = s.Add(c.Y.Name)
	c.Y.Log(0, float64(run.Returns.Summary.LastY))
	s.Curves = []logs.Curve{c}
	return s
}

func neverFiniteSheet(run *runset.Run) *logs.Sheet {
	s := &logs.Sheet{Table: &table.Table{}, Format: run.Format, Unit: run.Returns.Unit}
	c := run.Returns.Curve
	c.X = s.AddValues("(x)", []float64{float64(run.Returns.Summary.FirstX), float64(run.Returns.Summary.LastX)})
	c.Y = s.Add(c.Y.Name)
	c.Y.Log(0, math.NaN())
	c.Y.Log(1, math.NaN())
	s.Curves = []logs.Curve{c}
	return s
}

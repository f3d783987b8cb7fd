package runset

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/memo"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/work"
)

// CountedAxes are the axes that are found in each run, with their units.
var CountedAxes = map[string]string{view.EpisodesAxis: logs.Episodes, view.IterationAxis: logs.Iterations, view.TimeAxis: logs.Seconds}

// CurvesOf returns each run's curve, or nil where it has none.
func (s *Selection) CurvesOf(ctx context.Context, metric, axis string) ([]*curve.Curve, error) {
	axis = cmp.Or(axis, view.StepsAxis)
	return s.metricCurves.Get(memo.Key(metric, axis), max(4, len(s.View.DrawnMetrics())+1), func() ([]*curve.Curve, error) {
		curves, result := make([]*curve.Curve, len(s.Runs)), s.View.Progress.Stage("finding curves")
		err := work.Each(ctx, len(curves), func(done int64) { result(done, int64(len(curves))) }, func(i int, tick work.Tick) error {
			if c := s.curveOf(s.Runs[i], metric, axis); c != nil && !c.Sheet.Final && !c.IsEmpty() {
				curves[i] = c.ShownAs(s.ShortName(s.Runs[i].Name))
			}
			return tick(1)
		})
		curve.ShareX(curves)
		return curves, err
	})
}

func (s *Selection) curveOf(run *Run, metric, axis string) *curve.Curve {
	if metric == view.Return && (axis == view.StepsAxis || run.Returns == nil) {
		return run.Returns
	}
	c := curve.Join(collect.Map(run.Pieces(), func(part *Run) *curve.Curve {
		for sheet, columns := range s.ColumnsOf(run, part, metric) {
			if columns, ok := s.along(sheet, columns, axis); ok {
				return curve.New(sheet, columns)
			}
		}
		return nil
	}))
	if c != nil && metric == view.Return {
		c.Average(s.View.EpisodeMean)
	}
	return c
}

// ColumnsOf yields the columns in which one part of a run may have a metric, best first.
func (a *Arrangement) ColumnsOf(run, part *Run, metric string) iter.Seq2[*logs.Sheet, logs.Curve] {
	return func(yield func(*logs.Sheet, logs.Curve) bool) {
		var inUse []*curve.Curve
		if run.Returns != nil {
			inUse = collect.Filter(slices.Concat([]*curve.Curve{run.Returns}, part.Candidates), func(c *curve.Curve) bool {
				return c.Role == run.Returns.Role && slices.Contains(part.Source.Sheets, c.Sheet)
			})
		}
		if metric == view.Return {
			for _, c := range inUse {
				if !yield(c.Sheet, c.Curve) {
					break
				}
			}
			return
		}
		for _, sheet := range append(collect.Map(inUse, func(c *curve.Curve) *logs.Sheet { return c.Sheet }), part.Source.Sheets...) {
			if y := a.aliases.find(sheet, metric); y != nil && !yield(sheet, a.curveIn(sheet, y, part)) {
				return
			}
		}
	}
}

// curveIn returns the curve of a column in one part of a run, against the x that was chosen or detected.
func (a *Arrangement) curveIn(sheet *logs.Sheet, y *table.Column, part *Run) logs.Curve {
	columns := sheet.CurveOf(y)
	if x := a.Column(sheet, part.Correction.X); x != nil {
		return columns.Against(x, a.aliases.of(x).name)
	}
	return columns
}

// Column returns the column that is shown or logged under a name, or nil.
func (a *Arrangement) Column(sheet *logs.Sheet, name string) *table.Column {
	if name == "" {
		return nil
	}
	return a.aliases.column(sheet, name)
}

// along puts a curve on an axis, if its sheet has that.
func (a *Arrangement) along(sheet *logs.Sheet, columns logs.Curve, axis string) (logs.Curve, bool) {
	if unit, counted := CountedAxes[axis]; counted {
		return sheet.Along(columns, unit)
	}
	if axis == view.StepsAxis {
		return columns, true
	}
	columns.X, columns.Unit = a.Column(sheet, axis), axis
	return columns, columns.X != nil
}

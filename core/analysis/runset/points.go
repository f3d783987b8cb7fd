package runset

import (
	"context"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/work"
)

// Points is every point of one metric of one run, unsmoothed.
type Points struct {
	Run, Group, Task string
	Seed             *int64
	Metric           string
	IsReturn         bool // it is the curve that is scored
	// X and Values may be the columns as they were read, so they must not be changed. Values has one NaN for each stretch
	// that was not finite. A final score has no x, which is NaN.
	X, Values []float64
}

// AllPoints returns each metric of each run in use, with the run's return first.
func (s *Selection) AllPoints(ctx context.Context) ([]Points, error) {
	ofRun := make([][]Points, len(s.Used))
	progress := s.View.Progress.Stage("finding curves")
	err := work.Each(ctx, len(s.Used), func(done int64) { progress(done, int64(len(s.Used))) }, func(i int, tick work.Tick) error {
		ofRun[i] = s.pointsOf(s.Runs[s.Used[i]])
		return tick(1)
	})
	return slices.Concat(ofRun...), err
}

func (s *Selection) pointsOf(run *Run) (all []Points) {
	add := func(metric string, c *curve.Curve) {
		p := Points{Run: run.Name, Group: s.GroupOf(run).Name, Task: run.Task, Seed: run.Seed, Metric: metric, IsReturn: c == run.Returns}
		p.X, p.Values = withGaps(c)
		all = append(all, p)
	}
	if run.Returns != nil {
		name := s.aliases.of(run.Returns.Y).name
		if name == view.Return {
			name = "return"
		}
		add(name, run.Returns)
	}
	metrics, parts := s.metricsOf(run)
	for _, m := range metrics {
		if c := curve.Join(parts[m]); c != nil {
			add(m, c)
		}
	}
	return all
}

// metricsOf returns the names of the run's metrics but for its return, and the curve of each in each part of the run. Of several
// logs that hold a metric, the one with the return wins. Where the other has another role, it is kept too, as in "eval/r".
func (s *Selection) metricsOf(run *Run) (names []string, parts map[string][]*curve.Curve) {
	parts = map[string][]*curve.Curve{}
	for _, part := range run.Pieces() {
		roles := map[string]logs.Role{}
		sheets := slices.Clone(part.Source.Sheets)
		if run.Returns != nil {
			roles[s.aliases.of(run.Returns.Y).key] = run.Returns.Role
			inUse := collect.Map(collect.Filter(part.Candidates, run.Returns.IsLike), func(c *curve.Curve) string { return c.Sheet.File })
			collect.PutFirst(sheets, inUse, func(sheet *logs.Sheet) string { return sheet.File })
		}
		for _, sheet := range sheets {
			for _, y := range sheet.Columns {
				shown := s.aliases.of(y)
				if y.Len() == 0 || sheet.Final || !logs.IsMetric(shown.name) {
					continue
				}
				columns := s.curveIn(sheet, y, part)
				if len(sheet.Curves) > 0 && columns.Role == logs.Unknown {
					columns.Role = sheet.Curves[0].Role
				}
				if role, taken := roles[shown.key]; taken && role != columns.Role && columns.Role != logs.Unknown {
					shown = alias{string(columns.Role) + "/" + shown.name, string(columns.Role) + "/" + shown.key}
				}
				if _, taken := roles[shown.key]; taken || columns.X == y {
					continue
				}
				if parts[shown.name] == nil {
					names = append(names, shown.name)
				}
				roles[shown.key], parts[shown.name] = columns.Role, append(parts[shown.name], curve.New(sheet, columns))
			}
		}
	}
	return names, parts
}

// withGaps returns a curve's points, with a NaN where each of its gaps begins.
func withGaps(c *curve.Curve) (x, y []float64) {
	if c.Sheet.Final {
		return []float64{math.NaN()}, []float64{float64(c.Summary.LastY)}
	}
	if len(c.Gaps) == 0 {
		return c.Points.X, c.Points.Y
	}
	start := 0
	for _, gap := range c.Gaps {
		end, _ := slices.BinarySearch(c.Points.X, math.Nextafter(gap, math.Inf(1)))
		x = append(append(x, c.Points.X[start:end]...), gap)
		y = append(append(y, c.Points.Y[start:end]...), math.NaN())
		start = end
	}
	return append(x, c.Points.X[start:]...), append(y, c.Points.Y[start:]...)
}

package analysis

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/lines"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/work"
)

// track is one run's values of a metric along an axis.
type track struct {
	lines.Run
	unit, column string
}

// countedAxes are the axes that are found in each run, with their units.
var countedAxes = map[string]string{episodesAxis: logs.Episodes, iterationAxis: logs.Iterations, timeAxis: logs.Seconds}

func (c *curve) track(run string) *track {
	t := &track{lines.Run{Name: run, Curve: c.points, Gaps: c.gaps, Restarts: c.restarts}, c.Unit, c.Y.Name}
	if ranges := c.ranges(); ranges[0] != nil && ranges[1] != nil {
		t.Low, t.High = c.beside(ranges[0]), c.beside(ranges[1])
	}
	return t
}

func runsOf(tracks []*track) []*lines.Run {
	return collect(tracks, func(t *track) *lines.Run { return &t.Run })
}

// returnLabel is "return", unless all the tracks come from one column that holds something else.
func returnLabel(tracks []*track) string {
	name := tracks[0].column
	if logs.IsReturn(name) || strings.HasPrefix(name, "(") || slices.ContainsFunc(tracks, func(t *track) bool { return t.column != name }) {
		return "return"
	}
	return name
}

// span returns the lowest and highest x of the tracks. On a log scale it passes over those that are not positive.
func span(tracks []*track, log bool) (from, to float64) {
	from, to = math.Inf(1), math.Inf(-1)
	for _, t := range tracks {
		first := 0
		if log {
			first = sort.SearchFloat64s(t.X, math.SmallestNonzeroFloat64)
		}
		if first < len(t.X) {
			from, to = min(from, t.X[first]), max(to, t.Last())
		}
		if len(t.Gaps) > 0 {
			to = max(to, t.Gaps[len(t.Gaps)-1])
		}
	}
	return from, to
}

// tracksOf returns each run's track, or nil where it has none.
func (s *scene) tracksOf(ctx context.Context, metric, axis string) ([]*track, error) {
	axis = cmp.Or(axis, stepsAxis)
	return s.tracks.get(keyOf(metric, axis), max(4, len(s.view.metrics())+1), func() ([]*track, error) {
		tracks, report := make([]*track, len(s.runs)), s.view.Progress.stage("finding curves")
		err := work.Each(ctx, len(tracks), func(done int64) { report(done, int64(len(tracks))) }, func(i int, tick work.Tick) error {
			if c := s.curveOf(s.runs[i], metric, axis); c != nil && !c.sheet.Final && !c.isEmpty() {
				tracks[i] = c.track(s.shortName(s.runs[i].Name))
			}
			return tick(1)
		})
		shareX(tracks)
		return tracks, err
	})
}

// shareX gives tracks with equal x the same slice, by which drawing knows that they need no alignment.
func shareX(tracks []*track) {
	seen := map[[3]float64][]float64{}
	for _, t := range tracks {
		if t == nil {
			continue
		}
		if outline := [3]float64{float64(len(t.X)), t.First(), t.Last()}; slices.Equal(seen[outline], t.X) {
			t.X = seen[outline]
		} else if seen[outline] == nil {
			seen[outline] = t.X
		}
	}
}

func (s *scene) curveOf(m *member, metric, axis string) *curve {
	if metric == returnMetric && (axis == stepsAxis || m.used == nil) {
		return m.used
	}
	c := joinCurves(collect(m.pieces(), func(part *member) *curve {
		for sheet, columns := range s.candidates(m, part, metric) {
			if columns, ok := s.along(sheet, columns, axis); ok {
				return newCurve(sheet, columns)
			}
		}
		return nil
	}))
	if c != nil && metric == returnMetric {
		c.average(s.view.EpisodeMean)
	}
	return c
}

// pieces returns the parts of a joined run, or else the run.
func (m *member) pieces() []*member {
	if m.parts == nil {
		return []*member{m}
	}
	return m.parts
}

// candidates yields the columns in which one part of a run may have a metric, best first.
func (a *arrangement) candidates(m, part *member, metric string) iter.Seq2[*logs.Sheet, logs.Curve] {
	return func(yield func(*logs.Sheet, logs.Curve) bool) {
		var inUse []*curve
		if m.used != nil {
			inUse = those(slices.Concat([]*curve{m.used}, part.curves), func(c *curve) bool {
				return c.Role == m.used.Role && slices.Contains(part.source.Sheets, c.sheet)
			})
		}
		if metric == returnMetric {
			for _, c := range inUse {
				if !yield(c.sheet, c.Curve) {
					break
				}
			}
			return
		}
		for _, sheet := range append(collect(inUse, func(c *curve) *logs.Sheet { return c.sheet }), part.source.Sheets...) {
			y := a.aliases.find(sheet, metric)
			if y == nil {
				continue
			}
			columns := sheet.CurveOf(y)
			if x := a.column(sheet, part.fix.X); x != nil {
				columns = columns.Against(x, a.aliases.of(x).name)
			}
			if !yield(sheet, columns) {
				return
			}
		}
	}
}

// column returns the column that is shown or logged under a name, or nil.
func (a *arrangement) column(sheet *logs.Sheet, name string) *table.Column {
	if name == "" {
		return nil
	}
	return cmp.Or(a.aliases.find(sheet, name), sheet.Column(name))
}

// along puts a curve on an axis, if its sheet has that.
func (a *arrangement) along(sheet *logs.Sheet, columns logs.Curve, axis string) (logs.Curve, bool) {
	if unit, counted := countedAxes[axis]; counted {
		return sheet.Along(columns, unit)
	}
	if axis == stepsAxis {
		return columns, true
	}
	columns.X, columns.Unit = a.column(sheet, axis), axis
	return columns, columns.X != nil
}

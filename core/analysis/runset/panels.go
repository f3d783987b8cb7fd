package runset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/stats"
)

// RunCurve is a run with its curve of one metric.
type RunCurve struct {
	*Run
	Curve *curve.Curve
}

// CurvesIn returns the curve of each run.
func CurvesIn(runs []RunCurve) []*curve.Curve {
	return collect.Map(runs, func(r RunCurve) *curve.Curve { return r.Curve })
}

// Panel is the runs of one figure.
type Panel struct {
	Title, Task string
	Runs        []RunCurve
}

// PanelsOf divides those of the runs that have a curve by task, by the view's keys, and by the unit of x.
func (s *Selection) PanelsOf(runs []int, curves []*curve.Curve) (all []Panel) {
	var having []RunCurve
	for _, i := range runs {
		if curves[i] != nil {
			having = append(having, RunCurve{s.Runs[i], curves[i]})
		}
	}
	task := func(r RunCurve) string {
		if slices.Contains(s.View.GroupBy, "task") || slices.Contains(s.View.DashBy, "task") {
			return ""
		}
		return r.Task
	}
	titles, inEach := collect.By(having, func(r RunCurve) string { return phrase.Words(task(r), r.Panel) })
	for _, title := range titles {
		units, counting := collect.By(inEach[title], func(r RunCurve) string { return r.Curve.Unit })
		for _, unit := range units {
			p := Panel{title, task(counting[unit][0]), counting[unit]}
			if len(units) > 1 {
				p.Title = fmt.Sprintf("%s (%s)", cmp.Or(title, AllRuns), unit)
			}
			all = append(all, p)
		}
	}
	return all
}

// XRange returns the ends of a panel's x axis: the zoom, or the limits, or those of the curves.
func XRange(v view.View, curves []*curve.Curve) (from, to float64) {
	log := v.XScale.Log
	from, to = curve.Span(curves, log)
	if !stats.Finite(from) {
		from, to = 1, 10
	} else if !log && from > 0 && from < (to-from)/10 {
		from = 0
	}
	first := from
	if v.XScale.Min != nil {
		from = *v.XScale.Min
	}
	if v.XScale.Max != nil {
		to = *v.XScale.Max
	}
	if len(v.Zoom) == 2 && (!log || v.Zoom[1] > 0) {
		from, to = v.Zoom[0], v.Zoom[1]
		if log && from <= 0 {
			from = first
		}
	}
	from, to = max(from, -1e300), min(to, 1e300)
	switch {
	case from < to:
	case log && v.XScale.Min != nil && v.XScale.Max == nil:
		to = 10 * from
	case log:
		from = to / 10
	case v.XScale.Min != nil && v.XScale.Max == nil:
		to = from + max(1, math.Abs(from))
	case v.XScale.Max != nil:
		from = to - max(1, math.Abs(to))
	default:
		from, to = from-max(1, math.Abs(from)), to+max(1, math.Abs(to))
	}
	return from, to
}

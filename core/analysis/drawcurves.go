package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/rollscope/rollscope/core/analysis/lines"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

const (
	// detailedLines is how many lines a panel draws to the pixel. More share that detail, down to fewestPixels each.
	detailedLines = 12
	fewestPixels  = 40
	maxFigures    = 5000
)

// metrics returns those that are drawn, in order.
func (v View) metrics() (all []string) {
	for _, metric := range slices.Concat(v.Pinned, v.Metrics) {
		addOnce(&all, metric)
	}
	if all == nil {
		return []string{returnMetric}
	}
	return all
}

func (v View) smoother() lines.Smoothing {
	if v.SmoothWindow > 0 {
		return lines.Smoothing{Window: v.SmoothWindow}
	}
	if v.Smoothing == nil {
		return lines.Smoothing{Weight: defaultSmoothing, FewestPoints: fewestSmoothed}
	}
	return lines.Smoothing{Weight: *v.Smoothing}
}

var pens = sync.Pool{New: func() any { return new(lines.Pen) }}

func (v View) pen() *lines.Pen {
	pen := pens.Get().(*lines.Pen)
	pen.Smoothing, pen.Raw, pen.Members = v.smoother(), !v.NoRaw, v.Members
	pen.Summary = stats.Summary{Center: cmp.Or(stats.Center(v.Center), stats.MeanCenter), Band: cmp.Or(stats.Band(v.Band), stats.Interval)}
	return pen
}

// drawn is a run with its track of one metric.
type drawn struct {
	*member
	track *track
}

func tracksIn(runs []drawn) []*track { return collect(runs, func(r drawn) *track { return r.track }) }

// curvePanel is the runs of one figure.
type curvePanel struct {
	title, task string
	runs        []drawn
}

// panelsOf divides those of the runs that have a track by task, by the view's keys, and by the unit of x.
func (s *scene) panelsOf(runs []int, tracks []*track) (all []curvePanel) {
	var having []drawn
	for _, i := range runs {
		if tracks[i] != nil {
			having = append(having, drawn{s.runs[i], tracks[i]})
		}
	}
	task := func(r drawn) string {
		if slices.Contains(s.view.GroupBy, "task") || slices.Contains(s.view.DashBy, "task") {
			return ""
		}
		return r.Task
	}
	titles, inEach := by(having, func(r drawn) string { return words(task(r), r.panel) })
	for _, title := range titles {
		units, counting := by(inEach[title], func(r drawn) string { return r.track.unit })
		for _, unit := range units {
			p := curvePanel{title, task(counting[unit][0]), counting[unit]}
			if len(units) > 1 {
				p.title = fmt.Sprintf("%s (%s)", cmp.Or(title, allRuns), unit)
			}
			all = append(all, p)
		}
	}
	return all
}

func (s *scene) drawCurves(ctx context.Context, d *document, pixels int, inSight []string) error {
	pen, figures := s.view.pen(), 0
	defer pens.Put(pen)
	for _, metric := range s.view.metrics() {
		tracks, err := s.tracksOf(ctx, metric, s.view.Axis)
		if err != nil {
			return err
		}
		plate, fewest := chart.Plate{ID: "curves:" + metric, Title: metric}, math.MaxInt
		if metric == returnMetric {
			plate.Title, tracks = "Return", s.withDivergence(tracks)
		}
		for _, p := range s.panelsOf(s.Used, tracks) {
			if figures++; figures > maxFigures {
				return optionError("the view has more panels than the limit of %d; show fewer metrics or runs", maxFigures)
			}
			f, lines := s.newFigure(metric, p), s.linesOf(p.runs)
			if len(inSight) == 0 || slices.Contains(inSight, f.ID) {
				s.drawPanel(&f, lines, pen, pixels)
			} else {
				f.Lines = collect(lines, func(runs []drawn) chart.Line { return s.named(pen.Blank(runsOf(tracksIn(runs))), runs) })
			}
			for _, runs := range lines {
				if runs[0].track.Low == nil {
					fewest = min(fewest, len(runs))
				}
			}
			plate.Figures = append(plate.Figures, f)
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		missing := stats.Pick(s.runs, those(s.Used, func(i int) bool { return tracks[i] == nil }))
		s.noteMissing(d, plate.Title, len(missing))
		if doubt := s.aboutTasks(s.usedRuns()); doubt != "" && metric == returnMetric {
			d.warn(doubt[1:])
		}
		if fewest < minTrustedSeeds && !slices.Contains(s.view.GroupBy, "run") {
			d.warn(fmt.Sprintf("some lines rest on fewer than %d seeds, which is too few to conclude anything", minTrustedSeeds))
		}
		if plate.Figures != nil {
			plate.About = s.aboutCurves(pen, plate, those(stats.Pick(tracks, s.Used), func(t *track) bool { return t != nil }))
			if len(missing) > 0 {
				plate.About += " No such curve in: " + s.listRuns(missing, nil) + "."
			}
			d.Plates = append(d.Plates, plate)
		}
	}
	return nil
}

func (s *scene) noteMissing(d *document, metric string, missing int) {
	along := ""
	if s.view.Axis != "" && s.view.Axis != stepsAxis {
		along = " along " + strings.Trim(s.view.Axis, "()")
	}
	if missing > 0 {
		d.note(fmt.Sprintf("there is no curve of “%s”%s in %d of the %s", metric, along, missing, count(len(s.Used), "run")))
	}
}

// linesOf gathers a panel's runs by group, in the view's order.
func (s *scene) linesOf(runs []drawn) (lines [][]drawn) {
	runs = slices.Clone(runs)
	slices.SortStableFunc(runs, func(a, b drawn) int { return s.places[a.Group] - s.places[b.Group] })
	for i, r := range runs {
		if i == 0 || s.places[r.Group] != s.places[runs[i-1].Group] {
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], r)
	}
	return lines
}

// newFigure returns a panel with its axes and rules, and no lines yet.
func (s *scene) newFigure(metric string, p curvePanel) chart.Figure {
	f := chart.Figure{ID: metric + "|" + p.title, Metric: metric, Task: p.task, Title: p.title, XLabel: p.runs[0].track.unit, YLabel: metric}
	if metric == returnMetric {
		f.YLabel = returnLabel(tracksIn(p.runs))
	}
	y, own := s.view.YScales[f.ID]
	if !own {
		y = s.view.YScales[metric]
	}
	from, to := s.view.xRange(tracksIn(p.runs))
	f.X, f.Y = chart.Axis{Log: s.view.XScale.Log, Min: &from, Max: &to}, chart.Axis{Log: y.Log, Min: y.Min, Max: y.Max}
	f.Rules = s.view.rules(f)
	return f
}

// xRange returns the ends of a panel's x axis: the zoom, or the limits, or those of the tracks.
func (v View) xRange(tracks []*track) (from, to float64) {
	log := v.XScale.Log
	if from, to = span(tracks, log); !stats.Finite(from) {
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
		if from, to = v.Zoom[0], v.Zoom[1]; log && from <= 0 {
			from = first
		}
	}
	switch from, to = max(from, -1e300), min(to, 1e300); {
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

func (v View) rules(f chart.Figure) (rules []chart.Rule) {
	for _, r := range v.References {
		onMetric := r.Metric == f.Metric || r.Metric == "" && (r.Vertical || f.Metric == returnMetric)
		if onMetric && (r.Task == "" || r.Task == f.Task) && (r.At > 0 || r.Vertical && !f.X.Log || !r.Vertical && !f.Y.Log) {
			rules = append(rules, chart.Rule{Label: r.Label, At: r.At, Vertical: r.Vertical})
		}
	}
	return rules
}

func (s *scene) drawPanel(f *chart.Figure, panels [][]drawn, pen *lines.Pen, pixels int) {
	detail := max(min(pixels, fewestPixels), min(pixels, pixels*detailedLines/len(panels)))
	frame := lines.NewFrame(*f.X.Min, *f.X.Max, detail, f.X.Log)
	f.Lines = collect(panels, func(runs []drawn) chart.Line { return s.named(pen.Line(runsOf(tracksIn(runs)), frame), runs) })
	lines.Fit(f, frame, s.view.ClipOutliers)
}

// named gives the line of some runs their group's name and style.
func (s *scene) named(line chart.Line, runs []drawn) chart.Line {
	group := s.groupOf(runs[0].member)
	if line = group.styled(line); group.Name == group.Key && runs[0].panel != "" {
		line.Name = words(runs[0].color, runs[0].dash) // the panel's title says the rest
	}
	for i := range line.Members {
		line.Members[i].Run = runs[i].Name
	}
	return line
}

var intervalMethods = map[stats.Center]string{
	stats.MeanCenter: "by Student's t", stats.MedianCenter: "by order statistics", stats.IQMCenter: "by Yuen's t for a trimmed mean",
}

func (s *scene) aboutCurves(pen *lines.Pen, plate chart.Plate, tracks []*track) string {
	var bands []string
	several := false
	for _, f := range plate.Figures {
		for _, line := range f.Lines {
			if several = several || line.Runs > 1; line.Band != "" {
				addOnce(&bands, line.Band)
			}
		}
	}
	about := "Each line is one run."
	if several {
		about = "Each line is the " + lines.CenterName(pen.Summary.Center) + " of a group's runs, interpolated at common x and never beyond their ends."
	}
	if bands != nil {
		about += " Bands: " + strings.Join(bands, "; ")
		if slices.ContainsFunc(bands, func(band string) bool { return strings.HasPrefix(band, "95%") }) {
			about += " (pointwise, over seeds, " + intervalMethods[pen.Summary.Center] + ")"
		}
		about += "."
	}
	if plate.Figures[0].Metric == returnMetric {
		about += s.aboutReturns(s.usedRuns()) + s.aboutDivergence() + s.aboutTasks(s.usedRuns())
	}
	if smoothed := those(tracks, func(t *track) bool { return pen.Applies(t.Curve) }); len(smoothed) > 0 {
		about += " Runs"
		if len(smoothed) < len(tracks) {
			about += fmt.Sprintf(" of %d points or more", fewestSmoothed)
		}
		about += " are smoothed by " + s.view.smoothingText()
		if pen.Raw {
			about += ", and the unsmoothed line is faint behind"
		}
		about += "."
	}
	if pen.Members && several {
		about += " Thin lines are single runs."
	}
	if zoom := s.view.Zoom; len(zoom) == 2 {
		about += " Only x from " + readable(stats.Round(zoom[0], 4)) + " to " + readable(stats.Round(zoom[1], 4)) + " is shown."
	}
	if s.view.ClipOutliers {
		about += " Outliers are clipped, and marked at the edge."
	}
	return about
}

func (s *scene) aboutDivergence() string {
	diverged := those(s.usedRuns(), func(m *member) bool { return m.Diverged != nil })
	if len(diverged) == 0 {
		return ""
	}
	return " Diverged, and from there counted in their groups' lines at the worst return that any run logged on the task: " + s.listRuns(diverged, divergenceOf) + "."
}

// withDivergence returns the tracks of the return, with those that diverged held at their task's worst return as scores are.
func (s *scene) withDivergence(tracks []*track) []*track {
	tracks = slices.Clone(tracks)
	worst := worstReturns(those(s.usedRuns(), func(m *member) bool { return m.used != nil }))
	for _, i := range s.Used {
		m := s.runs[i]
		value, known := worst[m.Task]
		if m.Diverged == nil || !known {
			continue
		}
		if m.used.isEmpty() && cmp.Or(s.view.Axis, stepsAxis) == stepsAxis {
			tracks[i] = m.used.track(s.shortName(m.Name))
			tracks[i].Curve = stats.Curve{X: m.used.gaps, Y: []float64{value}}
		}
		if tracks[i] != nil && len(tracks[i].Gaps) > 0 {
			tracks[i] = new(*tracks[i])
			tracks[i].Worst = &value
		}
	}
	return tracks
}

func (v View) smoothingText() string {
	switch s := v.smoother(); {
	case s.Window > 0:
		return "a centred mean over a window of " + readable(s.Window) + " in x"
	case s.Weight > 0:
		return "an exponential moving average of weight " + plain(s.Weight)
	}
	return ""
}

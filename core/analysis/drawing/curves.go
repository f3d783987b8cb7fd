package drawing

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/lines"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/scoring"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

const (
	// detailedLines is how many lines a panel draws to the pixel. More share that detail, down to fewestPixels each.
	detailedLines = 12
	fewestPixels  = 40
	maxFigures    = 5000
)

var pens = sync.Pool{New: func() any { return new(lines.Pen) }}

func penFor(v view.View) *lines.Pen {
	pen := pens.Get().(*lines.Pen)
	pen.Smoothing, pen.Raw, pen.Members = v.Smoother(), !v.NoRaw, v.Members
	pen.Summary = stats.Summary{Center: cmp.Or(stats.Center(v.Center), stats.MeanCenter), Band: cmp.Or(stats.Band(v.Band), stats.Interval)}
	return pen
}

// AddCurves adds a figure for each metric, thinned to so many pixels. If any panels are in sight, only those have points.
func (d *Document) AddCurves(ctx context.Context, pixels int, inSight []string) error {
	pen, figures := penFor(d.View), 0
	defer pens.Put(pen)
	for _, metric := range d.View.DrawnMetrics() {
		curves, err := d.CurvesOf(ctx, metric, d.View.Axis)
		if err != nil {
			return err
		}
		grid, fewest := chart.Grid{ID: "curves:" + metric, Title: metric}, math.MaxInt
		if metric == view.Return {
			grid.Title, curves = "Return", d.withDivergence(curves)
		}
		for _, p := range d.PanelsOf(d.Used, curves) {
			figures++
			if figures > maxFigures {
				return view.Invalid("the view has more panels than the limit of %d; show fewer metrics or runs", maxFigures)
			}
			f, lines := d.newFigure(metric, p), d.linesOf(p.Runs)
			if len(inSight) == 0 || slices.Contains(inSight, f.ID) {
				d.drawPanel(&f, lines, pen, pixels)
			} else {
				f.Lines = collect.Map(lines, func(runs []runset.RunCurve) chart.Line { return d.named(pen.Blank(runset.CurvesIn(runs)), runs) })
			}
			for _, runs := range lines {
				if runs[0].Curve.Low == nil {
					fewest = min(fewest, len(runs))
				}
			}
			grid.Figures = append(grid.Figures, f)
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		missing := stats.Pick(d.Runs, collect.Filter(d.Used, func(i int) bool { return curves[i] == nil }))
		d.noteMissing(grid.Title, len(missing))
		if doubt := d.aboutTasks(d.UsedRuns()); doubt != "" && metric == view.Return {
			d.warn(doubt[1:])
		}
		if fewest < scoring.MinTrustedSeeds && !slices.Contains(d.View.GroupBy, "run") {
			d.warn(fmt.Sprintf("some lines rest on fewer than %d seeds, which is too few to conclude anything", scoring.MinTrustedSeeds))
		}
		if grid.Figures != nil {
			grid.About = d.aboutCurves(pen, grid, collect.Filter(stats.Pick(curves, d.Used), func(c *curve.Curve) bool { return c != nil }))
			if len(missing) > 0 {
				grid.About += " No such curve in: " + d.listRuns(missing, nil) + "."
			}
			d.Grids = append(d.Grids, grid)
		}
	}
	return nil
}

func (d *Document) noteMissing(metric string, missing int) {
	along := ""
	if d.View.Axis != "" && d.View.Axis != view.StepsAxis {
		along = " along " + strings.Trim(d.View.Axis, "()")
	}
	if missing > 0 {
		d.note(fmt.Sprintf("there is no curve of “%s”%s in %d of the %s", metric, along, missing, phrase.Count(len(d.Used), "run")))
	}
}

// linesOf gathers a panel's runs by group, in the view's order.
func (d *Document) linesOf(runs []runset.RunCurve) (lines [][]runset.RunCurve) {
	runs = slices.Clone(runs)
	slices.SortStableFunc(runs, func(a, b runset.RunCurve) int { return d.Places[a.Group] - d.Places[b.Group] })
	for i, r := range runs {
		if i == 0 || d.Places[r.Group] != d.Places[runs[i-1].Group] {
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], r)
	}
	return lines
}

// newFigure returns a panel with its axes and rules, and no lines yet.
func (d *Document) newFigure(metric string, p runset.Panel) chart.Figure {
	f := chart.Figure{ID: metric + "|" + p.Title, Metric: metric, Task: p.Task, Title: p.Title, XLabel: curve.UnitLabel(runset.CurvesIn(p.Runs)), YLabel: metric}
	if metric == view.Return {
		f.YLabel = curve.ReturnLabel(runset.CurvesIn(p.Runs))
	}
	y, own := d.View.YScales[f.ID]
	if !own {
		y = d.View.YScales[metric]
	}
	from, to := runset.XRange(d.View, runset.CurvesIn(p.Runs))
	f.X = chart.Axis{Log: d.View.XScale.Log, Min: &from, Max: &to}
	f.Y = chart.Axis{Log: y.Log, Min: y.Min, Max: y.Max}
	f.Rules = rulesOf(d.View, f)
	return f
}

func rulesOf(v view.View, f chart.Figure) (rules []chart.Rule) {
	for _, r := range v.References {
		onMetric := r.Metric == f.Metric || r.Metric == "" && (r.Vertical || f.Metric == view.Return)
		if onMetric && (r.Task == "" || r.Task == f.Task) && (r.At > 0 || r.Vertical && !f.X.Log || !r.Vertical && !f.Y.Log) {
			rules = append(rules, chart.Rule{Label: r.Label, At: r.At, Vertical: r.Vertical})
		}
	}
	return rules
}

func (d *Document) drawPanel(f *chart.Figure, panels [][]runset.RunCurve, pen *lines.Pen, pixels int) {
	detail := max(min(pixels, fewestPixels), min(pixels, pixels*detailedLines/len(panels)))
	frame := lines.NewFrame(*f.X.Min, *f.X.Max, detail, f.X.Log)
	f.Lines = collect.Map(panels, func(runs []runset.RunCurve) chart.Line { return d.named(pen.Line(runset.CurvesIn(runs), frame), runs) })
	lines.Fit(f, frame, d.View.ClipOutliers)
}

// named gives the line of some runs their group's name and style.
func (d *Document) named(line chart.Line, runs []runset.RunCurve) chart.Line {
	group := d.GroupOf(runs[0].Run)
	line = group.Styled(line)
	if d.View.Names[group.Key] == "" && runs[0].Panel != "" {
		line.Name = phrase.Words(d.ColorTitle(runs[0].Run), runs[0].Dash) // the panel's title says the rest
	}
	for i := range line.Members {
		line.Members[i].Run = runs[i].Name
	}
	return line
}

// withDivergence returns the curves of the return, with those that diverged held at their task's worst return as scores are.
func (d *Document) withDivergence(curves []*curve.Curve) []*curve.Curve {
	curves = slices.Clone(curves)
	worst := scoring.WorstReturns(collect.Filter(d.UsedRuns(), runset.HasReturn))
	for _, i := range d.Used {
		run := d.Runs[i]
		value, known := worst[run.Task]
		if run.Diverged == nil || !known {
			continue
		}
		if run.Returns.IsEmpty() && cmp.Or(d.View.Axis, view.StepsAxis) == view.StepsAxis {
			curves[i] = run.Returns.ShownAs(d.ShortName(run.Name))
			curves[i].Points = stats.Curve{X: run.Returns.Gaps, Y: []float64{value}}
		}
		if curves[i] != nil && len(curves[i].Gaps) > 0 {
			curves[i] = new(*curves[i])
			curves[i].Worst = &value
		}
	}
	return curves
}

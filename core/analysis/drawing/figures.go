package drawing

import (
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/chart"
)

// addBar gives a figure another row, with an estimate and its interval.
func addBar(f *chart.Figure, row string, g runset.GroupRow, e report.Estimate, runs int) {
	line := g.Styled(chart.Line{Shape: chart.Bars, X: []float64{float64(e.Point)}, Y: []float64{float64(len(f.Y.Categories))}, Runs: runs})
	if low, high := e.Ends(); e.Low != nil {
		line.Low, line.High, line.Band = []float64{low}, []float64{high}, "95% interval"
	}
	f.Lines = append(f.Lines, line)
	f.Y.Categories = append(f.Y.Categories, row)
	f.Y.Min, f.Y.Max = new(-0.5), new(float64(len(f.Y.Categories))-0.5)
}

func (c *comparison) aggregateGrid() chart.Grid {
	grid := chart.Grid{ID: "aggregates", Title: "Aggregates across tasks", About: c.aboutPooling() + " " + aboutIntervals(c.Scoring.Reps)}
	for _, a := range c.aggregates() {
		f := chart.Figure{ID: "aggregates|" + a.id, Title: a.name, XLabel: c.scoreLabel()}
		for _, g := range c.pooled {
			addBar(&f, g.Name, g, a.of(c.Aggregates[g.Name]), c.pooledRuns[g.Name])
		}
		grid.Figures = append(grid.Figures, f)
	}
	return grid
}

func (c *comparison) improvementGrid(pairs []pair) chart.Grid {
	f := chart.Figure{ID: "improvement|", XLabel: "P(X > Y)", X: chart.Axis{Min: new(0.0), Max: new(1.0)}, Rules: []chart.Rule{{At: 0.5, Vertical: true}}}
	for _, p := range pairs {
		addBar(&f, p.x.Name+" > "+p.y.Name, p.x, p.Estimate, 0)
	}
	return chart.Grid{ID: "improvement", Title: "Probability of improvement", About: c.aboutImprovement(), Figures: []chart.Figure{f}}
}

func (c *comparison) bandLine(g runset.GroupRow, x []report.Number, band report.Band) chart.Line {
	floats := func(values []report.Number) []float64 {
		return collect.Map(values, func(v report.Number) float64 { return float64(v) })
	}
	line := g.Styled(chart.Line{X: floats(x), Y: floats(band.Point), Runs: c.pooledRuns[g.Name]})
	if band.Low != nil {
		line.Low, line.High, line.Band = floats(band.Low), floats(band.High), "95% interval"
	}
	return line
}

func (c *comparison) profileGrid() chart.Grid {
	f := chart.Figure{ID: "profile|", XLabel: c.scoreLabel() + " τ", YLabel: "share of runs above τ", Y: chart.Axis{Min: new(0.0), Max: new(1.0)}}
	// Thresholds past the first that no run exceeds would only squeeze the picture.
	end := 1
	for _, g := range c.pooled {
		band := c.Profile.Groups[g.Name]
		f.Lines = append(f.Lines, c.bandLine(g, c.Profile.Tau, band))
		end = max(end, len(collect.Filter(band.Point, func(share report.Number) bool { return share > 0 })))
	}
	if tau := c.Profile.Tau; len(tau) > 1 {
		f.X.Min, f.X.Max = new(float64(tau[0])), new(float64(tau[min(end, len(tau)-1)]))
	}
	return chart.Grid{
		ID: "profile", Title: "Performance profiles", Figures: []chart.Figure{f},
		About: "For each τ, the share of a group's runs on all tasks that score above it. " + c.aboutPooling() + " " + aboutBands(c.Scoring.Reps),
	}
}

func (c *comparison) efficiencyGrid() chart.Grid {
	grid := chart.Grid{ID: "efficiency", Title: "Sample efficiency", About: "The interquartile mean of a group's unsmoothed returns on all tasks, at steps that all runs with a score reach." +
		c.aboutReturns(c.scored) + c.aboutRuns() + c.aboutBest() + " "}
	if c.Scoring.Normalisation != "none" {
		grid.About += "Returns are normalised as " + c.Scoring.Normalisation + ". "
	}
	grid.About += aboutBands(c.Scoring.Reps)
	units, counting := collect.By(collect.Filter(c.pooled, func(g runset.GroupRow) bool { return c.SampleEfficiency[g.Name].Step != nil }), func(g runset.GroupRow) string {
		return c.scored[slices.IndexFunc(c.scored, func(run *runset.Run) bool { return run.Group == g.Name && run.Scale != nil })].Returns.Unit
	})
	for _, unit := range units {
		label := unitOf(collect.Filter(c.scored, func(run *runset.Run) bool { return run.Returns.Unit == unit }))
		grid.Figures = append(grid.Figures, chart.Figure{
			ID: "efficiency|" + unit, XLabel: label, YLabel: "IQM of " + c.scoreLabel(),
			Lines: collect.Map(counting[unit], func(g runset.GroupRow) chart.Line {
				return c.bandLine(g, c.SampleEfficiency[g.Name].Step, c.SampleEfficiency[g.Name].IQM)
			}),
		})
	}
	return grid
}

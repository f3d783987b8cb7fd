package analysis

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/chart"
)

// addBar gives a figure another row, with an estimate and its interval.
func addBar(f *chart.Figure, row string, g GroupRow, e Estimate, runs int) {
	line := g.styled(chart.Line{Shape: chart.Bars, X: []float64{float64(e.Point)}, Y: []float64{float64(len(f.Y.Categories))}, Runs: runs})
	if low, high := e.ends(); e.Low != nil {
		line.Low, line.High, line.Band = []float64{low}, []float64{high}, "95% interval"
	}
	f.Lines, f.Y.Categories = append(f.Lines, line), append(f.Y.Categories, row)
	f.Y.Min, f.Y.Max = new(-0.5), new(float64(len(f.Y.Categories))-0.5)
}

func (c *comparison) aggregatePlate() chart.Plate {
	plate := chart.Plate{ID: "aggregates", Title: "Aggregates across tasks", About: c.aboutPooling() + " " + aboutIntervals(c.Scoring.Reps)}
	for _, a := range c.aggregates() {
		f := chart.Figure{ID: "aggregates|" + a.id, Title: a.name, XLabel: c.scoreLabel()}
		for _, g := range c.pooled {
			addBar(&f, g.Name, g, a.of(c.Aggregates[g.Name]), c.pooledRuns[g.Name])
		}
		plate.Figures = append(plate.Figures, f)
	}
	return plate
}

func (c *comparison) improvementPlate(pairs []pair) chart.Plate {
	f := chart.Figure{ID: "improvement|", XLabel: "P(X > Y)", X: chart.Axis{Min: new(0.0), Max: new(1.0)}, Rules: []chart.Rule{{At: 0.5, Vertical: true}}}
	for _, p := range pairs {
		addBar(&f, p.x.Name+" > "+p.y.Name, p.x, p.Estimate, 0)
	}
	return chart.Plate{ID: "improvement", Title: "Probability of improvement", About: c.aboutImprovement(), Figures: []chart.Figure{f}}
}

func (c *comparison) bandLine(g GroupRow, x []Number, band Band) chart.Line {
	floats := func(values []Number) []float64 { return collect(values, func(v Number) float64 { return float64(v) }) }
	line := g.styled(chart.Line{X: floats(x), Y: floats(band.Point), Runs: c.pooledRuns[g.Name]})
	if band.Low != nil {
		line.Low, line.High, line.Band = floats(band.Low), floats(band.High), "95% interval"
	}
	return line
}

func (c *comparison) profilePlate() chart.Plate {
	f := chart.Figure{ID: "profile|", XLabel: c.scoreLabel() + " τ", YLabel: "share of runs above τ", Y: chart.Axis{Min: new(0.0), Max: new(1.0)}}
	// Thresholds past the first that no run exceeds would only squeeze the picture.
	end := 1
	for _, g := range c.pooled {
		band := c.Profile.Groups[g.Name]
		f.Lines, end = append(f.Lines, c.bandLine(g, c.Profile.Tau, band)), max(end, len(those(band.Point, func(share Number) bool { return share > 0 })))
	}
	if tau := c.Profile.Tau; len(tau) > 1 {
		f.X.Min, f.X.Max = new(float64(tau[0])), new(float64(tau[min(end, len(tau)-1)]))
	}
	return chart.Plate{
		ID: "profile", Title: "Performance profiles", Figures: []chart.Figure{f},
		About: "For each τ, the share of a group's runs on all tasks that score above it. " + c.aboutPooling() + " " + aboutBands(c.Scoring.Reps),
	}
}

func aboutBands(reps int) string {
	return fmt.Sprintf("Bands are pointwise 95%% percentile bootstrap intervals over seeds, stratified by task (%s repetitions).", readable(min(reps, fewerReps)))
}

func (c *comparison) efficiencyPlate() chart.Plate {
	plate := chart.Plate{ID: "efficiency", Title: "Sample efficiency", About: "The interquartile mean of a group's unsmoothed returns on all tasks, at steps that all runs with a score reach." +
		c.aboutReturns(c.members) + c.aboutRuns() + " "}
	if c.Scoring.Normalisation != "none" {
		plate.About += "Returns are normalised as " + c.Scoring.Normalisation + ". "
	}
	plate.About += aboutBands(c.Scoring.Reps)
	units, counting := by(those(c.pooled, func(g GroupRow) bool { return c.SampleEfficiency[g.Name].Step != nil }), func(g GroupRow) string {
		return c.members[slices.IndexFunc(c.members, func(m *member) bool { return m.Group == g.Name && m.scale != nil })].used.Unit
	})
	for _, unit := range units {
		plate.Figures = append(plate.Figures, chart.Figure{
			ID: "efficiency|" + unit, XLabel: unit, YLabel: "IQM of " + c.scoreLabel(),
			Lines: collect(counting[unit], func(g GroupRow) chart.Line {
				return c.bandLine(g, c.SampleEfficiency[g.Name].Step, c.SampleEfficiency[g.Name].IQM)
			}),
		})
	}
	return plate
}

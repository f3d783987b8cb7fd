package drawing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/lines"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

var intervalMethods = map[stats.Center]string{
	stats.MeanCenter: "by Student's t", stats.MedianCenter: "by order statistics", stats.IQMCenter: "by Yuen's t for a trimmed mean",
}

func (d *Document) aboutCurves(pen *lines.Pen, grid chart.Grid, curves []*curve.Curve) string {
	var bands []string
	several := false
	for _, f := range grid.Figures {
		for _, line := range f.Lines {
			several = several || line.Runs > 1
			if line.Band != "" {
				collect.AddOnce(&bands, line.Band)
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
	if grid.Figures[0].Metric == view.Return {
		about += d.aboutReturns(d.UsedRuns()) + d.aboutDivergence() + d.aboutTasks(d.UsedRuns())
	}
	if smoothed := collect.Filter(curves, func(c *curve.Curve) bool { return pen.Applies(c.Points) }); len(smoothed) > 0 {
		about += " Runs"
		if len(smoothed) < len(curves) {
			about += fmt.Sprintf(" of %d points or more", view.FewestSmoothed)
		}
		about += " are smoothed by " + d.View.SmoothingText()
		if pen.Raw {
			about += ", and the unsmoothed line is faint behind"
		}
		about += "."
	}
	if pen.Members && several {
		about += " Thin lines are single runs."
	}
	if zoom := d.View.Zoom; len(zoom) == 2 {
		about += " Only x from " + phrase.Readable(stats.Round(zoom[0], 4)) + " to " + phrase.Readable(stats.Round(zoom[1], 4)) + " is shown."
	}
	if d.View.ClipOutliers {
		about += " Outliers are clipped, and marked at the edge."
	}
	return about
}

func (d *Document) aboutDivergence() string {
	diverged := collect.Filter(d.UsedRuns(), runset.HasDiverged)
	if len(diverged) == 0 {
		return ""
	}
	return " Diverged, and from there counted in their groups' lines at the worst return that any run logged on the task: " + d.listRuns(diverged, divergenceOf) + "."
}

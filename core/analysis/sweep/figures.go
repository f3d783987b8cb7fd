package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/cells"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

// mostDrawn is how many settings the figures show.
const mostDrawn = 12

// Draw adds the sweep's table and figures to a document, and returns its remarks. about ends each caption.
func (s *Sweep) Draw(d *chart.Document, about string) (remarks report.Remarks) {
	about = " Trials are ranked by " + s.Phrase + "." + s.About + about
	if s.Caution != "" {
		remarks.Warn("", 0, "%s", s.Caution)
		about += " " + s.Caution
	}
	ranked, note := importance(s.Settings, s.Inside())
	d.Tables = append(d.Tables, s.trialTable(about))
	d.Grids = append(d.Grids, s.parallelGrid(about))
	if note != "" {
		remarks.Note("%s", note)
	} else {
		d.Tables = append(d.Tables, s.importanceTable(ranked, about))
		d.Grids = append(d.Grids, s.importanceGrid(ranked, about))
	}
	if grid := s.SettingsGrid("sweep:settings", ranked); grid.Figures != nil {
		grid.About += about
		d.Grids = append(d.Grids, grid)
	}
	return remarks
}

// foremost returns as many settings as are drawn, the most important first.
func (s *Sweep) foremost(ranked []report.Importance) (settings []Setting, leftOut string) {
	settings = slices.Clone(s.Settings)
	collect.PutFirst(settings, collect.Map(ranked, func(i report.Importance) string { return i.Setting }), func(s Setting) string { return s.Name })
	if len(settings) <= mostDrawn {
		return settings, ""
	}
	return settings[:mostDrawn], " Not drawn: " + phrase.Some(collect.Map(settings[mostDrawn:], func(s Setting) string { return s.Label })) + "."
}

// SettingsGrid has a panel for each setting, in which each trial's score is a dot. It has none if no trial has a score.
func (s *Sweep) SettingsGrid(id string, ranked []report.Importance) chart.Grid {
	settings, leftOut := s.foremost(ranked)
	grid := chart.Grid{ID: id, Title: "Each setting against the " + s.Label, About: "Each dot is a trial." + leftOut}
	trials := collect.Filter(s.Inside(), (*Trial).HasScore)
	if len(trials) == 0 {
		return grid
	}
	for _, setting := range settings {
		dots := func(style int, name string, trials []*Trial) chart.Line {
			line := chart.NewLine(style, name, nil, nil)
			line.Shape = chart.Dots
			for _, t := range trials {
				if x := setting.position(t); !math.IsNaN(x) {
					line.X, line.Y, line.Labels = append(line.X, x), append(line.Y, t.Score.Point), append(line.Labels, t.Name)
				}
			}
			return line
		}
		grid.Figures = append(grid.Figures, chart.Figure{
			ID: id + "|" + setting.Name, XLabel: setting.Label, YLabel: s.Label, X: setting.axis,
			Lines: []chart.Line{dots(0, "trials", trials[1:]), dots(1, "best: "+trials[0].Name, trials[:1])},
		})
	}
	return grid
}

// parallelGrid draws every trial, also those outside the brushes, so that its axes stay as they are while they are brushed.
func (s *Sweep) parallelGrid(about string) chart.Grid {
	settings, leftOut := s.Settings, ""
	if len(settings) > mostDrawn {
		ranked, _ := importance(s.Settings, s.Trials)
		settings, leftOut = s.foremost(ranked)
	}
	f := chart.Figure{ID: "sweep:parallel|", Y: chart.Axis{Min: new(0.0), Max: new(1.0)}}
	var positions [][]float64
	add := func(id, label string, axis chart.Axis, position func(*Trial) float64) {
		positions = append(positions, collect.Map(s.Trials, position))
		f.Parallel = append(f.Parallel, chart.ParallelAxis{ID: id, Axis: spanning(axis, positions[len(positions)-1])})
		f.X.Categories = append(f.X.Categories, label)
	}
	for _, setting := range settings {
		add(setting.Name, setting.Label, setting.axis, setting.position)
	}
	add(view.ScoreAxis, s.Label, chart.Axis{}, func(t *Trial) float64 { return t.Score.Point })

	var outside, inside []chart.Line
	for i, t := range slices.Backward(s.Trials) {
		line := chart.Line{Name: t.Name, Faint: t.Outside}
		for j, axis := range f.Parallel {
			line.X, line.Y = append(line.X, float64(j)), append(line.Y, axis.Share(positions[j][i]))
		}
		line.Labels = append(collect.Map(settings, func(s Setting) string { return valueText(t.Settings[s.Name]) }), cmp.Or(cells.Number(t.Score.Point).Text, "(none)"))
		line.Color = s.colorOf(line.Y[len(settings)])
		if t.Outside {
			line.Color = noScoreColor
			outside = append(outside, line)
		} else {
			inside = append(inside, line)
		}
	}
	f.Lines = slices.Concat(outside, inside)
	if outside != nil {
		leftOut += " Faint lines are trials outside the brushes."
	}
	return chart.Grid{
		ID: "sweep:parallel", Title: "Parallel coordinates", Figures: []chart.Figure{f},
		About: "Each line is a trial, coloured from blue for the worst " + s.Label + " to orange for the best." + leftOut + about,
	}
}

// spanning gives an axis the ends that hold some positions, with a little room.
func spanning(axis chart.Axis, positions []float64) chart.Axis {
	low, high := 0.0, 1.0
	if finite := collect.Filter(positions, stats.Finite); len(finite) > 0 {
		low, high = max(slices.Min(finite), -1e300), min(slices.Max(finite), 1e300)
	}
	switch room := cmp.Or((high-low)/25, math.Abs(high)/10, 1); {
	case axis.Categories != nil:
		low, high = -0.5, float64(len(axis.Categories))-0.5
	case axis.Log:
		factor := math.Pow(high, 0.04) / math.Pow(low, 0.04)
		low, high = stats.Round(low/factor, 10), stats.Round(high*factor, 10)
	default:
		low, high = low-room, high+room
	}
	axis.Min, axis.Max = &low, &high
	return axis
}

const noScoreColor = "#8A939E"

// colorOf mixes a colour for a share of the score's axis, from the palette's blue to its orange.
func (s *Sweep) colorOf(share float64) string {
	if math.IsNaN(share) {
		return noScoreColor
	}
	if s.LowerIsBetter {
		share = 1 - share
	}
	mix := func(worst, best float64) int { return int(worst + stats.Round(share, 3)*(best-worst) + 0.5003) }
	return fmt.Sprintf("#%02X%02X%02X", mix(0x00, 0xF0), mix(0x72, 0x64), mix(0xC8, 0x00))
}

const aboutImportance = "Importance is the share of the variance between the trials' scores that a setting accounts for, alone or with one other, " +
	"over the values that were tried. It comes from a Bayesian analysis of variance on smooth functions of each setting's rank, with 95% credible intervals. " +
	"What the shares leave of 1 is noise."

// importanceLabel names a setting, and those that change with it.
func (s *Sweep) importanceLabel(i report.Importance) string {
	return strings.Join(collect.Map(append([]string{i.Setting}, i.With...), func(name string) string { return phrase.Shorten(name, s.names()) }), " with ")
}

func (s *Sweep) importanceGrid(ranked []report.Importance, about string) chart.Grid {
	f := chart.Figure{ID: "sweep:importance|", XLabel: "share of the variance", X: chart.Axis{Min: new(0.0), Max: new(1.0)}}
	for row, i := range ranked[:min(len(ranked), mostDrawn)] {
		line := chart.NewLine(0, s.importanceLabel(i), []float64{i.Importance}, []float64{float64(row)})
		line.Shape, line.Low, line.High, line.Band = chart.Bars, []float64{i.Low}, []float64{i.High}, "95% interval"
		f.Lines, f.Y.Categories = append(f.Lines, line), append(f.Y.Categories, line.Name)
	}
	return chart.Grid{ID: "sweep:importance", Title: "Importance of each setting", About: aboutImportance + about, Figures: []chart.Figure{f}}
}

package sweep

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/analysis/internal/cells"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/chart"
)

// trialTable ranks the trials within the brushes. Each keeps the rank that it has among all.
func (s *Sweep) trialTable(about string) chart.Table {
	t := chart.Table{
		ID: "sweep:trials", Title: "Trials, best first", About: "A trial is the runs of one configuration." + about,
		Columns: slices.Concat(
			[]chart.Column{{Name: "Rank", Numeric: true}, {Name: "Trial"}, {Name: s.Label, Numeric: true}},
			collect.Map(s.Settings, func(s Setting) chart.Column { return chart.Column{Name: s.Label, Numeric: s.numeric} }),
		),
	}
	for _, trial := range s.Inside() {
		row := cells.Texts("", trial.Name, "")
		if trial.Diverged > 0 {
			row[1].Text += fmt.Sprintf(" (%d diverged)", trial.Diverged)
		}
		if trial.HasScore() {
			row[0].Text = strconv.Itoa(trial.Rank)
			row[2] = chart.NumberCell(trial.Score.Point, trial.Score.Low, trial.Score.High, trial.Scored)
		}
		for _, setting := range s.Settings {
			row = append(row, chart.Cell{Text: valueText(trial.Settings[setting.Name])})
		}
		t.Rows = append(t.Rows, row)
	}
	cells.MarkBest(t.Rows, 2, s.LowerIsBetter)
	return t
}

func (s *Sweep) importanceTable(ranked []report.Importance, about string) chart.Table {
	return chart.Table{
		ID: "sweep:importance", Title: "Importance of each setting", About: aboutImportance + about,
		Columns: []chart.Column{{Name: "Setting"}, {Name: "Importance", Numeric: true}},
		Rows: collect.Map(ranked, func(i report.Importance) []chart.Cell {
			return []chart.Cell{{Text: s.importanceLabel(i)}, chart.NumberCell(i.Importance, i.Low, i.High, 0)}
		}),
	}
}

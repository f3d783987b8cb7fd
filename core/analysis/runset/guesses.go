package runset

import (
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/view"
)

// listGuesses returns each guess that a curve in use rests on, once, unless the view has settled the matter. It remarks on each.
func (a *arranger) listGuesses() []report.Guess {
	all, places, aliases := []report.Guess{}, map[[2]string]int{}, aliasesOf(a.view)
	for _, run := range a.runs {
		settled := map[string]bool{
			logs.GuessedReturn: run.Correction.Y != "" || aliases.of(run.Returns.Y).name == view.Return,
			logs.GuessedX:      run.Correction.X != "",
			logs.GuessedUnit:   run.Correction.X != "",
			logs.GuessedTask:   run.Correction.Task != "" || len(a.view.TaskBy) > 0,
		}
		guesses := slices.Concat(run.Returns.Sheet.Guesses(run.Returns.Curve), run.Source.Guesses)
		for _, g := range collect.Filter(guesses, func(g logs.Guess) bool { return !settled[g.What] }) {
			key := [2]string{g.String(), run.Format}
			if _, seen := places[key]; !seen {
				places[key] = len(all)
				all = append(all, report.Guess{What: g.What, Chosen: g.Chosen, Others: append([]string{}, g.Others...), Format: run.Format, Message: g.String(), Minor: isMinor(g)})
				a.remarkOn(g, run.Returns.Sheet)
			}
			all[places[key]].Runs = append(all[places[key]].Runs, run.Name)
		}
	}
	return all
}

// isMinor reports whether a guess only names x, or had nothing else to choose.
func isMinor(g logs.Guess) bool {
	return g.What == logs.GuessedUnit || g.What == logs.GuessedX && len(g.Others) == 0
}

func (a *arranger) remarkOn(g logs.Guess, sheet *logs.Sheet) {
	switch {
	case g.What == logs.GuessedReturn && sheet.Doubt != "": // which has had its warning
	case isMinor(g):
		a.Note("%s.", strings.ToUpper(g.String()[:1])+g.String()[1:])
	default:
		a.Warn("", 0, "%s", g)
	}
}

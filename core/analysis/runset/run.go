// Package runset gives each run that was read its return, task and group, and selects those that a view uses.
package runset

import (
	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/view"
)

// Run is a run as a view arranges it.
type Run struct {
	report.Run
	Source     *logs.Run
	Candidates []*curve.Curve // the returns that it logged, beside Run.Series
	Returns    *curve.Curve   // the one of them that is scored and drawn, or nil if there is none

	// Scoring sets these in its copies. Worst is the worst return of any run on the task, if this one diverged within the
	// budget. Scale is nil if the run is left out of the aggregates.
	Worst *float64
	Scale *view.Range

	ReadOrder  int             // among the runs of the logs
	Correction view.Correction // all that apply to it
	Parts      []*Run          // of a joined run
	// Group is made of the labels of its colour, dash and panel. Guessed is the first where no key is chosen.
	Color, Dash, Panel, Guessed string
	LoggedTask                  string // before any alias
	// Trial is the group that the run has in the first view, and Varied its values of the settings that vary between trials.
	Trial  string
	Varied map[string]string
}

// ByGroup returns a run's group.
func ByGroup(run *Run) string { return run.Group }

// ByTask returns a run's task.
func ByTask(run *Run) string { return run.Task }

// ByReadOrder compares runs by their places in the logs.
func ByReadOrder(a, b *Run) int { return a.ReadOrder - b.ReadOrder }

// NameOf returns a run's name.
func NameOf(run *Run) string { return run.Name }

// ScoredAsDiverged reports whether a run diverged within the budget.
func ScoredAsDiverged(run *Run) bool { return run.Worst != nil }

// HasReturn reports whether a return was found in a run.
func HasReturn(run *Run) bool { return run.Returns != nil }

// HasDiverged reports whether a run diverged, within the budget or after it.
func HasDiverged(run *Run) bool { return run.Diverged != nil }

// HasScore reports whether a run is scored.
func HasScore(run *Run) bool { return run.Score != nil }

// ScoreOf returns the score of a run that has one.
func ScoreOf(run *Run) float64 { return float64(*run.Score) }

// ReturnAt interpolates the run's return. After it has diverged, that is the task's worst.
func (run *Run) ReturnAt(x float64) float64 {
	if run.Worst != nil && (run.Returns.IsEmpty() || x > run.Returns.Points.Last()) {
		return *run.Worst
	}
	return run.Returns.Points.At(x)
}

// LowerScaledIsBetter reports whether a lower score is still the better one on the run's Scale, which may have turned it round.
func (run *Run) LowerScaledIsBetter() bool {
	return run.Returns.LowerIsBetter && (run.Scale == nil || run.Scale.Low < run.Scale.High)
}

// LastX returns the x of the run's last finite value or, if it has none, where it diverged.
func LastX(run *Run) float64 {
	if run.Returns.IsEmpty() {
		return float64(*run.Diverged)
	}
	return run.Returns.Points.Last()
}

// Pieces returns the parts of a joined run, or else the run.
func (run *Run) Pieces() []*Run {
	if run.Parts == nil {
		return []*Run{run}
	}
	return run.Parts
}

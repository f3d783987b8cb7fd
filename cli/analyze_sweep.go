package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/lab"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/sweep"
	"github.com/rollscope/rollscope/server/jobs"
)

// A terminal has room for so many of a sweep's trials and settings.
const (
	maxSweepRows     = 30
	maxSweepSettings = 8
)

// printSweep prints the best trials, which settings mattered, and the winner.
func printSweep(w io.Writer, s *report.Sweep) {
	settings := s.Settings[:min(len(s.Settings), maxSweepSettings)]
	labels := sweep.Labels(s.Settings)
	rows := [][]string{append([]string{"rank", "trial", "runs", "diverged", "score"}, labels[:len(settings)]...)}
	for i, t := range s.Trials[:min(len(s.Trials), maxSweepRows)] {
		row := []string{"", t.Name, runsCell(t), countIfAny(t.Diverged), "none"}
		if t.Score != nil {
			row[0], row[4] = strconv.Itoa(i+1), withInterval(*t.Score)
		}
		for _, name := range settings {
			row = append(row, sweep.Text(t.Settings[name]))
		}
		rows = append(rows, row)
	}
	printReportTable(w, "Trials, ranked by "+s.Measure, rows)
	if more := len(s.Trials) - maxSweepRows; more > 0 {
		fmt.Fprintf(w, " and %d more trials, which --json gives\n", more)
	}
	if more := len(s.Settings) - len(settings); more > 0 {
		fmt.Fprintf(w, " and %d more settings, which --json gives\n", more)
	}

	rows = [][]string{{"setting", "importance"}}
	for _, i := range s.Importance {
		rows = append(rows, []string{strings.Join(append([]string{i.Setting}, i.With...), " with "), fmt.Sprintf("%.2f [%.2f, %.2f]", i.Importance, i.Low, i.High)})
	}
	printReportTable(w, "Importance: each setting's share of the variance between trials, with 95% intervals", rows)
	if s.Note != "" {
		fmt.Fprintf(w, "\n%s\n", printable(s.Note))
	}
	if len(s.Trials) > 0 && s.Trials[0].Score != nil {
		printWinner(w, s)
	}
}

func printWinner(w io.Writer, s *report.Sweep) {
	best, tied := s.Trials[0], 0
	for _, t := range s.Trials[1:] {
		if t.Score != nil && t.Score.Point == best.Score.Point {
			tied++
		}
	}
	tie := ""
	if tied > 0 {
		tie = fmt.Sprintf(", tied with %d more", tied)
	}
	fmt.Fprintf(w, "\nBest trial: %s%s, at %s by %s.\n", printable(best.Name), tie, figure(best.Score.Point), printable(s.Measure))
}

// runsCell names a trial's only run, so that it can be found, or else counts them.
func runsCell(t report.SweepTrial) string {
	if len(t.Runs) == 1 && t.Runs[0] != t.Name {
		return t.Runs[0]
	}
	return strconv.Itoa(len(t.Runs))
}

// unrankFailed takes the score from each trial of a search in which a session failed, so that none wins by its survivors.
func unrankFailed(s *report.Sweep, sessions []jobs.Session) {
	var ranked, failed []report.SweepTrial
	for _, t := range s.Trials {
		if slices.ContainsFunc(sessions, func(s jobs.Session) bool { return s.Error != "" && lab.TrialName(s.Trial) == t.Name }) {
			t.Score = nil
			failed = append(failed, t)
		} else {
			ranked = append(ranked, t)
		}
	}
	if s.Trials = slices.Concat(ranked, failed); failed != nil {
		s.Note = strings.TrimSpace("A trial in which a session failed is not ranked. " + s.Note)
	}
}

func countIfAny(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

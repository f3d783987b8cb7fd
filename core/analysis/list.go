package analysis

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/lab"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/scoring"
	"github.com/rollscope/rollscope/core/analysis/view"
)

// RunList is what there is to choose from in some logs, as a view arranges them. It does not depend on
// the view's filter, selection, exclusions or axes.
type RunList struct {
	Import   report.Import    `json:"import"`
	Warnings []report.Warning `json:"warnings"`
	Guesses  []report.Guess   `json:"guesses"`
	// Sweep is set if settings vary between runs of one algorithm.
	Sweep bool `json:"sweep,omitempty"`
	// Reduced, if set, says in a sentence that the logs are a reduced copy.
	Reduced string `json:"reduced,omitempty"`
	// View is the one that came with the logs, if they are a pack.
	View *View `json:"view,omitempty"`

	Runs   []RunRow          `json:"runs"`   // in natural order
	Groups []runset.GroupRow `json:"groups"` // in the view's order
	Tasks  []string          `json:"tasks"`  // as logged, before any alias
	// Styles holds those that were just given out. Storing them in the view keeps them when more runs come.
	Styles map[string]view.Style `json:"styles"`
	// Smoothing is the weight that the longest return gets where the view sets none.
	Smoothing float64 `json:"smoothing"`
	// Settings names those that differ between runs, the most telling first.
	Settings []string `json:"settings"`
	// Metrics has the return first, and then the rest in natural order. Axes has the detected ones; any metric is an axis too.
	Metrics []runset.Choice `json:"metrics"`
	Axes    []runset.Choice `json:"axes"`
	// Keys suggests entries for GroupBy, DashBy, PanelBy and TaskBy.
	Keys []runset.Choice `json:"keys"`
	// Formats lists each kind of log with the columns that were taken for its return, so that they can be corrected.
	Formats []runset.FormatRow `json:"formats"`
	// Joinable suggests entries for View.Joined: runs of one seed, of which each starts where the last one ends.
	Joinable [][]string `json:"joinable"`
	Labs     []lab.Row  `json:"labs"`
}

// RunRow is one run.
type RunRow struct {
	Name   string `json:"name"`  // what a view calls it
	Label  string `json:"label"` // what to show: its new name, or Name without the folders that all share
	Group  string `json:"group"` // the key
	Task   string `json:"task,omitempty"`
	Seed   *int64 `json:"seed,omitempty"`
	Format string `json:"format"`
	// Status is "read", "cut short" (a file was read in part), "diverged" (its last values are not finite), "ended early" (it has no score) or "no return".
	Status string        `json:"status"`
	Parts  []string      `json:"parts,omitempty"` // of a joined run
	Points int           `json:"points"`
	LastX  report.Number `json:"last_x"`
	// Values is beside RunList.Settings, with "" where the run lacks one.
	Values []string `json:"values"`
}

// List returns the runs, groups and metrics.
func (l *Logs) List(ctx context.Context, v View) (*RunList, error) {
	s, err := l.selectUnbrushed(ctx, v)
	if err != nil {
		return nil, err
	}
	c := s.Catalogue()
	tasks, _ := collect.By(collect.Filter(s.Runs, func(r *runset.Run) bool { return r.LoggedTask != "" }), func(r *runset.Run) string { return r.LoggedTask })
	list := &RunList{
		Import: s.Import, Reduced: s.Reduced(), View: l.packedView(), Runs: runRows(s),
		Warnings: collect.Map(s.Remarks.Warnings, func(w report.Warning) report.Warning {
			return report.Warning{File: w.File, Line: w.Line, Message: phrase.WithoutFlags(w.Message)}
		}),
		Groups: append([]runset.GroupRow{}, s.GroupRows...), Tasks: append([]string{}, tasks...), Styles: s.NewStyles,
		Settings: append([]string{}, c.Settings...), Metrics: c.Metrics, Axes: c.Axes, Keys: c.Keys, Formats: c.Formats, Joinable: c.Joinable,
		Labs: lab.List(s.Arrangement),
		Guesses: collect.Map(s.Guesses, func(g report.Guess) report.Guess {
			g.Message = phrase.WithoutFlags(g.Message)
			return g
		}),
	}
	list.Sweep = slices.ContainsFunc(s.Runs, func(run *runset.Run) bool { return len(run.Varied) > 0 }) ||
		slices.ContainsFunc(list.Labs, func(l lab.Row) bool { return l.Sessions[0].Trial != l.Sessions[len(l.Sessions)-1].Trial })
	if slices.ContainsFunc(list.Runs, func(run RunRow) bool { return run.Points >= view.FewestSmoothed }) {
		list.Smoothing = view.DefaultSmoothing
	}
	return list, nil
}

func runRows(s *runset.Selection) []RunRow {
	cut := map[string]bool{}
	for _, f := range s.Import.Files {
		cut[f.File] = f.Status == string(logs.CutShort)
	}
	all := make([]int, len(s.Runs))
	for i := range all {
		all[i] = i
	}
	scored := map[string]bool{}
	for _, run := range scoring.Score(s, all).Runs {
		scored[run.Name] = runset.HasScore(run)
	}
	return collect.Map(all, func(i int) RunRow {
		run := s.Runs[i]
		row := RunRow{Name: run.Name, Label: s.Label(i), Group: run.Group, Task: run.Task, Seed: run.Seed, Format: run.Format, Status: "no return", Values: s.Catalogue().Values[i]}
		if run.Parts != nil {
			row.Parts = collect.Map(run.Parts, runset.NameOf)
		}
		if run.Returns == nil {
			return row
		}
		row.Points, row.LastX = len(run.Returns.Points.X), report.Number(runset.LastX(run))
		switch {
		case run.Diverged != nil:
			row.Status = "diverged"
		case slices.ContainsFunc(run.Source.Sheets, func(s *logs.Sheet) bool { return cut[s.File] }):
			row.Status = string(logs.CutShort)
		case !scored[run.Name]:
			row.Status = "ended early"
		default:
			row.Status = string(logs.Whole)
		}
		return row
	})
}

// packedView returns the view of the first pack among the logs, unless it has none that this release reads.
func (l *Logs) packedView() *View {
	var v View
	if len(l.drop.Packs) == 0 || json.Unmarshal(l.drop.Packs[0].View, &v) != nil {
		return nil
	}
	return &v
}

// Points returns every point of every metric of the runs that a view uses.
func (l *Logs) Points(ctx context.Context, v View) ([]runset.Points, error) {
	s, err := l.selectRuns(ctx, v)
	if err != nil {
		return nil, err
	}
	return s.AllPoints(ctx)
}

// Select applies the view's filter, selection, exclusions and brushes.
func (l *Logs) Select(ctx context.Context, v View) (*runset.Indices, error) {
	s, err := l.selectRuns(ctx, v)
	if err != nil {
		return nil, err
	}
	return &s.Indices, nil
}

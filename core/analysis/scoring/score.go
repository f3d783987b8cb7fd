// Package scoring turns curves into scores at a common budget, and compares groups by them.
package scoring

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/stats"
)

const (
	// NearlyThere is the share of the budget at which a run has reached it. Logs often stop one interval early.
	NearlyThere = 0.98
	// recentPoints is how many of its last points show how often a run logs.
	recentPoints = 10
)

// SameBudget is the runs on one task that count x in one unit.
type SameBudget struct {
	Name string // the task, with the unit if the task has several
	Runs []*runset.Run
}

// ByBudget divides the runs that have curves by task and unit.
func ByBudget(runs []*runset.Run) (all []SameBudget) {
	tasks, onEach := collect.By(collect.Filter(runs, func(run *runset.Run) bool { return !run.Returns.Sheet.Final }), runset.ByTask)
	for _, task := range tasks {
		units, inEach := collect.By(onEach[task], func(run *runset.Run) string { return run.Returns.Unit })
		for _, unit := range units {
			name := task
			if len(units) > 1 {
				name = fmt.Sprintf("%s (%s)", cmp.Or(task, runset.AllRuns), unit)
			}
			all = append(all, SameBudget{name, inEach[unit]})
		}
	}
	return all
}

// WorstReturns returns, for each task on which a run diverged, the worst return that any of the runs logged there.
func WorstReturns(runs []*runset.Run) map[string]float64 {
	worst := map[string]float64{}
	tasks, onEach := collect.By(runs, runset.ByTask)
	for _, task := range tasks {
		finite := collect.Filter(onEach[task], func(run *runset.Run) bool { return !run.Returns.IsEmpty() })
		switch {
		case len(finite) == 0 || !slices.ContainsFunc(onEach[task], runset.HasDiverged):
		case finite[0].Returns.LowerIsBetter:
			worst[task] = float64(slices.Max(collect.Map(finite, func(run *runset.Run) report.Number { return run.Returns.Summary.MaxY })))
		default:
			worst[task] = float64(slices.Min(collect.Map(finite, func(run *runset.Run) report.Number { return run.Returns.Summary.MinY })))
		}
	}
	return worst
}

// score turns each curve into one number, at a budget common to its task.
func (res *Result) score() {
	res.Scoring = report.Scoring{
		Method: "final scores, as given", Confidence: stats.Confidence, Reps: cmp.Or(res.options.Reps, view.DefaultReps),
		Budgets: map[string]report.Number{}, Short: []report.ShortRun{}, Unfinished: []report.GroupEnd{}, PastBudget: []report.GroupEnd{},
	}
	worst := WorstReturns(res.Runs)
	for _, run := range res.Runs {
		switch value, known := worst[run.Task]; {
		case !run.Returns.Sheet.Final:
		case run.Diverged == nil:
			run.Score = new(run.Returns.Summary.LastY)
		case known:
			run.Worst, run.Score = &value, new(report.Number(value))
		default:
			res.Warn(run.Returns.Sheet.File, 0, "%s has no score: no run on its task has a finite one", run.Name)
		}
	}
	for _, p := range ByBudget(res.Runs) {
		budget := cmp.Or(res.options.Budget, commonBudget(p.Runs))
		if whole := res.PackedScore(p.Runs[0]); whole != nil {
			budget = whole.Budget
		}
		res.Scoring.Budgets[p.Name] = report.Number(budget)
		for _, run := range p.Runs {
			if value, known := worst[run.Task]; known && run.Diverged != nil && float64(*run.Diverged) <= budget {
				run.Worst = &value
			}
			res.scoreRun(run, budget)
		}
		res.listEnds(p.Runs, budget)
		res.Scoring.Method = map[string]string{
			"final": fmt.Sprintf("the mean over the last %.4g%% of the budget", 100*cmp.Or(res.options.Window, view.DefaultWindow)),
			"best":  "the best value up to the budget",
			"auc":   "the area under the curve up to the budget, divided by its width",
		}[cmp.Or(res.options.Score, "final")]
		if res.options.Score == "best" {
			res.Note("The best value of a noisy curve is biased upwards, and more so for runs that log more often.")
		}
	}
	if len(res.Runs) > 1 && !slices.ContainsFunc(res.Runs, func(run *runset.Run) bool { return run.Task != "" }) {
		res.Note("No task was found in the logs or their names, so all runs count as one task's.")
	}
}

func (res *Result) scoreRun(run *runset.Run, budget float64) {
	points, end := run.Returns.Points, budget
	if res.options.Budget == 0 {
		end = pointAtBudget(points, budget)
	}
	switch whole := res.PackedScore(run); {
	case whole != nil && whole.Score != nil:
		run.Score = new(report.Number(*whole.Score))
	case run.Worst != nil:
		run.Score = new(report.Number(*run.Worst))
	case run.Returns.IsEmpty():
		res.Warn(run.Returns.Sheet.File, 0, "%s has no score: it never logged a finite return", run.Name)
	case whole != nil, run.Diverged == nil && !reaches(points, budget):
		res.Scoring.Short = append(res.Scoring.Short, report.ShortRun{Run: run.Name, LastX: report.Number(points.Last()), Budget: report.Number(budget)})
		res.Note(ShortRunsNote)
	case points.First() > end:
		res.Warn(run.Returns.Sheet.File, 0, "%s has no score: its first point, at %s, is past the budget of %s", run.Name, phrase.Plain(points.First()), phrase.Plain(budget))
	case res.options.Score == "best":
		run.Score = new(report.Number(points.Best(end, run.Returns.LowerIsBetter)))
	case res.options.Score == "auc":
		run.Score = new(report.Number(points.Area(end)))
	default:
		run.Score = new(report.Number(points.Final(min(end, points.Last()), cmp.Or(res.options.Window, view.DefaultWindow))))
	}
	if run.Returns.LowerIsBetter {
		res.Note("Lower is better for %s: the best score is the lowest, and improvement means a lower score.", run.Returns.Y.Name)
	}
}

// PackedScore returns what a reduced run was given before it was reduced, if the scoring is still the same.
func (res *Result) PackedScore(run *runset.Run) *logs.Packed {
	if packed := run.Source.Packed; packed != nil && run.Parts == nil && packed.Scoring != "" && packed.Scoring == res.options.ScoringKey() {
		return packed
	}
	return nil
}

// Result is some runs with their scores and, once they are compared, their statistics.
type Result struct {
	report.Statistics
	report.Remarks
	Runs    []*runset.Run // copies, with their scores and the names that their groups are shown under
	options view.Options
}

// Score scores those of the runs at some indices that have a return.
func Score(s *runset.Selection, runs []int) *Result {
	res := &Result{options: s.View.Options, Statistics: report.Statistics{
		Groups: []report.Group{}, Aggregates: map[string]report.Aggregates{}, Improvement: map[string]report.Estimate{}, SampleEfficiency: map[string]report.Efficiency{},
	}}
	for _, i := range runs {
		if run := *s.Runs[i]; run.Returns != nil {
			run.Group = s.GroupOf(&run).Name
			res.Runs = append(res.Runs, &run)
		}
	}
	slices.SortFunc(res.Runs, runset.ByReadOrder)
	res.score()
	return res
}

// Normalised scores the runs in use, and gives them their tasks' scales.
func Normalised(s *runset.Selection) *Result {
	res := Score(s, s.Used)
	res.normalise()
	return res
}

// Compare scores the runs in use, and computes every statistic across them.
func Compare(ctx context.Context, s *runset.Selection) (*Result, error) {
	res := Normalised(s)
	versus := ""
	if place, ok := s.Places[s.View.Versus]; ok {
		versus = s.GroupRows[place].Name
	}
	return res, res.estimate(ctx, versus)
}

package drawing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/scoring"
)

// listRuns names some runs, each with a detail if that is not nil.
func (d *Document) listRuns(runs []*runset.Run, detail func(*runset.Run) string) string {
	return phrase.Some(collect.Map(runs, func(run *runset.Run) string {
		label := d.Label(d.Index.Whole[run.Name])
		if detail == nil {
			return label
		}
		return label + " (" + detail(run) + ")"
	}))
}

func unitOf(runs []*runset.Run) string {
	return curve.UnitLabel(collect.Map(runs, func(run *runset.Run) *curve.Curve { return run.Returns }))
}

func divergenceOf(run *runset.Run) string {
	if run.Returns.Sheet.Final {
		return "no finite score"
	}
	return "at " + phrase.Readable(*run.Diverged)
}

// aboutRuns accounts for each run in use that is not simply scored at the budget. Each sentence has a space before it.
func (c *comparison) aboutRuns() string {
	var about strings.Builder
	say := func(heading string, runs []*runset.Run, detail func(*runset.Run) string) {
		if len(runs) > 0 {
			fmt.Fprintf(&about, " %s: %s.", heading, c.listRuns(runs, detail))
		}
	}
	ends := func(heading string, groups []report.GroupEnd) {
		if len(groups) > 0 {
			fmt.Fprintf(&about, " %s: %s.", heading, phrase.Some(collect.Map(groups, func(g report.GroupEnd) string {
				return fmt.Sprintf("%s%s (%s, up to %s)", g.Group, phrase.OnTask(g.Task), phrase.Count(g.Runs, "run"), phrase.Readable(g.LastX))
			})))
		}
	}
	say("Diverged, and scored at the worst return that any run logged on the task", collect.Filter(c.scored, runset.ScoredAsDiverged), divergenceOf)
	late := collect.Filter(c.scored, func(run *runset.Run) bool { return run.Diverged != nil && runset.HasScore(run) && run.Worst == nil })
	say("Diverged after the budget", late, divergenceOf)
	unscored := collect.Filter(c.scored, func(run *runset.Run) bool { return !runset.HasScore(run) })
	say("No score at the budget", unscored, func(run *runset.Run) string { return "ends at " + phrase.Readable(runset.LastX(run)) })
	ends("Unfinished", c.Scoring.Unfinished)
	ends("Data past the budget is not scored", c.Scoring.PastBudget)
	say("No return was found in", collect.Filter(c.UsedRuns(), func(run *runset.Run) bool { return run.Returns == nil }), nil)
	return about.String() + c.aboutTasks(c.scored)
}

// aboutTasks passes on the doubt that runs with no task are of one.
func (d *Document) aboutTasks(runs []*runset.Run) string {
	if doubt := runset.UnlikeTasks(collect.Filter(runs, runset.HasReturn)); doubt != "" {
		return " " + phrase.Sentence(d.withShortNames(doubt))
	}
	return ""
}

func (d *Document) withShortNames(message string) string {
	return strings.ReplaceAll(message, " "+d.CommonFolder, " ")
}

func aboutBands(reps int) string {
	return fmt.Sprintf("Bands are pointwise 95%% percentile bootstrap intervals over seeds, stratified by task (%s repetitions).", phrase.Readable(min(reps, scoring.FewerReps)))
}

// aboutScores says how curves became scores.
func (c *comparison) aboutScores() string {
	var budgets, byTask []string
	for _, p := range scoring.ByBudget(c.scored) {
		budget := phrase.Readable(c.Scoring.Budgets[p.Name]) + " " + unitOf(p.Runs)
		collect.AddOnce(&budgets, budget)
		byTask = append(byTask, budget+phrase.OnTask(p.Name))
	}
	if len(budgets) == 0 {
		return "Scores are final scores, as given." + c.aboutRuns()
	} else if len(budgets) > 1 {
		budgets = byTask
	}
	return "A run's score is " + c.Scoring.Method + "; the budget is " + phrase.Some(budgets) + "." + c.aboutReturns(c.scored) + c.aboutRuns()
}

// aboutBest says if only some groups are shown, in a sentence with a space before it.
func (c *comparison) aboutBest() string {
	if c.Scoring.Resampled == nil {
		return ""
	}
	return fmt.Sprintf(" Of %s groups, the %d with the best IQM are shown.", phrase.Readable(len(c.pooledRuns)), scoring.BestGroups)
}

func (c *comparison) aboutPooling() string {
	about := c.aboutScores() + c.aboutBest()
	if c.Scoring.Normalisation == "none" {
		return about + " Scores are not normalised."
	}
	about += " Scores are normalised as " + c.Scoring.Normalisation + "."
	if unlisted := collect.Filter(c.scored, func(run *runset.Run) bool { return runset.HasScore(run) && run.Scale == nil }); len(unlisted) > 0 {
		about += " Left out, as the baselines lack their task: " + c.listRuns(unlisted, nil) + "."
	}
	return about
}

func aboutIntervals(reps int) string {
	return fmt.Sprintf("Intervals are 95%% percentile bootstrap intervals over seeds, stratified by task (%s repetitions).", phrase.Readable(reps))
}

func (c *comparison) aboutImprovement() string {
	return "The probability that a run of X scores better than a run of Y on the same task, a tie counting half, averaged over the tasks that both have. " +
		c.aboutScores() + c.aboutBest() + " " + aboutIntervals(min(c.Scoring.Reps, scoring.FewerReps))
}

// aboutReturns says what the runs' returns are, as far as their logs tell. Each sentence has a space before it.
func (d *Document) aboutReturns(runs []*runset.Run) (about string) {
	if slices.ContainsFunc(runs, func(run *runset.Run) bool { return run.Returns != nil && run.Returns.Averaged }) {
		about = fmt.Sprintf(" Returns of single episodes are averaged over the last %d.", d.View.EpisodeMean)
	}
	runs = collect.Filter(runs, func(run *runset.Run) bool { return run.Returns != nil && !run.Returns.Sheet.Final })
	roles, having := collect.By(runs, func(run *runset.Run) string { return runset.RoleNames[run.Returns.Role] })
	switch {
	case len(roles) == 0 || len(roles) == 1 && roles[0] == "":
		return about
	case len(roles) == 1:
		return " Returns are from " + roles[0] + "." + about
	}
	roles = collect.Filter(roles, func(role string) bool { return role != "" })
	parts := collect.Map(roles, func(role string) string { return role + " in " + phrase.Count(len(having[role]), "run") })
	return " Returns are from " + strings.Join(parts, " and from ") + "." + about
}

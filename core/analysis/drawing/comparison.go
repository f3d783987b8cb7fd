package drawing

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/scoring"
)

// maxAllPairs is the number of groups up to which every pair is compared by default.
const maxAllPairs = 6

// comparison is a document with the statistics that it is to show.
type comparison struct {
	*Document
	*report.Statistics
	scored []*runset.Run // with their scores
	// scoredGroups are those with any score, and pooled those of them that enter the aggregates. Both are in the view's order.
	scoredGroups, pooled     []runset.GroupRow
	pooledRuns, divergedRuns map[string]int // by group name
	lowerIsBetter            bool           // of the scores that are pooled
}

// AddComparison adds the tables and figures that compare groups.
func (d *Document) AddComparison(result *scoring.Result) {
	c := &comparison{Document: d, Statistics: &result.Statistics, scored: result.Runs, pooledRuns: map[string]int{}, divergedRuns: map[string]int{}}
	scored := map[string]bool{}
	for _, run := range collect.Filter(result.Runs, runset.HasScore) {
		scored[run.Group] = true
		if runset.ScoredAsDiverged(run) {
			c.divergedRuns[run.Group]++
		}
		if run.Scale != nil {
			c.pooledRuns[run.Group]++
			c.lowerIsBetter = run.LowerScaledIsBetter()
		}
	}
	c.scoredGroups = collect.Filter(d.GroupRows, func(g runset.GroupRow) bool { return scored[g.Name] && d.GroupRows[d.Places[g.Key]].Key == g.Key })
	c.pooled = collect.Filter(c.scoredGroups, func(g runset.GroupRow) bool { return c.pooledRuns[g.Name] > 0 })
	if best := result.Scoring.Resampled; best != nil {
		c.pooled = collect.Filter(c.pooled, func(g runset.GroupRow) bool { return slices.Contains(best, g.Name) })
	}
	c.advise(result)
	if len(c.scoredGroups) == 0 {
		return
	}
	d.Method.Reps = result.Scoring.Reps
	d.Tables = append(d.Tables, c.scoreTable())
	if len(c.pooled) > 0 {
		d.Tables = append(d.Tables, c.aggregateTable())
		d.Grids = append(d.Grids, c.aggregateGrid(), c.profileGrid())
	}
	if pairs := c.pairs(); pairs != nil {
		d.Tables = append(d.Tables, c.improvementTable(pairs))
		d.Grids = append(d.Grids, c.improvementGrid(pairs))
	}
	if grid := c.efficiencyGrid(); grid.Figures != nil {
		d.Grids = append(d.Grids, grid)
	}
	d.Tables = append(d.Tables, c.runTable())
}

func (c *comparison) advise(result *scoring.Result) {
	var few []string
	for _, g := range c.Groups {
		if len(g.Tasks) == 0 {
			continue
		}
		if t := slices.MinFunc(g.Tasks, func(a, b report.TaskScore) int { return a.Runs - b.Runs }); t.Runs < scoring.MinTrustedSeeds {
			few = append(few, fmt.Sprintf("%s has %d%s", g.Name, t.Runs, phrase.OnTask(t.Task)))
		}
	}
	if len(few) > maxAllPairs { // as in a sweep, whose names are long
		few = []string{fmt.Sprintf("%s of the %s groups", phrase.Readable(len(few)), phrase.Readable(len(c.Groups)))}
	}
	if few != nil {
		c.warn(fmt.Sprintf("too few seeds to conclude anything: %s. With fewer than %d, intervals are too narrow", phrase.Some(few), scoring.MinTrustedSeeds))
	}
	c.warnOfScores(result)
	if c.Reduced() != "" {
		c.note("sample efficiency is computed from the reduced curves")
	}
}

// warnOfScores says what limits any use of the runs' scores.
func (c *comparison) warnOfScores(result *scoring.Result) {
	if short := c.Scoring.Short; len(short) > 0 {
		c.warn("no score, as they end before the budget: " + phrase.Some(collect.Map(short, func(r report.ShortRun) string { return c.ShortName(r.Run) })))
	}
	if diverged := collect.Filter(c.scored, runset.ScoredAsDiverged); len(diverged) > 0 {
		c.warn("diverged, and scored at the worst return on their task: " + c.listRuns(diverged, nil))
	}
	var unlike report.Remarks // the import report says the same of all runs, but these are the ones that are compared
	tasks, onEach := collect.By(c.scored, runset.ByTask)
	for _, task := range tasks {
		runset.CompareCurves(&unlike, task, onEach[task])
	}
	for _, w := range slices.Concat(unlike.Warnings, result.Warnings) {
		c.warn(c.withShortNames(w.Message))
	}
	for _, note := range result.Notes {
		if !slices.Contains([]string{scoring.ShortRunsNote, scoring.OneRunNote, scoring.FewRunsNote}, note) {
			c.note(note)
		}
	}
	if c.Reduced() != "" && slices.ContainsFunc(c.scored, func(run *runset.Run) bool { return run.Returns.Sheet.Unit != "" && result.PackedScore(run) == nil }) {
		c.warn("the scoring was changed, so these scores come from the reduced curves and are not those of the full logs")
	}
}

func (c *comparison) scoreLabel() string {
	if c.Scoring.Normalisation == "none" {
		return "score"
	}
	return "normalised score"
}

// aggregate is one of the summaries across tasks.
type aggregate struct {
	id, name, help string
	of             func(report.Aggregates) report.Estimate
}

func (c *comparison) aggregates() []aggregate {
	all := []aggregate{
		{"median", "Median", "The middle task's mean score.", func(a report.Aggregates) report.Estimate { return a.Median }},
		{"iqm", "IQM", "The interquartile mean: the mean of the middle half of all scores.", func(a report.Aggregates) report.Estimate { return a.IQM }},
		{"mean", "Mean", "The mean over tasks of each task's mean score.", func(a report.Aggregates) report.Estimate { return a.Mean }},
		{"gap", "Optimality gap", "How far the scores fall short of 1, on average. Lower is better.", func(a report.Aggregates) report.Estimate { return a.OptimalityGap }},
	}
	if c.Scoring.Normalisation == "none" {
		return all[:3]
	}
	return all
}

// pair is two groups, with the probability that the first beats the second.
type pair struct {
	x, y runset.GroupRow
	report.Estimate
}

// pairs returns every pair of a few groups, or else each group against one: that of the view, or the best.
func (c *comparison) pairs() (pairs []pair) {
	add := func(x, y runset.GroupRow) {
		if e, ok := c.Improvement[x.Name+" > "+y.Name]; ok && x != y {
			pairs = append(pairs, pair{x, y, e})
		}
	}
	var rival *runset.GroupRow
	if place, ok := c.Places[c.View.Versus]; ok && slices.Contains(c.pooled, c.GroupRows[place]) {
		rival = &c.GroupRows[place]
	} else if len(c.pooled) > maxAllPairs && len(c.Improvement) > 0 {
		rival = new(slices.MaxFunc(c.pooled, func(a, b runset.GroupRow) int {
			if c.lowerIsBetter {
				a, b = b, a
			}
			return cmp.Compare(c.Aggregates[a.Name].IQM.Point, c.Aggregates[b.Name].IQM.Point)
		}))
		c.note(fmt.Sprintf("with more than %d groups, the probability of improvement is over the one with the best IQM, %s", maxAllPairs, rival.Name))
	}
	for i, x := range c.pooled {
		if rival != nil {
			add(x, *rival)
			continue
		}
		for _, y := range c.pooled[i+1:] {
			add(x, y)
		}
	}
	return pairs
}

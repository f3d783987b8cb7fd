package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/chart"
)

// maxAllPairs is the number of groups up to which every pair is compared by default.
const maxAllPairs = 6

// scored returns an analyser of those of the runs that have a return, with their scores.
func (s *scene) scored(runs []int) *analyser {
	a := newAnalyser(s.view)
	for _, i := range runs {
		if m := *s.runs[i]; m.used != nil {
			m.Group = s.groupOf(&m).Name
			a.members = append(a.members, &m)
		}
	}
	slices.SortFunc(a.members, func(a, b *member) int { return a.order - b.order })
	a.score()
	return a
}

// compare returns a report with the scores and statistics of the runs in use, and no more.
func (s *scene) compare(ctx context.Context) (*Report, error) {
	v := s.view
	key := keyOf(s.Used, v.Names, v.Score, v.Window, v.Budget, v.Baselines, v.Normalize, v.Reps, v.Thresholds)
	return s.comparisons.get(key, 4, func() (*Report, error) {
		a := s.scored(s.Used)
		a.normalise()
		for _, m := range a.members {
			a.Runs = append(a.Runs, m.Run)
		}
		a.scoreWarnings, a.scoreNotes = len(a.Warnings), len(a.Notes)
		return a.Report, a.estimate(ctx)
	})
}

// comparison is a report with what is needed to draw it.
type comparison struct {
	*scene
	*Report
	// scoredGroups are those with any score, and pooled those of them that enter the aggregates. Both are in the view's order.
	scoredGroups, pooled     []GroupRow
	pooledRuns, divergedRuns map[string]int // by group name
	lowerIsBetter            bool           // of the scores that are pooled
}

func (s *scene) drawComparison(ctx context.Context, d *document) error {
	report, err := s.compare(ctx)
	if err != nil {
		return err
	}
	c := &comparison{scene: s, Report: report, pooledRuns: map[string]int{}, divergedRuns: map[string]int{}}
	scored := map[string]bool{}
	for _, m := range those(report.members, hasScore) {
		scored[m.Group] = true
		if scoredAsDiverged(m) {
			c.divergedRuns[m.Group]++
		}
		if m.scale != nil {
			c.pooledRuns[m.Group]++
			c.lowerIsBetter = m.used.LowerIsBetter && m.scale.low < m.scale.high
		}
	}
	c.scoredGroups = those(s.groups, func(g GroupRow) bool { return scored[g.Name] && s.groups[s.places[g.Key]].Key == g.Key })
	c.pooled = those(c.scoredGroups, func(g GroupRow) bool { return c.pooledRuns[g.Name] > 0 })
	c.advise(d)
	if len(c.scoredGroups) == 0 {
		return nil
	}
	d.Method.Reps, d.Tables = report.Scoring.Reps, append(d.Tables, c.scoreTable())
	if len(c.pooled) > 0 {
		d.Tables, d.Plates = append(d.Tables, c.aggregateTable()), append(d.Plates, c.aggregatePlate(), c.profilePlate())
	}
	if pairs := c.pairs(d); pairs != nil {
		d.Tables, d.Plates = append(d.Tables, c.improvementTable(pairs)), append(d.Plates, c.improvementPlate(pairs))
	}
	if plate := c.efficiencyPlate(); plate.Figures != nil {
		d.Plates = append(d.Plates, plate)
	}
	d.Tables = append(d.Tables, c.runTable())
	return nil
}

func (c *comparison) advise(d *document) {
	var few []string
	for _, g := range c.Groups {
		if len(g.Tasks) == 0 {
			continue
		}
		if t := slices.MinFunc(g.Tasks, func(a, b TaskScore) int { return a.Runs - b.Runs }); t.Runs < minTrustedSeeds {
			few = append(few, fmt.Sprintf("%s has %d%s", g.Name, t.Runs, onTask(t.Task)))
		}
	}
	if few != nil {
		d.warn(fmt.Sprintf("too few seeds to conclude anything: %s. With fewer than %d, intervals are too narrow", some(few), minTrustedSeeds))
	}
	if short := c.Scoring.Short; len(short) > 0 {
		d.warn("no score, as they end before the budget: " + some(collect(short, func(r ShortRun) string { return c.shortName(r.Run) })))
	}
	if diverged := those(c.members, scoredAsDiverged); len(diverged) > 0 {
		d.warn("diverged, and scored at the worst return on their task: " + c.listRuns(diverged, nil))
	}
	unlike := newAnalyser(c.view) // the import report says the same of all runs, but these are the ones that are compared
	tasks, onEach := by(c.members, byTask)
	for _, task := range tasks {
		unlike.compareCurves(task, onEach[task])
	}
	for _, w := range slices.Concat(unlike.Warnings, c.Warnings) {
		d.warn(c.withShortNames(w.Message))
	}
	for _, note := range c.Notes {
		if !slices.Contains([]string{shortRunsNote, oneRunNote, fewRunsNote}, note) {
			d.note(note)
		}
	}
	if c.logs.reduced() == "" {
		return
	}
	d.note("sample efficiency is computed from the reduced curves")
	if a := newAnalyser(c.view); slices.ContainsFunc(c.members, func(m *member) bool { return m.used.sheet.Unit != "" && a.wholeScore(m) == nil }) {
		d.warn("the scoring was changed, so these scores come from the reduced curves and are not those of the full logs")
	}
}

// aboutScores says how curves became scores.
func (c *comparison) aboutScores() string {
	var budgets, byTask []string
	for _, p := range panels(c.members) {
		budget := readable(c.Scoring.Budgets[p.name]) + " " + p.members[0].used.Unit
		addOnce(&budgets, budget)
		byTask = append(byTask, budget+onTask(p.name))
	}
	if len(budgets) == 0 {
		return "Scores are final scores, as given." + c.aboutRuns()
	} else if len(budgets) > 1 {
		budgets = byTask
	}
	return "A run's score is " + c.Scoring.Method + "; the budget is " + some(budgets) + "." + c.aboutReturns(c.members) + c.aboutRuns()
}

func (c *comparison) aboutPooling() string {
	if c.Scoring.Normalisation == "none" {
		return c.aboutScores() + " Scores are not normalised."
	}
	about := c.aboutScores() + " Scores are normalised as " + c.Scoring.Normalisation + "."
	if unlisted := those(c.members, func(m *member) bool { return hasScore(m) && m.scale == nil }); len(unlisted) > 0 {
		about += " Left out, as the baselines lack their task: " + c.listRuns(unlisted, nil) + "."
	}
	return about
}

func aboutIntervals(reps int) string {
	return fmt.Sprintf("Intervals are 95%% percentile bootstrap intervals over seeds, stratified by task (%s repetitions).", readable(reps))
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
	of             func(Aggregates) Estimate
}

func (c *comparison) aggregates() []aggregate {
	all := []aggregate{
		{"median", "Median", "The middle task's mean score.", func(a Aggregates) Estimate { return a.Median }},
		{"iqm", "IQM", "The interquartile mean: the mean of the middle half of all scores.", func(a Aggregates) Estimate { return a.IQM }},
		{"mean", "Mean", "The mean over tasks of each task's mean score.", func(a Aggregates) Estimate { return a.Mean }},
		{"gap", "Optimality gap", "How far the scores fall short of 1, on average. Lower is better.", func(a Aggregates) Estimate { return a.OptimalityGap }},
	}
	if c.Scoring.Normalisation == "none" {
		return all[:3]
	}
	return all
}

// pair is two groups, with the probability that the first beats the second.
type pair struct {
	x, y GroupRow
	Estimate
}

// pairs returns every pair of a few groups, or else each group against one: that of the view, or the best.
func (c *comparison) pairs(d *document) (pairs []pair) {
	add := func(x, y GroupRow) {
		if e, ok := c.Improvement[x.Name+" > "+y.Name]; ok && x != y {
			pairs = append(pairs, pair{x, y, e})
		}
	}
	var rival *GroupRow
	if place, ok := c.places[c.view.Versus]; ok && slices.Contains(c.pooled, c.groups[place]) {
		rival = &c.groups[place]
	} else if len(c.pooled) > maxAllPairs && len(c.Improvement) > 0 {
		rival = new(slices.MaxFunc(c.pooled, func(a, b GroupRow) int {
			if c.lowerIsBetter {
				a, b = b, a
			}
			return cmp.Compare(c.Aggregates[a.Name].IQM.Point, c.Aggregates[b.Name].IQM.Point)
		}))
		d.note(fmt.Sprintf("with more than %d groups, the probability of improvement is over the one with the best IQM, %s", maxAllPairs, rival.Name))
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

func (c *comparison) aboutImprovement() string {
	return "The probability that a run of X scores better than a run of Y on the same task, a tie counting half, averaged over the tasks that both have. " +
		c.aboutScores() + " " + aboutIntervals(min(c.Scoring.Reps, fewerReps))
}

// ends returns an estimate's interval, or NaN twice.
func (e Estimate) ends() (low, high float64) {
	if e.Low == nil {
		return math.NaN(), math.NaN()
	}
	return float64(*e.Low), float64(*e.High)
}

func (g GroupRow) styled(line chart.Line) chart.Line {
	line.Name, line.Group, line.Color, line.Dash = g.Name, g.Key, g.Color, g.Dash
	return line
}

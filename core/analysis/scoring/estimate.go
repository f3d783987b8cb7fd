package scoring

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/stats"
	"github.com/rollscope/rollscope/core/work"
)

const (
	// FewerReps is rliable's number of repetitions for everything but the aggregates.
	FewerReps       = 2000
	maxPairedGroups = 200
	// MinTrustedSeeds is how many runs a conclusion needs.
	MinTrustedSeeds = 5
	efficiencySteps = 20
	maxSharedSteps  = 100
)

// These notes are for the command line. A document has warnings in their place.
const (
	ShortRunsNote = "Some runs end before the budget, and have no score."
	OneRunNote    = "One run gives no interval: that needs more runs, with other seeds."
	FewRunsNote   = "With fewer than 5 runs on a task, a bootstrap interval is too narrow."
)

// pooledGroup is the runs of a group that enter the aggregates.
type pooledGroup struct {
	name   string
	tasks  []string
	byTask map[string][]*runset.Run // by task
}

// table returns a value for each run on each of the tasks.
func (c pooledGroup) table(tasks []string, value func(*runset.Run) float64) stats.Scores {
	return collect.Map(tasks, func(task string) []float64 { return collect.Map(c.byTask[task], value) })
}

func normalised(run *runset.Run) float64 { return run.Scale.Of(runset.ScoreOf(run)) }

// merit orders runs from worst to best. Normalising does not change that order within a task.
func merit(run *runset.Run) float64 {
	if run.Returns.LowerIsBetter {
		return -runset.ScoreOf(run)
	}
	if run.Scale.High < run.Scale.Low {
		return normalised(run)
	}
	return runset.ScoreOf(run)
}

// plan is the bootstraps to run. Each stores its result in a place of its own.
type plan struct {
	jobs  []func(work.Tick) error
	draws int64
}

func (p *plan) add(reps int, job func(work.Tick) error, tables ...stats.Scores) {
	p.jobs = append(p.jobs, job)
	for _, runs := range slices.Concat(tables...) {
		p.draws += int64(reps * len(runs))
	}
}

func estimateOf(e stats.Estimate) report.Estimate {
	if math.IsNaN(e.Low) {
		return report.Estimate{Point: report.Number(e.Point)}
	}
	return report.Estimate{Point: report.Number(e.Point), Low: new(report.Number(e.Low)), High: new(report.Number(e.High))}
}

func bandOf(estimates []stats.Estimate) report.Band {
	band := report.Band{Point: collect.Map(estimates, func(e stats.Estimate) report.Number { return report.Number(e.Point) })}
	if len(estimates) > 0 && !math.IsNaN(estimates[0].Low) {
		band.Low = collect.Map(estimates, func(e stats.Estimate) report.Number { return report.Number(e.Low) })
		band.High = collect.Map(estimates, func(e stats.Estimate) report.Number { return report.Number(e.High) })
	}
	return band
}

// estimate computes every statistic across runs.
func (res *Result) estimate(ctx context.Context) error {
	var cohorts []pooledGroup
	names, inEach := collect.By(collect.Filter(res.Runs, func(run *runset.Run) bool { return run.Scale != nil }), runset.ByGroup)
	for _, name := range names {
		tasks, onEach := collect.By(inEach[name], runset.ByTask)
		cohorts = append(cohorts, pooledGroup{name, tasks, onEach})
	}
	res.advise(cohorts)
	var p plan
	stores := []func(){res.planAggregates(&p, cohorts), res.planImprovement(&p, cohorts), res.planProfiles(&p, cohorts), res.planEfficiency(&p, cohorts)}
	res.summariseGroups()
	result := res.options.Progress.Stage("resampling")
	err := work.Each(ctx, len(p.jobs), func(done int64) { result(done, p.draws) }, func(i int, tick work.Tick) error { return p.jobs[i](tick) })
	for _, store := range stores {
		store()
	}
	return err
}

// summariseGroups gives each task's mean the interval that the curves have.
func (res *Result) summariseGroups() {
	mean := stats.Summary{Center: stats.MeanCenter, Band: stats.Interval}
	names, inEach := collect.By(res.Runs, runset.ByGroup)
	for _, name := range names {
		tasks, onEach := collect.By(collect.Filter(inEach[name], runset.HasScore), runset.ByTask)
		res.Groups = append(res.Groups, report.Group{Name: name, Runs: len(inEach[name]), Tasks: collect.Map(tasks, func(task string) report.TaskScore {
			runs := onEach[task]
			return report.TaskScore{Task: task, Runs: len(runs), Mean: estimateOf(mean.Of(collect.Map(runs, runset.ScoreOf))), Diverged: len(collect.Filter(runs, runset.ScoredAsDiverged))}
		})})
	}
}

func (res *Result) planAggregates(p *plan, cohorts []pooledGroup) (store func()) {
	results := make([]stats.Aggregates, len(cohorts))
	for i, c := range cohorts {
		scores := c.table(c.tasks, normalised)
		p.add(res.Scoring.Reps, func(tick work.Tick) (err error) {
			results[i], err = stats.Aggregate(scores, res.Scoring.Reps, tick)
			return err
		}, scores)
	}
	return func() {
		for i, r := range results {
			res.Aggregates[cohorts[i].name] = report.Aggregates{Median: estimateOf(r.Median), IQM: estimateOf(r.IQM), Mean: estimateOf(r.Mean), OptimalityGap: estimateOf(r.OptimalityGap)}
		}
	}
}

func (res *Result) planImprovement(p *plan, cohorts []pooledGroup) (store func()) {
	if len(cohorts) > maxPairedGroups {
		res.Note("With more than %d groups, the probability of improvement is not computed.", maxPairedGroups)
		cohorts = nil
	}
	results := map[[2]string]*stats.Estimate{}
	reps := min(res.Scoring.Reps, FewerReps)
	for i, x := range cohorts {
		for _, y := range cohorts[i+1:] {
			tasks := collect.Filter(x.tasks, func(task string) bool { return y.byTask[task] != nil })
			if len(tasks) == 0 {
				continue
			}
			xs, ys, result := x.table(tasks, merit), y.table(tasks, merit), new(stats.Estimate)
			results[[2]string{x.name, y.name}] = result
			p.add(reps, func(tick work.Tick) (err error) {
				*result, err = stats.Improvement(xs, ys, reps, tick)
				return err
			}, xs, ys)
		}
	}
	return func() {
		for pair, e := range results {
			res.Improvement[pair[0]+" > "+pair[1]] = estimateOf(*e)
			res.Improvement[pair[1]+" > "+pair[0]] = estimateOf(stats.Estimate{Point: 1 - e.Point, Low: 1 - e.High, High: 1 - e.Low})
		}
	}
}

// advise says what limits the conclusions.
func (res *Result) advise(cohorts []pooledGroup) {
	allTasks := map[string]bool{}
	for _, c := range cohorts {
		for _, task := range c.tasks {
			allTasks[task] = true
			switch runs := c.byTask[task]; {
			case runs[0].Aggregated:
				res.Note("Some curves are already means over runs. No interval can be computed from one; its band is the runs' minimum and maximum.")
			case len(runs) == 1:
				res.Note(OneRunNote)
			case len(runs) < MinTrustedSeeds:
				res.Note(FewRunsNote)
			}
		}
	}
	partial := collect.Filter(cohorts, func(c pooledGroup) bool { return len(c.tasks) < len(allTasks) })
	if len(partial) > 0 {
		lacking := collect.Filter(slices.Sorted(maps.Keys(allTasks)), func(task string) bool { return partial[0].byTask[task] == nil })
		res.Warn("", 0, "the groups do not cover the same tasks, so their aggregates are not comparable: %s has no score on %s; pairs are compared on the tasks that both have",
			partial[0].name, phrase.Some(collect.Map(lacking, phrase.TaskName)))
	}
}

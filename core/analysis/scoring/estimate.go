package scoring

import (
	"cmp"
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
	// BestGroups is how many are resampled where there are more than manyGroups.
	BestGroups, manyGroups = 20, 50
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
	reps   int                      // of its bootstraps; 0 if it gets no intervals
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

func bandOf(estimates []stats.Estimate) report.Band {
	band := report.Band{Point: collect.Map(estimates, func(e stats.Estimate) report.Number { return report.Number(e.Point) })}
	if len(estimates) > 0 && !math.IsNaN(estimates[0].Low) {
		band.Low = collect.Map(estimates, func(e stats.Estimate) report.Number { return report.Number(e.Low) })
		band.High = collect.Map(estimates, func(e stats.Estimate) report.Number { return report.Number(e.High) })
	}
	return band
}

// estimate computes every statistic across runs. versus names a group that is to have intervals, however many are better.
func (res *Result) estimate(ctx context.Context, versus string) error {
	var cohorts []pooledGroup
	names, inEach := collect.By(collect.Filter(res.Runs, func(run *runset.Run) bool { return run.Scale != nil }), runset.ByGroup)
	for _, name := range names {
		tasks, onEach := collect.By(inEach[name], runset.ByTask)
		cohorts = append(cohorts, pooledGroup{name, tasks, onEach, res.Scoring.Reps})
	}
	if len(cohorts) > manyGroups {
		res.resampleOnlyBest(cohorts, versus)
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

// resampleOnlyBest takes the repetitions from all but the groups with the best IQM. No figure could show the rest.
func (res *Result) resampleOnlyBest(cohorts []pooledGroup, versus string) {
	merits := map[string]float64{}
	for _, c := range cohorts {
		merits[c.name] = stats.IQMCenter.Of(slices.Concat(c.table(c.tasks, normalised)...))
		if c.byTask[c.tasks[0]][0].LowerScaledIsBetter() {
			merits[c.name] *= -1
		}
	}
	names := collect.Map(cohorts, func(c pooledGroup) string { return c.name })
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(merits[b], merits[a]) })
	res.Scoring.Resampled = names[:BestGroups]
	if _, pooled := merits[versus]; pooled {
		collect.AddOnce(&res.Scoring.Resampled, versus)
	}
	for i, c := range cohorts {
		if !slices.Contains(res.Scoring.Resampled, c.name) {
			cohorts[i].reps = 0
		}
	}
	res.Note("Of the %d groups, only the %d with the best IQM are compared with bootstrap intervals. Filter the runs to compare others.", len(cohorts), BestGroups)
}

// summariseGroups gives each task's mean the interval that the curves have.
func (res *Result) summariseGroups() {
	mean := stats.Summary{Center: stats.MeanCenter, Band: stats.Interval}
	names, inEach := collect.By(res.Runs, runset.ByGroup)
	for _, name := range names {
		tasks, onEach := collect.By(collect.Filter(inEach[name], runset.HasScore), runset.ByTask)
		res.Groups = append(res.Groups, report.Group{Name: name, Runs: len(inEach[name]), Tasks: collect.Map(tasks, func(task string) report.TaskScore {
			runs := onEach[task]
			return report.TaskScore{Task: task, Runs: len(runs), Mean: report.EstimateOf(mean.Of(collect.Map(runs, runset.ScoreOf))), Diverged: len(collect.Filter(runs, runset.ScoredAsDiverged))}
		})})
	}
}

func (res *Result) planAggregates(p *plan, cohorts []pooledGroup) (store func()) {
	results := make([]stats.Aggregates, len(cohorts))
	for i, c := range cohorts {
		scores := c.table(c.tasks, normalised)
		p.add(c.reps, func(tick work.Tick) (err error) {
			results[i], err = stats.Aggregate(scores, c.reps, tick)
			return err
		}, scores)
	}
	return func() {
		for i, r := range results {
			res.Aggregates[cohorts[i].name] = report.Aggregates{Median: report.EstimateOf(r.Median), IQM: report.EstimateOf(r.IQM), Mean: report.EstimateOf(r.Mean), OptimalityGap: report.EstimateOf(r.OptimalityGap)}
		}
	}
}

func (res *Result) planImprovement(p *plan, cohorts []pooledGroup) (store func()) {
	if len(cohorts) > maxPairedGroups {
		cohorts = collect.Filter(cohorts, func(c pooledGroup) bool { return c.reps > 0 })
	}
	results := map[[2]string]*stats.Estimate{}
	for i, x := range cohorts {
		for _, y := range cohorts[i+1:] {
			tasks := collect.Filter(x.tasks, func(task string) bool { return y.byTask[task] != nil })
			if len(tasks) == 0 {
				continue
			}
			xs, ys, result := x.table(tasks, merit), y.table(tasks, merit), new(stats.Estimate)
			results[[2]string{x.name, y.name}] = result
			reps := min(x.reps, y.reps, FewerReps)
			p.add(reps, func(tick work.Tick) (err error) {
				*result, err = stats.Improvement(xs, ys, reps, tick)
				return err
			}, xs, ys)
		}
	}
	return func() {
		for pair, e := range results {
			res.Improvement[pair[0]+" > "+pair[1]] = report.EstimateOf(*e)
			res.Improvement[pair[1]+" > "+pair[0]] = report.EstimateOf(stats.Estimate{Point: 1 - e.Point, Low: 1 - e.High, High: 1 - e.Low})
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

package analysis

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/stats"
	"github.com/rollscope/rollscope/core/work"
)

const (
	// fewerReps is rliable's number of repetitions for everything but the aggregates.
	fewerReps       = 2000
	maxPairedGroups = 200
	minTrustedSeeds = 5
	efficiencySteps = 20
	maxSharedSteps  = 100

	oneRunNote  = "One run gives no interval: that needs more runs, with other seeds."
	fewRunsNote = "With fewer than 5 runs on a task, a bootstrap interval is too narrow."
)

// cohort is the runs of a group that enter the aggregates.
type cohort struct {
	name    string
	tasks   []string
	members map[string][]*member // by task
}

// table returns a value for each run on each of the tasks.
func (c cohort) table(tasks []string, value func(*member) float64) stats.Scores {
	return collect(tasks, func(task string) []float64 { return collect(c.members[task], value) })
}

func normalised(m *member) float64 { return m.scale.of(scoreOf(m)) }

// merit orders runs from worst to best. Normalising does not change that order within a task.
func merit(m *member) float64 {
	if m.used.LowerIsBetter {
		return -scoreOf(m)
	}
	if m.scale.high < m.scale.low {
		return normalised(m)
	}
	return scoreOf(m)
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

func estimateOf(e stats.Estimate) Estimate {
	if math.IsNaN(e.Low) {
		return Estimate{Point: Number(e.Point)}
	}
	return Estimate{Number(e.Point), new(Number(e.Low)), new(Number(e.High))}
}

func bandOf(estimates []stats.Estimate) Band {
	band := Band{Point: collect(estimates, func(e stats.Estimate) Number { return Number(e.Point) })}
	if len(estimates) > 0 && !math.IsNaN(estimates[0].Low) {
		band.Low = collect(estimates, func(e stats.Estimate) Number { return Number(e.Low) })
		band.High = collect(estimates, func(e stats.Estimate) Number { return Number(e.High) })
	}
	return band
}

// estimate computes every statistic across runs.
func (a *analyser) estimate(ctx context.Context) error {
	var cohorts []cohort
	names, inEach := by(those(a.members, func(m *member) bool { return m.scale != nil }), byGroup)
	for _, name := range names {
		tasks, onEach := by(inEach[name], byTask)
		cohorts = append(cohorts, cohort{name, tasks, onEach})
	}
	a.advise(cohorts)
	var p plan
	stores := []func(){a.planAggregates(&p, cohorts), a.planImprovement(&p, cohorts), a.planProfiles(&p, cohorts), a.planEfficiency(&p, cohorts)}
	a.summariseGroups()
	report := a.options.Progress.stage("resampling")
	err := work.Each(ctx, len(p.jobs), func(done int64) { report(done, p.draws) }, func(i int, tick work.Tick) error { return p.jobs[i](tick) })
	for _, store := range stores {
		store()
	}
	return err
}

// summariseGroups gives each task's mean the interval that the curves have.
func (a *analyser) summariseGroups() {
	mean := stats.Summary{Center: stats.MeanCenter, Band: stats.Interval}
	names, inEach := by(a.members, byGroup)
	for _, name := range names {
		tasks, onEach := by(those(inEach[name], hasScore), byTask)
		a.Groups = append(a.Groups, Group{Name: name, Runs: len(inEach[name]), Tasks: collect(tasks, func(task string) TaskScore {
			runs := onEach[task]
			return TaskScore{task, len(runs), estimateOf(mean.Of(collect(runs, scoreOf))), len(those(runs, scoredAsDiverged))}
		})})
	}
}

func scoredAsDiverged(m *member) bool { return m.worst != nil }

func (a *analyser) planAggregates(p *plan, cohorts []cohort) (store func()) {
	results := make([]stats.Aggregates, len(cohorts))
	for i, c := range cohorts {
		scores := c.table(c.tasks, normalised)
		p.add(a.Scoring.Reps, func(tick work.Tick) (err error) {
			results[i], err = stats.Aggregate(scores, a.Scoring.Reps, tick)
			return err
		}, scores)
	}
	return func() {
		for i, r := range results {
			a.Aggregates[cohorts[i].name] = Aggregates{estimateOf(r.Median), estimateOf(r.IQM), estimateOf(r.Mean), estimateOf(r.OptimalityGap)}
		}
	}
}

func (a *analyser) planImprovement(p *plan, cohorts []cohort) (store func()) {
	if len(cohorts) > maxPairedGroups {
		a.note("With more than %d groups, the probability of improvement is not computed.", maxPairedGroups)
		cohorts = nil
	}
	results := map[[2]string]*stats.Estimate{}
	reps := min(a.Scoring.Reps, fewerReps)
	for i, x := range cohorts {
		for _, y := range cohorts[i+1:] {
			tasks := those(x.tasks, func(task string) bool { return y.members[task] != nil })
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
			a.Improvement[pair[0]+" > "+pair[1]] = estimateOf(*e)
			a.Improvement[pair[1]+" > "+pair[0]] = estimateOf(stats.Estimate{Point: 1 - e.Point, Low: 1 - e.High, High: 1 - e.Low})
		}
	}
}

// advise says what limits the conclusions.
func (a *analyser) advise(cohorts []cohort) {
	allTasks := map[string]bool{}
	for _, c := range cohorts {
		for _, task := range c.tasks {
			allTasks[task] = true
			switch runs := c.members[task]; {
			case runs[0].Aggregated:
				a.note("Some curves are already means over runs. No interval can be computed from one; its band is the runs' minimum and maximum.")
			case len(runs) == 1:
				a.note(oneRunNote)
			case len(runs) < minTrustedSeeds:
				a.note(fewRunsNote)
			}
		}
	}
	partial := those(cohorts, func(c cohort) bool { return len(c.tasks) < len(allTasks) })
	if len(partial) > 0 {
		lacking := those(slices.Sorted(maps.Keys(allTasks)), func(task string) bool { return partial[0].members[task] == nil })
		a.warn("", 0, "the groups do not cover the same tasks, so their aggregates are not comparable: %s has no score on %s; pairs are compared on the tasks that both have",
			partial[0].name, some(collect(lacking, taskName)))
	}
}

package scoring

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/stats"
	"github.com/rollscope/rollscope/core/work"
)

func (res *Result) planProfiles(p *plan, cohorts []pooledGroup) (store func()) {
	tables := collect.Map(cohorts, func(c pooledGroup) stats.Scores { return c.table(c.tasks, normalised) })
	thresholds := slices.Clone(res.options.Thresholds)
	if len(thresholds) == 0 && len(cohorts) > 0 {
		thresholds = spanning(slices.Concat(slices.Concat(tables...)...))
		if res.Scoring.Normalisation != "none" {
			thresholds = append(thresholds, 0, 0.25, 0.5, 1)
		}
		if res.options.Baselines != "" {
			thresholds = append(thresholds, 2, 4, 8) // Atari scores are reported up to 8 times a human's
		}
	}
	slices.Sort(thresholds)
	thresholds = slices.Compact(thresholds)
	results := make([][]stats.Estimate, len(cohorts))
	for i, scores := range tables {
		reps := min(cohorts[i].reps, FewerReps)
		p.add(reps, func(tick work.Tick) (err error) {
			results[i], err = stats.Profile(scores, thresholds, reps, tick)
			return err
		}, scores)
	}
	return func() {
		res.Profile = report.Profile{Tau: report.Numbers(thresholds), Groups: map[string]report.Band{}}
		for i, c := range cohorts {
			res.Profile.Groups[c.name] = bandOf(results[i])
		}
	}
}

// spanning returns some 20 to 50 evenly spaced round numbers that cover the scores, but for far outliers.
func spanning(scores []float64) []float64 {
	low, high := stats.Quantile(scores, 0.01), stats.Quantile(scores, 0.99)
	if len(scores) < 100 {
		low, high = slices.Min(scores), slices.Max(scores)
	}
	return stats.RoundSteps(low, high, 20)
}

func (c pooledGroup) runs() []*runset.Run {
	return slices.Concat(collect.Map(c.tasks, func(task string) []*runset.Run { return c.byTask[task] })...)
}

// unit returns what all the group's runs count x in, or "" if they differ or have only final scores.
func (c pooledGroup) unit() string {
	runs := c.runs()
	if slices.ContainsFunc(runs, func(run *runset.Run) bool { return run.Returns.Sheet.Final || run.Returns.Unit != runs[0].Returns.Unit }) {
		return ""
	}
	return runs[0].Returns.Unit
}

func (res *Result) planEfficiency(p *plan, cohorts []pooledGroup) (store func()) {
	grids, mostShared := map[string][]float64{}, maxSharedSteps
	if len(cohorts) > manyGroups {
		mostShared = efficiencySteps
	}
	units, counting := collect.By(cohorts, pooledGroup.unit)
	for _, unit := range collect.Filter(units, func(unit string) bool { return unit != "" }) {
		grids[unit] = commonSteps(slices.Concat(collect.Map(counting[unit], pooledGroup.runs)...), res.options.Budget, mostShared)
	}
	steps, results := make([][]float64, len(cohorts)), make([][]stats.Estimate, len(cohorts))
	for i, c := range cohorts {
		reps := min(c.reps, FewerReps)
		steps[i] = grids[c.unit()]
		results[i] = make([]stats.Estimate, len(steps[i]))
		for j, step := range steps[i] {
			scores := c.table(c.tasks, func(run *runset.Run) float64 { return run.Scale.Of(run.ReturnAt(step)) })
			p.add(reps, func(tick work.Tick) (err error) {
				results[i][j], err = stats.IQM(scores, reps, tick)
				return err
			}, scores)
		}
	}
	return func() {
		for i, c := range cohorts {
			if steps[i] != nil {
				res.SampleEfficiency[c.name] = report.Efficiency{Step: report.Numbers(steps[i]), IQM: bandOf(results[i])}
			}
		}
	}
}

// commonSteps returns steps within every run's range: those at which all logged, if there are at most mostShared, or
// else evenly spaced ones. It returns nil where there is no such range.
func commonSteps(runs []*runset.Run, budget float64, mostShared int) []float64 {
	first, last, same := math.Inf(-1), math.Inf(1), true
	if budget > 0 {
		last = budget
	}
	for _, run := range collect.Filter(runs, func(run *runset.Run) bool { return !run.Returns.IsEmpty() }) {
		first = max(first, run.Returns.Points.First())
	}
	runs = collect.Filter(runs, func(run *runset.Run) bool { return !runset.ScoredAsDiverged(run) })
	for _, run := range runs {
		last = min(last, run.Returns.Points.Last())
	}
	if len(runs) == 0 || first > last {
		return nil
	}
	within := func(run *runset.Run) []float64 {
		x := run.Returns.Points.X
		start, _ := slices.BinarySearch(x, first)
		end, _ := slices.BinarySearch(x, math.Nextafter(last, math.Inf(1)))
		return x[start:end]
	}
	steps := within(runs[0])
	for _, run := range runs {
		same = same && len(steps) <= mostShared && slices.Equal(steps, within(run))
	}
	if same && len(steps) > 0 {
		return slices.Compact(slices.Clone(steps))
	}
	steps = make([]float64, efficiencySteps+1)
	for i := range steps {
		steps[i] = min(first+(last-first)*float64(i)/efficiencySteps, last)
	}
	return slices.Compact(steps)
}

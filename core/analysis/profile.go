package analysis

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/stats"
	"github.com/rollscope/rollscope/core/work"
)

func (a *analyser) planProfiles(p *plan, cohorts []cohort) (store func()) {
	tables := collect(cohorts, func(c cohort) stats.Scores { return c.table(c.tasks, normalised) })
	thresholds := slices.Clone(a.options.Thresholds)
	if len(thresholds) == 0 && len(cohorts) > 0 {
		thresholds = spanning(slices.Concat(slices.Concat(tables...)...))
		if a.Scoring.Normalisation != "none" {
			thresholds = append(thresholds, 0, 0.25, 0.5, 1)
		}
		if a.options.Baselines != "" {
			thresholds = append(thresholds, 2, 4, 8) // Atari scores are reported up to 8 times a human's
		}
	}
	slices.Sort(thresholds)
	thresholds = slices.Compact(thresholds)
	reps, results := min(a.Scoring.Reps, fewerReps), make([][]stats.Estimate, len(cohorts))
	for i, scores := range tables {
		p.add(reps, func(tick work.Tick) (err error) {
			results[i], err = stats.Profile(scores, thresholds, reps, tick)
			return err
		}, scores)
	}
	return func() {
		a.Profile = Profile{numbers(thresholds), map[string]Band{}}
		for i, c := range cohorts {
			a.Profile.Groups[c.name] = bandOf(results[i])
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

func (c cohort) runs() []*member {
	return slices.Concat(collect(c.tasks, func(task string) []*member { return c.members[task] })...)
}

// unit returns what all the cohort's runs count x in, or "" if they differ or have only final scores.
func (c cohort) unit() string {
	runs := c.runs()
	if slices.ContainsFunc(runs, func(m *member) bool { return m.used.sheet.Final || m.used.Unit != runs[0].used.Unit }) {
		return ""
	}
	return runs[0].used.Unit
}

// returnAt interpolates the run's return. After it has diverged, that is the task's worst.
func (m *member) returnAt(x float64) float64 {
	if m.worst != nil && (m.used.isEmpty() || x > m.used.points.Last()) {
		return *m.worst
	}
	return m.used.points.At(x)
}

func (a *analyser) planEfficiency(p *plan, cohorts []cohort) (store func()) {
	grids := map[string][]float64{}
	units, counting := by(cohorts, cohort.unit)
	for _, unit := range those(units, func(unit string) bool { return unit != "" }) {
		grids[unit] = commonSteps(slices.Concat(collect(counting[unit], cohort.runs)...), a.options.Budget)
	}
	reps := min(a.Scoring.Reps, fewerReps)
	steps, results := make([][]float64, len(cohorts)), make([][]stats.Estimate, len(cohorts))
	for i, c := range cohorts {
		steps[i] = grids[c.unit()]
		results[i] = make([]stats.Estimate, len(steps[i]))
		for j, step := range steps[i] {
			scores := c.table(c.tasks, func(m *member) float64 { return m.scale.of(m.returnAt(step)) })
			p.add(reps, func(tick work.Tick) (err error) {
				results[i][j], err = stats.IQM(scores, reps, tick)
				return err
			}, scores)
		}
	}
	return func() {
		for i, c := range cohorts {
			if steps[i] != nil {
				a.SampleEfficiency[c.name] = Efficiency{numbers(steps[i]), bandOf(results[i])}
			}
		}
	}
}

// commonSteps returns steps within every run's range: those at which all logged, if they are few, or else
// evenly spaced ones. It returns nil where there is no such range.
func commonSteps(members []*member, budget float64) []float64 {
	first, last, same := math.Inf(-1), math.Inf(1), true
	if budget > 0 {
		last = budget
	}
	for _, m := range those(members, func(m *member) bool { return !m.used.isEmpty() }) {
		first = max(first, m.used.points.First())
	}
	members = those(members, func(m *member) bool { return !scoredAsDiverged(m) })
	for _, m := range members {
		last = min(last, m.used.points.Last())
	}
	if len(members) == 0 || first > last {
		return nil
	}
	within := func(m *member) []float64 {
		x := m.used.points.X
		start, _ := slices.BinarySearch(x, first)
		end, _ := slices.BinarySearch(x, math.Nextafter(last, math.Inf(1)))
		return x[start:end]
	}
	steps := within(members[0])
	for _, m := range members {
		same = same && len(steps) <= maxSharedSteps && slices.Equal(steps, within(m))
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

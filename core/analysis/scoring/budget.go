package scoring

import (
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/stats"
)

// mostReach returns the furthest x that over half of some ends reach.
func mostReach(ends []float64) float64 {
	slices.Sort(ends)
	return ends[(len(ends)-1)/2]
}

// halfReach returns the furthest x that at least half of some ends reach.
func halfReach(ends []float64) float64 {
	slices.Sort(ends)
	return ends[len(ends)/2]
}

// lengthsOf returns where a group's runs end. One that diverged shows only that it was meant to be at least as long as its log. So it
// counts only where that is longer than most of the rest, lest a seed that crashed set the budget before the others diverge.
func lengthsOf(runs []*runset.Run) []float64 {
	ends := collect.Map(collect.Filter(runs, func(run *runset.Run) bool { return run.Diverged == nil }), runset.LastX)
	if len(ends) == 0 {
		return nil
	}
	usual := mostReach(ends)
	for _, run := range runs {
		if run.Diverged == nil {
			continue
		}
		if end := float64(*run.Diverged) + run.Returns.DivergedFor; NearlyThere*end > usual {
			ends = append(ends, end)
		}
	}
	return ends
}

// commonBudget returns where most runs of most groups end.
func commonBudget(runs []*runset.Run) float64 {
	names, inEach := collect.By(runs, runset.ByGroup)
	groups := collect.Map(names, func(name string) []float64 { return lengthsOf(inEach[name]) })
	groups = collect.Filter(groups, func(ends []float64) bool { return len(ends) > 0 })
	if len(groups) == 0 {
		return slices.Max(collect.Map(runs, func(run *runset.Run) float64 { return float64(*run.Diverged) }))
	}
	mostGroups := func(reach func([]float64) float64) float64 { return mostReach(collect.Map(groups, reach)) }
	// A group that is evenly divided sides with most of all runs, or else one short run of two would cut every group.
	return max(mostGroups(mostReach), min(mostGroups(halfReach), mostReach(slices.Concat(groups...))))
}

// reaches reports whether a curve has come as near to the budget as the way it is logged allows.
func reaches(c stats.Curve, budget float64) bool {
	if c.Last() >= min(budget, NearlyThere*budget) {
		return true
	}
	longestStep := 0.0
	for i := max(1, len(c.X)-recentPoints); i < len(c.X); i++ {
		longestStep = max(longestStep, c.X[i]-c.X[i-1])
	}
	return c.Last()+longestStep > budget && c.Last() > (1-view.DefaultWindow)*budget
}

// pointAtBudget returns the x up to which a curve is scored. That is the budget, unless a curve of few points has none near it but one
// just past it. An evaluation waits for an episode's end, so of two runs' last ones, one comes a few steps after the other.
func pointAtBudget(c stats.Curve, budget float64) float64 {
	next, found := slices.BinarySearch(c.X, budget)
	if !found && next < len(c.X) && NearlyThere*c.X[next] <= budget && (next == 0 || c.X[next-1] < NearlyThere*budget) {
		return c.X[next]
	}
	return budget
}

// listEnds finds the groups on one task that stop before the budget, and those that go on past it.
func (res *Result) listEnds(chosen []*runset.Run, budget float64) {
	end := func(runs []*runset.Run) report.GroupEnd {
		return report.GroupEnd{Group: runs[0].Group, Task: runs[0].Task, Runs: len(runs), LastX: report.Number(slices.Max(collect.Map(runs, runset.LastX))), Budget: report.Number(budget)}
	}
	groups, inEach := collect.By(chosen, runset.ByGroup)
	for _, group := range groups {
		runs := inEach[group]
		if !slices.ContainsFunc(runs, runset.HasScore) && end(runs).LastX < report.Number(budget) {
			res.Scoring.Unfinished = append(res.Scoring.Unfinished, end(runs))
		}
		if past := collect.Filter(runs, func(run *runset.Run) bool { return min(runset.LastX(run), NearlyThere*runset.LastX(run)) > budget }); len(past) > 0 {
			res.Scoring.PastBudget = append(res.Scoring.PastBudget, end(past))
		}
	}
}

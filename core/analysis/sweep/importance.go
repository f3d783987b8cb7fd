package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/stats"
)

// Importance needs so many trials with a score, and so many for each setting.
const (
	fewestTrials     = 8
	trialsPerSetting = 2
)

// importance returns that of each setting which varies among some trials, the greatest first, or else says why there is none.
func importance(settings []Setting, trials []*Trial) (all []report.Importance, note string) {
	all, trials = []report.Importance{}, collect.Filter(trials, (*Trial).HasScore)
	var factors []stats.Factor
	for _, s := range settings {
		factor, telling := factorOf(s, trials)
		if !telling {
			continue
		}
		if i := slices.IndexFunc(factors, func(other stats.Factor) bool { return inStep(factor, other) }); i >= 0 {
			all[i].With = append(all[i].With, s.Name)
			continue
		}
		factors, all = append(factors, factor), append(all, report.Importance{Setting: s.Name})
	}
	scores := collect.Map(trials, func(t *Trial) float64 { return t.Score.Point })
	switch needed := max(fewestTrials, trialsPerSetting*len(factors)); {
	case len(trials) < needed:
		return all[:0], fmt.Sprintf("Which setting mattered takes at least %d trials with a score to tell, and there are %d.", needed, len(trials))
	case len(factors) == 0:
		return all, "No setting has a value that two trials share or that can be put in order, so which mattered cannot be told."
	case stats.Round(slices.Min(scores), 10) == stats.Round(slices.Max(scores), 10):
		return all[:0], "All trials have the same score, so no setting mattered."
	}
	thousandths := func(share float64) float64 { return math.Round(1000*share) / 1000 }
	for i, e := range stats.Importance(factors, scores) {
		all[i].Importance, all[i].Low, all[i].High = thousandths(e.Point), thousandths(e.Low), thousandths(e.High)
	}
	slices.SortStableFunc(all, func(a, b report.Importance) int { return cmp.Compare(b.Importance, a.Importance) })
	return all, ""
}

// factorOf numbers the values that some trials have of a setting. A text that few trials share is a name, and tells nothing.
func factorOf(s Setting, trials []*Trial) (f stats.Factor, telling bool) {
	levels := collect.Map(trials, s.level)
	present := slices.Compact(slices.Sorted(slices.Values(levels)))
	for i, level := range levels {
		levels[i], _ = slices.BinarySearch(present, level)
	}
	return stats.Factor{Levels: levels, Ordered: s.numeric}, len(present) > 1 && (s.numeric || 2*len(present) <= len(trials))
}

// inStep reports whether each of two factors follows from the other: as it rises, or falls, or where one has no order in any way.
func inStep(a, b stats.Factor) bool {
	last := slices.Max(a.Levels)
	if last != slices.Max(b.Levels) {
		return false
	}
	paired := map[int]int{}
	rises, falls := true, true
	for i, level := range a.Levels {
		if other, seen := paired[level]; seen && other != b.Levels[i] {
			return false
		}
		paired[level] = b.Levels[i]
		rises, falls = rises && level == b.Levels[i], falls && level == last-b.Levels[i]
	}
	return rises || falls || !a.Ordered || !b.Ordered
}

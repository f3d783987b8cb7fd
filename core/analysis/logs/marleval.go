package logs

import (
	"cmp"
	"maps"
	"slices"
)

var marlEval = &format{name: "marl-eval", role: Eval, x: []axis{{"step_count", Steps}}, returns: []metric{{name: "return"}, {name: "mean_episode_return"}}}

// marlEvalLevels are what the keys above an evaluation name, outermost first.
var marlEvalLevels = []string{"environment", "task", "algorithm", "run"}

// evaluationsIn reads marl-eval's JSON, in which each evaluation has a step_count and a list of episodes for each metric.
func evaluationsIn(object map[string]any) *records {
	t := newRecords()
	var walk func(object map[string]any, above []string)
	walk = func(object map[string]any, above []string) {
		var evaluations []map[string]any
		for _, key := range slices.Sorted(maps.Keys(object)) {
			inner, _ := object[key].(map[string]any)
			if len(above) < len(marlEvalLevels) {
				walk(inner, append(above, key))
			} else if _, ok := numberIn(inner["step_count"]); ok {
				evaluations = append(evaluations, inner)
			}
		}
		step := func(evaluation map[string]any) float64 { v, _ := numberIn(evaluation["step_count"]); return v }
		slices.SortStableFunc(evaluations, func(a, b map[string]any) int { return cmp.Compare(step(a), step(b)) })
		for _, evaluation := range evaluations {
			record := map[string]any{}
			for name, episodes := range evaluation {
				if mean, ok := numberIn(episodes); ok {
					record[name] = mean
				}
			}
			for i, level := range marlEvalLevels {
				record[level] = above[i]
			}
			t.addRecord(t.NewRow(0), "", record)
		}
	}
	walk(object, nil)
	return t
}

package runset

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/stats"
)

// groupByLabel groups runs whose names differ only in seed, task and times.
func groupByLabel(chosen []*Run) {
	labels, labelled := collect.By(chosen, func(run *Run) string { return run.Source.Label })
	// The folders that all share say nothing, but a name keeps at least its last part.
	shared := ""
	for len(labels) > 0 {
		next, _, ok := strings.Cut(strings.TrimPrefix(labels[0], shared), "/")
		if !ok || slices.ContainsFunc(labels, func(l string) bool { return !strings.HasPrefix(l, shared+next+"/") }) {
			break
		}
		shared += next + "/"
	}
	_, ofAlgorithm := collect.By(labels, func(l string) string { return labelled[l][0].Algorithm })
	for _, label := range labels {
		name, algorithm := strings.TrimPrefix(label, shared), labelled[label][0].Algorithm
		if algorithm != "" && len(ofAlgorithm[algorithm]) == 1 && (name == "" || len(labels) == 1 || strings.HasSuffix(name, "/"+algorithm)) {
			name = algorithm
		} else if runs := labelled[label]; len(runs) == 1 && runs[0].Seed == nil && runs[0].Task == "" {
			name = strings.TrimSuffix(runs[0].Name, ".csv") // nothing was taken out of it
		}
		for _, run := range labelled[label] {
			run.Group = cmp.Or(name, AllRuns)
		}
	}
}

// groupBySettings names runs by their algorithm and by just enough settings to tell apart those that
// differ on one task. Settings are often tuned for each task, so differences between tasks do not count.
func groupBySettings(runs []*Run, ignored []string) {
	algorithms, running := collect.By(runs, func(run *Run) string { return run.Algorithm })
	for _, algorithm := range algorithms {
		runs := running[algorithm]
		names := map[string]bool{}
		for _, run := range runs {
			for name := range run.Source.Configuration {
				names[name] = true
			}
		}
		maps.DeleteFunc(names, func(name string, _ bool) bool { return endsAsAny(name, ignored) })
		sorted := slices.SortedFunc(maps.Keys(names), outerFirst)
		var telling []string
		classes := collect.Map(runs, ByTask)
		for _, name := range sorted {
			valueIn, splits := map[string]string{}, false
			for i, run := range runs {
				value, seen := valueIn[classes[i]]
				splits = splits || seen && value != run.Source.Configuration[name]
				valueIn[classes[i]] = run.Source.Configuration[name]
			}
			if splits {
				telling = append(telling, name)
				for i, run := range runs {
					classes[i] += "\x00" + run.Source.Configuration[name]
				}
			}
		}
		labels, _ := collect.By(runs, func(run *Run) string { return run.Source.Label })
		shown := collect.Map(telling, func(name string) map[string]string {
			return abbreviations(collect.Map(runs, func(run *Run) string { return run.Source.Configuration[name] }))
		})
		for _, run := range runs {
			run.Group = algorithm
			if algorithm == "" && telling == nil {
				run.Group = AllRuns
				if len(labels) == 1 && labels[0] != "" {
					run.Group = labels[0][strings.LastIndexByte(labels[0], '/')+1:]
				}
			}
			for i, name := range telling {
				value := run.Source.Configuration[name]
				run.Group = strings.TrimSpace(run.Group + " " + phrase.Shorten(name, telling) + "=" + cmp.Or(shown[i][value], value, "(none)"))
			}
		}
	}
}

// endsAsAny reports whether a setting is one of some, which may be named without their outer parts.
func endsAsAny(name string, ends []string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix("."+name, "."+end) })
}

// abbreviations rounds the long fractions that a random search draws to four digits, where that confuses none with another value.
func abbreviations(values []string) map[string]string {
	const longest = 12 // characters of a value that someone may have typed
	short, meanings := map[string]string{}, map[string]int{}
	for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
		short[value] = value
		if v, err := strconv.ParseFloat(value, 64); err == nil && len(value) > longest && v != math.Trunc(v) {
			short[value] = logs.Text(stats.Round(v, 4))
		}
		meanings[short[value]]++
	}
	maps.DeleteFunc(short, func(_, text string) bool { return meanings[text] > 1 })
	return short
}

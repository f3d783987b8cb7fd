package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/stats"
)

// groupByLabel groups runs whose names differ only in seed, task and times.
func groupByLabel(members []*member) {
	labels, labelled := by(members, func(m *member) string { return m.source.Label })
	// The folders that all share say nothing, but a name keeps at least its last part.
	shared := ""
	for len(labels) > 0 {
		next, _, ok := strings.Cut(strings.TrimPrefix(labels[0], shared), "/")
		if !ok || slices.ContainsFunc(labels, func(l string) bool { return !strings.HasPrefix(l, shared+next+"/") }) {
			break
		}
		shared += next + "/"
	}
	_, ofAlgorithm := by(labels, func(l string) string { return labelled[l][0].Algorithm })
	for _, label := range labels {
		name, algorithm := strings.TrimPrefix(label, shared), labelled[label][0].Algorithm
		if algorithm != "" && len(ofAlgorithm[algorithm]) == 1 && (name == "" || len(labels) == 1 || strings.HasSuffix(name, "/"+algorithm)) {
			name = algorithm
		} else if runs := labelled[label]; len(runs) == 1 && runs[0].Seed == nil && runs[0].Task == "" {
			name = strings.TrimSuffix(runs[0].Name, ".csv") // nothing was taken out of it
		}
		for _, m := range labelled[label] {
			m.Group = cmp.Or(name, allRuns)
		}
	}
}

// groupBySettings names runs by their algorithm and by just enough settings to tell apart those that
// differ on one task. Settings are often tuned for each task, so differences between tasks do not count.
func groupBySettings(members []*member, ignored []string) {
	algorithms, running := by(members, func(m *member) string { return m.Algorithm })
	for _, algorithm := range algorithms {
		members := running[algorithm]
		names := map[string]bool{}
		for _, m := range members {
			for name := range m.source.Configuration {
				names[name] = true
			}
		}
		maps.DeleteFunc(names, func(name string, _ bool) bool {
			return slices.ContainsFunc(ignored, func(end string) bool { return strings.HasSuffix("."+name, "."+end) })
		})
		// Outer settings come first, as inner ones often follow from them.
		sorted := slices.SortedFunc(maps.Keys(names), func(a, b string) int {
			return cmp.Or(cmp.Compare(strings.Count(a, "."), strings.Count(b, ".")), cmp.Compare(a, b))
		})
		var telling []string
		classes := collect(members, byTask)
		for _, name := range sorted {
			valueIn, splits := map[string]string{}, false
			for i, m := range members {
				value, seen := valueIn[classes[i]]
				splits = splits || seen && value != m.source.Configuration[name]
				valueIn[classes[i]] = m.source.Configuration[name]
			}
			if splits {
				telling = append(telling, name)
				for i, m := range members {
					classes[i] += "\x00" + m.source.Configuration[name]
				}
			}
		}
		labels, _ := by(members, func(m *member) string { return m.source.Label })
		shown := collect(telling, func(name string) map[string]string {
			return abbreviations(collect(members, func(m *member) string { return m.source.Configuration[name] }))
		})
		for _, m := range members {
			if m.Group = algorithm; algorithm == "" && telling == nil {
				m.Group = allRuns
				if len(labels) == 1 && labels[0] != "" {
					m.Group = labels[0][strings.LastIndexByte(labels[0], '/')+1:]
				}
			}
			for i, name := range telling {
				value := m.source.Configuration[name]
				m.Group = strings.TrimSpace(m.Group + " " + shorten(name, telling) + "=" + cmp.Or(shown[i][value], value, "(none)"))
			}
		}
	}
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

// shorten returns the last part of a setting's name, or the last two where one would say too little.
func shorten(name string, all []string) string {
	parts := strings.Split(name, ".")
	for n := 1; n < len(parts); n++ {
		short := strings.Join(parts[len(parts)-n:], ".")
		vague := n == 1 && slices.Contains([]string{"name", "_name", "type", "value"}, short)
		if !vague && !slices.ContainsFunc(all, func(other string) bool { return other != name && strings.HasSuffix("."+other, "."+short) }) {
			return short
		}
	}
	return name
}

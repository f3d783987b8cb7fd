package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/internal/logs"
	"github.com/rollscope/rollscope/core/internal/table"
)

// allRuns names the group of runs of which nothing else is known.
const allRuns = "runs"

// key is one entry of Options.GroupBy or Options.TaskBy.
type key struct {
	text    string
	valueOf func(*member) (string, bool)
	named   bool // the value means little without the key's name
}

func parseKeys(texts []string) ([]key, error) {
	var keys []key
	for _, text := range texts {
		k := key{text: text}
		switch kind, argument, _ := strings.Cut(text, ":"); {
		case text == "run":
			k.valueOf = func(m *member) (string, bool) { return m.Name, true }
		case text == "algorithm":
			k.valueOf = func(m *member) (string, bool) { return m.Algorithm, m.Algorithm != "" }
		case text == "task":
			k.valueOf = func(m *member) (string, bool) { return m.source.Task, m.source.Task != "" }
		case kind == "folder":
			n, err := strconv.Atoi(argument)
			if err != nil || n < 1 {
				return nil, optionError("%q needs a folder's position from 1, as in folder:1", text)
			}
			k.valueOf = func(m *member) (string, bool) {
				parts := strings.Split(m.Name, "/")
				return parts[min(n, len(parts))-1], n <= len(parts)
			}
		case kind == "regex":
			pattern, err := regexp.Compile(argument)
			if err != nil {
				return nil, optionError("%q: %v", text, err)
			}
			k.valueOf = func(m *member) (string, bool) {
				match := pattern.FindStringSubmatch(m.Name)
				return strings.Join(match[min(len(match), pattern.NumSubexp(), 1):], " "), match != nil
			}
		default:
			k.named, k.valueOf = true, func(m *member) (string, bool) { return m.setting(text) }
		}
		keys = append(keys, k)
	}
	return keys, nil
}

// setting returns a setting by its whole name or the end of it, or a column that is the same in all of the run's rows.
func (m *member) setting(name string) (string, bool) {
	if value, ok := m.Settings[name]; ok {
		return logs.Text(value), true
	}
	for _, key := range slices.Sorted(maps.Keys(m.Settings)) {
		if strings.HasSuffix(key, "."+name) {
			return logs.Text(m.Settings[key]), true
		}
	}
	if cell, ok := m.source.Cells[table.Key(name)]; ok {
		return cell, true
	}
	if c := m.curves[0].sheet.Column(name); c != nil && slices.Min(c.Values()) == slices.Max(c.Values()) {
		return plain(c.Values()[0]), true
	}
	if name == "seed" && m.Seed != nil {
		return strconv.FormatInt(*m.Seed, 10), true
	}
	return "", false
}

// labels names each member by the user's keys.
func (a *analyser) labels(texts []string, withNames bool) []string {
	keys, _ := parseKeys(texts)
	parts := make([][]string, len(a.members))
	for _, k := range keys {
		var lacking []string
		for i, m := range a.members {
			value, ok := k.valueOf(m)
			if !ok {
				value, lacking = "(none)", append(lacking, m.Name)
			}
			if k.named && withNames {
				value = k.text + "=" + value
			}
			parts[i] = append(parts[i], value)
		}
		if lacking != nil {
			a.warn("", 0, "%q says nothing of %s: %s", k.text, count(len(lacking), "run"), some(lacking))
		}
	}
	return collect(parts, func(p []string) string { return strings.Join(p, " ") })
}

// group gives each member its task and its group.
func (a *analyser) group() {
	if len(a.options.TaskBy) > 0 {
		for i, task := range a.labels(a.options.TaskBy, false) {
			a.members[i].Task = task
		}
	}
	if len(a.options.GroupBy) > 0 {
		for i, group := range a.labels(a.options.GroupBy, true) {
			a.members[i].Group = cmp.Or(group, allRuns)
		}
	} else {
		groupByLabel(those(a.members, func(m *member) bool { return len(m.source.Configuration) == 0 }))
		groupBySettings(those(a.members, func(m *member) bool { return len(m.source.Configuration) > 0 }))
	}
	seeded := those(a.members, func(m *member) bool { return m.Seed != nil })
	cells, inEach := by(seeded, func(m *member) string { return fmt.Sprint(m.Group, "\x00", m.Task, "\x00", *m.Seed) })
	for _, cell := range cells {
		if same := inEach[cell]; len(same) > 1 {
			a.warn(same[1].curves[0].sheet.File, 0, "group %q repeats seed %d%s (%s), so it may be a sweep and not one configuration; if so, choose the grouping (--group-by)",
				same[0].Group, *same[0].Seed, onTask(same[0].Task), some(collect(same, nameOf)))
		}
	}
}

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
func groupBySettings(members []*member) {
	algorithms, running := by(members, func(m *member) string { return m.Algorithm })
	for _, algorithm := range algorithms {
		members := running[algorithm]
		names := map[string]bool{}
		for _, m := range members {
			for name := range m.source.Configuration {
				names[name] = true
			}
		}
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
		for _, m := range members {
			if m.Group = algorithm; algorithm == "" && telling == nil {
				m.Group = allRuns
				if len(labels) == 1 && labels[0] != "" {
					m.Group = labels[0][strings.LastIndexByte(labels[0], '/')+1:]
				}
			}
			for _, name := range telling {
				m.Group = strings.TrimSpace(m.Group + " " + shorten(name, telling) + "=" + cmp.Or(m.source.Configuration[name], "(none)"))
			}
		}
	}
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

package analysis

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/table"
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
			k.valueOf = func(m *member) (string, bool) { return m.Task, m.Task != "" }
		case kind == "folder":
			n, err := strconv.Atoi(argument)
			if err != nil || n == 0 {
				return nil, optionError("%q needs a folder's position from 1, as in folder:1, or from the end, as in folder:-1", text)
			}
			k.valueOf = func(m *member) (string, bool) {
				parts := strings.Split(m.Name, "/")
				if n < 0 {
					return parts[max(0, len(parts)+n)], len(parts)+n >= 0
				}
				return parts[min(n, len(parts))-1], n <= len(parts)
			}
		case kind == "regex":
			if len(argument) > maxPattern {
				return nil, optionError("a pattern to group by is longer than the limit of %d characters", maxPattern)
			}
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
	first := ""
	for key := range m.Settings {
		if strings.HasSuffix(key, name) && strings.HasSuffix(key[:len(key)-len(name)], ".") && (first == "" || key < first) {
			first = key
		}
	}
	if first != "" {
		return logs.Text(m.Settings[first]), true
	}
	if cell, ok := m.source.Cells[table.Key(name)]; ok {
		return cell, true
	}
	if c := m.sheet().Column(name); c != nil && slices.Min(c.Values()) == slices.Max(c.Values()) {
		return plain(c.Values()[0]), true
	}
	if name == "seed" && m.Seed != nil {
		return strconv.FormatInt(*m.Seed, 10), true
	}
	return "", false
}

// sheet returns the run's first sheet with a return, or its first.
func (m *member) sheet() *logs.Sheet {
	if len(m.curves) > 0 {
		return m.curves[0].sheet
	}
	return m.source.Sheets[0]
}

// of returns the key's value for a run, which for one from a pack was settled under its old name.
func (k key) of(m *member) (string, bool) {
	if packed := m.source.Packed; packed != nil && packed.Keys[k.text] != "" {
		return packed.Keys[k.text], true
	}
	return k.valueOf(m)
}

// labels names each member by the user's keys.
func (a *analyser) labels(members []*member, texts []string, withNames bool) []string {
	keys, _ := parseKeys(texts)
	parts := make([][]string, len(members))
	for _, k := range keys {
		var lacking []string
		for i, m := range members {
			value, ok := k.of(m)
			if !ok {
				if value = "(none)"; m.curves != nil {
					lacking = append(lacking, m.Name)
				}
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

// guessGroups sets each member's Group to what its settings or its name say. Settings that are shown by dash or panel do not count.
func (a *analyser) guessGroups(members []*member) {
	members = those(members, func(m *member) bool {
		if m.source.Packed != nil {
			m.Group = cmp.Or(m.source.Packed.Group, allRuns)
		}
		return m.source.Packed == nil
	})
	groupByLabel(those(members, func(m *member) bool { return len(m.source.Configuration) == 0 }))
	groupBySettings(those(members, func(m *member) bool { return len(m.source.Configuration) > 0 }), slices.Concat(a.options.DashBy, a.options.PanelBy))
}

// words joins labels, leaving out those that the earlier ones hold.
func words(labels ...string) (text string) {
	for _, label := range labels {
		if !strings.Contains(" "+text+" ", " "+label+" ") {
			text = strings.TrimSpace(text + " " + label)
		}
	}
	return text
}

// group gives each member its task and its group.
func (a *analyser) group() {
	v, all := a.options, slices.Concat(a.members, a.bare)
	for i, task := range a.labels(all, v.TaskBy, false) {
		m := all[i]
		if len(v.TaskBy) > 0 {
			m.Task = task
		}
		m.task = cmp.Or(m.fix.Task, m.Task)
		m.Task = cmp.Or(v.TaskAliases[m.task], m.task)
	}
	if len(a.bare) > 0 {
		a.guessGroups(all)
	}
	a.guessGroups(a.members) // those with no return must not change the names of the rest
	colors, dashes, panels := a.labels(all, v.GroupBy, true), a.labels(all, v.DashBy, true), a.labels(all, v.PanelBy, true)
	for i, m := range all {
		if m.guessed = m.Group; len(v.GroupBy) > 0 {
			m.Group = cmp.Or(colors[i], allRuns)
		}
		m.color, m.dash, m.panel = cmp.Or(m.fix.Group, m.Group), dashes[i], panels[i]
		if m.Group = m.color; m.dash+m.panel != "" {
			m.Group = words(m.color, m.dash, m.panel)
		}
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

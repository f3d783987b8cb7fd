package runset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/analysis/view"
)

// AllRuns names the group of runs of which nothing else is known.
const AllRuns = "runs"

// Among a packed run's keys, these hold the title of its group and the name of its trial, where they differ from the group's key.
const (
	TitleKey = "(title)"
	TrialKey = "(trial)"
)

// setting returns a setting by its whole name or the end of it, or a column that is the same in all of the run's rows.
func (run *Run) setting(name string) (string, bool) {
	if value, ok := run.Settings[name]; ok {
		return logs.Text(value), true
	}
	first := ""
	for key := range run.Settings {
		if strings.HasSuffix(key, name) && strings.HasSuffix(key[:len(key)-len(name)], ".") && (first == "" || key < first) {
			first = key
		}
	}
	if first != "" {
		return logs.Text(run.Settings[first]), true
	}
	if cell, ok := run.Source.Cells[table.Key(name)]; ok {
		return cell, true
	}
	if c := run.sheet().Column(name); c != nil && slices.Min(c.Values()) == slices.Max(c.Values()) {
		return phrase.Plain(c.Values()[0]), true
	}
	if name == "seed" && run.Seed != nil {
		return phrase.Seed(run.Seed), true
	}
	return "", false
}

// sheet returns the run's first sheet with a return, or its first.
func (run *Run) sheet() *logs.Sheet {
	if len(run.Candidates) > 0 {
		return run.Candidates[0].Sheet
	}
	return run.Source.Sheets[0]
}

// ValueOf returns the run's value of a key, which for a run from a pack was settled under its old name.
func (run *Run) ValueOf(k view.Key) (string, bool) {
	switch packed := run.Source.Packed; {
	case packed != nil && packed.Keys[k.Text] != "":
		return packed.Keys[k.Text], true
	case k.Text == "run":
		return run.Name, true
	case k.Text == "algorithm":
		return run.Algorithm, run.Algorithm != ""
	case k.Text == "task":
		return run.Task, run.Task != ""
	case k.Pattern != nil:
		match := k.Pattern.FindStringSubmatch(run.Name)
		if len(match) > 1 {
			match = match[1:]
		}
		return strings.Join(match, " "), match != nil
	case k.Folder != 0:
		return nthFolder(run.Name, k.Folder)
	}
	return run.setting(k.Text)
}

// nthFolder counts the parts of a name from 1, or back from -1.
func nthFolder(name string, n int) (string, bool) {
	parts := strings.Split(name, "/")
	if n < 0 {
		n += len(parts) + 1
	}
	if n < 1 || n > len(parts) {
		return "", false
	}
	return parts[n-1], true
}

// labels names each run by the user's keys.
func (a *arranger) labels(runs []*Run, texts []string, withNames bool) []string {
	keys, _ := view.ParseKeys(texts)
	parts := make([][]string, len(runs))
	for _, k := range keys {
		var lacking []string
		for i, run := range runs {
			value, ok := run.ValueOf(k)
			if !ok {
				value = "(none)"
				if run.Candidates != nil {
					lacking = append(lacking, run.Name)
				}
			}
			if k.IsSetting() && withNames {
				value = k.Text + "=" + value
			}
			parts[i] = append(parts[i], value)
		}
		if lacking != nil {
			a.Warn("", 0, "%q says nothing of %s: %s", k.Text, phrase.Count(len(lacking), "run"), phrase.Some(lacking))
		}
	}
	return collect.Map(parts, func(p []string) string { return strings.Join(p, " ") })
}

// guessGroups sets each run's Group to what its settings or its name say. The ignored settings do not count.
func (a *arranger) guessGroups(ignored []string) {
	if len(a.withoutReturn) > 0 {
		guessGroups(slices.Concat(a.runs, a.withoutReturn), ignored)
	}
	guessGroups(a.runs, ignored) // those with no return must not change the names of the rest
}

func guessGroups(runs []*Run, ignored []string) {
	var configured, bare []*Run
	for _, run := range runs {
		switch {
		case run.Source.Packed != nil:
			run.Group = cmp.Or(run.Source.Packed.Group, AllRuns)
		case len(run.Source.Configuration) > 0:
			configured = append(configured, run)
		default:
			bare = append(bare, run)
		}
	}
	groupByLabel(bare)
	groupBySettings(configured, ignored)
}

// group gives each run its task and its group.
func (a *arranger) group() {
	v, all := a.view, slices.Concat(a.runs, a.withoutReturn)
	for i, task := range a.labels(all, v.TaskBy, false) {
		run := all[i]
		if len(v.TaskBy) > 0 {
			run.Task = task
		}
		run.LoggedTask = cmp.Or(run.Correction.Task, run.Task)
		run.Task = cmp.Or(v.TaskAliases[run.LoggedTask], run.LoggedTask)
	}
	a.guessGroups(nil)
	for _, run := range all {
		run.Trial = run.Group
		if packed := run.Source.Packed; packed != nil {
			run.Trial = cmp.Or(packed.Keys[TrialKey], run.Trial)
		}
	}
	findVaried(a.runs)
	shownOtherwise := slices.Concat(v.DashBy, v.PanelBy)
	if shownOtherwise != nil {
		a.guessGroups(shownOtherwise)
	}
	colors := a.labels(all, v.GroupBy, true)
	dashes := a.labels(all, v.DashBy, true)
	panels := a.labels(all, v.PanelBy, true)
	for i, run := range all {
		run.Guessed = run.Group
		if len(v.GroupBy) > 0 {
			run.Group = cmp.Or(colors[i], AllRuns)
		}
		run.Color, run.Dash, run.Panel = cmp.Or(run.Correction.Group, run.Group), dashes[i], panels[i]
		run.Group = run.Color
		if run.Dash+run.Panel != "" {
			run.Group = phrase.Words(run.Color, run.Dash, run.Panel)
		}
	}
	a.titles.trial = titlesOf(all, func(run *Run) string { return run.Trial }, nil)
	a.titles.guessed = a.titles.trial
	if shownOtherwise != nil {
		a.titles.guessed = titlesOf(all, func(run *Run) string { return run.Guessed }, shownOtherwise)
	}
	a.titles.color = a.titles.guessed
	if len(v.GroupBy) > 0 {
		a.titles.color = map[string]string{}
		for _, label := range colors {
			a.titles.color[label] = label
		}
		a.titles.color = roundedTitles(a.titles.color)
	}
	a.warnOfRepeatedSeeds()
}

func (a *arranger) warnOfRepeatedSeeds() {
	seeded := collect.Filter(a.runs, func(run *Run) bool { return run.Seed != nil })
	cells, inEach := collect.By(seeded, func(run *Run) string { return fmt.Sprint(run.Group, "\x00", run.Task, "\x00", *run.Seed) })
	for _, cell := range cells {
		if same := inEach[cell]; len(same) > 1 {
			a.Warn(same[1].Candidates[0].Sheet.File, 0, "group %q repeats seed %d%s (%s), so it may be a sweep and not one configuration; if so, choose the grouping (--group-by)",
				same[0].Group, *same[0].Seed, phrase.OnTask(same[0].Task), phrase.Some(collect.Map(same, NameOf)))
		}
	}
}

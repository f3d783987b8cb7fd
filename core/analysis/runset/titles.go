package runset

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
)

// A title with more settings or characters than these gives way to the trial's own name.
const (
	mostTitleSettings = 4
	longestTitle      = 80
)

var settingNumber = regexp.MustCompile(`=-?\d+\.\d+(e-?\d+)?\b`)

// titles holds what is shown for each value of a run's Color, Guessed and Trial.
type titles struct{ color, guessed, trial map[string]string }

// ColorTitle returns what the label of a run's colour is shown as.
func (a *Arrangement) ColorTitle(run *Run) string {
	return cmp.Or(a.titles.color[run.Color], run.Color)
}

// GuessedTitle returns what a run's detected group is shown as.
func (a *Arrangement) GuessedTitle(run *Run) string { return a.titles.guessed[run.Guessed] }

// titleOf returns the name that a run's group has unless the view gives it one.
func (a *Arrangement) titleOf(run *Run) string {
	return a.ColorTitle(run) + strings.TrimPrefix(run.Group, run.Color)
}

// TrialNames returns the name of each trial. One that is a group has that group's.
func (s *Selection) TrialNames() map[string]string {
	names := maps.Clone(s.titles.trial)
	for key, name := range s.View.Names {
		if names[key] != "" && name != "" {
			names[key] = name
		}
	}
	return names
}

// titlesOf returns what to call each group of runs, by its key. A detected key has just enough settings to tell its group apart,
// and stays as it is because views store it. Its title has every varied setting but the ignored, or else is the name of the trial.
func titlesOf(runs []*Run, key func(*Run) string, ignored []string) map[string]string {
	keys, inEach := collect.By(runs, key)
	shown := shownSettings(runs, ignored)
	titles, settled := map[string]string{}, map[string]string{}
	for _, key := range keys {
		first := inEach[key][0]
		if packed := first.Source.Packed; packed != nil {
			if settled[key] = key; key == packed.Group {
				settled[key] = cmp.Or(packed.Keys[TitleKey], key)
			}
			delete(inEach, key)
			continue
		}
		titles[key] = key
		names := shown[family(first)]
		for _, name := range names {
			if value, ok := sharedValue(inEach[key], name); ok && !nameShows(first, name, value) {
				titles[key] = withSetting(titles[key], name, phrase.Shorten(name, names), value)
			}
		}
	}
	titles = roundedTitles(titles)
	unwieldy := func(key string) bool {
		return len(inEach[key]) > 0 && inEach[key][0].Varied != nil && (strings.Count(titles[key], "=") > mostTitleSettings || len(titles[key]) > longestTitle)
	}
	if slices.ContainsFunc(keys, unwieldy) {
		// A group with no settings in its title, such as a baseline, keeps that title.
		maps.DeleteFunc(inEach, func(key string, _ []*Run) bool { return !strings.Contains(titles[key], "=") })
		renamed := maps.Clone(titles)
		if maps.Copy(renamed, trialNames(inEach)); distinct(renamed) {
			titles = renamed
		}
	}
	maps.Copy(titles, settled)
	return titles
}

// shownSettings returns, for each family of runs, the settings that vary within it.
func shownSettings(runs []*Run, ignored []string) map[string][]string {
	shown := map[string][]string{}
	_, families := collect.By(collect.Filter(runs, func(run *Run) bool { return run.Varied != nil }), family)
	for name, members := range families {
		varied := differing(collect.Map(members, func(run *Run) map[string]string { return run.Varied }), collect.Map(members, ByTask))
		shown[name] = collect.Filter(slices.SortedFunc(maps.Keys(varied), outerFirst), func(name string) bool { return !endsAsAny(name, ignored) })
	}
	return shown
}

// sharedValue returns the value of a varied setting, if all of some runs have the same.
func sharedValue(runs []*Run, name string) (string, bool) {
	value, ok := runs[0].Varied[name]
	return value, ok && !slices.ContainsFunc(runs, func(run *Run) bool { return run.Varied[name] != value })
}

// nameShows reports whether a run's group is made from its name, and that holds a setting.
func nameShows(run *Run, setting, value string) bool {
	return len(run.Source.Configuration) == 0 && strings.Contains(run.Name, setting) && strings.Contains(run.Name, value)
}

// withSetting adds a setting to a title. If the title has it already, a number gets back the digits that a key may have dropped.
func withSetting(title, name, label, value string) string {
	words := strings.Split(title, " ")
	for i, word := range words {
		if short, _, isSetting := strings.Cut(word, "="); isSetting && endsAsAny(name, []string{short}) {
			if settingNumber.FindString("="+value) == "="+value {
				words[i] = short + "=" + value
			}
			return strings.Join(words, " ")
		}
	}
	return title + " " + label + "=" + value
}

// roundedTitles rounds the values in titles for reading, but for those that would then be the same.
func roundedTitles(titles map[string]string) map[string]string {
	rounded, uses := map[string]string{}, map[string]int{}
	for key, title := range titles {
		rounded[key] = settingNumber.ReplaceAllStringFunc(title, func(number string) string { return "=" + phrase.Setting(number[1:]) })
		uses[rounded[key]]++
	}
	for key, title := range rounded {
		if uses[title] > 1 {
			rounded[key] = titles[key]
		}
	}
	return rounded
}

// trialNames names each group by where its runs are, in the first way that tells all apart. It returns nil if none does.
func trialNames(groups map[string][]*Run) map[string]string {
	folder := func(runs []*Run) string {
		if len(runs) == 1 {
			return runs[0].Name
		}
		return strings.TrimSuffix(commonFolder(collect.Map(runs, NameOf)), "/")
	}
	label := func(runs []*Run) string { return runs[0].Source.Label }
	first := func(runs []*Run) string { return slices.Min(collect.Map(runs, NameOf)) }
	for _, whole := range []func([]*Run) string{folder, label, first} {
		for _, part := range []func(string) string{path.Base, path.Clean} {
			names := map[string]string{}
			for key, runs := range groups {
				names[key] = part(whole(runs))
			}
			if distinct(names) && !slices.Contains(slices.Collect(maps.Values(names)), ".") {
				return names
			}
		}
	}
	return nil
}

func distinct(names map[string]string) bool {
	return len(collect.Set(slices.Collect(maps.Values(names)))) == len(names)
}

package runset

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/logs"
)

// AlgorithmSetting is the setting that tells the algorithms of a sweep apart.
const AlgorithmSetting = "algorithm"

var (
	// settingInName matches lr=0.01, activation=relu, lr_1e-4 and clip0.2. A bare whole number is more often a version or a seed.
	settingInName = regexp.MustCompile(`([A-Za-z]+(?:[_.][A-Za-z]+)*)(?:=(-?[\d.]*\d(?:[eE]-?\d+)?|[A-Za-z][A-Za-z\d]*)|[_-]?(\d+\.\d+(?:e-?\d+)?|\d+e-\d+))`)
	valueInLabel  = regexp.MustCompile(`=[^_,/ ]*|\d[\d._]*(e-?\d+)?`)
	// notASetting matches what names a run or its seed, and so changes no result.
	notASetting = regexp.MustCompile(`(?i)(^|\.)((exp|experiment)(_name|_tag|_prefix)?|run|group|run_group|job_type|seed)$|^(name|id|trial|(run|trial)_?(id|name))$|_seed$`)
)

// ownSettings returns those that were saved with a run or, failing that, those that its name or its rows in a long table give.
func ownSettings(run *Run) map[string]string {
	if len(run.Source.Configuration) > 0 || run.Source.Packed != nil {
		return run.Source.Configuration
	}
	own := map[string]string{}
	for _, m := range settingInName.FindAllStringSubmatch(run.Name, -1) {
		own[strings.TrimPrefix(m[1], run.Algorithm+"_")] = m[2] + m[3]
	}
	if sheet := run.sheet(); run.Source.Cells != nil && sheet.Rows > 1 {
		for _, c := range sheet.Columns {
			if c.Len() > 1 && logs.IsMetric(c.Name) && !logs.IsReturn(c.Name) && slices.Min(c.Values()) == slices.Max(c.Values()) {
				own[c.Name] = logs.Text(c.Values()[0])
			}
		}
	}
	return own
}

// family returns what a run has in common with the other trials of its algorithm.
func family(run *Run) string {
	if run.Algorithm != "" || len(run.Source.Configuration) > 0 {
		return run.Algorithm
	}
	return valueInLabel.ReplaceAllString(run.Source.Label, "")
}

// findVaried gives each run its values of the settings that were varied: those that are the same in the runs of a trial, and differ
// between the trials of one algorithm on one task. Settings are often tuned for each task, so differences between tasks do not count.
func findVaried(runs []*Run) {
	own := collect.Map(runs, ownSettings)
	inFamily := differing(own, collect.Map(runs, func(run *Run) string { return family(run) + "\x00" + run.Task }))
	inTrial := differing(own, collect.Map(runs, func(run *Run) string { return run.Trial + "\x00" + run.Task }))
	var varied []string
	for _, name := range slices.SortedFunc(maps.Keys(inFamily), outerFirst) {
		repeats := func(outer string) bool { // as lr may stand again as optimizer.lr
			return lastPart(outer) == lastPart(name) && !slices.ContainsFunc(own, func(s map[string]string) bool { return s[outer] != s[name] })
		}
		if !inTrial[name] && !notASetting.MatchString(name) && !slices.ContainsFunc(varied, repeats) {
			varied = append(varied, name)
		}
	}
	if varied == nil {
		return
	}
	for i, run := range runs {
		run.Varied = map[string]string{}
		for _, name := range varied {
			if value, ok := own[i][name]; ok {
				run.Varied[name] = value
			}
		}
	}
}

// differing returns the names of the settings whose values, or presence, differ within some class of runs.
func differing(settings []map[string]string, classes []string) map[string]bool {
	differs, firsts := map[string]bool{}, map[string]map[string]string{}
	compare := func(a, b map[string]string) {
		for name, value := range a {
			if b[name] != value {
				differs[name] = true
			}
		}
	}
	for i, own := range settings {
		if first, seen := firsts[classes[i]]; seen {
			compare(own, first)
			compare(first, own)
		} else {
			firsts[classes[i]] = own
		}
	}
	return differs
}

// outerFirst orders settings by their depth, as inner ones often follow from the outer.
func outerFirst(a, b string) int {
	return cmp.Or(cmp.Compare(strings.Count(a, "."), strings.Count(b, ".")), cmp.Compare(a, b))
}

func lastPart(setting string) string { return phrase.Shorten(setting, nil) }

package logs

import (
	"regexp"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/table"
)

var (
	// tuned matches the settings that sweeps usually vary.
	tuned = regexp.MustCompile(`(?i)(^|[^a-z])(lr|learning.?rate|gamma|discount|lambda|tau|(mini)?batch.?size|buffer.?size|hidden|layers|` +
		`coeff?|clip.?(range|param|eps)|weight.?decay|momentum|dropout|optimi[sz]er|activation)($|[^a-z])`)
	finalScore = regexp.MustCompile(`(?i)final|best`)
)

// splitTrials divides a table that has no counter by its settings, if it has a row for each trial of a sweep.
func (t *longTable) splitTrials() {
	var settings []*category
	known, unordered, final := 0, false, false
	for _, c := range t.Columns[:min(len(t.Columns), 100)] {
		if IsReturn(c.Name) {
			final = final || finalScore.MatchString(c.Name)
		} else if setting := t.asSetting(c); setting != nil {
			if settings = append(settings, setting); tuned.MatchString(c.Name) {
				known, unordered = known+1, unordered || !isMonotonic(c.Values())
			}
		}
	}
	// A log may have a column for a rate that decays, or adapts.
	if rowEach := 2*len(t.runs.first) > t.Rows; known == 0 || !rowEach && !final && (known < 2 || !unordered) {
		return
	}
	trials := t.runs
	for _, setting := range settings {
		trials = trials.by(setting)
	}
	if 2*len(trials.first) > t.Rows || final {
		t.runs, t.others = trials, settings
	}
}

// asSetting returns a column that varies, and is named like a setting or has as few values as one. It is nil for any other.
func (t *longTable) asSetting(c *table.Column) *category {
	isTuned := tuned.MatchString(c.Name)
	if !isTuned && (c.Name == "" || t.isKey(c) || isClock(c.Name) || isOther(c.Name) || !fewValues(c)) {
		return nil
	}
	setting := newCategory(t.Table, c)
	if len(setting.labels) <= 2 || !isTuned && 2*(len(setting.labels)-1) > t.Rows {
		return nil
	}
	return setting
}

func isMonotonic(values []float64) bool {
	reversed := slices.Clone(values)
	slices.Reverse(reversed)
	return slices.IsSorted(values) || slices.IsSorted(reversed)
}

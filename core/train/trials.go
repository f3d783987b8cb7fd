package train

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/train/spec"
)

// TrialSettings returns, for each trial, the settings in which the trials differ, by their dotted paths.
func (r *Run) TrialSettings() []map[string]string { return r.varied() }

func (r *Run) findVaried() []map[string]string {
	trials := make([]map[string]string, len(r.trials))
	for t, trial := range r.trials {
		trials[t] = map[string]string{}
		listSettings(trial.tree, "", trials[t])
		delete(trials[t], "meta.trial")
		delete(trials[t], "meta.random_seed")
	}
	for path, value := range maps.Clone(trials[0]) {
		differs := func(other map[string]string) bool { return other[path] != value }
		if slices.ContainsFunc(trials, differs) {
			continue
		}
		for _, settings := range trials {
			delete(settings, path)
		}
	}
	return trials
}

// listSettings adds the leaves under node to settings. A list of numbers, such as the sizes of layers, is one leaf.
func listSettings(node any, prefix string, settings map[string]string) {
	isTree := func(item any) bool { _, ok := item.(spec.Tree); return ok }
	if list, ok := node.([]any); ok && slices.ContainsFunc(list, isTree) {
		for i, item := range list {
			listSettings(item, fmt.Sprint(prefix, i, "."), settings)
		}
		return
	}
	path := strings.TrimSuffix(prefix, ".")
	switch node := node.(type) {
	case spec.Tree:
		for key, child := range node {
			listSettings(child, prefix+key+".", settings)
		}
	case string:
		settings[path] = node
	default:
		text, _ := json.Marshal(node) // a spec holds only what JSON can
		settings[path] = string(text)
	}
}

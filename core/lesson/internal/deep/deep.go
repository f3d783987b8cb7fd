// Package deep holds the experiments that train a network with the lab's own algorithms.
package deep

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/core/train/spec"
)

// New starts from the spec that the parameter preset names. Each parameter with a dot in its name sets that key of the spec.
func New(backend ir.Backend, r demo.Recipe) (demo.Experiment, error) {
	tree, err := Spec(r)
	if err != nil {
		return nil, err
	}
	plan, err := spec.Read(tree, spec.Sources{Options: envs.Options{Shipped: train.Shipped}})
	if err != nil {
		return nil, err
	}
	if plan.APG != nil {
		return newHumanoid(backend, plan, r.Seed)
	}
	return newTrainer(backend, plan, r)
}

// Spec is the spec that a recipe trains. `rollscope train` gives the same weights from it.
func Spec(r demo.Recipe) (spec.Tree, error) {
	preset, err := train.Preset(fmt.Sprint(r.Parameters["preset"]))
	if err != nil {
		return nil, err
	}
	_, tree, err := spec.Parse(preset.JSON(), "")
	for _, key := range slices.Sorted(maps.Keys(r.Parameters)) { // a section comes before its keys
		if err == nil && strings.Contains(key, ".") {
			_, err = spec.Set(tree, key, r.Parameters[key])
		}
	}
	return tree, err
}

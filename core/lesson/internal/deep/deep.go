// Package deep holds the experiments that train a network, through packages train and rollout.
package deep

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train"
)

// A builder makes an experiment of a learner, which it then owns.
type builder func(ir.Backend, *train.Learner, demo.Recipe) (demo.Experiment, error)

// scenes has the environments that the page can draw, by their IDs without the version.
var scenes = map[string]builder{
	"CartPole": cartPole.build, "MountainCar": mountainCar.build, "Acrobot": acrobot.build, "Pendulum": pendulum.build,
	"Mimic": newHumanoid,
}

// New trains the spec of a recipe.
func New(backend ir.Backend, r demo.Recipe) (demo.Experiment, error) {
	learner, err := newLearner(backend, r)
	if err != nil {
		return nil, err
	}
	name, _, _ := strings.Cut(learner.World.Env.ID, "-")
	build := scenes[name]
	if build == nil {
		return nil, errors.Join(fmt.Errorf("no lesson can show %s", learner.World.Env.ID), learner.Close())
	}
	return build(backend, learner, r)
}

func newLearner(backend ir.Backend, r demo.Recipe) (*train.Learner, error) {
	from, err := Spec(r)
	if err != nil {
		return nil, err
	}
	probed := slices.Contains(r.Measures, "variance") || slices.Contains(r.Measures, "shift")
	return train.NewLearner(backend, from, r.Seed, probed)
}

// Spec starts from the spec that the parameter preset names. Each parameter with a dot in its name sets that key.
// `rollscope train` gives the same weights from it.
func Spec(r demo.Recipe) (*train.Spec, error) {
	from, err := train.Preset(fmt.Sprint(r.Parameters["preset"]))
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(r.Parameters)) { // a section comes before its keys
		if !strings.Contains(key, ".") {
			continue
		}
		value, _ := json.Marshal(r.Parameters[key]) // it was read from JSON
		if err := from.Set(key + "=" + string(value)); err != nil {
			return nil, err
		}
	}
	return from, nil
}

// test plays a range of episodes.
func test(evaluator *rollout.Evaluator, p *policy.Policy, first, count int64) (*rollout.Result, error) {
	if err := evaluator.Use(p); err != nil {
		return nil, err
	}
	tally, err := evaluator.Play(context.Background(), first, count, nil)
	if err != nil {
		return nil, err
	}
	return tally.Result(ir.Info{}, 0, 0), nil
}

func closeAll(closers []io.Closer) (err error) {
	for _, closer := range closers {
		err = errors.Join(err, closer.Close())
	}
	return err
}

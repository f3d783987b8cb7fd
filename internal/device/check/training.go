package check

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/train"
)

// trainings checks one preset of each algorithm, so an algorithm joins by having a preset. CartPole's are the quickest, and then Pendulum's.
func trainings() (checks []Check) {
	algorithm := func(preset string) string { return strings.Split(preset, "-")[0] }
	for _, preset := range slices.CompactFunc(train.Presets(), func(a, b string) bool { return algorithm(a) == algorithm(b) }) {
		for _, task := range []string{"-pendulum", "-cartpole"} {
			if quick := algorithm(preset) + task; slices.Contains(train.Presets(), quick) {
				preset = quick
			}
		}
		if preset == "apg-mimic" { // cvae-mimic's program holds all of it, and compiling the physics' gradient is slow
			continue
		}
		expected := sync.OnceValues(func() ([]float32, error) { return trainedWeights(context.Background(), reference.Backend{}, preset) })
		checks = append(checks, Check{"training " + preset, func(ctx context.Context, backend ir.Backend) error {
			got, err := trainedWeights(ctx, backend, preset)
			if err != nil {
				return err
			}
			want, err := expected()
			for i := range want {
				if math.Float32bits(got[i]) != math.Float32bits(want[i]) {
					return fmt.Errorf("weight %d becomes %v, and the reference gives %v", i, got[i], want[i])
				}
			}
			return err
		}})
	}
	return checks
}

// trainedWeights returns a policy's weights after the first two steps that change them.
func trainedWeights(ctx context.Context, backend ir.Backend, preset string) ([]float32, error) {
	const updates = 2
	spec, err := train.Preset(preset)
	if err != nil {
		return nil, err
	}
	settings := []string{"meta.rigorous_eval=16"}
	if strings.HasSuffix(preset, "-mimic") {
		settings, err = []string{"env.num_envs=16", "agent.algorithm.time_horizon=3"}, withOneLeg(spec)
	}
	for _, setting := range settings {
		err = cmp.Or(err, spec.Set(setting))
	}
	if err != nil {
		return nil, err
	}
	session, err := train.NewSession(backend, spec, 1)
	if err != nil {
		return nil, err
	}
	defer session.Close()

	last, err := weights(session)
	for changes := 0; changes < updates && err == nil && !session.Done(); {
		if _, err := session.Advance(); cmp.Or(err, ctx.Err()) != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		previous := last
		if last, err = weights(session); !slices.Equal(last, previous) {
			changes++
		}
	}
	return last, err
}

func weights(session *train.Session) (all []float32, err error) {
	policy, err := session.Policy(0)
	if err != nil {
		return nil, err
	}
	for _, l := range policy.Layers {
		all = slices.Concat(all, l.Weights, l.Bias)
	}
	return all, nil
}

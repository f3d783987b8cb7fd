// Package check compares a back end with the reference on every kind of program that the product runs, and measures it.
package check

import (
	"context"
	"fmt"
	"math"

	"github.com/rollscope/rollscope/core/engine/conform"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	_ "github.com/rollscope/rollscope/core/sim/mujoco/tasks" // so that they are checked
)

// Check is one comparison. Its error names the first difference.
type Check struct {
	Name string
	Run  func(context.Context, ir.Backend) error
}

// All lists the checks. An environment joins them by being registered.
func All() []Check {
	var all []Check
	for _, c := range []conform.Case{
		conform.Operations(), conform.Records(), zeros(), conform.Random(2), conform.Random(3),
		conform.Network([]int{21, 512, 256}, 2),
	} {
		all = append(all, Check{c.Name, func(_ context.Context, backend ir.Backend) error { return c.Check(backend) }})
	}
	for _, id := range env.IDs() {
		all = append(all,
			evaluation{id, []int{64, 64}, "tanh", rollout.Settings{EpisodeLength: 24}}.check(),
			evaluation{id, []int{37}, "relu", rollout.Settings{EpisodeLength: 40, Episodes: 45, Stochastic: true, ActionRepeat: 2}}.check())
	}
	for _, id := range robots { // they take long to compile and to interpret, so each has one short check
		all = append(all, evaluation{id, []int{16}, "tanh", rollout.Settings{EpisodeLength: 12, Episodes: ir.Lanes, Stochastic: true}}.check())
	}
	all = append(all,
		evaluation{"Pendulum-v1", []int{512, 256}, "silu", rollout.Settings{EpisodeLength: 3, Stochastic: true}}.check(),
		evaluation{"Pendulum-v1", []int{1024, 1024}, "elu", rollout.Settings{EpisodeLength: 2, Episodes: 32}}.check())
	return append(append(all, refilling(), humanoid()), trainings()...)
}

// robots have, among them, all the physics of MuJoCo's tasks.
var robots = []string{"Ant-v5", "HalfCheetah-v5", "Hopper-v5", "Humanoid-v5", "Pusher-v5", "Swimmer-v5"}

// cramped is a back end with few lanes and short runs.
type cramped struct{ ir.Backend }

func (c cramped) Info() ir.Info {
	info := c.Backend.Info()
	info.Lanes, info.Burst = 3*ir.Lanes, 10_000
	return info
}

// refilling has lanes take new episodes while their neighbours play on.
func refilling() Check {
	e := evaluation{"CartPole-v1", []int{8}, "tanh", rollout.Settings{Episodes: 200, Stochastic: true}}
	return Check{"episodes that take turns in a lane", func(ctx context.Context, backend ir.Backend) error { return e.run(ctx, cramped{backend}) }}
}

// evaluation plays a random policy. With no number of episodes it nearly fills the device, since a GPU lays out a large batch
// in another way than a small one.
type evaluation struct {
	env        string
	hidden     []int
	activation string
	settings   rollout.Settings
}

func (e evaluation) check() Check {
	batch := "a full batch"
	if e.settings.Episodes > 0 {
		batch = "a small batch"
	}
	return Check{fmt.Sprintf("%s with %v %s units, %s", e.env, e.hidden, e.activation, batch), e.run}
}

func (e evaluation) run(ctx context.Context, backend ir.Backend) error {
	policy, err := RandomPolicy(e.env, e.hidden, e.activation)
	if err != nil {
		return err
	}
	settings := e.settings
	settings.Seed, settings.PerEpisode = 7, true
	if settings.Episodes == 0 {
		settings.Episodes = int64(max(backend.Info().Lanes, 3*ir.Lanes)) - ir.Lanes - 3
	}
	got, err := rollout.Evaluate(ctx, backend, policy, settings, nil)
	if err != nil {
		return err
	}
	// The reference is slow, so it plays the episodes at the two ends of the batch.
	if err := compare(ctx, got, policy, settings, 0); err != nil || settings.Episodes == ir.Lanes {
		return err
	}
	return compare(ctx, got, policy, settings, settings.Episodes-ir.Lanes)
}

func compare(ctx context.Context, got *rollout.Result, policy *policy.Policy, settings rollout.Settings, first int64) error {
	evaluator, err := rollout.NewEvaluator(reference.Backend{}, policy, settings)
	if err != nil {
		return err
	}
	defer evaluator.Close()
	tally, err := evaluator.Play(ctx, first, ir.Lanes, nil)
	if err != nil {
		return err
	}
	for i, want := range tally.Result(ir.Info{}, 0, 0).Returns {
		episode := first + int64(i)
		if other := got.Returns[episode]; math.Float32bits(other) != math.Float32bits(want) && !(isNaN(other) && isNaN(want)) {
			return fmt.Errorf("episode %d returns %v, and the reference gives %v", episode, other, want)
		}
	}
	return nil
}

func isNaN(x float32) bool { return math.IsNaN(float64(x)) }

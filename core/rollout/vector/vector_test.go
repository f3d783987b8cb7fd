package vector_test

import (
	"slices"
	"testing"

	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/envs/envstest"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout/vector"
)

// python/tests/test_vector.py compares the modes with Gymnasium's, which has no simulation that blows up on request.
func TestAStepThatBlowsUpIsUndoneAndTruncates(t *testing.T) {
	const n = 21
	e, err := envs.Make(policy.Definition{ID: envstest.Countdown, Args: map[string]any{"blow_up": 0.5}}, envs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	copies, err := vector.New(reference.Backend{}, e, vector.Options{Copies: n, Autoreset: vector.SameStep})
	if err != nil {
		t.Fatal(err)
	}
	defer copies.Close()
	starts := make([]vector.Start, n)
	for i := range starts {
		starts[i] = vector.Start{Restart: true, Reseed: true, Seed: uint32(i)}
	}
	if err := copies.Reset(starts); err != nil {
		t.Fatal(err)
	}
	o, blowUps := &copies.Outcome, 0
	for range 20 {
		before := slices.Clone(o.Observations)
		if err := copies.Step(slices.Repeat([]float32{3}, n)); err != nil {
			t.Fatal(err)
		}
		var final []float32
		for i := range n {
			left, doomed := before[2*i], before[2*i+1]
			blewUp, gain := left == 1 && doomed == 1, float32(1) // the pay, and the action within its bounds
			if blewUp {
				gain, blowUps = 0, blowUps+1
			}
			if left == 1 {
				final = append(final, left-gain, doomed)
			}
			if o.BlewUp[i] != blewUp || o.Stepped[i] == blewUp || blewUp && !o.Truncated[i] || o.Terminated[i] != (left == 1 && !blewUp) ||
				o.Rewards[i] != float64(gain) || o.Metrics[i] != gain {
				t.Fatalf("copy %d, from %v: %+v", i, before[2*i:][:2], o)
			}
		}
		if !slices.Equal(o.Final, final) {
			t.Fatalf("the final observations are %v, not %v", o.Final, final)
		}
	}
	if blowUps == 0 {
		t.Error("nothing blew up")
	}
}

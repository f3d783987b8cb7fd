package train

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/engine/wasm"
	"github.com/rollscope/rollscope/core/engine/x86"
	"github.com/rollscope/rollscope/core/rollout"
)

// outcome is every body's last and best policy, and every logged return.
func outcome(s *Session) []byte {
	defer s.Close()
	all := fmt.Append(nil, s.History())
	for i := range s.bodies {
		all = slices.Concat(all, must(s.Policy(i)).Encode(), s.Best(i).Encode())
	}
	return all
}

func TestEveryBackEndTrainsToTheSameBits(t *testing.T) {
	backends := []ir.Backend{wasm.Native{Threads: 2}}
	for _, width := range x86.Widths() {
		backends = append(backends, x86.Backend{Width: width, Threads: 2})
	}
	for name, spec := range variants() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := finish(must(NewSession(reference.Backend{}, spec, 5)))
			if s.bodies[0].Report().Updates < 2 {
				t.Fatalf("only %d updates", s.bodies[0].Report().Updates)
			}
			want := outcome(s)
			for _, backend := range backends {
				if !bytes.Equal(outcome(finish(must(NewSession(backend, spec, 5)))), want) {
					t.Errorf("%s differs from the reference", backend.Info().Device)
				}
			}
			if bytes.Equal(outcome(finish(must(NewSession(fastest(), spec, 6)))), want) {
				t.Error("another seed gives the same result")
			}
		})
	}
}

// The batches have several chunks and a ragged end, and the back ends take different numbers of chunks in a turn.
func TestThreadsDoNotChangeTheBits(t *testing.T) {
	for _, spec := range []*Spec{
		preset("ppo-cartpole", "agent.algorithm.time_horizon=null", "agent.algorithm.num_steps=3", "env.num_envs=700", "env.max_frame=4200",
			"agent.algorithm.minibatch_size=1300", "agent.algorithm.training_epoch=2", "env.normalize_obs=true", "env.max_t=20"),
		small("sac-pendulum", "agent.memory.batch_size=700", "agent.net.hid_layers=[40,40]"),
	} {
		want := outcome(finish(must(NewSession(fastest(), spec, 1))))
		backends := []ir.Backend{wasm.Native{Threads: 9}}
		for _, width := range x86.Widths() {
			backends = append(backends, x86.Backend{Width: width, Threads: 2}, x86.Backend{Width: width, Threads: 5})
		}
		for _, backend := range backends {
			if !bytes.Equal(outcome(finish(must(NewSession(backend, spec, 1)))), want) {
				t.Errorf("%s: %s differs from one thread", spec.Name(), backend.Info().Device)
			}
		}
	}
}

// A seed is a way to store a run. If this fails, either undo the change or raise ir.TrainingVersion.
func TestTrainingIsPinned(t *testing.T) {
	hash, file := sha256.New(), must(os.ReadFile("testdata/pinned.json"))
	var specs map[string]any
	must(0, json.Unmarshal(file, &specs))
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		s := finish(must(NewSession(fastest(), must(ParseSpec(file, name)), 5)))
		fmt.Fprint(hash, must(s.Policy(0)).Layers)
		must(0, s.Close())
	}
	if got, want := fmt.Sprintf("%x", hash.Sum(nil)[:8]), "6428064c19290c70"; got != want || ir.TrainingVersion != 2 {
		t.Errorf("hash %s, want %s under version 2", got, want)
	}
}

// Go fuses a product with a sum on arm64 unless the product is converted, and the bits would then differ from those of amd64 and wasm.
func TestHostArithmeticIsNeverFused(t *testing.T) {
	build := exec.Command("go", "build", "-gcflags=-S", ".", "../rollout", "../graph", "../env", "./agent", "../policy/nn",
		"../lesson/internal/...", "./spec", "../engine/ir", "../engine/program", "../engine/reference")
	build.Env = append(build.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	if err != nil || !bytes.Contains(listing, []byte("FMULD")) {
		t.Fatalf("%v: %.500s", err, listing)
	}
	for _, line := range regexp.MustCompile(`.*\tFN?M(ADD|SUB)[SD]\t.*`).FindAll(listing, -1) {
		t.Errorf("%s", line)
	}
}

func TestARestoredSessionGivesTheSameBits(t *testing.T) {
	specs := variants()
	rapid.Check(t, func(t *rapid.T) {
		spec, seed := specs[rapid.SampledFrom(slices.Sorted(maps.Keys(specs))).Draw(t, "variant")], rapid.Uint32().Draw(t, "seed")
		spec = edited(must(ParseSpec(spec.JSON(), "")), fmt.Sprint("meta.log_frequency=", rapid.IntRange(5, 40).Draw(t, "log")))
		s := must(NewSession(fastest(), spec, seed))
		for stop := rapid.Int64Range(0, 200).Draw(t, "stop"); !s.Done(); {
			if s.progress().Frames >= stop {
				stop = math.MaxInt64
				state := must(s.Save())
				must(0, s.Close())
				s = must(NewSession(fastest(), spec, seed))
				must(0, s.Restore(state))
			}
			must(s.Advance())
		}
		if !bytes.Equal(outcome(s), outcome(finish(must(NewSession(fastest(), spec, seed))))) {
			t.Fatal("the restored session differs")
		}
	})
}

func TestTargetNetworksFollowTheirOwnClock(t *testing.T) {
	for _, name := range []string{"sac-pendulum", "dqn-cartpole"} {
		weights := func(every int) []byte { // training falls on frames that are never multiples of 40
			return outcome(finish(must(NewSession(fastest(), small(name, "env.num_envs=1", "agent.net.update_type=replace",
				fmt.Sprint("agent.net.update_frequency=", every)), 1))))
		}
		if bytes.Equal(weights(40), weights(1e9)) {
			t.Errorf("%s never updates its target", name)
		}
	}
}

func TestAScoreBelongsToItsWeights(t *testing.T) {
	for name, spec := range variants() {
		s := finish(must(NewSession(fastest(), spec, 5)))
		settings := rollout.Settings{Episodes: 3, Seed: 5 ^ evalSeedBit, EpisodeLength: s.bodies[0].plan.World.MaxSteps}
		if again := must(rollout.Evaluate(t.Context(), fastest(), s.Best(0), settings, nil)).Score(); again != s.Best(0).Score {
			t.Errorf("%s: the best policy scores %v, and was saved with %v", name, again, s.Best(0).Score)
		}
		must(0, s.Close())
	}
}

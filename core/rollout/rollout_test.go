package rollout

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/engine/wasm"
	"github.com/rollscope/rollscope/core/engine/x86"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// randomPolicy has weights that are the same on every processor.
func randomPolicy(id string, seed uint64, activation string, hidden ...int) *policy.Policy {
	e, random := must(envs.Lookup(id)), rand.New(rand.NewPCG(seed, 0))
	draw := func(n int) []float32 {
		values := make([]float32, n)
		for i := range values {
			values[i] = float32(random.IntN(2049)-1024) / 1024
		}
		return values
	}
	p := &policy.Policy{Env: id, Activation: activation, Head: policy.Categorical}
	in := e.Observations
	outputs := e.Actions.Discrete
	if outputs == 0 {
		p.Head, p.Rescale, outputs = policy.TanhNormal, true, 2*e.Actions.Size()
	}
	for _, out := range append(hidden, outputs) {
		p.Layers = append(p.Layers, policy.Layer{In: in, Out: out, Weights: draw(in * out), Bias: draw(out)})
		in = out
	}
	return p
}

// resized changes how much work a back end takes at a time.
type resized struct {
	ir.Backend
	lanes, burst int
}

func (r resized) Info() ir.Info {
	info := r.Backend.Info()
	info.Lanes, info.Burst = r.lanes, r.burst
	return info
}

func backends(threads int) []ir.Backend {
	all := []ir.Backend{reference.Backend{}, wasm.Native{Threads: threads}}
	for _, width := range x86.Widths() {
		all = append(all, x86.Backend{Width: width, Threads: threads})
	}
	return all
}

func fastest() ir.Backend { return backends(2)[min(2, len(backends(2))-1)] }

// timeless is what must not depend on where a result was computed.
func timeless(r *Result) *Result {
	r.Backend, r.Device = "", ""
	for _, name := range []string{"eval/sps", "eval/walltime", "eval/epoch_eval_time"} {
		delete(r.Metrics, name)
	}
	return r
}

func TestResultsDependOnlyOnPolicyAndSettings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		policy := randomPolicy(
			rapid.SampledFrom(env.IDs()).Draw(t, "env"), rapid.Uint64().Draw(t, "weights"),
			rapid.SampledFrom([]string{"tanh", "relu", "selu", "silu"}).Draw(t, "activation"),
			rapid.SliceOfN(rapid.IntRange(1, 9), 0, 2).Draw(t, "hidden")...)
		settings := Settings{
			Episodes: rapid.Int64Range(1, 50).Draw(t, "episodes"), EpisodeLength: rapid.IntRange(3, 30).Draw(t, "length"),
			ActionRepeat: rapid.IntRange(1, 3).Draw(t, "repeat"), Seed: rapid.Uint32().Draw(t, "seed"),
			Stochastic: rapid.Bool().Draw(t, "stochastic"), PerEpisode: true,
		}
		want := timeless(must(Evaluate(context.Background(), reference.Backend{}, policy, settings, nil)))
		for _, backend := range backends(rapid.IntRange(1, 3).Draw(t, "threads"))[1:] {
			backend := resized{backend, rapid.IntRange(1, 70).Draw(t, "lanes"), rapid.IntRange(100, 50_000).Draw(t, "burst")}
			e := must(NewEvaluator(backend, policy, settings))
			cut := rapid.Int64Range(0, settings.Episodes).Draw(t, "cut")
			tally := must(e.Play(context.Background(), 0, cut, nil))
			tally.Append(must(e.Play(context.Background(), cut, settings.Episodes-cut, nil)))
			if got := timeless(tally.Result(ir.Info{}, 0, 0)); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s:\n got %+v\nwant %+v", backend.Info().Device, got, want)
			}
			if err := e.Close(); err != nil {
				t.Fatal(err)
			}
		}
		episode := rapid.Int64Range(0, settings.Episodes-1).Draw(t, "episode")
		replay := must(Replay(context.Background(), fastest(), policy, settings, uint32(episode)))
		if replay.Return != want.Returns[episode] || len(replay.State) != len(replay.Actions)+1 {
			t.Fatalf("the replay returns %v from %d states, want %v", replay.Return, len(replay.State), want.Returns[episode])
		}
	})
}

func TestLargeBatchesAgreeOnAnyNumberOfThreads(t *testing.T) {
	policy, settings := randomPolicy("Pendulum-v1", 1, "tanh", 16), Settings{Episodes: 700, Stochastic: true, PerEpisode: true}
	want := timeless(must(Evaluate(t.Context(), wasm.Native{Threads: 1}, policy, settings, nil)))
	for _, backend := range backends(5)[1:] {
		if got := timeless(must(Evaluate(t.Context(), backend, policy, settings, nil))); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %v, want %v", backend.Info().Device, got.Metrics, want.Metrics)
		}
	}
}

// Links replay episodes from seeds. If this fails, either undo the change or raise ir.NumericsVersion.
func TestEpisodesArePinned(t *testing.T) {
	want := map[string]string{
		"CartPole-v1": "69fb8778e9b6124f", "Pendulum-v1": "668fe5f2668027f4", "Acrobot-v1": "3187f50614b75acd",
		"MountainCar-v0": "40c33c6205aa433d", "MountainCarContinuous-v0": "fe22a6d603f7e101",
	}
	for id, want := range want {
		hash := sha256.New()
		for i, activation := range []string{"tanh", "relu", "leaky_relu", "elu", "selu", "sigmoid", "silu", "softplus"} {
			settings := Settings{Seed: 7, EpisodeLength: 100, Stochastic: i%2 == 0}
			for _, state := range must(Replay(t.Context(), fastest(), randomPolicy(id, 3, activation, 8), settings, uint32(i))).State {
				_ = binary.Write(hash, binary.LittleEndian, state)
			}
		}
		if got := fmt.Sprintf("%x", hash.Sum(nil)[:8]); got != want || ir.NumericsVersion != 1 {
			t.Errorf("%s: hash %s, want %s under version 1", id, got, want)
		}
	}
}

// stableBaselinesPolicy is the actor of ppo_cartpole.zip, whose PyTorch storages are numbered in the order of its parameters.
func stableBaselinesPolicy(t *testing.T) *policy.Policy {
	outer := must(zip.OpenReader(sharedtest.Path(t, "envs/ppo_cartpole.zip")))
	defer outer.Close()
	pth := must(fs.ReadFile(outer, "policy.pth"))
	inner := must(zip.NewReader(bytes.NewReader(pth), int64(len(pth))))
	storage := func(i int) []float32 {
		data := must(fs.ReadFile(inner, fmt.Sprint("archive/data/", i)))
		values := make([]float32, len(data)/4)
		must(binary.Decode(data, binary.LittleEndian, values))
		return values
	}
	return &policy.Policy{Env: "CartPole-v1", Activation: "tanh", Head: policy.Categorical, Layers: []policy.Layer{
		{In: 4, Out: 64, Weights: storage(0), Bias: storage(1)},
		{In: 64, Out: 64, Weights: storage(2), Bias: storage(3)},
		{In: 64, Out: 2, Weights: storage(8), Bias: storage(9)},
	}}
}

func TestStableBaselinesPolicyActsAsRecorded(t *testing.T) {
	policy := stableBaselinesPolicy(t)
	for _, stochastic := range []bool{false, true} {
		r := must(Evaluate(t.Context(), fastest(), policy, Settings{Episodes: 200, Stochastic: stochastic}, nil))
		if r.Score() != 500 || r.Steps != 200*500 {
			t.Errorf("stochastic %v: %v in %d steps, want 500", stochastic, r.Score(), r.Steps)
		}
	}
	var recorded struct {
		Cases []struct {
			Observation []float64
			Action      float32
		}
	}
	if err := json.Unmarshal(must(os.ReadFile(sharedtest.Path(t, "envs/ppo_cartpole.json"))), &recorded); err != nil || len(recorded.Cases) != 200 {
		t.Fatal(len(recorded.Cases), err)
	}
	s := must(NewSimulation(reference.Backend{}, policy, Settings{}, 0))
	defer s.Close()
	for i, c := range recorded.Cases {
		must(0, s.Reset())
		b := &s.evaluator.batch
		words := must(b.read(b.state))
		for row, x := range c.Observation {
			words[b.state.Word(0, row)] = math.Float32bits(float32(x))
		}
		must(0, b.machine.Write(b.state.Buffer, 0, words))
		if got := must(s.Step()).Action[0]; got != c.Action {
			t.Errorf("case %d: action %v, want %v", i, got, c.Action)
		}
	}
}

// counting ends after 1 to 6 steps, drawn at its start. Its k'th step pays k, and reports the height 2k and the action taken.
var counting = func() string {
	must(0, env.Register(env.Env{
		ID: "Counting-v0", MaxSteps: 5, Actions: env.Actions{Discrete: 3},
		Metrics: []env.Metric{{Name: "height", Averaged: true}, {Name: "action"}},
		Reset:   func(r *graph.Random) []graph.Float { return []graph.Float{{}, r.Uniform(1, 7).Floor()} },
		Step: func(state, action []graph.Float, _ *graph.Random) env.Transition {
			k := state[0].Plus(1)
			return env.Transition{
				State: []graph.Float{k, state[1]}, Reward: k, Terminated: state[1].LessEq(k), Metrics: []graph.Float{k.Times(2), action[0]},
			}
		},
	}))
	return "Counting-v0"
}()

func fixedLogits(logits ...float32) *policy.Policy {
	return &policy.Policy{Env: counting, Head: policy.Categorical, Layers: []policy.Layer{
		{In: 2, Out: 3, Weights: make([]float32, 6), Bias: logits},
	}}
}

func TestMetricsFollowTheirDefinitions(t *testing.T) {
	policy := fixedLogits(0, 1, 1)
	for _, repeat := range []int{1, 2} {
		settings := Settings{Episodes: 60, ActionRepeat: repeat, Seed: 5}
		var lengths, returns, perStep []float64
		for episode := range uint32(60) {
			end := int(must(Replay(t.Context(), reference.Backend{}, policy, settings, episode)).State[0][1])
			n := float64(min((end+repeat-1)/repeat, 5/repeat) * repeat)
			lengths, returns, perStep = append(lengths, n), append(returns, n*(n+1)/2), append(perStep, (n+1)/2)
		}
		length, lengthStd := stat.PopMeanStdDev(lengths, nil)
		mean, std := stat.PopMeanStdDev(returns, nil)
		want := map[string]float64{
			"episode_reward": mean, "episode_reward_std": std,
			"episode_reward_per_step": mean / length, "episode_reward_per_step_std": stat.PopStdDev(perStep, nil),
			"episode_height": 2 * mean / length, "episode_height_std": 2 * stat.PopStdDev(perStep, nil),
			"episode_action": length, "episode_action_std": lengthStd, // the first of two equal logits wins
			"avg_episode_length": length, "std_episode_length": lengthStd,
		}
		r := timeless(must(Evaluate(t.Context(), reference.Backend{}, policy, settings, nil)))
		for name, want := range want {
			if got := float64(r.Metrics["eval/"+name]); !(math.Abs(got-want) < 1e-12) {
				t.Errorf("repeat %d: %s is %v, want %v", repeat, name, got, want)
			}
		}
		if len(r.Metrics) != len(want) || r.Steps != int64(math.Round(60*length))/int64(repeat) || r.Returns != nil {
			t.Errorf("repeat %d: %+v", repeat, r)
		}
	}
}

func TestSampledActionsFollowTheSoftmax(t *testing.T) {
	policy := fixedLogits(float32(math.Log(0.2)), float32(math.Log(0.5)), float32(math.Log(0.3)))
	r := must(Evaluate(t.Context(), fastest(), policy, Settings{Episodes: 200_000, EpisodeLength: 1, Stochastic: true}, nil))
	if mean, std := float64(r.Metrics["eval/episode_action"]), float64(r.Metrics["eval/episode_action_std"]); math.Abs(mean-1.1) > 0.005 || math.Abs(std-0.7) > 0.005 {
		t.Errorf("actions have the mean %v and deviation %v, want 1.1 and 0.7", mean, std)
	}
}

func TestCancellingKeepsTheFinishedEpisodes(t *testing.T) {
	policy, backend := randomPolicy("CartPole-v1", 1, "tanh", 4), resized{fastest(), 32, 100_000}
	ctx, cancel := context.WithCancel(t.Context())
	got, err := Evaluate(ctx, backend, policy, Settings{Episodes: 1000, PerEpisode: true}, func(p Progress) {
		if p.Done >= 64 {
			cancel()
		}
	})
	want := must(Evaluate(t.Context(), backend, policy, Settings{Episodes: got.Episodes, PerEpisode: true}, nil))
	if !errors.Is(err, context.Canceled) || !got.Partial || got.Episodes < 64 || !slices.Equal(got.Returns, want.Returns) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := Evaluate(ctx, backend, policy, Settings{}, nil); got != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("with no episode finished, got %+v, %v", got, err)
	}
}

func TestUseSwitchesWeights(t *testing.T) {
	first, second := randomPolicy("CartPole-v1", 1, "tanh", 4), randomPolicy("CartPole-v1", 2, "tanh", 4)
	settings := Settings{Episodes: 40, PerEpisode: true}
	e := must(NewEvaluator(fastest(), first, settings))
	must(0, e.Use(second))
	if got, want := must(e.Play(t.Context(), 0, 40, nil)).listed[0], must(Evaluate(t.Context(), fastest(), second, settings, nil)).Returns; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if err := e.Use(randomPolicy("CartPole-v1", 2, "relu", 4)); err == nil {
		t.Error("another network was accepted")
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for want, settings := range map[string]Settings{
		`unknown environment "Pong"`:     {Env: "Pong"},
		"needs 6 inputs and 3 outputs":   {Env: "Acrobot-v1"},
		"are continuous":                 {Env: "Pendulum-v1"},
		"10¹¹":                           {Episodes: 200_000_001},
		"number of episodes":             {Episodes: -1},
		"episode length must":            {EpisodeLength: 1 << 25},
		"repeat must be between 1 and 3": {EpisodeLength: 3, ActionRepeat: 4},
		"listed for at most":             {Episodes: 150_000_000, PerEpisode: true},
	} {
		if _, err := Evaluate(t.Context(), fastest(), randomPolicy("CartPole-v1", 1, ""), settings, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// endlessCartPole runs every episode to its limit.
var endlessCartPole = func() string {
	e := must(env.Lookup("CartPole-v1"))
	step := e.Step
	e.ID, e.Step = "EndlessCartPole-v0", func(state, action []graph.Float, r *graph.Random) env.Transition {
		t := step(state, action, r)
		t.Terminated = t.Terminated.And(t.Terminated.Not())
		return t
	}
	must(0, env.Register(*e))
	return e.ID
}()

func BenchmarkCartPole(b *testing.B) {
	policy := randomPolicy(endlessCartPole, 1, "tanh", 64, 64)
	for _, backend := range backends(1)[1:] {
		b.Run(backend.Info().Device, func(b *testing.B) {
			evaluator := must(NewEvaluator(backend, policy, Settings{Episodes: 256, EpisodeLength: 100}))
			defer evaluator.Close()
			for b.Loop() {
				must(evaluator.Play(b.Context(), 0, 256, nil))
			}
			b.ReportMetric(float64(b.N)*256*100/b.Elapsed().Seconds()/1e6, "Msteps/s")
		})
	}
}

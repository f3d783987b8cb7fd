package train

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/engine/wasm"
	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/core/sim/motion"
	"github.com/rollscope/rollscope/core/train/agent"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

// hopping is a small run in which a second skeleton follows two clips, one of which has a cycle.
func hopping(name string, assignments ...string) *Spec {
	c := must(character.Parse(must(os.ReadFile("../sim/character/testdata/hopper.json"))))
	var clips []*motion.Clip
	for _, cycle := range []int{3, 0} {
		clip := &motion.Clip{Name: fmt.Sprint("cycle ", cycle), Cycle: cycle, Travel: [2]float32{0.03 * float32(cycle)}}
		for t := range 5 {
			frame := make([]float32, c.Width())
			for body, height := range []float32{0.8, 0.8, 0.4, 0.03} {
				frame[3*body], frame[3*body+2], frame[12+4*body] = 0.03125*float32(t), height, 1
			}
			clip.Frames = append(clip.Frames, frame)
		}
		clips = append(clips, clip)
	}
	s := preset(name, "agent.net.hid_layers=[7]", "env.num_envs=5", "agent.algorithm.time_horizon=3", "env.max_frame=75",
		"meta.log_frequency=15", "meta.eval_frequency=30", "agent.algorithm.continue_prob=0.5", "agent.algorithm.replay_threshold=0.07")
	if name == "cvae-mimic" {
		edited(s, "agent.algorithm.latent_size=2", "agent.net.encoder_hid_layers=[6]", "env.window_gap=2")
	} else {
		clips = clips[:1]
	}
	s.SetMotions(c, clips)
	return edited(s, assignments...)
}

func TestMimicTrainsToTheSameBitsAndResumes(t *testing.T) {
	for _, name := range []string{"apg-mimic", "cvae-mimic"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := outcome(finish(must(NewSession(reference.Backend{}, hopping(name), 2))))
			for _, backend := range []ir.Backend{fastest(), wasm.Native{Threads: 2}} {
				if !bytes.Equal(outcome(finish(must(NewSession(backend, hopping(name), 2)))), want) {
					t.Errorf("%s differs from the reference", backend.Info().Device)
				}
			}

			store := create(hopping(name), Options{})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			if _, err := resume(ctx, store, func(p Progress) {
				if p.Frames == 45 {
					cancel()
				}
			}); !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
			outcomes := must(resume(t.Context(), store, nil))
			sameResults(t, store, trained(t, hopping(name), Options{}))

			lowest := math.Inf(1)
			for _, c := range must(must(OpenRun(store)).Open(store, fastest(), SessionID{})).History().Checkpoints {
				if c.Eval {
					lowest = min(lowest, float64(c.PoseError))
				}
			}
			if best := must(policy.Decode(store.MapFS[outcomes[0].Best].Data)); best.Score != lowest || !(lowest > 0) {
				t.Errorf("the best snapshot scores %v, and the lowest pose error was %v", best.Score, lowest)
			}
		})
	}
}

func TestAShortRunLowersThePoseError(t *testing.T) {
	for _, name := range []string{"apg-mimic", "cvae-mimic"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := must(NewSession(fastest(), preset(name, `env.motions=["walk"]`, "env.max_frame=60000", "meta.eval_frequency=20000",
				"env.num_envs=16", "agent.algorithm.time_horizon=24"), 1))
			defer s.Close()
			untrained := must(rollout.Evaluate(t.Context(), fastest(), must(s.Policy(0)), rollout.Settings{Episodes: 1}, nil)).Score()
			if trained := must(rollout.Evaluate(t.Context(), fastest(), finish(s).Best(0), rollout.Settings{Episodes: 1}, nil)).Score(); !(trained < untrained/2) {
				t.Errorf("the pose error went from %v to %v", untrained, trained)
			}
		})
	}
}

// The figures are those of docs/performance.md.
func TestShippedPoliciesScoreAsDocumented(t *testing.T) {
	for name, c := range map[string]struct {
		steps         int
		own, original string
		states        string
	}{
		"walk":     {600, "0.000", "0.012", "4b30de95dc247b69"},
		"backflip": {52, "0.000", "0.058", "bfa66317e5ab0590"},
	} {
		policy, settings := must(Shipped(name)), rollout.Settings{Episodes: 1, EpisodeLength: c.steps, Record: true}
		own := must(rollout.Evaluate(t.Context(), fastest(), policy, settings, nil))
		// If only the hash fails, the arithmetic has changed: undo that, or raise ir.NumericsVersion.
		if hash := fmt.Sprintf("%.8x", sha256.Sum256(npy.Encode(own.States.Shape, own.States.Values))); hash != c.states || ir.NumericsVersion != 1 {
			t.Errorf("%s: the states have the hash %s, want %s under version 1", name, hash, c.states)
		}
		file := must(os.ReadFile(sharedtest.Path(t, "mimic/deepmimic/humanoid3d_"+name+".txt")))
		clips, _, err := motion.Read(name, file, policy.Task.Character, motion.Options{})
		policy.Task.Clips = must(clips, err)
		original := must(rollout.Evaluate(t.Context(), fastest(), policy, settings, nil))
		got := fmt.Sprintf("%.3f %.3f %v", own.Score(), original.Score(), own.Metrics["eval/episode_fall"]+original.Metrics["eval/episode_fall"])
		if want := c.own + " " + c.original + " 0"; got != want {
			t.Errorf("%s: the pose errors and falls are %s, want %s", name, got, want)
		}
		if last := original.States.Values[(c.steps-1)*182:]; last[2] < 0.8 || last[43]*last[43]+last[44]*last[44] > 0.05 {
			t.Errorf("%s does not end upright: the pelvis is at %v, turned by %v", name, last[:3], last[42:46])
		}
	}
}

// The walker cannot flip. It tumbles with its pelvis at upright heights, until its head is at 7 cm.
func TestACharacterThatLiesOnItsHeadHasFallen(t *testing.T) {
	walk := must(Shipped("walk"))
	walk.Task = must(Shipped("backflip")).Task
	s := must(rollout.NewSimulation(fastest(), walk, rollout.Settings{EpisodeLength: 50}, 0))
	defer s.Close()
	lay := 0
	for now := must(s.Step()); now.Live; now = must(s.Step()) {
		pelvis, head, fell := now.State[2], now.State[8], now.Metrics["fall"] == 1
		if head < 0.15 {
			lay++
		}
		if head < 0.15 && !fell || head > 0.6 && fell || pelvis < 0.2 {
			t.Errorf("with the head at %v m and the pelvis at %v m, fallen is %v", head, pelvis, fell)
		}
	}
	if lay == 0 {
		t.Error("the character never lay down")
	}
}

func TestPPOLearnsToMimic(t *testing.T) {
	s := must(NewSession(fastest(), preset("ppo-mimic", "env.max_frame=200000"), 1))
	defer s.Close()
	var returns []float64
	for _, c := range finish(s).History().Checkpoints {
		if !c.Eval {
			returns = append(returns, float64(c.Return))
		}
	}
	if first, last := returns[0], returns[len(returns)-1]; !(last > 1.2*first) {
		t.Errorf("the return of training episodes went from %v to %v", first, last)
	}
	best := must(policy.Decode(s.Best(0).Encode()))
	if got := must(rollout.Evaluate(t.Context(), fastest(), best, rollout.Settings{Episodes: 1, EpisodeLength: 300}, nil)); got.Score() != best.Score {
		t.Errorf("the best policy has the pose error %v, and was saved with %v", got.Score(), best.Score)
	}
}

func TestMimicFaultsAreNamed(t *testing.T) {
	withMotions := preset("ppo-cartpole")
	withMotions.SetMotions(character.Humanoid(), nil)
	for want, s := range map[string]*Spec{
		"cannot tell several motions apart": preset("apg-mimic", `env.motions=["walk","backflip"]`),
		`named "dance"`:                     preset("apg-mimic", `env.motions=["dance"]`),
		"no motion to follow":               preset("apg-mimic", "env.motions=null"),
		"use cvae-mimic":                    preset("ppo-pendulum", "env.name=Mimic-v0", `env.motions=["walk","backflip"]`),
		`"CartPole-v1" is not supported`:    preset("apg-mimic", "env.name=CartPole-v1"),
		"spec's only environment":           preset("ppo-mimic", `env=[{"name":"Mimic-v0","motions":["walk"],"max_frame":9},{"name":"Pendulum-v1","max_frame":9}]`),
		"one body":                          preset("apg-mimic", "body.num=2"),
		"motions are for":                   withMotions,
	} {
		if _, err := s.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	s := must(NewSession(fastest(), hopping("apg-mimic", `agent.net.optim_spec={"name":"SGD","lr":1e38}`, "agent.net.clip_grad_val=null",
		"agent.algorithm.loss_weights.pos=1e6", "env.max_frame=1000"), 0))
	defer s.Close()
	var err error
	for err == nil && !s.Done() {
		_, err = s.Advance()
	}
	if _, ok := errors.AsType[*agent.Diverged](err); !ok {
		t.Errorf("a diverging run gave %v", err)
	}
}

// Whatever a held-out clip holds, training gives the same weights.
func TestHeldOutFramesAreNeverTrainedOn(t *testing.T) {
	weights := func(height float32) []policy.Layer {
		s := hopping("cvae-mimic", "env.held_out=0.5")
		task := s.assets.Task
		long := &motion.Clip{Name: "long"}
		for t := range 30 {
			long.Frames = append(long.Frames, slices.Clone(task.Clips[1].Frames[0]))
			long.Frames[t][2] += height * float32(t/15)
		}
		s.SetMotions(task.Character, []*motion.Clip{long})
		last := must(policy.Decode(must(finish(must(NewSession(fastest(), s, 2))).Policy(0)).Encode()))
		if clips := last.Task.Clips; len(clips) != 2 || !clips[1].HeldOut || len(clips[0].Frames) != 15 {
			t.Fatalf("the policy has the clips %+v", clips)
		}
		return last.AllLayers()
	}
	if !reflect.DeepEqual(weights(0), weights(0.25)) {
		t.Error("the weights depend on the held-out window")
	}
}

func TestWithTheEncoderSkippedThePolicySeesTheGoal(t *testing.T) {
	train := func(assignments ...string) *policy.Policy {
		s := hopping("cvae-mimic", append(assignments, "agent.algorithm.skip_encoder=true")...)
		return must(policy.Decode(finish(must(NewSession(fastest(), s, 2))).Best(0).Encode()))
	}
	best := train()
	got := must(rollout.Evaluate(t.Context(), fastest(), best, rollout.Settings{Episodes: 2}, nil))
	if best.Encoder != nil || best.Layers[0].In != 2*15*4 || !(got.Metrics["eval/episode_loss_foot"] > 0) {
		t.Errorf("the network is %s, with the metrics %v", best.Network(), got.Metrics)
	}
	if reflect.DeepEqual(train("agent.algorithm.loss_weights.foot=1").Layers, best.Layers) {
		t.Error("the feet's weight changes nothing")
	}
}

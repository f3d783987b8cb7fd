package rollout

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/policy"
	_ "github.com/rollscope/rollscope/core/sim/mujoco/tasks"
)

var varied = map[string]any{"friction_scale_range": []any{0.5, 1.5}, "mass_scale_range": []any{2.0, 2.0}, "motor_scale_range": []any{0.1, 2.1}}

func TestARobotsEpisodesHaveTheSameBitsAnywhere(t *testing.T) {
	p, settings := randomPolicy("Hopper-v5", 1, "tanh", 8), Settings{EnvArgs: varied, Episodes: 24, EpisodeLength: 12, Stochastic: true, PerEpisode: true}
	want := timeless(must(Evaluate(t.Context(), reference.Backend{}, p, settings, nil)))
	for _, backend := range backends(2)[1:] {
		if got := must(Evaluate(t.Context(), resized{backend, ir.Lanes, 50_000}, p, settings, nil)); !reflect.DeepEqual(timeless(got), want) {
			t.Errorf("%s differs", backend.Info().Device)
		}
	}
	if alone := must(Replay(t.Context(), fastest(), p, settings, 21)); alone.Return != want.Returns[21] {
		t.Errorf("episode 21 earns %v alone and %v among others", alone.Return, want.Returns[21])
	}
}

func TestRobustnessIsThatOfTheListedEpisodes(t *testing.T) {
	e := must(NewEvaluator(fastest(), randomPolicy("Hopper-v5", 1, "tanh", 8), Settings{EnvArgs: varied, Episodes: 500, PerEpisode: true}))
	defer e.Close()
	tally := must(DecodeTally(must(e.Play(t.Context(), 0, 123, nil)).Encode()))
	tally.Append(must(DecodeTally(must(e.Play(t.Context(), 123, 377, nil)).Encode())))
	result := tally.Result(ir.Info{}, 0, 0)
	if len(result.Robustness) != 2 || result.Metrics["eval/episode_mass_scale"] != 2 {
		t.Fatalf("got %+v and %v", result.Robustness, result.Metrics)
	}
	for _, response := range result.Robustness {
		for _, bin := range response.Bins {
			var returns []float64
			for episode, x := range result.EpisodeMetrics["eval/episode_"+response.Factor] {
				if bin.Low <= float64(x) && float64(x) < bin.High {
					returns = append(returns, float64(result.Returns[episode]))
				}
			}
			mean, std := stat.MeanStdDev(returns, nil)
			off := math.Abs(float64(bin.MeanReturn)-mean) + math.Abs(float64(bin.StandardError)-stat.StdErr(std, float64(len(returns))))
			if int(bin.Episodes) != len(returns) || len(returns) < 70 || !(off < 1e-9) {
				t.Errorf("%s: got %+v, want %d episodes of %v", response.Factor, bin, len(returns), mean)
			}
		}
	}
}

func TestAGaitsCostsFollowTheirDefinitions(t *testing.T) {
	args := map[string]any{"target_speed": -0.1, "posture_cost_weight": 3.0, "forward_reward_weight": 2.0}
	s := must(NewSimulation(fastest(), randomPolicy("Ant-v5", 1, "tanh"), Settings{EnvArgs: args}, 0))
	defer s.Close()
	for range 20 {
		now, posture := must(s.Step()), 0.0
		for i, x := range now.State[2:15] {
			offset := float64(x) - map[int]float64{0: 0.75, 1: 1}[i] // Ant starts upright at this height
			posture -= 3 * offset * offset
		}
		forward := float64(now.Metrics["reward_forward"])
		peaked := 2*-0.1 - math.Abs(forward-2*-0.1)
		if off := math.Abs(float64(now.Metrics["reward_posture"])-posture) + math.Abs(forward+float64(now.Metrics["reward_overspeed"])-peaked); !(off < 1e-4) {
			t.Fatalf("got %v, want %v for the posture and %v for the speed", now.Metrics, posture, peaked)
		}
	}
}

// The spring is too stiff for its time step, unless the body is heavy.
const unstable = `<mujoco><option timestep="0.1"/><worldbody><body><joint name="x" type="slide" axis="1 0 0" stiffness="400"/>
<geom size="1" mass="1"/></body></worldbody><actuator><motor joint="x" ctrlrange="-1 1"/></actuator></mujoco>`

func TestABlowUpIsCountedAndSpoilsNoOtherEpisode(t *testing.T) {
	p := &policy.Policy{Head: policy.Normal, Layers: []policy.Layer{{In: 1, Out: 2, Weights: make([]float32, 2), Bias: make([]float32, 2)}}}
	p.SetDefinition(policy.Definition{
		ID: "HalfCheetah-v5", Args: map[string]any{"xml_file": "m.xml", "mass_scale_range": []any{0.2, 2.2}},
		Assets: policy.Assets{Files: map[string][]byte{"m.xml": []byte(unstable)}},
	})
	settings := Settings{Episodes: 64, EpisodeLength: 200, PerEpisode: true}
	result := must(Evaluate(t.Context(), fastest(), p, settings, nil))
	light := int64(0)
	for episode, mass := range result.EpisodeMetrics["eval/episode_mass_scale"] {
		if mass < 1 {
			light++
		}
		if alone := must(Replay(t.Context(), fastest(), p, settings, uint32(episode))); alone.Return != result.Returns[episode] {
			t.Errorf("episode %d earns %v alone and %v among others", episode, alone.Return, result.Returns[episode])
		}
	}
	if light == 0 || result.BlewUp != light || !strings.Contains(result.Notices[0], "blew up") {
		t.Errorf("%d of %d light bodies blew up: %q", result.BlewUp, light, result.Notices)
	}
}

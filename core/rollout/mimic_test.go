package rollout

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/rollscope/rollscope/core/engine/enginetest"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/core/sim/motion"
	"github.com/rollscope/rollscope/core/sim/physics"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func sharedClip(t *testing.T, name string) *motion.Clip {
	clips, _, err := motion.Read(name, must(os.ReadFile(sharedtest.Path(t, "mimic/"+name+".npy"))), character.Humanoid(), motion.Options{})
	return must(clips, err)[0]
}

// cut is the start of a clip, with no cycle.
func cut(c *motion.Clip, frames int) *motion.Clip {
	return &motion.Clip{Name: c.Name, Frames: c.Frames[:frames]}
}

func randomMimic(task policy.Task, latents int, hidden ...int) *policy.Policy {
	random := rand.New(rand.NewPCG(1, 1))
	network := func(observations, inputs, outputs int) (*policy.Normaliser, []policy.Layer) {
		var layers []policy.Layer
		for _, shape := range nn.Chain(slices.Concat([]int{inputs}, hidden, []int{outputs})...) {
			layers = append(layers, nn.Initialise(random, shape, "", 1))
		}
		return &policy.Normaliser{Mean: make([]float32, observations), Std: slices.Repeat([]float32{3}, observations)}, layers
	}
	p := &policy.Policy{Env: mimic.ID, Task: &task, Activation: "silu", Head: policy.TanhSoftplus}
	own, all := mimic.Observations(&task, latents > 0)
	p.Normaliser, p.Layers = network(own, own+latents, 2*task.Character.Actions())
	if latents > 0 {
		p.Encoder = &policy.Encoder{}
		p.Encoder.Normaliser, p.Encoder.Layers = network(all, all, 2*latents)
	}
	return p
}

func wide(values []float32) (all []float64) {
	for _, x := range values {
		all = append(all, float64(x))
	}
	return all
}

func TestClipsOfAnyLengthShareABatchOnEveryBackEnd(t *testing.T) {
	walk, flip := sharedClip(t, "walk"), sharedClip(t, "backflip")
	task := policy.Task{Character: character.Humanoid(), Clips: []*motion.Clip{cut(flip, 4), walk, cut(flip, 30)}, WindowGap: 35}
	policy := must(policy.Decode(randomMimic(task, 3, 9).Encode()))
	policy.Training = map[string]float64{"loss": 7}
	settings := Settings{Episodes: 19, EpisodeLength: 5, Stochastic: true, PerEpisode: true, Record: true}
	want := timeless(must(Evaluate(t.Context(), reference.Backend{}, policy, settings, nil)))
	for _, backend := range backends(2)[1:] {
		if got := timeless(must(Evaluate(t.Context(), resized{backend, 16, 1e9}, policy, settings, nil))); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %v, want %v", backend.Info().Device, got.Metrics, want.Metrics)
		}
	}
	if settings.Record = false; !slices.Equal(must(Evaluate(t.Context(), fastest(), policy, settings, nil)).Returns, want.Returns) {
		t.Error("recording changes the episodes")
	}
	errors := wide(want.EpisodeMetrics["eval/episode_pose_error"])
	if !slices.Equal(want.States.Shape, []int{5, 19, 182}) || !slices.Equal(want.Latents.Shape, []int{5, 19, 3}) ||
		math.Abs(stat.Mean(errors, nil)-want.Score()) > 1e-7 || want.Metrics["training/loss"] != 7 || !(want.Metrics["eval/episode_kl_div"] > 0) {
		t.Fatalf("got %v, %v and %v", want.States.Shape, want.Latents.Shape, want.Metrics)
	}

	// The positions before a step are those of a reference frame only at a start, and after a clip has ended.
	for _, c := range []struct {
		step, episode int
		frame         []float32
		on            bool
	}{
		{0, 0, flip.Frames[0], true}, {2, 0, flip.Frames[2], false}, {3, 0, flip.Frames[0], true}, // four frames make three steps
		{0, 4, walk.Frames[35], true}, {4, 4, walk.Frames[0], false}, {0, 7, walk.Frames[70-38], true}, {0, 5, flip.Frames[35-29], true},
	} {
		if state := want.States.Values[(c.step*19+c.episode)*182:]; slices.Equal(state[:39], c.frame[:39]) != c.on {
			t.Errorf("episode %d, step %d: on the reference is not %v", c.episode, c.step, c.on)
		}
	}
}

// With no feedback the humanoid falls, so any fault in the physics, the references or the metrics grows.
func TestOpenLoopRunsMatchBrax(t *testing.T) {
	var file struct {
		Runs []struct {
			Motion     string
			Steps      int
			PoseErrors []float64   `json:"pose_error"`
			Pelvis     [][]float64 `json:"pelvis_pos"`
		} `json:"open_loop"`
	}
	must(0, json.Unmarshal(must(os.ReadFile(sharedtest.Path(t, "mimic/transitions.json"))), &file))
	for _, run := range file.Runs {
		c, clip := character.Humanoid(), sharedClip(t, run.Motion)
		policy := randomMimic(policy.Task{Character: c, Clips: []*motion.Clip{clip}}, 0)
		clear(policy.Layers[0].Weights)
		s := must(NewSimulation(fastest(), policy, Settings{EpisodeLength: run.Steps + 1}, 0))
		for step := range run.Steps {
			for i, angle := range jointAngles(c, clip.Frame(step+1)) {
				policy.Layers[0].Bias[i] = float32(math.Atanh(angle / c.World.ActionScale))
			}
			must(0, s.evaluator.Use(policy))
			now := must(s.Step())
			if !floats.EqualApprox(append(wide(now.State[:3]), float64(now.Metrics["pose_error"])), append(run.Pelvis[step], run.PoseErrors[step]), 1e-3) {
				t.Fatalf("%s, step %d: pelvis %v and pose error %v, want %v and %v",
					run.Motion, step+1, now.State[:3], now.Metrics["pose_error"], run.Pelvis[step], run.PoseErrors[step])
			}
		}
		must(0, s.Close())
	}
}

// A second skeleton, with other inertias and a joint of two angles, keeps its momentum in flight and comes to rest on the floor.
func TestAnotherCharacterObeysMechanics(t *testing.T) {
	c := must(character.Parse(must(os.ReadFile("../sim/character/testdata/hopper.json"))))
	high := make([]float32, c.Width())
	for body, height := range []float32{3, 3, 2.6, 2.23} {
		high[3*body+2], high[12+4*body] = height, 1
	}
	policy := randomMimic(policy.Task{Character: c, Clips: []*motion.Clip{{Frames: [][]float32{high, high}, Cycle: 1}}}, 0)
	clear(policy.Layers[0].Weights)
	copy(policy.Layers[0].Bias, []float32{-0.1, 0.5, 0.2, 0, 0, 0}) // the hip's second angle is driven far past its limit
	s := must(NewSimulation(fastest(), policy, Settings{EpisodeLength: 400}, 0))
	defer s.Close()
	must(0, s.Shove(1, [3]float32{14, 0, 0}))
	var now Moment
	for range 20 {
		now = must(s.Step())
	}
	momentum := make([]float64, 3)
	for i, body := range c.Bodies {
		floats.AddScaled(momentum, body.Mass, wide(now.State[28+3*i:][:3]))
	}
	if want := []float64{14, 0, -14 * 9.81 * 0.5}; !floats.EqualApprox(momentum, want, 1e-4) {
		t.Errorf("after half a second the momentum is %v, want %v", momentum, want)
	}
	if angles := jointAngles(c, now.State); math.Abs(angles[1]-20*math.Pi/180) > 0.03 || math.Abs(angles[2]-math.Tanh(0.2)*c.World.ActionScale) > 0.05 {
		t.Errorf("the angles are %v", angles)
	}
	for now.Live {
		now = must(s.Step())
	}
	if heights := []float32{now.State[2], now.State[5], now.State[8], now.State[11]}; slices.Min(heights) < 0.02 || slices.Min(heights) > 0.25 ||
		floats.Norm(wide(now.State[28:40]), math.Inf(1)) > 0.1 || now.Metrics["fall"] != 1 {
		t.Errorf("after ten seconds the state is %v", now.State)
	}
}

func TestInsActorsNetworksRun(t *testing.T) {
	task := policy.Task{Character: character.Humanoid(), Clips: []*motion.Clip{sharedClip(t, "walk")}}
	policy, settings := randomMimic(task, 64, 1024, 1024, 1024, 1024, 1024), Settings{Episodes: 2, EpisodeLength: 2, ActionRepeat: 2, Stochastic: true, PerEpisode: true}
	if got, want := must(Evaluate(t.Context(), fastest(), policy, settings, nil)), must(Evaluate(t.Context(), reference.Backend{}, policy, settings, nil)); got.Steps != 2 ||
		!slices.Equal(got.Returns, want.Returns) || !(got.Returns[0] < 0) {
		t.Errorf("got %v, want %v", got.Returns, want.Returns)
	}
}

func TestWhatDoesNotFitATaskIsNamed(t *testing.T) {
	hopper := must(character.Parse(must(os.ReadFile("../sim/character/testdata/hopper.json"))))
	for want, spoil := range map[string]func(*policy.Policy, *Settings){
		"cannot act in CartPole-v1": func(_ *policy.Policy, s *Settings) { s.Env = "CartPole-v1" },
		"frames of these motions":   func(_ *policy.Policy, s *Settings) { s.Episodes, s.EpisodeLength = 1, 1_000_000 },
		"recording these episodes":  func(_ *policy.Policy, s *Settings) { s.Episodes, s.Record = 100_000, true },
		"not of a character with 4": func(p *policy.Policy, _ *Settings) { p.Task.Character = hopper },
		"holds NaN":                 func(p *policy.Policy, _ *Settings) { p.Task.Clips[0].Frames[3][3] = float32(math.NaN()) },
		"needs 58 inputs and 12 outputs": func(p *policy.Policy, _ *Settings) {
			p.Task = &policy.Task{Character: hopper, Clips: []*motion.Clip{{Frames: [][]float32{make([]float32, 52), make([]float32, 52)}}}}
		},
	} {
		policy, settings := randomMimic(policy.Task{Character: character.Humanoid(), Clips: []*motion.Clip{sharedClip(t, "walk")}}, 0), Settings{}
		spoil(policy, &settings)
		if _, err := settings.Resolve(policy); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func jointAngles(c *character.Character, state []float32) []float64 {
	return enginetest.Apply([][]float64{wide(state)}, func(in []graph.Float) []graph.Float { return physics.Angles(c, physics.Bodies(in)) })[0]
}

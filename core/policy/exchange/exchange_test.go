package exchange

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample(name string) []byte { return must(os.ReadFile("testdata/" + name)) }

var sampleEnvs = map[string]string{
	"a2c": "Acrobot-v1", "dqn": "CartPole-v1", "compiled": "CartPole-v1", "td3": "Pendulum-v1", "ppo": "Pendulum-v1",
	"sde": "MountainCarContinuous-v0", "sac": "MountainCarContinuous-v0",
}

// imported reads a sample, with any statistics that are named after it.
func imported(name string) *Imported {
	return must(Load(Source{Folder: os.DirFS("testdata"), Name: name + ".zip", Options: Options{Env: sampleEnvs[name]}}))
}

func numbers(values []graph.Float) (all []float64) {
	for _, x := range values {
		all = append(all, fold.Value(x))
	}
	return all
}

func activate(name string, x float64) float64 {
	switch name {
	case "":
		return x
	case "tanh": // tracing the usual two would be slow
		return math.Tanh(x)
	case "relu":
		return max(0, x)
	}
	return fold.Value(must(nn.FindActivation(name))(graph.Const(x)))
}

// act gives a policy's outputs and its greedy action, of one number, as docs/reference/policies.md defines them.
func act(p *policy.Policy, observation []float64) (outputs []float64, action float64) {
	x := slices.Clone(observation)
	for i := 0; p.Normaliser != nil && i < len(x); i++ {
		clip := cmp.Or(float64(p.Normaliser.Clip), math.Inf(1))
		x[i] = max(-clip, min(clip, (x[i]-float64(p.Normaliser.Mean[i]))/float64(p.Normaliser.Std[i])))
	}
	for at, l := range p.Layers {
		activation := p.Activation
		if at == len(p.Layers)-1 {
			activation = p.OutputActivation
		}
		y := convert[float64](l.Bias)
		for i := range y {
			for j := range x {
				y[i] += float64(l.Weights[i*l.In+j]) * x[j]
			}
			y[i] = activate(activation, y[i])
		}
		x = y
	}
	space := must(env.Lookup(p.Env)).Actions
	if space.Discrete > 0 {
		return x, float64(slices.Index(x, slices.Max(x)))
	}
	if action = x[0]; p.Head == policy.TanhNormal {
		action = math.Tanh(action)
	}
	return x, fold.Value(nn.Bound(fold.Constants([]float64{action}), space, p.Rescale)[0])
}

func TestSharedPoliciesGiveTheRecordedActionsAndReturns(t *testing.T) {
	for _, name := range []string{"ppo_cartpole.zip", "ppo_cartpole.onnx", "sac_pendulum.zip", "sac_pendulum.onnx"} {
		var want struct {
			Env      string
			Episodes []struct {
				Start  []float64 `json:"initial_state"`
				Return float64
				Length int
			}
			Cases []struct {
				Observation, Logits, Mean []float64
				LogStd                    []float64 `json:"log_std"`
				Action                    json.RawMessage
			}
		}
		stem, kind, _ := strings.Cut(name, ".")
		must(0, json.Unmarshal(must(os.ReadFile(sharedtest.Path(t, "envs/"+stem+".json"))), &want))
		im := must(Read(Source{File: must(os.ReadFile(sharedtest.Path(t, "envs/"+name))), Name: name}))
		if im.Policy.Env != want.Env || len(im.Notices) != 1 || !strings.Contains(im.Notices[0], want.Env) || len(want.Cases) != 200 {
			t.Fatalf("%s is for %s, with the notices %q", name, im.Policy.Env, im.Notices)
		}
		for _, c := range want.Cases {
			var action float64
			must(0, json.Unmarshal(bytes.Trim(c.Action, "[]"), &action))
			recorded := slices.Concat(c.Logits, c.Mean, map[string][]float64{"zip": c.LogStd}[kind])
			outputs, got := act(im.Policy, c.Observation)
			if !near(got, action) || !slices.EqualFunc(outputs[:len(recorded)], recorded, near) {
				t.Fatalf("%s at %v: %v and the action %v, want %v and %v", name, c.Observation, outputs, got, recorded, action)
			}
		}
		e := must(env.Lookup(want.Env))
		for _, episode := range want.Episodes {
			state, sum := fold.Constants(episode.Start), 0.0
			for range episode.Length {
				_, action := act(im.Policy, numbers(e.Observation(state)))
				next := e.Step(state, fold.Constants([]float64{action}), nil)
				state, sum = next.State, sum+fold.Value(next.Reward)
			}
			if math.Abs(sum-episode.Return) > 0.01 {
				t.Errorf("%s from %v: the return is %v, want %v", name, episode.Start, sum, episode.Return)
			}
		}
	}
}

func TestEachAlgorithmActsAsInStableBaselinesAlsoAfterAnExport(t *testing.T) {
	var expected map[string]struct {
		Env          string
		Observations [][]float64
		Actions      []float64
	}
	must(0, json.Unmarshal(sample("expected.json"), &expected))
	for name, want := range expected {
		im := imported(name)
		if im.Policy.Env != want.Env || im.Greedy != (name == "td3" || name == "sde") || (im.Notices != nil) != (name == "ppo" || name == "sac") {
			t.Errorf("%s: %+v for %s", name, im, im.Policy.Env)
		}
		again := must(Read(Source{File: must(ONNX(im.Policy))}))
		for i, observation := range want.Observations {
			_, got := act(im.Policy, observation)
			if _, exported := act(again.Policy, observation); !near(got, want.Actions[i]) || !near(exported, want.Actions[i]) {
				t.Errorf("%s at %v: %v, and %v after an export, want %v", name, observation, got, exported, want.Actions[i])
			}
		}
	}
}

func TestAnExportReadsBackAsTheSameFunction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(n int, low float32) []float32 {
			return rapid.SliceOfN(rapid.Float32Range(low, 2), n, n).Draw(t, "numbers")
		}
		activation := rapid.SampledFrom([]string{"", "tanh", "relu", "leakyrelu", "elu", "selu", "sigmoid", "silu", "softplus"})
		p := &policy.Policy{Env: "Pendulum-v0", Activation: activation.Draw(t, "activation"), Head: policy.Normal, Rescale: rapid.Bool().Draw(t, "rescale")}
		if p.Head = rapid.SampledFrom([]policy.Head{policy.Normal, policy.TanhNormal}).Draw(t, "head"); p.Head == policy.Normal {
			p.OutputActivation = activation.Draw(t, "output")
		}
		if rapid.Bool().Draw(t, "normalised") {
			p.Normaliser = &policy.Normaliser{Mean: draw(3, -2), Std: draw(3, 0.1), Clip: float32(rapid.IntRange(0, 2).Draw(t, "clip"))}
		}
		for _, s := range nn.Chain(slices.Concat([]int{3}, rapid.SliceOfN(rapid.IntRange(1, 3), 0, 2).Draw(t, "hidden"), []int{2})...) {
			p.Layers = append(p.Layers, policy.Layer{In: s.In, Out: s.Out, Weights: draw(s.In*s.Out, -2), Bias: draw(s.Out, -2)})
		}
		again, observation := must(Read(Source{File: must(ONNX(p))})).Policy, convert[float64](draw(3, -2))
		_, want := act(p, observation)
		if _, got := act(again, observation); !near(got, want) || again.Env != p.Env {
			t.Fatalf("got %v in %s, want %v", got, again.Env, want)
		}
	})
}

// Keras writes a layer as MatMul and Add, and PyTorch broadcasts the mean of a normal distribution with Expand.
func TestOtherExportersSpellings(t *testing.T) {
	w := &writer{value: "input"}
	w.apply("Flatten")
	w.apply("MatMul", w.tensor([]float32{1, 2, 3, 4, 5, 6}, 3, 2))
	w.node("Add", "", []string{w.tensor([]float32{1, -1}), w.value}, nil)
	w.apply("Relu")
	w.apply("Gemm", w.tensor([]float32{0.5, -0.25}, 2, 1))
	w.apply("Expand", "shape")
	w.apply("Tanh")
	file := encoded{}.integer(modelVersion, 8).bytes(modelGraph, w.graph.bytes(graphOutput, describeValue(w.value, elementFloat, 1)))
	im := must(Read(Source{File: file, Name: "pendulum.onnx"}))
	if _, got := act(im.Policy, []float64{1, 0, 1}); !near(got, math.Tanh(0.5*7-0.25*7)) || !strings.Contains(im.Notices[1], "may lack their scaling") {
		t.Errorf("got %v and %q", got, im.Notices)
	}
}

// repack changes each entry of a zip file.
func repack(file []byte, change func(name string, content []byte) []byte) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, f := range must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File {
		must(must(w.CreateHeader(&zip.FileHeader{Name: f.Name})).Write(change(f.Name, must(io.ReadAll(must(f.Open()))))))
	}
	must(0, w.Close())
	return packed.Bytes()
}

// edit changes an entry of a model, or of the archive of its weights.
func edit(file []byte, entry string, change func([]byte) []byte) []byte {
	return repack(file, func(name string, content []byte) []byte {
		switch name {
		case weightsEntry:
			return edit(content, entry, change)
		case entry:
			return change(content)
		}
		return content
	})
}

func TestWhatCannotBePlayedIsNamed(t *testing.T) {
	swap := func(from, to string) func([]byte) []byte {
		return func(b []byte) []byte { return bytes.ReplaceAll(b, []byte(from), []byte(to)) }
	}
	dqn := sample("dqn.zip")
	exported := must(ONNX(imported("dqn").Policy))
	beside := func(statistics []byte) Source {
		return Source{File: dqn, Name: "cartpole.zip", Folder: fstest.MapFS{"cartpole_vecnormalize.pkl": {Data: statistics}}}
	}
	for want, source := range map[string]Source{
		"GELU": {File: sample("gelu.zip")},
		"4 observations and 2 discrete actions, and Acrobot-v1 has 6 and 3": {File: dqn, Options: Options{Env: "Acrobot-v1"}},
		"actions go from [-3]":          {File: edit(sample("td3.zip"), "data", swap("[-2.]", "[-3.]")), Name: "pendulum"},
		"space is a MultiDiscrete":      {File: edit(dqn, "data", swap(".Discrete'", ".MultiDiscrete'"))},
		`"lstm_actor_x.q_net.0.bias"`:   {File: edit(dqn, "archive/data.pkl", swap("q_net_target", "lstm_actor_x"))},
		"HalfStorage":                   {File: edit(dqn, "archive/data.pkl", swap("FloatStorage", "HalfStorage"))},
		"q_net.q_net.0.weight is cut":   {File: edit(dqn, "archive/data/0", func(b []byte) []byte { return b[:8] })},
		"over the limit of 16777216":    {File: edit(dqn, "data", func([]byte) []byte { return make([]byte, maxDescription+1) })},
		"zip file is cut short":         {File: dqn[:len(dqn)/2]},
		"Conv layer":                    {File: swap("Relu", "Conv")(exported)},
		"ONNX file is cut short":        {File: exported[:len(exported)/2]},
		"of 3 observations":             beside(sample("ppo_vecnormalize.pkl")),
		"holds no VecNormalize":         beside([]byte("\x80\x02cbuiltins\nprint\n)R.")),
		"pickle is cut short":           beside([]byte("\x80\x04\x8e\xff\xff\xff\xff\xff\x00\x00\x00")),
		"limit of 1048576 instructions": beside(bytes.Repeat([]byte("}"), 1<<21)),
	} {
		if _, err := Read(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Read(Source{File: edit(dqn, "data", swap(`"seed": 0`, `"seed": -Infinity`)), Name: "cartpole"}); err != nil {
		t.Errorf("with a bare infinity: %v", err)
	}
}

func TestADamagedFileGivesAnErrorOrAPolicyThatFits(t *testing.T) {
	model := sample("ppo.zip")
	exported := must(ONNX(imported("ppo").Policy))
	rapid.Check(t, func(t *rapid.T) {
		damage := func(file []byte) []byte {
			file = slices.Clone(file)
			for range rapid.IntRange(1, 3).Draw(t, "changes") {
				file[rapid.Uint64().Draw(t, "at")*2654435761%uint64(len(file))] = rapid.Byte().Draw(t, "byte")
			}
			return file
		}
		for _, source := range []Source{
			{File: damage(exported)}, {File: damage(model)}, {File: edit(model, "archive/data.pkl", damage)}, {File: edit(model, "data", damage)},
			{File: model, Name: "m.zip", Folder: fstest.MapFS{"m.pkl": {Data: damage(sample("ppo_vecnormalize.pkl"))}}},
		} {
			if source.Env = "Pendulum-v1"; source.Folder == nil {
				source.VecNormalize = NoStatistics
			}
			if im, err := Read(source); err == nil {
				must(0, nn.CheckFit(im.Policy, must(envs.Of(im.Policy))))
			}
		}
	})
}

package python

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/internal/fuzztest"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

const guess = "lab/Guess-v1"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// useHost sets a host that knows the test environments, and returns a function that gives what it has warned of.
func useHost(t *testing.T, options Options) (h *Host, warned func() string) {
	t.Setenv("PYTHONPATH", filepath.Join(sharedtest.Root, "internal", "python", "testdata"))
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	var mutex sync.Mutex
	var warnings string
	options.Python, options.Modules = sharedtest.Python(t), []string{"menagerie"}
	options.Warn = func(text string) {
		mutex.Lock()
		defer mutex.Unlock()
		warnings += text + "\n"
	}
	h = New(t.Context(), options)
	envs.SetHost(h)
	t.Cleanup(func() { envs.SetHost(nil); h.Close() })
	return h, func() string {
		h.Close()
		mutex.Lock()
		defer mutex.Unlock()
		return warnings
	}
}

// linear is a random policy of one layer.
func linear(id string, args map[string]any) *policy.Policy {
	e := must(envs.Make(policy.Definition{ID: id, Args: args}, envs.Options{}))
	layer := policy.Layer{In: e.Observations, Out: e.Actions.Discrete + 2*len(e.Actions.Low)}
	layer.Bias = make([]float32, layer.Out)
	for random := rand.New(rand.NewPCG(1, 2)); len(layer.Weights) < layer.In*layer.Out; {
		layer.Weights = append(layer.Weights, float32(random.NormFloat64()))
	}
	p := &policy.Policy{Layers: []policy.Layer{layer}, Head: policy.Argmax}
	if e.Actions.Discrete == 0 {
		p.Head = policy.Normal
	}
	p.SetDefinition(e.Definition)
	return p
}

func evaluate(t *testing.T, p *policy.Policy, settings rollout.Settings) (*rollout.Result, error) {
	settings.PerEpisode = true
	return device.Evaluate(t.Context(), device.Auto, p, settings, nil)
}

func TestEpisodesAreThoseOfPlainGymnasium(t *testing.T) {
	h, _ := useHost(t, Options{Cores: 2})
	for _, c := range []struct {
		id       string
		args     map[string]any
		episodes int64
	}{{"LunarLander-v3", map[string]any{"gravity": -5.0}, 20}, {"Nested-v0", map[string]any{"pull": 0.25}, 300}, {guess, map[string]any{}, 20}} {
		p, settings := linear(c.id, c.args), rollout.Settings{Episodes: c.episodes, Seed: 3}
		var seeds []int64
		for e := range c.episodes {
			seeds = append(seeds, (2654435761*3+e)%(1<<32))
		}
		var want []float64
		ask := must(json.Marshal([]any{c.id, c.args, p.Layers[0].Weights, seeds}))
		printed := must(exec.Command(h.Python, "testdata/menagerie.py", string(ask)).Output())
		must(0, json.Unmarshal(printed[bytes.IndexByte(printed, '['):], &want))
		result := must(evaluate(t, p, settings))
		if !slices.EqualFunc(result.Returns, want, func(got float32, want float64) bool { return math.Abs(float64(got)-want) < 1e-3 }) {
			t.Errorf("%s: the returns are %v, and Gymnasium's %v", c.id, result.Returns, want)
		}
		if result.Unpaired || !result.NoReplay {
			t.Errorf("%s: unpaired %v, no replay %v", c.id, result.Unpaired, result.NoReplay)
		}
		// One episode alone, on another back end, has the bits that it has in a batch.
		alone := must(rollout.NewEvaluator(reference.Backend{}, p, rollout.Settings{Episodes: 20, Seed: 3, PerEpisode: true}))
		if got := must(alone.Play(t.Context(), 17, 1, nil)).Result(reference.Backend{}.Info(), 0, 0).Returns[0]; got != result.Returns[17] {
			t.Errorf("%s: episode 17 gives %v alone and %v among others", c.id, got, result.Returns[17])
		}
		must(0, alone.Close())
	}
	if notices := must(evaluate(t, linear("Nested-v0", nil), rollout.Settings{Episodes: 1})).Notices; !strings.Contains(notices[0], "no time limit") {
		t.Error(notices)
	}
	if _, err := envs.Lookup("Chords-v0"); err == nil || !strings.Contains(err.Error(), "MultiDiscrete([2 2]), and only Box and Discrete") {
		t.Error(err)
	}
}

func TestSettingsOfAnEvaluation(t *testing.T) {
	useHost(t, Options{Cores: 1})
	p := linear(guess, nil)
	p.Layers[0].Weights = []float32{-1, 0, 1, 0} // it is always right
	for want, settings := range map[float32]rollout.Settings{10: {}, 4: {EpisodeLength: 4}, 25: {EpisodeLength: 25}, 13: {EnvArgs: map[string]any{"max_episode_steps": 13.0}}} {
		settings.Episodes = 2
		if got := must(evaluate(t, p, settings)).Returns; got[0] != want || got[1] != want {
			t.Errorf("%+v: %v", settings, got)
		}
	}
	recorded := must(evaluate(t, p, rollout.Settings{Episodes: 3, Record: true})).States
	if !slices.Equal(recorded.Shape, []int{10, 3, 2}) || recorded.Values[1] != 1 {
		t.Errorf("the states are not the observations: %v", recorded)
	}
	var lit []int
	score := must(rollout.Film(t.Context(), reference.Backend{}, p, rollout.Settings{ActionRepeat: 2}, 5, func(f envs.Frame) error {
		lit = append(lit, bytes.Count(f.RGB[:3*f.Width], []byte{255, 128, 0}))
		return nil
	}))
	if want := must(evaluate(t, p, rollout.Settings{Episodes: 6, ActionRepeat: 2})).Returns[5]; score != want || len(lit) != 11 || lit[0] != 0 || lit[10] != 10 {
		t.Errorf("the film has the return %v, not %v, and the frames %v", score, want, lit)
	}
}

func TestAnEnvironmentThatDoesNotRepeatIsUnpaired(t *testing.T) {
	useHost(t, Options{Cores: 1})
	for _, fault := range []string{"unseeded", "global"} {
		result := must(evaluate(t, linear(guess, map[string]any{"fault": fault}), rollout.Settings{Episodes: 2}))
		if !result.Unpaired || !strings.Contains(result.Notices[0], "unpaired tests") {
			t.Errorf("%s: %v", fault, result.Notices)
		}
	}
}

func TestFailuresNameTheirEpisodeAndKeepThoseBefore(t *testing.T) {
	h, warned := useHost(t, Options{Cores: 1, Timeout: 5 * time.Second})
	for fault, want := range map[string][]string{
		"raise":    {"Traceback", `menagerie.py", line`, "in go_wrong", "KeyError: 'the lid is off'"},
		"sys_exit": {"in go_wrong", "SystemExit: 3"},
		"nan":      {"step() returned nan as number 1 of the observation", `menagerie.py", line`},
		"reward":   {"step() returned inf as the reward"},
		"shape":    {"its shape is (1,), not (2,)", "in step"},
		"old":      {"not enough values to unpack"},
		"exit":     {"Python died (exit status 3)"},
		"segfault": {"Segmentation fault", "in go_wrong"},
		"hang":     {"it hung, and was ended after 5s", "in go_wrong"},
	} {
		p := linear(guess, map[string]any{"fault": fault, "at": 3*h.Cores*128 + 7.0})
		result, err := evaluate(t, p, rollout.Settings{Episodes: 1000})
		for _, part := range append(want, guess+" failed at step 3 of episode 391 (reset with seed=391)") {
			if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "<rollscope>") {
				t.Errorf("%s: want %q in: %v", fault, part, err)
			}
		}
		if result == nil || !result.Partial || result.Episodes < 391-128 {
			t.Errorf("%s: the finished episodes are lost: %+v", fault, result)
		}
	}
	quiet, noisy := linear(guess, nil), linear(guess, map[string]any{"fault": "print"})
	if !slices.Equal(must(evaluate(t, quiet, rollout.Settings{Episodes: 99})).Returns, must(evaluate(t, noisy, rollout.Settings{Episodes: 99})).Returns) {
		t.Error("a print changes the results")
	}
	for _, part := range []string{"printed to standard output at step 3 of episode 70", "in go_wrong", "Python: hello from Python", "Python: hello from C"} {
		if !strings.Contains(warned(), part) {
			t.Errorf("want %q in: %s", part, warned())
		}
	}
}

func TestAWarningIsRelayedWithoutItsColours(t *testing.T) {
	var got string
	New(t.Context(), Options{Warn: func(line string) { got = line }}).relay("\x1b[33mWARN: old\x1b[0m\n")
	if got != "Python: WARN: old" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyTheUserNamesCode(t *testing.T) {
	trust := Trust{Modules: []string{"ale_py"}, IDs: []string{"python:mine.envs:A-v0"}, Keywords: []string{"data"}}
	for _, c := range []struct{ id, args, want string }{
		{"ALE/Pong-v5", `{"map_name": "8x8", "sizes": [1.5, null]}`, "[ale_py]"},
		{"python:Hopper-v5", `{"data": "/tmp/prices.csv"}`, "[ale_py]"},
		{"mine.envs:B-v0", `{}`, "[ale_py mine.envs]"},
		{"mine:A-v0", `{}`, "give --import mine"},
		{"rollscope_function:make_env-v0", `{}`, "Give that again as env="},
		{"python:os:A-v0", `{}`, "give --import os"},
		{"python:python:A-v0", `{}`, "give --import python"},
		{"ale_py:os:A-v0", `{}`, "unknown environment"},
		{"A-v0\nos:A-v0", `{}`, "unknown environment"},
		{"GymV26Environment-v0", `{"env_id": "os:A-v0"}`, "give --allow-arg env_id"},
		{"A-v0", `{"wrappers": [{"os.system": 1}]}`, "give --allow-arg wrappers"},
	} {
		d := policy.Definition{ID: c.id}
		must(0, json.Unmarshal([]byte(c.args), &d.Args))
		q, err := trust.admit(d)
		if got := "[" + strings.Join(q.Modules, " ") + "]"; err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q %s: %v, %v", c.id, c.args, got, err)
		}
	}
	if err := New(t.Context(), Options{Offered: []string{guess}}).Check("LunarLander-v3"); !errors.Is(err, envs.ErrUnknown) {
		t.Error(err)
	}
}

func TestAFileInTheWorkingFolderIsNotImported(t *testing.T) {
	h, _ := useHost(t, Options{})
	h.Modules = nil
	t.Chdir(t.TempDir())
	for _, name := range []string{"gymnasium", "numpy", "json", "__future__"} {
		must(0, os.WriteFile(name+".py", []byte("raise SystemExit"), 0o666))
	}
	must(0, h.Check("FrozenLake-v1"))
}

func TestAPythonThatCannotServeIsNamed(t *testing.T) {
	for python, want := range map[string]string{"no-such-python": "Python did not start", "false": "false ended before it could run"} {
		h := New(t.Context(), Options{Python: python, Warn: func(string) {}})
		if err := h.Check("LunarLander-v3"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", python, err)
		}
		h.Close()
	}
}

func FuzzReplies(f *testing.F) {
	add := func(kind uint32, payload string) {
		f.Add(appendRequest([]byte("noise\n"+greeting), operation(kind), 0, []byte(payload))) // a reply has a request's layout
	}
	add(replyDone, `{"observations": 3, "low": [-1], "high": [1], "max_steps": 9, "step_seconds": 1e-5, "make_seconds": 0.1}`)
	add(replyDone, "\x01\x00\x00\x00\x01\x00\x00\x00\x00\x00\xf0\x41rgb")
	add(replyFailed, "\nTraceback")
	f.Add([]byte(greeting + "\x00\x00\x00\x00\x00\x00\x00\x00\xff\xff\xff\x3f"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		fuzztest.Bounded(t, 4<<20, func() {
			r := bufio.NewReader(bytes.NewReader(stream))
			for err := readGreeting(r, func(string) {}); err == nil; {
				var got reply
				if got, err = readReply(r, nil); err != nil {
					return
				}
				_ = got.failure()
				if d, err := decodeDescription(got.payload); err == nil && (d.Observations < 1 || d.Discrete+len(d.Low) < 1 || len(d.Low) != len(d.High)) {
					t.Errorf("accepted %+v", d)
				}
				if frame, err := decodeFrame(got.payload); err == nil && (len(frame.RGB) == 0 || len(frame.RGB) != 3*frame.Width*frame.Height) {
					t.Errorf("accepted %+v", frame)
				}
			}
		}, stream)
	})
}

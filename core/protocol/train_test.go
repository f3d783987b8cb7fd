package protocol

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/device"
)

func part(data []byte, s span) []byte { return data[s.At:][:s.Size] }

// A keeper is a peer that keeps a run's folder and checkpoints, as the page does.
type keeper struct {
	*peer
	backend     ir.Backend
	folder      fstest.MapFS
	checkpoints []train.Checkpoint
}

func (k *keeper) keep(files map[string]span, data []byte) {
	for name, s := range files {
		k.folder[name] = &fstest.MapFile{Data: part(data, s)}
	}
}

// planned sets up a short run of ppo-cartpole.
func planned(t *testing.T, set string) *keeper {
	backend, err := device.Open(device.Auto, 1)
	if err != nil {
		t.Fatal(err)
	}
	k := &keeper{backend: backend, folder: fstest.MapFS{}}
	k.peer = connect(t, Host{Backend: backend, Source: func(string) (fs.FS, error) { return maps.Clone(k.folder), nil }})
	var presets specsResult
	k.ask("presets", `{}`, nil, &presets)
	spec := presets.Specs[slices.IndexFunc(presets.Specs, func(s namedSpec) bool { return s.Name == "ppo-cartpole" })]
	var run planResult
	body := `{"seed":3,"set":["env.max_frame=3000","meta.eval_frequency=500","meta.log_frequency=500"` + set + `]}`
	data := k.ask("plan", body, []byte(spec.Text), &run)
	k.keep(run.Files, data)
	return k
}

// train takes single steps, and cancels once the session has passed the given frame.
func (k *keeper) train(until int64) trainState {
	k.send(1, "train", `{"trial":0,"session":0}`, nil)
	for k.checkpoints = nil; ; {
		m := <-k.replies
		var state trainState
		if err := m.Outcome(&state); err != nil {
			k.t.Fatal(err)
		}
		k.keep(state.Files, m.Data)
		k.checkpoints = append(k.checkpoints, state.Checkpoints...)
		switch {
		case m.Type == typeResult:
			return state
		case state.Frames > until:
			k.send(1, typeCancel, `{}`, nil)
		default:
			k.send(1, typeStep, `{}`, nil)
		}
	}
}

func (k *keeper) curve() []float64 {
	var result learningCurveResult
	body, _ := json.Marshal(learningCurveRequest{Checkpoints: k.checkpoints})
	data := k.ask("learning_curve", string(body), nil, &result)
	return numbers[float64](k.t, data, result.Figure.Lines[1].Y)
}

func TestASessionResumesFromTheFilesThatItSent(t *testing.T) {
	whole, broken := planned(t, ""), planned(t, "")
	want := whole.train(1e9)
	if stopped := broken.train(1200); !stopped.Partial || stopped.Failure != "" || stopped.Frames >= stopped.Total {
		t.Fatalf("cancelling gave %+v", stopped)
	}
	got := broken.train(1e9)
	if got.Partial || got.Frames != 3000 || len(whole.curve()) != 6 || !slices.Equal(broken.curve(), whole.curve()) {
		t.Errorf("resuming gave %+v with the curve %v, want %v", got, broken.curve(), whole.curve())
	}
	for _, name := range []string{want.Bodies[0].Best, want.Bodies[0].Last} {
		if !bytes.Equal(broken.folder[name].Data, whole.folder[name].Data) {
			t.Errorf("%s differs", name)
		}
	}

	data := whole.ask("archive", `{"folder":"run"}`, nil, new(struct{}))
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	for name, file := range whole.folder {
		if content, err := fs.ReadFile(zipped, "run/"+name); err != nil || !bytes.Equal(content, file.Data) {
			t.Errorf("the zip's %s differs: %v", name, err)
		}
	}
	if metrics, err := fs.ReadFile(zipped, "run/info/ppo_cartpole_t0_trial_metrics_scalar.json"); !bytes.Contains(metrics, []byte("strength")) {
		t.Errorf("the zip's analysis is %q: %v", metrics, err)
	}
}

func TestDivergenceEndsInWords(t *testing.T) {
	k := planned(t, `,"agent.net.optim_spec.lr=1e30"`)
	if state := k.train(1e9); !state.Partial || !strings.Contains(state.Failure, "diverged") || state.Bodies[0].Policy != nil {
		t.Errorf("the session ended with %+v", state)
	}
}

func TestAReplayIsAnEpisodeOfAnEvaluation(t *testing.T) {
	k := planned(t, "")
	last := k.train(600).Bodies[0].Last
	file := k.folder[last].Data
	policy, err := policy.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	want, err := rollout.Evaluate(t.Context(), k.backend, policy, rollout.Settings{Episodes: 5, Seed: 8, Stochastic: true, PerEpisode: true}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var episode replayResult
	data := k.ask("replay", `{"settings":{"seed":8,"stochastic":true},"episode":4}`, file, &episode)
	steps := int(want.Returns[4])
	states, actions := numbers[float32](t, data, episode.States), numbers[float32](t, data, episode.Actions)
	if int(episode.Return) != steps || episode.Steps != steps || len(states) != 4*(steps+1) || len(actions) != steps {
		t.Errorf("the replay is %+v, and the evaluation's return %d", episode, steps)
	}
}

func TestAPlanPastTheLimitIsRefused(t *testing.T) {
	p := connect(t, Host{})
	preset, err := train.Preset("ppo-cartpole")
	if err != nil {
		t.Fatal(err)
	}
	spec := strings.Replace(string(preset.JSON()), `"meta":`, `"search": {"agent.algorithm.gamma__grid_search": [0.1, 0.5, 0.9]}, "meta":`, 1)
	p.send(1, "plan", `{"search":true,"set":["meta.max_session=1000"]}`, []byte(spec))
	p.wantError(1, "3000 sessions, past the page's limit of 2000")
}

func TestAHostRefusesWhatItDoesNotOffer(t *testing.T) {
	p := connect(t, Host{})
	for _, requestType := range []string{"train", "replay", "report", "archive", "evaluate"} {
		p.send(1, requestType, `{}`, nil)
		p.wantError(1, " here")
	}
}

func TestLogsDrawTheCurveThatCheckpointsDo(t *testing.T) {
	k := planned(t, "")
	k.train(1e9)
	const stem = "info/ppo_cartpole_t0_s0_session_df_"
	train, eval := k.folder[stem+"train.csv"].Data, k.folder[stem+"eval.csv"].Data
	var result learningCurveResult
	body, _ := json.Marshal(learningCurveRequest{EvalAt: len(train)})
	data := k.ask("learning_curve", string(body), slices.Concat(train, eval), &result)
	same := func(a, b float64) bool { return float32(a) == float32(b) } // logs keep float32
	if got := numbers[float64](t, data, result.Figure.Lines[1].Y); !slices.EqualFunc(got, k.curve(), same) {
		t.Errorf("the logs give %v, want %v", got, k.curve())
	}
}

package cli

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func meanReturn(got evaluated) float64 {
	return got.Results[0].Metrics["eval/episode_reward"].(float64)
}

func TestEvalAsksRatherThanGuesses(t *testing.T) {
	t.Chdir(sharedtest.Path(t, "misleading"))
	for args, want := range map[string]string{
		"other-environment":                 "; to play it on another, name its environment with --env",
		"other-environment --python absent": "WindyPole-v0, which is not a known environment (Any other is Gymnasium's, but Python did not start",
		"stacked-frames --env Acrobot-v1":   "its observations go from",
		"stacked-frames":                    "with --env",
		"other-models-statistics":           "with --env",
	} {
		if status, stdout, stderr := call(t, append([]string{"eval"}, strings.Fields(args)...)...); status != exitNoResult || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d and %q", args, status, stderr)
		}
	}
	t.Chdir("other-models-statistics")
	for flag, want := range map[string]float64{"": 418, "none": 418, "vecnormalize.pkl": 122} {
		got, warnings := callJSON[evaluated](t, "eval", "ppo_plain.zip", "--env", "CartPole-v1", "--vecnormalize", flag)
		if math.Abs(meanReturn(got)-want) > 10 || strings.Contains(warnings, "may be wrong") != (want == 122) {
			t.Errorf("--vecnormalize %q: %v and %q", flag, meanReturn(got), warnings)
		}
	}
}

func TestARetiredIDNamesItsSuccessor(t *testing.T) {
	if status, _, stderr := call(t, "eval", "walk", "--env", "Hopper-v3"); status != exitWrongCall || !strings.Contains(stderr, "Hopper-v3 is retired: give Hopper-v4") {
		t.Errorf("status %d and %q", status, stderr)
	}
}

func TestOtherLibrariesLayoutsPlay(t *testing.T) {
	for _, name := range []string{"onnx-weights-beside", "sb3-compiled-policy"} {
		if got, _ := callJSON[evaluated](t, "eval", sharedtest.Path(t, "libraries/"+name), "--episodes", "100", "--env", "CartPole-v1"); meanReturn(got) != 500 {
			t.Errorf("%s scores %v", name, meanReturn(got))
		}
	}
}

func TestNoticesAreSummedUp(t *testing.T) {
	sample := func(name string) string { return string(must(os.ReadFile("../core/policy/exchange/testdata/" + name))) }
	files := []string{"best_model.zip", sample("ppo.zip"), "0.monitor.csv", `#{"t_start": 1, "env_id": "Pendulum-v1"}`}
	for i := range 17 {
		files = append(files, fmt.Sprint("checkpoints/m_", i, "_steps.zip"), sample("ppo.zip"), fmt.Sprint("checkpoints/m_vecnormalize_", i, "_steps.pkl"), sample("ppo_vecnormalize.pkl"))
	}
	_, warnings := callJSON[evaluated](t, "eval", logFolder(t, files...), "--episodes", "2")
	lines := strings.Split(strings.TrimSpace(warnings), "\n")
	if len(lines) != 3 || strings.Count(warnings, "and 16 more: ") != 2 || !strings.Contains(lines[2], "best_model.zip: it was trained under VecNormalize") {
		t.Errorf("got %s", warnings)
	}
}

// writeCheckpoint saves a CartPole policy that keeps the pole up, or one that does not.
func writeCheckpoint(path string, frames int64, good bool) {
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	weights := map[bool][]float32{true: {0.1, 0.5, 10, 2}, false: {0, 0, 0, 0}}[good]
	p := must(policy.Decode(must(os.ReadFile(writePolicy(path, weights...)))))
	p.Frames = frames
	must(0, os.WriteFile(path, p.Encode(), 0o600))
}

func TestEvalsTableHasOneCurveForEachTraining(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, run := range []string{"ppo/seed0", "ppo/seed1"} {
		writeCheckpoint(run+"/checkpoints/rl_model_100_steps.safetensors", 100, false)
		writeCheckpoint(run+"/best_model/best_model.safetensors", 150, true)
		writeCheckpoint(run+"/checkpoints/rl_model_2000_steps.safetensors", 2000, false)
		writeCheckpoint("ppo/shared/"+filepath.Base(run)+"_100_steps.safetensors", 100, true)
		writeCheckpoint("ppo/shared/"+filepath.Base(run)+"_2000_steps.safetensors", 2000, false)
	}
	callJSON[evaluated](t, "eval", "ppo", "--episodes", "20", "--out", "eval.csv")
	rows := must(csv.NewReader(bytes.NewReader(must(os.ReadFile("eval.csv")))).ReadAll())
	if want := []string{filepath.FromSlash("ppo/seed0/best_model/best_model.safetensors"), "20", "false"}; len(rows) != 11 || !slices.Equal(rows[2][6:], want) {
		t.Fatalf("the table is %q", rows)
	}
	report, _ := callJSON[struct{ Runs []struct{ Score float64 } }](t, "analyze", "eval.csv")
	if len(report.Runs) != 4 || slices.ContainsFunc(report.Runs, func(r struct{ Score float64 }) bool { return r.Score < 5 || r.Score > 15 }) {
		t.Errorf("the runs are %+v, and each ends near 9", report.Runs)
	}
}

func TestNamesCannotSteerATerminal(t *testing.T) {
	dir, out := t.TempDir(), filepath.Join(t.TempDir(), "eval.csv")
	const name = "a\x1b[2J\u202e\u009b\r"
	writeCheckpoint(filepath.Join(dir, name, "1"+name+policy.Extension), 1, true)
	writeCheckpoint(filepath.Join(dir, name, "2"+name+policy.Extension), 2, true)
	must(0, os.WriteFile(filepath.Join(dir, name+".onnx"), nil, 0o600))
	for _, args := range [][]string{{dir, "--per-episode", "--out", out}, {dir, "--json"}, {name}} {
		_, stdout, stderr := call(t, append([]string{"eval", "--episodes", "2"}, args...)...)
		if all := stdout + stderr + string(must(os.ReadFile(out))); strings.ContainsAny(all, "\x1b\u202e\u009b\r") || !strings.Contains(stderr, "[2J") {
			t.Errorf("%q gave %q", args, all)
		}
	}
	if got, _ := callJSON[evaluated](t, "eval", dir, "--episodes", "2"); !strings.Contains(got.Results[0].Policy, name) {
		t.Errorf("the JSON has the name %q", got.Results[0].Policy)
	}
}

func TestAZippedRunIsEvaluatedAndResumed(t *testing.T) {
	t.Chdir(t.TempDir())
	callJSON[trained](t, quick("page/run", "--frames", "512")...)
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	must(0, w.AddFS(os.DirFS("page")))
	must(0, w.Close())
	must(0, os.WriteFile("run.zip", zipped.Bytes(), 0o600))

	want, _ := callJSON[evaluated](t, "eval", "page", "--episodes", "20")
	got, _ := callJSON[evaluated](t, "eval", "run.zip", "--episodes", "20")
	one, _ := callJSON[evaluated](t, "eval", got.Results[0].Policy, "--episodes", "20")
	if len(got.Results) != 2 || meanReturn(got) != meanReturn(want) || meanReturn(one) != meanReturn(want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if status, _, stderr := call(t, "eval", "run.zip", "--out", "run.zip"); status != exitWrongCall {
		t.Errorf("writing over the zip: status %d and %q", status, stderr)
	}
	if status, _, stderr := call(t, "export", "run.zip", "--out", "a.onnx"); status != exitWrongCall || !strings.Contains(stderr, "such as run.zip/run/model/") {
		t.Errorf("exporting the zip: status %d and %q", status, stderr)
	}
	if status, _, stderr := call(t, "export", got.Results[0].Policy, "--out", "a.onnx"); status != 0 {
		t.Errorf("exporting a policy in it: status %d and %q", status, stderr)
	}

	fromFolder, _ := callJSON[trained](t, "train", "--resume", "page/run", "--frames", "1024")
	fromZip, _ := callJSON[trained](t, "train", "--resume", "run.zip", "--frames", "1024")
	if fromZip.Dir != "run" || !bytes.Equal(must(os.ReadFile(fromZip.Sessions[0].Last)), must(os.ReadFile(fromFolder.Sessions[0].Last))) {
		t.Errorf("got %+v, want the weights of %+v", fromZip, fromFolder)
	}
	if status, _, stderr := call(t, "train", "--resume", "run.zip"); status != exitNoResult || !strings.Contains(stderr, "resume that folder") {
		t.Errorf("the second time: status %d and %q", status, stderr)
	}
	if again, _ := callJSON[trained](t, "train", "--resume", "run.zip", "--out", "again"); again.Sessions[0].Frames != 512 {
		t.Errorf("with --out: %+v", again)
	}
}

func TestResumingWithoutAStateChangesNothing(t *testing.T) {
	for _, mode := range []string{"last_best", "none"} {
		dir := t.TempDir()
		callJSON[trained](t, quick(dir, "--frames", "512", "--snapshot-mode", mode)...)
		must(0, os.RemoveAll(filepath.Join(dir, "model", "ppo_cartpole_t0_s0.state")))
		before := folderContents(t, dir)
		status, _, stderr := call(t, "train", "--resume", dir, "--frames", "1024")
		if status != exitNoResult || !strings.Contains(stderr, "would overwrite") || !maps.Equal(folderContents(t, dir), before) {
			t.Errorf("%s: status %d and %q", mode, status, stderr)
		}
	}
}

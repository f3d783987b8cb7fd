package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// call runs a command in this process.
func call(t *testing.T, args ...string) (status int, stdout, stderr string) {
	var out, warnings strings.Builder
	status = run(t.Context(), args, console{out: &out, err: &warnings})
	return status, out.String(), warnings.String()
}

// callJSON runs a command that must succeed, and decodes what it prints.
func callJSON[T any](t *testing.T, args ...string) (result T, stderr string) {
	t.Helper()
	status, stdout, stderr := call(t, append(args, "--json")...)
	if err := json.Unmarshal([]byte(stdout), &result); status != 0 || err != nil {
		t.Fatalf("%v: status %d, %v: %s", args, status, err, stderr)
	}
	return result, stderr
}

type trained struct {
	Dir      string
	Sessions []struct {
		Trial, Session, Frames int
		Best, Last, Error      string
		BestScore              any `json:"best_score"`
	}
}

// quick trains a small network, with a checkpoint every 256 frames.
func quick(dir string, more ...string) []string {
	return append([]string{"train", "ppo-cartpole", "--out", dir, "--set", "agent.net.hid_layers=[8,8]",
		"--set", "meta.log_frequency=256", "--set", "meta.eval_frequency=256", "--set", "meta.rigorous_eval=16"}, more...)
}

func TestTrainWritesARunThatAnalyzeAndEvalRead(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	got, warnings := callJSON[trained](t, quick(dir, "--frames", "1024", "--sessions", "2", "--seed", "4", "--snapshot-mode", "all")...)
	if len(got.Sessions) != 2 || got.Dir != dir || warnings != "" || got.Sessions[1].Session != 1 || got.Sessions[1].Frames != 1024 ||
		got.Sessions[1].Last != filepath.Join(dir, "model", "ppo_cartpole_t0_s1", "itr_3.safetensors") {
		t.Fatalf("got %+v and %q", got, warnings)
	}
	again, _ := callJSON[evaluated](t, "eval", got.Sessions[1].Best, "--episodes", "16", "--seed", fmt.Sprint(1004+1<<31))
	if score := again.Results[0].Metrics["eval/episode_reward"]; score != got.Sessions[1].BestScore {
		t.Errorf("the best snapshot scores %v on its own episodes, and was reported with %v", score, got.Sessions[1].BestScore)
	}

	type analysed struct {
		Runs []struct {
			Seed   any
			Series []any
		}
		Trials []struct{ Metrics map[string]float64 } // from the eval logs, then from the train logs
	}
	report, _ := callJSON[analysed](t, "analyze", dir)
	var stored map[string]float64
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "info", "ppo_cartpole_t0_trial_metrics_scalar.json"))), &stored))
	if len(report.Trials) != 2 || !(math.Abs(stored["strength"]/report.Trials[0].Metrics["strength"]-1) < 1e-11) ||
		fmt.Sprint(report.Runs[1].Seed) != "1004" {
		t.Errorf("the folder holds %v, and analyze gives %+v", stored, report)
	}

	curves := filepath.Join(t.TempDir(), "eval.csv")
	if all, _ := callJSON[evaluated](t, "eval", dir, "--episodes", "50", "--out", curves); len(all.Results) != 8 {
		t.Errorf("eval found %d snapshots", len(all.Results))
	}
	if report, _ = callJSON[analysed](t, "analyze", curves); len(report.Runs) != 2 || len(report.Runs[0].Series) != 1 {
		t.Errorf("the snapshots' curves read as %+v", report)
	}
}

func TestTrainRefusesBeforeItWrites(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	for want, args := range map[string][]string{
		"unknown snapshot mode":       quick(dir, "--snapshot-mode", "best"),
		"must be at least 1":          quick(dir, "--snapshot-mode", "gap", "--snapshot-gap", "0"),
		"has no gap":                  quick(dir, "--snapshot-gap", "5"),
		"unknown back end":            quick(dir, "--backend", "tpu"),
		"RecurrentNet":                quick(dir, "--set", "agent.net.type=RecurrentNet"),
		"key=value":                   quick(dir, "--set", "gamma"),
		"no search block":             quick(dir, "--search"),
		"neither a file nor a preset": {"train", "ppo-pong", "--out", dir},
		"name a preset":               {"train"},
		"only --frames":               {"train", "--resume", dir, "--seed", "1"},
	} {
		status, _, stderr := call(t, args...)
		if _, err := os.Stat(dir); status != exitWrongCall || !strings.Contains(stderr, want) || err == nil {
			t.Errorf("%v: status %d and %q, want %q", args, status, stderr, want)
		}
	}
	tooLong := quick(dir, "--set", "meta.rigorous_eval=1000000", "--set", "env.max_t=1000000")
	if status, _, stderr := call(t, tooLong...); status != exitNoResult || !strings.Contains(stderr, "10¹¹") {
		t.Errorf("status %d and %q", status, stderr)
	}
	must(0, os.Mkdir(dir, 0o700))
	must(0, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o600))
	for want, args := range map[string][]string{"never overwrites": quick(dir), "holds no run": {"train", "--resume", dir}} {
		if status, _, stderr := call(t, args...); status != exitNoResult || !strings.Contains(stderr, want) {
			t.Errorf("%v: status %d and %q, want %q", args, status, stderr, want)
		}
	}
	if entries := must(os.ReadDir(dir)); len(entries) != 1 {
		t.Errorf("the refused folder now holds %v", entries)
	}
}

func TestTrainReportsDivergenceAndGoesOnWithOtherTrials(t *testing.T) {
	sgd := []string{"--frames", "512", "--set", `agent.net.optim_spec={"name":"SGD","lr":1e30}`, "--set", "agent.net.clip_grad_val=null"}
	if status, _, stderr := call(t, quick(t.TempDir(), sgd...)...); status != exitNoResult || !strings.Contains(stderr, "diverged at frame 256") {
		t.Errorf("status %d and %q", status, stderr)
	}
	got, warnings := callJSON[trained](t, quick(t.TempDir(), append(sgd, "--search", "--set", "search.agent.net.optim_spec.lr__grid_search=[1e30,0.01]")...)...)
	if !strings.Contains(got.Sessions[0].Error, "diverged") || got.Sessions[1].Frames != 512 || !strings.Contains(warnings, "trial 0") {
		t.Errorf("got %+v and %q", got, warnings)
	}
}

func TestAnalyzeCountsTheSessionsThatDiverged(t *testing.T) {
	dir := t.TempDir()
	callJSON[trained](t, quick(dir, "--frames", "512", "--search", "--set", "agent.net.optim_spec.name=SGD", "--set", "agent.net.clip_grad_val=null",
		"--set", "search.agent.net.optim_spec.lr__grid_search=[1e30,0.01]")...)
	got, _ := callJSON[struct {
		Runs []struct{ Diverged, Score float64 }
	}](t, "analyze", dir, "--reps", "100")
	if len(got.Runs) != 2 || got.Runs[0].Diverged != 256 || got.Runs[1].Diverged != 0 || !(got.Runs[0].Score > 0 && got.Runs[0].Score <= got.Runs[1].Score) {
		t.Errorf("got %+v", got.Runs)
	}
}

func TestSpecPrintsAFileThatTrainReads(t *testing.T) {
	t.Chdir(t.TempDir())
	_, presets, _ := call(t, "spec")
	_, printed, _ := call(t, "spec", "sarsa-cartpole", "--set", "env.max_frame=64")
	must(0, os.WriteFile("mine.json", []byte(printed), 0o600))
	first, _ := callJSON[trained](t, "train", "mine.json")
	second, _ := callJSON[trained](t, "train", "mine.json")
	if !slices.Contains(strings.Fields(presets), "sac-pendulum") || first.Sessions[0].Frames != 64 || first.Dir == second.Dir ||
		!strings.HasPrefix(first.Dir, filepath.Join("data", "sarsa_cartpole_2")) {
		t.Errorf("presets %q; runs %+v and %+v", presets, first, second)
	}
}

// loggedReturns is the total_reward column of a run's two logs.
func loggedReturns(dir string) (returns []string) {
	for _, log := range must(filepath.Glob(filepath.Join(dir, "info", "*_df_*.csv"))) {
		for line := range strings.Lines(string(must(os.ReadFile(log)))) {
			returns = append(returns, strings.Split(line, ",")[0])
		}
	}
	return returns
}

func TestARealProcessCanBeStoppedKilledOrStarvedOfDisk(t *testing.T) {
	const frames = "30000"
	want, _ := callJSON[trained](t, quick(t.TempDir(), "--frames", frames)...)
	for _, how := range []string{"interrupt", "kill", "limit"} {
		dir := t.TempDir()
		// The reference back end is so slow that the process is still training when the signal comes.
		args := append([]string{os.Args[0]}, quick(dir, "--frames", frames, "--backend", "reference")...)
		if how == "limit" { // 8 blocks hold a snapshot, but not the session's state
			args = append([]string{"sh", "-c", `ulimit -f 8; trap "" XFSZ; exec "$@"`, "sh"}, args...)
		}
		process := exec.CommandContext(t.Context(), args[0], args[1:]...)
		var stderr bytes.Buffer
		process.Env, process.Stderr = append(process.Environ(), "ROLLSCOPE_TEST_MAIN=1"), &stderr
		must(0, process.Start())
		for how != "limit" && len(must(filepath.Glob(filepath.Join(dir, "model", "*.state")))) == 0 {
			time.Sleep(5 * time.Millisecond)
		}
		if how != "limit" {
			if status, _, stderr := call(t, "train", "--resume", dir); status != exitNoResult || !strings.Contains(stderr, "another process") {
				t.Errorf("a second process got status %d and %q", status, stderr)
			}
			must(0, process.Process.Signal(map[string]os.Signal{"interrupt": os.Interrupt, "kill": os.Kill}[how]))
		}
		exit, _ := errors.AsType[*exec.ExitError](process.Wait())
		if said := map[string]string{"interrupt": "--resume", "limit": "left as it was"}[how]; (exit == nil) != (how == "interrupt") ||
			!strings.Contains(stderr.String(), said) {
			t.Errorf("%s: %v and %q", how, exit, &stderr)
		}
		if kept, warnings := callJSON[evaluated](t, "eval", dir, "--episodes", "1"); len(kept.Results) != 2 || warnings != "" {
			t.Errorf("%s left %+v and %q", how, kept, warnings)
		}

		got, _ := callJSON[trained](t, "train", "--resume", dir)
		for file, wanted := range map[string]string{got.Sessions[0].Last: want.Sessions[0].Last, got.Sessions[0].Best: want.Sessions[0].Best} {
			if !bytes.Equal(must(os.ReadFile(file)), must(os.ReadFile(wanted))) {
				t.Errorf("%s: %s differs from that of an undisturbed run", how, file)
			}
		}
		if !slices.Equal(loggedReturns(dir), loggedReturns(want.Dir)) {
			t.Errorf("%s: the logs differ from those of an undisturbed run", how)
		}
	}
}

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/policy"
)

type evaluated struct {
	Backend, Device string
	Results         []struct {
		Policy          string
		Episodes, Steps int
		Metrics         map[string]any
		Returns         []float64
	}
}

// writePolicy saves a CartPole policy that pushes right where weights·state is positive.
func writePolicy(path string, weights ...float32) string {
	policy := policy.Policy{Env: "CartPole-v1", Head: policy.Categorical, Layers: []policy.Layer{
		{In: 4, Out: 2, Weights: append(make([]float32, 4), weights...), Bias: make([]float32, 2)},
	}}
	must(0, os.WriteFile(path, policy.Encode(), 0o600))
	return path
}

func TestEvalRanksAFolderAndNamesWhatItCannotRead(t *testing.T) {
	dir := t.TempDir()
	poor, good := writePolicy(filepath.Join(dir, "a.safetensors"), 0, 0, 0, 0), writePolicy(filepath.Join(dir, "b.safetensors"), 0.1, 0.5, 10, 2)
	cut := filepath.Join(dir, "cut.safetensors")
	must(0, os.WriteFile(cut, must(os.ReadFile(good))[:100], 0o600))
	got, warnings := callJSON[evaluated](t, "eval", dir, "--episodes", "30", "--episode-length", "200", "--backend", "reference")
	if len(got.Results) != 2 || got.Results[0].Policy != good || got.Results[1].Policy != poor || got.Results[0].Steps != 30*200 ||
		got.Results[0].Returns != nil || got.Backend != "reference" || !strings.Contains(warnings, cut+": the file is cut short") {
		t.Errorf("got %+v and %q", got, warnings)
	}
	if _, table, _ := call(t, "eval", good, "--episodes", "2", "--per-episode"); !strings.Contains(table, "500.00") || !strings.Contains(table, "500 500") {
		t.Errorf("the table is %q", table)
	}
}

func TestEvalGivesTheSameReturnsOnAServer(t *testing.T) {
	address, stop := startServe(t, "--addr", "127.0.0.1:0")
	args := []string{"eval", writePolicy(filepath.Join(t.TempDir(), "p.safetensors"), 0, 0, 10, 1),
		"--episodes", "3000", "--seed", "8", "--stochastic", "--action-repeat", "2", "--per-episode"}
	here, _ := callJSON[evaluated](t, args...)
	there, _ := callJSON[evaluated](t, append(args, "--server", address)...)
	if returns := here.Results[0].Returns; len(returns) != 3000 || slices.Min(returns) == slices.Max(returns) || !slices.Equal(returns, there.Results[0].Returns) {
		t.Errorf("here %v, there %v", here.Results[0].Metrics, there.Results[0].Metrics)
	}
	stop()
	if status, _, stderr := call(t, append(args, "--server", address)...); status != exitNoResult || !strings.Contains(stderr, "no server answers") {
		t.Errorf("with the server gone: status %d and %q", status, stderr)
	}
}

func TestEvalWritesAMimicsMetricsToAnOrdinaryFile(t *testing.T) {
	dir := t.TempDir()
	out, ordinary := filepath.Join(dir, "eval.csv"), filepath.Join(dir, "ordinary")
	got, warnings := callJSON[evaluated](t, "eval", "walk", "--motion", "walk", "--motion", "backflip", "--episodes", "1", "--out", out)
	table := string(must(os.ReadFile(out)))
	if !strings.Contains(table, "episode_length,pose_error,root_drift,fall,policy,episodes,partial\n") || !strings.Contains(warnings, "only 1 of the 2 motions") ||
		!strings.Contains(table, fmt.Sprint(",", got.Results[0].Metrics["eval/episode_pose_error"], ",")) {
		t.Errorf("got %q and %q", table, warnings)
	}
	must(0, os.WriteFile(ordinary, nil, 0o666))
	if mode, want := must(os.Stat(out)).Mode(), must(os.Stat(ordinary)).Mode(); mode != want {
		t.Errorf("the mode is %v, want %v", mode, want)
	}
}

func TestEvalExitStatus(t *testing.T) {
	dir := t.TempDir()
	policy := writePolicy(filepath.Join(t.TempDir(), "p.safetensors"), 0, 0, 0, 0)
	for _, c := range []struct {
		status int
		want   string
		args   []string
	}{
		{exitWrongCall, `unknown environment "Pong"`, []string{policy, "--env", "Pong"}},
		{exitWrongCall, "unknown back end", []string{policy, "--backend", "tpu"}},
		{exitWrongCall, "at least 1", []string{policy, "--episodes", "0"}},
		{exitWrongCall, "go with --motion", []string{"walk", "--mask", "x"}},
		{exitWrongCall, "between 1 and 3, not 5", []string{policy, "--episode-length", "3", "--action-repeat", "5"}},
		{exitWrongCall, "episode length must be", []string{policy, "--episode-length", "99999999999"}},
		{exitWrongCall, "not an http://", []string{policy, "--server", "localhost"}},
		{exitNoResult, "10¹¹", []string{policy, "--episodes", "1000000000"}},
		{exitNoResult, "Acrobot-v1 needs 6 inputs", []string{policy, "--env", "Acrobot-v1"}},
		{exitNoResult, "holds no .safetensors file", []string{dir}},
		{exitNoResult, "absent: no such file", []string{filepath.Join(dir, "absent")}},
		{exitNoResult, "eval.go: it is not a safetensors file", []string{"eval.go"}},
	} {
		if status, stdout, stderr := call(t, append([]string{"eval"}, c.args...)...); status != c.status || stdout != "" || !strings.Contains(stderr, c.want) {
			t.Errorf("%v: status %d and %q, want %d and %q", c.args, status, stderr, c.status, c.want)
		}
	}
}

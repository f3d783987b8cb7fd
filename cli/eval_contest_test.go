package cli

import (
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/internal/sharedtest"
)

type judged struct {
	Results []struct {
		Policy, SHA256 string
		Episodes       int
		Metrics        map[string]float64
		Returns        []float64
	}
	Verdict *struct {
		Winner            string
		Indistinguishable []string
		Played            int `json:"episodes_played"`
		Fresh             struct {
			Seed, Episodes int
			Score          float64
		}
	}
}

func TestEvalGivesAVerdictAndARaceTheSameForLess(t *testing.T) {
	dir := t.TempDir()
	for i := range 6 {
		writePolicy(filepath.Join(dir, fmt.Sprint("poor", i, ".safetensors")), 0, 0, float32(i), 0)
	}
	good, twin := writePolicy(filepath.Join(dir, "x.safetensors"), 0, 0, 0, 1), writePolicy(filepath.Join(dir, "y.safetensors"), 0, 0, 0, 2)
	args := []string{"eval", dir, "--episodes", "2000", "--seed", "4"}
	full, _ := callJSON[judged](t, args...)
	fresh, _ := callJSON[judged](t, "eval", good, "--episodes", "2000", "--seed", "5", "--race")
	if v := full.Verdict; v.Winner != good || !slices.Equal(v.Indistinguishable, []string{twin}) || v.Played != 9*2000 || fresh.Verdict != nil ||
		v.Fresh.Seed != 5 || v.Fresh.Score != fresh.Results[0].Metrics["eval/episode_reward"] || full.Results[0].Returns != nil ||
		full.Results[0].SHA256 != fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(good)))) {
		t.Errorf("got %+v and %+v", v, full.Results[0])
	}

	address, stop := startServe(t, "--addr", "127.0.0.1:0")
	defer stop()
	full.Verdict.Played = 8*125 + 2*500 + 3*2000
	for _, more := range [][]string{{"--race"}, {"--race", "--server", address}} {
		raced, _ := callJSON[judged](t, slices.Concat(args, more)...)
		if !reflect.DeepEqual(raced.Verdict, full.Verdict) || len(raced.Results) != 8 || raced.Results[7].Episodes != 125 ||
			raced.Results[0].Metrics["eval/episode_reward"] != full.Results[0].Metrics["eval/episode_reward"] {
			t.Errorf("%v: got %+v, want %+v", more, raced.Verdict, full.Verdict)
		}
	}
	if _, table, _ := call(t, append(args, "--race")...); !strings.Contains(table, "Winner: "+good) || !strings.Contains(table, "confidence:\n  "+twin) {
		t.Errorf("the table is %q", table)
	}
}

func TestTheLowestPoseErrorWins(t *testing.T) {
	got, _ := callJSON[judged](t, "eval", "backflip", "walk", "--motion", "walk", "--episodes", "16")
	if v := got.Verdict; v.Winner != "walk" || len(v.Indistinguishable) > 0 || !(v.Fresh.Score > 0 && v.Fresh.Score < 0.05) {
		t.Errorf("got %+v", v)
	}
}

func TestEvalFindsOtherProgramsPoliciesInAFolder(t *testing.T) {
	dir := sharedtest.Path(t, "envs")
	got, warnings := callJSON[judged](t, "eval", dir, "--stochastic")
	if len(got.Results) != 4 || got.Verdict != nil || !strings.Contains(warnings, "taken to be for Pendulum-v1") ||
		!strings.Contains(warnings, "there is no verdict") || strings.Count(warnings, "played greedily") != 1 {
		t.Fatalf("got %+v and %q", got, warnings)
	}
	for i, r := range got.Results { // Stable-Baselines3 gives 500 ± 0 and −152 ± 2.8
		if mean := r.Metrics["eval/episode_reward"]; i < 2 && mean < 499 || i >= 2 && math.Abs(mean+152) > 12 {
			t.Errorf("%s scores %v", r.Policy, mean)
		}
	}
	if status, _, stderr := call(t, "eval", dir, "--race"); status != exitWrongCall || !strings.Contains(stderr, "one environment") {
		t.Errorf("a race of two environments: status %d and %q", status, stderr)
	}
}

func TestAnExportedPolicyPlaysTheSameEpisodes(t *testing.T) {
	dir := t.TempDir()
	own, exported := writePolicy(filepath.Join(dir, "p.safetensors"), 0, 0, 1, 0), filepath.Join(dir, "p.onnx")
	if status, _, stderr := call(t, "export", own, "--out", exported); status != 0 {
		t.Fatal(stderr)
	}
	for out, want := range map[string]string{exported: "is an input", own: "must end in .onnx"} {
		if status, _, stderr := call(t, "export", exported, "--out", out); status != exitWrongCall || !strings.Contains(stderr, want) {
			t.Errorf("to %s: status %d and %q", out, status, stderr)
		}
	}
	must(0, os.Rename(exported, filepath.Join(dir, "model")))
	got, warnings := callJSON[judged](t, "eval", dir, "--episodes", "50", "--per-episode", "--stochastic")
	if len(got.Results) != 2 || !slices.Equal(got.Results[0].Returns, got.Results[1].Returns) || warnings != "" {
		t.Errorf("got %+v and %q", got, warnings)
	}
}

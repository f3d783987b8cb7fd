package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/sim/motion"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func TestEvalRanksMimicsByPoseErrorAndSavesTheirStates(t *testing.T) {
	walk := "--motion=" + sharedtest.Path(t, "mimic/deepmimic/humanoid3d_walk.txt")
	got, _ := callJSON[evaluated](t, "eval", "backflip", "walk", walk, "--episodes", "1")
	if got.Results[0].Policy != "walk" || got.Results[0].Steps != 38 || !(got.Results[0].Metrics["eval/episode_pose_error"].(float64) < 0.03) {
		t.Errorf("got %+v", got)
	}

	// A policy's own states, given back as its reference, are followed closely.
	states := filepath.Join(t.TempDir(), "states.npy")
	callJSON[evaluated](t, "eval", "walk", "--episodes", "1", "--episode-length", "115", "--states", states)
	got, _ = callJSON[evaluated](t, "eval", "walk", "--episodes", "1", "--motion", states)
	if !bytes.Contains(must(os.ReadFile(states))[:128], []byte("(115, 1, 182")) || !(got.Results[0].Metrics["eval/episode_pose_error"].(float64) < 0.005) {
		t.Errorf("got %+v", got)
	}
}

func TestAnotherCharacterTrainsFromFilesAndResumesWithoutThem(t *testing.T) {
	dir := t.TempDir()
	var standing []float32
	for range 6 {
		standing = append(standing, motion.WithFloor(append([]float32{
			0, 0, 0.8, 0, 0, 0.8, 0, 0, 0.4, 0, 0, 0.03, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0,
		}, make([]float32, 24)...))...)
	}
	clip, run, latents := filepath.Join(dir, "stand.npy"), filepath.Join(dir, "run"), filepath.Join(dir, "latents.npy")
	must(0, os.WriteFile(clip, npy.Encode([]int{6, 65}, standing), 0o600))
	if status, _, stderr := call(t, "train", "apg-mimic", "--motion", clip, "--out", run); status != exitWrongCall || !strings.Contains(stderr, "stand.npy") {
		t.Errorf("a clip of another skeleton gave status %d and %q", status, stderr)
	}
	callJSON[trained](t, "train", "cvae-mimic", "--character", "../core/sim/character/testdata/hopper.json", "--motion", clip, "--frames", "1", "--out", run)
	must(0, os.Remove(clip))
	resumed, _ := callJSON[trained](t, "train", "--resume", run, "--frames", "15000")
	got, _ := callJSON[evaluated](t, "eval", resumed.Sessions[0].Best, "--episodes", "1", "--latents", latents)
	if got.Results[0].Metrics["eval/episode_pose_error"] != resumed.Sessions[0].BestScore || !(resumed.Sessions[0].BestScore.(float64) < 0.02) ||
		!bytes.Contains(must(os.ReadFile(latents))[:128], []byte("(5, 1, 32")) {
		t.Errorf("trained %+v, evaluated %+v", resumed, got)
	}
}

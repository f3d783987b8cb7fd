package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/core/sim/motion"
	"github.com/rollscope/rollscope/core/train"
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

func TestMotionWritesClipsAndEpisodes(t *testing.T) {
	dir, take := t.TempDir(), sharedtest.Path(t, "mimic/cmu/02_01.bvh")
	trajectory, bvh := filepath.Join(dir, "take.npy"), filepath.Join(dir, "take.BVH")
	for _, c := range []struct {
		args           []string
		status         int
		stdout, stderr string
	}{
		{[]string{take, "--character", "smpl", "--out", trajectory}, 0, "86 frames of smpl", "left_thigh = LeftUpLeg"},
		{[]string{trajectory, "--out", bvh}, 0, "86 frames of smpl", ""},
		{[]string{trajectory, "--out", trajectory}, exitWrongCall, "", "it is an input"},
		{[]string{"walk", "--clip", "1", "--out", bvh}, exitWrongCall, "", "from 0 to 0"},
		{[]string{"walk", "--out", "walk.fbx"}, exitWrongCall, "", "must end in .npy or .bvh"},
		{[]string{"--policy", "walk", "--episode-length", "60", "--out", bvh}, 0, "60 frames of humanoid", ""},
	} {
		status, stdout, stderr := call(t, append([]string{"motion"}, c.args...)...)
		if status != c.status || !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) {
			t.Errorf("%v gave status %d, %q and %q", c.args, status, stdout, stderr)
		}
	}
	if got, _ := callJSON[evaluated](t, "eval", "walk", "--episodes", "1", "--motion", bvh); !(got.Results[0].Metrics["eval/episode_pose_error"].(float64) < 0.01) {
		t.Errorf("the walker follows its own episode with %+v", got)
	}
}

func TestAPolicyIsRefusedForAnotherCharacter(t *testing.T) {
	if status, _, stderr := call(t, "eval", "walk", "--character", "smpl"); status == 0 || !strings.Contains(stderr, "it moves humanoid") {
		t.Errorf("status %d and %q", status, stderr)
	}
}

func TestInsActorsReferencesSelectItsCharacter(t *testing.T) {
	dir := t.TempDir()
	who := character.SMPL()
	clip := must(mimic.ClipsFor(who, must(train.Shipped("walk")).Task))[0]
	var rows, mask []float32
	for _, length := range []int{8, 5} { // padded as InsActor's loader does
		for t := range 8 {
			row, counts := motion.WithFloor(clip.Frames[t]), float32(1)
			if t >= length {
				clear(row)
			}
			if length < 8 && t >= length-1 {
				counts = 0
			}
			rows, mask = append(rows, row...), append(mask, counts)
		}
	}
	references, masks := filepath.Join(dir, "ref_traj.npy"), filepath.Join(dir, "mask.npy")
	must(0, os.WriteFile(references, npy.Encode([]int{2, 8, 247}, rows), 0o600))
	must(0, os.WriteFile(masks, npy.Encode([]int{2, 8}, mask), 0o600))
	run, _ := callJSON[trained](t, "train", "cvae-mimic", "--motion", references, "--mask", masks, "--frames", "1", "--out", filepath.Join(dir, "run"))
	best := must(policy.Decode(must(os.ReadFile(run.Sessions[0].Best))))
	got, _ := callJSON[evaluated](t, "eval", run.Sessions[0].Best, "--motion", references, "--mask", masks, "--episodes", "2")
	if best.Task.Character.Name != "smpl" || best.Encoder.Layers[0].In != 540 || got.Results[0].Steps != 14 || !(got.Results[0].Metrics["eval/episode_loss_foot"].(float64) > 0) {
		t.Errorf("the policy is for %s, and gave %+v", best.Task.Character.Name, got)
	}
}

package cli

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rollscope/rollscope/core/format/npy"
)

func TestOnlyACommandsOwnOutputIsReplaced(t *testing.T) {
	t.Chdir(logFolder(t, "notes.csv", "step,return\n1,2\n", "theirs.onnx", "\x08\x08\x12\x07pytorch", "theirs.gif", "GIF89a",
		"theirs.bvh", "HIERARCHY\nROOT Hips\n{\n\tOFFSET 0.0000000 0.0000000 0.0000000\n",
		"theirs.npy", string(npy.Encode([]int{1, 1, 1}, []float32{1})), "matrix.npy", string(npy.Encode([]int{1, 1}, []float32{1})),
		"simulated.npy", string(npy.Simulation.Encode([]int{1, 1, 1}, []float32{1}))))
	policy, other := writePolicy("p.safetensors", 0, 0, 0, 0), writePolicy("q.safetensors", 0, 0, 0, 0)
	before := folderContents(t, ".")
	for _, c := range []struct{ want, args string }{
		{"is an input", "eval --out " + policy},
		{"is an input", "eval --states ./" + policy},
		{"is not a table from eval", "eval --out " + other},
		{"is not a table from eval", "eval --out notes.csv"},
		{"is not a recording from eval", "eval --states theirs.npy"},
		{"is not a recording from eval", "eval --states simulated.npy"},
		{"end its name in .npy", "eval --states new.bvh"},
		{"is not a video from eval", "eval --video theirs.gif"},
		{"is not an array from simulate", "simulate --state s.npy --control u.npy --out theirs.npy"},
		{"is not a trajectory from motion", "motion --out matrix.npy"},
		{"is not a BVH file from motion", "motion --out theirs.bvh"},
		{"is not a recording from eval", "eval --latents notes.csv"},
		{"two outputs", "eval --states new.npy --latents ./new.npy"},
		{"is a folder", "eval --out ."},
		{"folder cannot be written", "eval --out absent/new.csv"},
		{"is not a model from export", "export --out theirs.onnx"},
	} {
		if status, stdout, stderr := call(t, append(strings.Fields(c.args), policy)...); status != exitWrongCall || stdout != "" || !strings.Contains(stderr, c.want) {
			t.Errorf("%s: status %d and %q", c.args, status, stderr)
		}
	}
	if after := folderContents(t, "."); !maps.Equal(before, after) {
		t.Errorf("the folder became %q", after)
	}
	for range 2 {
		for _, args := range []string{"eval --episodes 2 --out new.csv --states new.npy", "export --out new.onnx"} {
			if status, _, stderr := call(t, append(strings.Fields(args), policy)...); status != 0 {
				t.Errorf("%s: status %d and %q", args, status, stderr)
			}
		}
	}
}

func TestMotionReplacesItsOwnFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.npy", "a.npy", "a.bvh", "a.bvh"} {
		if status, _, stderr := call(t, "motion", "walk", "--out", name); status != 0 {
			t.Errorf("%s: status %d and %q", name, status, stderr)
		}
	}
}

func TestAnOutputIsWrittenThroughALink(t *testing.T) {
	dir := logFolder(t, "empty.csv", "")
	link, target := filepath.Join(dir, "link.csv"), filepath.Join(dir, "empty.csv")
	must(0, os.Symlink(target, link))
	call(t, "eval", writePolicy(filepath.Join(dir, "p.safetensors"), 0, 0, 0, 0), "--episodes", "2", "--out", link)
	if table := string(must(os.ReadFile(target))); !strings.Contains(table, "CartPole-v1") || must(os.Readlink(link)) != target {
		t.Errorf("the target holds %q", table)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestLostOutputIsAFailure(t *testing.T) {
	policy := writePolicy(filepath.Join(t.TempDir(), "p.safetensors"), 0, 0, 0, 0)
	logs := logFolder(t, "log.csv", "step,return\n1,2\n2,3\n")
	for _, args := range [][]string{{"--help"}, {"--version"}, {"spec"}, {"analyze", logs}, {"eval", policy, "--episodes", "2"}} {
		var stderr strings.Builder
		if status := run(t.Context(), args, console{out: fullDisk{}, err: &stderr}); status == 0 || !strings.Contains(stderr.String(), syscall.ENOSPC.Error()) {
			t.Errorf("%v: status %d and %q", args, status, &stderr)
		}
	}
}

package nvrtc

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/rollscope/rollscope/gpu-bridge/internal/gputest"
)

func TestBindingsMatchTheHeader(t *testing.T) {
	gputest.CheckHeader(t, api{}, "nvrtc.go", "#include <nvrtc.h>", "-I", gputest.ToolkitFolder(t, "include"))
}

// bare clears the variables that steer the search, and returns an empty folder.
func bare(t *testing.T) string {
	for _, name := range []string{pathVariable, "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV", "PATH", "HOME"} {
		t.Setenv(name, "")
	}
	return t.TempDir()
}

// within keeps the search from finding what this machine happens to have.
func within(root string) []place {
	return slices.DeleteFunc(places("linux"), func(p place) bool { return !strings.HasPrefix(p.pattern, root) })
}

func link(t *testing.T, target, path string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, path); err != nil {
		t.Fatal(err)
	}
}

func library(t *testing.T) string {
	return filepath.Join(gputest.ToolkitFolder(t, "lib"), "libnvrtc.so")
}

func TestEveryKindOfInstallation(t *testing.T) {
	for _, c := range []struct{ variable, value, file string }{
		{"CUDA_HOME", ".", "lib64/libnvrtc.so.13"},
		{"CUDA_PATH", ".", "lib64/libnvrtc.so"},
		{"CONDA_PREFIX", ".", "lib/libnvrtc.so.13"},
		{"CONDA_PREFIX", ".", "lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13"},
		{"VIRTUAL_ENV", ".", "lib/python3.10/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"},
		{"PATH", "bin", "lib/python3.12/dist-packages/nvidia/cu13/lib/libnvrtc.so.13"},
		{"PATH", "shims", "versions/3.12.1/lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13"},
		{"HOME", ".", ".local/lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13"},
		{pathVariable, "some folder", "some folder/libnvrtc.so.13"},
		{pathVariable, ".", "lib64/libnvrtc.so.13"},
		{pathVariable, "renamed.so", "renamed.so"},
	} {
		root := bare(t)
		link(t, library(t), filepath.Join(root, c.file))
		link(t, "/bin/sh", filepath.Join(root, "bin", "python3"))
		link(t, "/bin/sh", filepath.Join(root, "shims", "python3"))
		t.Setenv(c.variable, filepath.Join(root, c.value))
		if _, problem := search(within(root), 90, 13000); problem != nil {
			t.Errorf("%s with %s: %v", c.variable, c.file, problem)
		}
	}
}

func TestSaysWhereItLooked(t *testing.T) {
	root := bare(t)
	t.Setenv("CUDA_HOME", filepath.Join(root, "toolkit"))
	t.Setenv("VIRTUAL_ENV", filepath.Join(root, "venv"))
	_, problem := search(within(root), 90, 12040)
	for _, want := range []string{"not found in", root + "/toolkit/lib64", root + "/venv/lib/python3*", "cuda-nvrtc=12", pathVariable} {
		if problem == nil || !strings.Contains(problem.Error(), want) {
			t.Errorf("%v lacks %q", problem, want)
		}
	}
}

func TestASetPathIsNotSecondGuessed(t *testing.T) {
	root := bare(t)
	t.Setenv("CONDA_PREFIX", gputest.Toolkit(t))
	t.Setenv(pathVariable, filepath.Join(root, "misspelt"))
	if _, problem := Find(90, 13000); problem == nil || !strings.Contains(problem.Reason, "misspelt") {
		t.Errorf("got %v", problem)
	}
}

func TestPassesOverWhatDoesNotFit(t *testing.T) {
	root := bare(t)
	t.Setenv("CUDA_HOME", root)
	link(t, "/dev/null", filepath.Join(root, "lib64", "libnvrtc.so.12"))
	if _, problem := search(within(root), 90, 13000); problem == nil || !strings.Contains(problem.Reason, "does not load") {
		t.Errorf("a damaged library gave %v", problem)
	}
	link(t, library(t), filepath.Join(root, "lib", "libnvrtc.so.13"))
	for _, c := range []struct {
		capability, driver int
		want               string
	}{
		{90, 13000, "sm_90"},
		{86, 14010, "sm_86"},
		{93, 13000, "sm_90"},
		{90, 12080, "the driver runs only CUDA 12.8"},
		{70, 13000, "not for this GPU's sm_70"},
		{200, 13000, "not for this GPU's sm_200"},
	} {
		got := ""
		if compiler, problem := search(within(root), c.capability, c.driver); problem != nil {
			got = problem.Reason
		} else {
			got = compiler.String()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}

func TestATegrasCodeIsOnlyItsOwn(t *testing.T) {
	for _, c := range []struct {
		archs            []int32
		capability, want int
	}{
		{[]int32{75, 80, 86, 87}, 89, 86},      // an RTX 4090 with 11.7
		{[]int32{90, 100, 101, 120}, 103, 100}, // a B300 with 12.8
		{[]int32{75, 80, 86, 87}, 87, 87},
		{[]int32{75, 80, 86}, 87, 0}, // so the search goes on
	} {
		compiler := &Compiler{api: &api{
			GetNumSupportedArchs: func(n *int32) result { *n = int32(len(c.archs)); return success },
			GetSupportedArchs:    func(to *int32) result { copy(unsafe.Slice(to, len(c.archs)), c.archs); return success },
		}}
		if err := compiler.aim(c.capability, 13000); compiler.arch != c.want || (err != nil) != (c.want == 0) {
			t.Errorf("%+v: sm_%d and %v", c, compiler.arch, err)
		}
	}
}

func TestPyTorchsCopyIsLookedForOnWindows(t *testing.T) {
	root := bare(t)
	t.Setenv("VIRTUAL_ENV", root)
	want := filepath.Join(root, "Lib/site-packages/torch/lib/nvrtc64_120_0.dll")
	if !slices.ContainsFunc(places("windows"), func(p place) bool { matches, _ := filepath.Match(p.pattern, want); return matches }) {
		t.Errorf("%s is in none of the places", want)
	}
}

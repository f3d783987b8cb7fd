package cuda

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/rollscope/rollscope/core/engine/conform"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/gputest"
	"github.com/rollscope/rollscope/gpu-bridge/internal/nvrtc"
)

func TestBindingsMatchTheHeader(t *testing.T) {
	gputest.CheckHeader(t, api{}, "api.go", "#include <cuda.h>", "-I", gputest.ToolkitFolder(t, "include"))
}

func wantProblem(t *testing.T, found []driver.Found, reason, cure string) {
	t.Helper()
	if len(found) != 1 || found[0].Problem == nil {
		t.Fatalf("found %v, want one problem", found)
	}
	if p := found[0].Problem; !strings.Contains(p.Reason, reason) || !strings.Contains(p.Cure, cure) {
		t.Errorf("got %q, want %q and %q", p, reason, cure)
	}
}

// NVIDIA's stub exports just what the real library does, and answers every call with one error.
func TestNVIDIAsStubHasEverySymbol(t *testing.T) {
	wantProblem(t, find(filepath.Join(gputest.ToolkitFolder(t, "lib"), "stubs", "libcuda.so"), nil), "stub, not a driver", "stubs folder")
}

func TestReasonsAndCures(t *testing.T) {
	wantProblem(t, find(filepath.Join(t.TempDir(), "libcuda.so.1"), nil), "no NVIDIA driver", "--gpus all")
	wantProblem(t, find("libm.so.6", nil), "too old: it has no function cuInit", "Update")
	for _, c := range []struct {
		call         string
		result       result
		reason, cure string
	}{
		{"cuInit", noDevice, "shows no GPU", "CUDA_VISIBLE_DEVICES"},
		{"cuInit", driverMismatch, "differ in version", "Restart"},
		{"cuInit", badCompat, "differ in version", "compat"},
		{"cuInit", 999, "did not start", "nvidia-smi"},
		{"cuDeviceGet", 101, "CUDA error 101", "nvidia-smi"},
		{"cuDeviceGetAttribute", 999, "CUDA error 999", "nvidia-smi"},
	} {
		d := newDouble(t, h100)
		d.Fail(c.call, 0, c.result)
		wantProblem(t, d.find(), c.reason, c.cure)
	}
	old := h100
	old.version = 11000
	wantProblem(t, newDouble(t, old).find(), "only CUDA 11.0", "Update")
}

func findNVRTC(capability, version int) (compiler, *driver.Unusable) {
	return nvrtc.Find(capability, version)
}

func TestRealCubinReachesTheDriver(t *testing.T) {
	t.Setenv("ROLLSCOPE_NVRTC", gputest.Toolkit(t))
	d := newDouble(t, h100)
	m, err := open(t, find(d.path, findNVRTC)[0]).Load(conform.Network([]int{3, 9, 2}, 1).Program)
	if err != nil {
		t.Fatal(err)
	}
	if err := m.Close(); err != nil || d.Live() != 0 {
		t.Errorf("closing gave %v and left %d things", err, d.Live())
	}

	old := h100
	old.version = 12040
	wantProblem(t, find(newDouble(t, old).path, findNVRTC), "the driver runs only CUDA 12.4", "cuda-nvrtc=12")
}

// doubling is a small case that makes every kind of call.
func doubling(blocks int) conform.Case {
	var b program.Builder
	x := b.PerLane("x", ir.Float, blocks, 1)
	k := b.Kernel("double", blocks, func(k *program.Body) {
		k.Stage(func(s *program.Stage) { s.Set(x, x.Float(0).Times(2).Add(program.LaneNumber().Float())) })
	})
	inputs := map[*ir.Buffer][]uint32{x.Buffer: ir.Words([]float32{1, 2, 3})}
	return conform.Case{Name: "doubling", Program: b.Program(), Inputs: inputs, Routine: program.Routine{k}}
}

func TestEveryCallCanFail(t *testing.T) {
	for _, call := range []string{
		"cuCtxPushCurrent_v2", "cuModuleLoadData", "cuModuleGetFunction", "cuFuncSetAttribute", "cuStreamCreate", "cuMemAlloc_v2",
		"cuMemsetD32Async", "cuMemcpyHtoDAsync_v2", "cuLaunchKernel", "cuMemcpyDtoHAsync_v2", "cuStreamSynchronize",
		"cuMemFree_v2", "cuStreamDestroy_v2", "cuModuleUnload",
	} {
		d := newDouble(t, h100)
		backend := open(t, d.find()[0])
		d.Fail(call, 0, 702)
		err := doubling(1).Check(backend)
		if name := strings.TrimSuffix(call, "_v2"); !errors.Is(err, driver.ErrLost) || !strings.Contains(err.Error(), name+" gave CUDA_ERROR_LAUNCH_TIMEOUT") {
			t.Errorf("a failure of %s gave %v", call, err)
		}
		leaks := int32(0)
		if slices.Contains([]string{"cuMemFree_v2", "cuStreamDestroy_v2", "cuModuleUnload"}, call) {
			leaks = 1
		}
		if d.Live() != leaks {
			t.Errorf("a failure of %s left %d things", call, d.Live())
		}
	}
}

// The header's comment on a result says whether the process must be restarted after it.
func TestEveryResultInTheHeader(t *testing.T) {
	header, err := os.ReadFile(filepath.Join(gputest.ToolkitFolder(t, "include"), "cuda.h"))
	if err != nil {
		t.Fatal(err)
	}
	results := regexp.MustCompile(`/\*\*((?:[^*]|\*[^/])*)\*/\s*(CUDA_ERROR_\w+)\s*= (\d+)`).FindAllStringSubmatch(string(header), -1)
	if len(results) < 90 {
		t.Fatalf("read only %d results", len(results))
	}
	d := newDouble(t, h100)
	backend := open(t, d.find()[0])
	for _, match := range results {
		comment, name := strings.Join(strings.Fields(strings.ReplaceAll(match[1], "*", "")), " "), match[2]
		code, _ := strconv.Atoi(match[3])
		d.Fail("cuLaunchKernel", 0, result(code))
		err := doubling(1).Check(backend)
		switch {
		case err == nil || !strings.Contains(err.Error(), "running double: "):
			t.Errorf("%s gave %v", name, err)
		case errors.Is(err, driver.ErrOutOfMemory) != (name == "CUDA_ERROR_OUT_OF_MEMORY"),
			strings.Contains(comment, "terminated and relaunched") && !errors.Is(err, driver.ErrLost):
			t.Errorf("%s is misread as %v", name, err)
		}
	}
	if err := doubling(1).Check(backend); err != nil || d.Live() != 0 {
		t.Errorf("afterwards: %v, with %d things left", err, d.Live())
	}
}

func TestMemoryFollowsWhatIsFree(t *testing.T) {
	small := h100
	small.memory = 4 << 20
	d := newDouble(t, small)
	backend := open(t, d.find()[0])
	if got := backend.Info().Memory; got != 2<<20 {
		t.Errorf("with 4 MiB free, a program may have %d bytes", got)
	}
	const blocksInMiB = 1 << 20 / 4 / ir.Lanes
	m, err := backend.Load(doubling(3 * blocksInMiB).Program)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	if got := backend.Info().Memory; got > 1<<19 || got < 1<<19-64 {
		t.Errorf("with 1 MiB free, a program may have %d bytes", got)
	}
	before := d.Live()
	if _, err := backend.Load(doubling(2 * blocksInMiB).Program); !errors.Is(err, driver.ErrOutOfMemory) || !strings.Contains(err.Error(), "2 MiB for x") {
		t.Errorf("too large a program gave %v", err)
	}
	if d.Live() != before {
		t.Errorf("the refused program left %d things", d.Live()-before)
	}
}

func TestWatchdogShortensBursts(t *testing.T) {
	desktop := h100
	desktop.watchdog = 1
	free, watched := open(t, newDouble(t, h100).find()[0]).Info(), open(t, newDouble(t, desktop).find()[0]).Info()
	if watched.Burst >= free.Burst {
		t.Errorf("bursts of %d with a watchdog and %d without", watched.Burst, free.Burst)
	}
}

// The double refuses a call from a thread on which the handle's own context is not current.
func TestGoroutinesKeepTheirContexts(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	pair := h100
	pair.devices = 2
	found := newDouble(t, pair).find()
	if names := fmt.Sprint(found[0].Name, ", ", found[1].Name); names != "Test double #0, Test double #1" {
		t.Errorf("found %s", names)
	}
	backends := []driver.Backend{open(t, found[0]), open(t, found[1])}
	if err := doubling(2).Check(backends[0]); err != nil {
		t.Fatal(err)
	}
	var group errgroup.Group
	for i := range 16 {
		group.Go(func() (err error) {
			for range 30 {
				err = errors.Join(err, doubling(2).Check(backends[i%2]))
				runtime.GC()
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Error(err)
	}
}

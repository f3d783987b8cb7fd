package opencl

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/conform"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/gputest"
	"github.com/rollscope/rollscope/internal/device/check"
)

func TestMain(m *testing.M) {
	gputest.FewerChecks(6)
	m.Run()
}

func TestBindingsMatchTheHeader(t *testing.T) {
	if _, err := os.Stat("/usr/include/CL/cl.h"); err != nil {
		t.Skip("Khronos's headers are missing: install opencl-c-headers")
	}
	gputest.CheckHeader(t, api{}, "api.go", "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n#include <CL/cl_ext.h>")
}

func pocl(t *testing.T) *device {
	t.Helper()
	for _, found := range Find() {
		if strings.Contains(found.Name, "Portable Computing Language") && found.CPU {
			if found.Problem != nil {
				t.Fatal(found.Problem)
			}
			opened, err := found.Open()
			if err != nil {
				t.Fatal(err)
			}
			return opened.(*device)
		}
	}
	t.Skip("PoCL is missing: install pocl-opencl-icd")
	return nil
}

// Every driver but PoCL is asked for binaries.
func TestSelfTestFromCachedBinaries(t *testing.T) {
	d := pocl(t)
	d.fromSource = false
	backend := driver.Backend{Device: d, Cache: driver.Cache(t.TempDir())}
	if err := conform.SelfTest(backend); err != nil {
		t.Fatal(err)
	}
	backend.Device = noCompiler{backend.Device}
	if err := conform.SelfTest(backend); err != nil {
		t.Fatal(err)
	}
}

type noCompiler struct{ driver.Device }

func (noCompiler) Compile(string) ([]byte, error) { return nil, errors.New("compiled again") }

func TestRandomPrograms(t *testing.T) {
	backend := driver.Backend{Device: pocl(t)}
	rapid.Check(t, func(t *rapid.T) {
		if err := conform.Random(rapid.Uint64().Draw(t, "seed")).Check(backend); err != nil {
			t.Fatal(err)
		}
	})
}

func TestWideNetworkAndItsGradient(t *testing.T) {
	if err := conform.Network([]int{19, 512, 28}, 3).Check(driver.Backend{Device: pocl(t)}); err != nil {
		t.Error(err)
	}
}

// PoCL compiles slowly, so this takes a check of each kind. `make gpu-check` runs them all.
func TestChecks(t *testing.T) {
	runChecks(t, pocl(t), `zeros|take turns|training ppo|CartPole-v1.*relu|512 256\] silu`)
}

// runChecks runs one check for each alternative of a pattern.
func runChecks(t *testing.T, device driver.Device, pattern string) {
	backend, chosen := driver.Backend{Device: device}, regexp.MustCompile(pattern)
	ran := 0
	for _, c := range check.All() {
		if chosen.MatchString(c.Name) {
			if err := c.Run(t.Context(), backend); err != nil {
				t.Errorf("%s: %v", c.Name, err)
			}
			ran++
		}
	}
	if want := strings.Count(chosen.String(), "|") + 1; ran != want {
		t.Errorf("ran %d checks of %d", ran, want)
	}
}

func TestTooLargeABuffer(t *testing.T) {
	d := pocl(t)
	words := int(d.fact(deviceAllocationSize).number()/4) + 1
	_, err := driver.Backend{Device: d}.Load(&ir.Program{
		Buffers: []*ir.Buffer{{Name: "huge", Words: words}}, Kernels: []*ir.Kernel{{Name: "idle", Blocks: 1, Copies: 1}},
	})
	if !errors.Is(err, driver.ErrOutOfMemory) || !strings.Contains(err.Error(), "huge") {
		t.Errorf("got %v", err)
	}
}

func TestCompilerErrorsAreShown(t *testing.T) {
	d := pocl(t)
	for _, d.fromSource = range []bool{false, true} {
		binary, err := d.Compile("__kernel void k() { undeclared = 1; }")
		if err == nil {
			_, err = d.Start(binary, nil)
		}
		if err == nil || !strings.Contains(err.Error(), "undeclared") {
			t.Errorf("got %v", err)
		}
	}
}

func TestLostDevice(t *testing.T) {
	d := pocl(t)
	cl := *d.cl
	cl.EnqueueReadBuffer = func(handle, handle, uint32, uintptr, uintptr, unsafe.Pointer, uint32, *handle, *handle) status {
		return outOfResources
	}
	d.cl = &cl
	if err := conform.Operations().Check(driver.Backend{Device: d}); !errors.Is(err, driver.ErrLost) {
		t.Errorf("got %v", err)
	}
}

func TestInexactDevicesAreRefused(t *testing.T) {
	for lacking, reason := range map[uint64]string{floatDenormals: "denormal", floatExactDiv: "quotients", floatNearest: "nearest"} {
		d := pocl(t)
		cl, genuine := *d.cl, d.cl.GetDeviceInfo
		cl.GetDeviceInfo = func(id handle, name uint32, size uintptr, value unsafe.Pointer, got *uintptr) status {
			s := genuine(id, name, size, value, got)
			if name == deviceFloats {
				*(*uint64)(value) &^= lacking
			}
			return s
		}
		d.cl = &cl
		if problem := d.problem(); problem == nil || !strings.Contains(problem.Reason, reason) {
			t.Errorf("lacking %s gave %v", reason, problem)
		}
	}
}

func TestNoLoader(t *testing.T) {
	found := find(filepath.Join(t.TempDir(), "libOpenCL.so.1"))
	if len(found) != 1 || !strings.Contains(found[0].Problem.Reason, "no OpenCL loader") {
		t.Errorf("found %v", found)
	}
}

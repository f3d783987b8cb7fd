package cuda

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/dynlib"
	"github.com/rollscope/rollscope/gpu-bridge/internal/gputest"
	"github.com/rollscope/rollscope/gpu-bridge/internal/nvrtc"
)

// built holds the double and its modules, which tests share.
var built string

func TestMain(m *testing.M) {
	var err error
	if built, err = os.MkdirTemp("", "rollscope-double"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(built) }()
	gputest.FewerChecks(15)
	m.Run()
}

// hardware is what the double pretends to be.
type hardware struct {
	version, devices, capability, units, threads, groupBytes, unitBytes, watchdog int32
	memory                                                                        uintptr
}

var (
	h100 = hardware{13020, 1, 90, 132, 1024, 227 << 10, 228 << 10, 0, 80 << 30}
	t4   = hardware{13020, 1, 75, 40, 1024, 64 << 10, 64 << 10, 0, 16 << 30}
)

// withUnits shrinks a GPU, so that a few blocks are laid out as a large batch would be.
func (h hardware) withUnits(units int32) hardware {
	h.units = units
	return h
}

// double is testdata/double.c. It has one state, so its tests cannot run in parallel.
type double struct {
	path string
	controls
}

type controls struct {
	Reset    func(*hardware)                          `c:"double_reset"`
	Fail     func(call string, after int32, r result) `c:"double_fail"`
	Live     func() int32                             `c:"double_live"`
	Launches func() int32                             `c:"double_launches"`
}

func newDouble(t testing.TB, h hardware) *double {
	t.Helper()
	gputest.Need(t, "g++")
	d := &double{path: filepath.Join(built, "libcuda.so.1")}
	if _, err := os.Stat(d.path); err != nil {
		gputest.Run(t, "gcc", "-O1", "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", "-I", gputest.ToolkitFolder(t, "include"), "-o", d.path, "testdata/double.c")
	}
	library, err := dynlib.Open(d.path)
	if err == nil {
		err = library.Bind(&d.controls)
	}
	if err != nil {
		t.Fatal(err)
	}
	d.Reset(&h)
	return d
}

func (d *double) find() []driver.Found {
	return find(d.path, func(int, int) (compiler, *driver.Unusable) { return hostCompiler{}, nil })
}

// failer is a *testing.T or a *rapid.T.
type failer interface{ Fatal(...any) }

func open(t failer, found driver.Found) driver.Backend {
	if found.Problem != nil {
		t.Fatal(found.Problem)
	}
	device, err := found.Open()
	if err != nil {
		t.Fatal(err)
	}
	return driver.Backend{Device: device}
}

// hostCompiler builds a module for the double. What it passes off as the cubin is the library's path.
type hostCompiler struct{}

var entryPoint = regexp.MustCompile(`\nKERNEL\(\d+, \d+\) (\w+)`)

func (hostCompiler) String() string { return "g++" }

func (hostCompiler) Compile(source string) (nvrtc.Output, error) {
	path := filepath.Join(built, fmt.Sprintf("%x.so", sha256.Sum256([]byte(source))))
	if _, err := os.Stat(path); err != nil {
		for _, match := range entryPoint.FindAllStringSubmatch(source, -1) {
			source += "EXPORT(" + match[1] + ")\n"
		}
		// A GPU faults on a misaligned vector, so the host is made to as well.
		command := exec.Command("g++", "-std=c++20", "-shared", "-fPIC", "-ffp-contract=off", "-fno-strict-aliasing",
			"-fsanitize=alignment", "-fsanitize-undefined-trap-on-error", "-include", "testdata/kernel.hpp", "-o", path, "-x", "c++", "-")
		command.Stdin = strings.NewReader(source)
		if out, err := command.CombinedOutput(); err != nil {
			return nvrtc.Output{}, fmt.Errorf("%w: %s", err, out)
		}
	}
	return nvrtc.Output{Cubin: []byte(path + "\x00")}, nil
}

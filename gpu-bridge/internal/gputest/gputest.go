// Package gputest gives tests the vendors' own headers and compiler.
package gputest

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rollscope/rollscope/internal/sharedtest"
)

// Toolkit is the conda environment that `make cuda-toolkit` installs.
func Toolkit(t testing.TB) string {
	t.Helper()
	root := filepath.Join(sharedtest.Root, ".cache", "cuda")
	if _, err := os.Stat(root); err != nil {
		t.Skip("NVIDIA's headers and NVRTC are missing: run make cuda-toolkit")
	}
	return root
}

// ToolkitFolder is a folder of the toolkit for this processor, such as "include".
func ToolkitFolder(t testing.TB, name string) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(Toolkit(t), "targets", "*", name))
	if len(found) != 1 {
		t.Fatalf("the toolkit has %d folders named %s", len(found), name)
	}
	return found[0]
}

// Need skips a test on a machine that lacks a program.
func Need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
}

// Run returns what a program prints.
func Run(t testing.TB, program string, args ...string) string {
	t.Helper()
	Need(t, program)
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

// FewerChecks lowers the number of cases in a package's property tests, each of which waits for a C compiler. Call it from
// TestMain. RAPID_CHECKS still decides, if it is set.
func FewerChecks(n int) {
	if os.Getenv("RAPID_CHECKS") == "" {
		if err := flag.Set("rapid.checks", strconv.Itoa(n)); err != nil {
			panic(err)
		}
	}
}

package opencl

import (
	"syscall"
	"testing"

	"github.com/rollscope/rollscope/core/engine/conform"
	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
)

// Go has one handler for all signals, and no driver wants SIGURG.
func TestGoKeepsItsSignalHandlers(t *testing.T) {
	if err := conform.Operations().Check(driver.Backend{Device: pocl(t)}); err != nil {
		t.Fatal(err)
	}
	want := exchangeAction(int(syscall.SIGURG), nil)[0]
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGSEGV, syscall.SIGFPE} {
		if got := exchangeAction(int(signal), nil)[0]; got != want {
			t.Errorf("the handler of %v is at %#x, and Go's at %#x", signal, got, want)
		}
	}
}

//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestEvalDoesNotWaitForANamedPipe(t *testing.T) {
	dir := logFolder(t, "cartpole.zip", string(must(os.ReadFile("../core/policy/exchange/testdata/dqn.zip"))))
	for _, name := range []string{"pipe.safetensors", "pipe.zip", "monitor.csv", "config.yaml", "pipe.pkl"} {
		must(0, syscall.Mkfifo(filepath.Join(dir, name), 0o600))
	}
	got, warnings := callJSON[evaluated](t, "eval", dir, filepath.Join(dir, "pipe.safetensors"), "--episodes", "2")
	if len(got.Results) != 1 || !strings.Contains(warnings, "pipe.safetensors: it is not a regular file") {
		t.Errorf("got %+v and %q", got, warnings)
	}
}

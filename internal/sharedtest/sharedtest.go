// Package sharedtest finds the public reference data that tests read from beside the checkout.
package sharedtest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the named file or folder under ../shared/data. It skips the test where that folder is absent.
func Path(t testing.TB, name string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	data := filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", "data")
	if _, err := os.Stat(data); err != nil {
		t.Skipf("needs ../shared/data/%s", name)
	}
	return filepath.Join(data, filepath.FromSlash(name))
}

package folder

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
)

func TestWindowsRetriesAFileInUse(t *testing.T) {
	for _, c := range []struct {
		goos            string
		errno           syscall.Errno
		failures, tries int
	}{
		{"windows", 5, 3, 4}, {"windows", 32, 11, 12}, {"windows", 32, 1000, 12}, {"windows", 112, 3, 1}, {"linux", 5, 3, 1},
	} {
		tries, slept := 0, time.Duration(0)
		err := retryWhileInUse(c.goos, func(d time.Duration) { slept += d }, func() error {
			if tries++; tries > c.failures {
				return nil
			}
			return &os.LinkError{Op: "replace", Err: c.errno}
		})
		if tries != c.tries || errors.Is(err, c.errno) != (c.tries <= c.failures) || slept > 3*time.Second {
			t.Errorf("%+v: %d tries in %v ended with %v", c, tries, slept, err)
		}
	}
}

func TestSaveKeepsTheModeAndLeavesNothingElse(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "token")
	if err := errors.Join(Save(path, []byte("old"), 0o600), Save(path, []byte("new"), 0o666)); err != nil {
		t.Fatal(err)
	}
	kept, _ := os.ReadFile(path)
	info, _ := os.Stat(path)
	entries, _ := os.ReadDir(dir)
	if string(kept) != "new" || len(entries) != 1 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("%q, with the mode %v, among %v", kept, info.Mode(), entries)
	}
}

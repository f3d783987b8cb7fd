package folder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// faulty is a file whose step number failAt, counted from 1, goes wrong.
type faulty struct {
	*os.File
	steps *int
	fault func() error
}

func (f faulty) step() error {
	if *f.steps--; *f.steps == 0 {
		return f.fault()
	}
	return nil
}

func (f faulty) Write(data []byte) (int, error) {
	half, _ := f.File.Write(data[:len(data)/2])
	if err := f.step(); err != nil {
		return half, err
	}
	rest, err := f.File.Write(data[half:])
	return half + rest, err
}

func (f faulty) Sync() error  { return errors.Join(f.step(), f.File.Sync()) }
func (f faulty) Close() error { return errors.Join(f.step(), f.File.Close()) }

func TestAFaultAtAnyStepLeavesTheOldFile(t *testing.T) {
	for name, fault := range map[string]func() error{
		"a full disk": func() error { return syscall.ENOSPC },
		"a kill":      func() error { runtime.Goexit(); return nil },
	} {
		for failAt := 1; failAt <= 3; failAt++ {
			dir := t.TempDir()
			f, err := Open(dir)
			if err != nil {
				t.Fatal(err)
			}
			if err := f.WriteFile("model/s0/params", []byte("old")); err != nil {
				t.Fatal(err)
			}
			steps, ended := failAt, make(chan error, 1)
			f.create = func(name string) (file, error) {
				created, err := os.Create(name)
				return faulty{created, &steps, fault}, err
			}
			go func() {
				defer close(ended)
				ended <- f.WriteFile("model/s0/params", []byte("newer"))
			}()
			err, returned := <-ended
			if kept, _ := fs.ReadFile(f, "model/s0/params"); string(kept) != "old" || returned && !errors.Is(err, syscall.ENOSPC) {
				t.Errorf("%s at step %d left %q, with the error %v", name, failAt, kept, err)
			}

			err = f.WriteFile("model/s0/params", []byte("newest"))
			kept, _ := fs.ReadFile(f, "model/s0/params")
			if entries, _ := os.ReadDir(filepath.Join(dir, "model/s0")); errors.Join(err, f.Close()) != nil || string(kept) != "newest" || len(entries) != 1 {
				t.Errorf("after %s at step %d the next write left %q among %v, with the error %v", name, failAt, kept, entries, err)
			}
		}
	}
}

func TestOnlyOneHolderAtATime(t *testing.T) {
	dir := t.TempDir()
	first, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "another process") {
		t.Errorf("a second holder got %v", err)
	}
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	second, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer second.Close()
}

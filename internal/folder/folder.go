// Package folder writes files so that a crash damages nothing: single ones, and those of a run's folder, which one process locks.
package folder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

// Folder implements policy.Store. Different files may be written at once.
type Folder struct {
	fs.FS
	dir    string
	lock   *flock.Flock
	fresh  bool                            // the lock's file was not there before
	create func(name string) (file, error) // tests put faults here
}

type file interface {
	io.WriteCloser
	Sync() error
}

// Open locks a folder that exists. The system drops the lock when the process ends, however it ends.
func Open(dir string) (*Folder, error) {
	lock := flock.New(filepath.Join(dir, ".lock"))
	_, absent := os.Stat(lock.Path())
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock the folder: %w", err)
	}
	if !locked {
		return nil, errors.New("another process is training into this folder")
	}
	return &Folder{os.DirFS(dir), dir, lock, absent != nil, func(name string) (file, error) { return os.Create(name) }}, nil
}

// Close drops the lock.
func (f *Folder) Close() error { return f.lock.Unlock() }

// Abandon is Close for a folder that turned out to be someone else's. It leaves nothing behind.
func (f *Folder) Abandon() error {
	if err := f.Close(); err != nil || !f.fresh {
		return err
	}
	return os.Remove(f.lock.Path())
}

// WriteFile writes a hidden file, syncs it, and renames it. The lock lets that file have a fixed name, so one that a crash
// leaves behind is neither read as a log nor kept past the next write.
func (f *Folder) WriteFile(name string, data []byte) error {
	path := filepath.Join(f.dir, filepath.FromSlash(name))
	dir := filepath.Dir(path)
	if err := f.makeDir(dir); err != nil {
		return err
	}
	hidden := filepath.Join(dir, "."+filepath.Base(path)+".tmp")
	if err := writeVia(hidden, path, writing(data), f.create); err != nil {
		return err
	}
	return syncDir(dir)
}

func (f *Folder) makeDir(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	if err := f.makeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return syncDir(filepath.Dir(dir))
}

// syncDir makes a folder's new names last. Windows has no such call, and there ReplaceFile writes through.
func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(d.Sync(), d.Close())
}

package folder

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/natefinch/atomic"
)

// Save replaces the file at path in one step, and keeps its mode. A new file has perm, less the umask.
func Save(path string, data []byte, perm fs.FileMode) error {
	return SaveWith(path, writing(data), perm)
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// SaveWith is [Save] for a file that is too large to hold in memory.
func SaveWith(path string, write func(io.Writer) error, perm fs.FileMode) error {
	hidden := filepath.Join(filepath.Dir(path), ".rollscope-"+rand.Text()+".tmp")
	return writeVia(hidden, path, write, func(name string) (file, error) {
		created, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
		if err != nil {
			return nil, err
		}
		if old, err := os.Stat(path); err == nil {
			_ = created.Chmod(old.Mode().Perm()) // some file systems have no modes
		}
		return created, nil
	})
}

// writeVia writes and syncs the file hidden, which then takes the place of path.
func writeVia(hidden, path string, write func(io.Writer) error, create func(name string) (file, error)) error {
	w, err := create(hidden)
	if err == nil {
		err = errors.Join(write(w), w.Sync(), w.Close())
	}
	if err == nil {
		err = retryWhileInUse(runtime.GOOS, time.Sleep, func() error { return atomic.ReplaceFile(hidden, path) })
	}
	if err != nil {
		_ = os.Remove(hidden) // to give a full disk its space back
		return fmt.Errorf("cannot write %s, which is left as it was: %w", path, err)
	}
	return nil
}

// retryWhileInUse tries for about two seconds. Windows cannot replace a file while anyone has it open, be it an analysis that
// follows the run or a virus scanner (golang/go#32188).
func retryWhileInUse(goos string, sleep func(time.Duration), replace func() error) error {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	for pause := time.Millisecond; ; pause *= 2 {
		err := replace()
		inUse := goos == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
		if !inUse || pause > 2*time.Second {
			return err
		}
		sleep(pause)
	}
}

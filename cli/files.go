package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/natefinch/atomic"
)

// readFile refuses a file of more than limit bytes unread. Its errors name the file.
func readFile(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err == nil && info.Size() > limit {
		return nil, fmt.Errorf("%s: its %d bytes are over the limit of %d for such a file", path, info.Size(), limit)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	return file, nil
}

// saveFile replaces a file in one step. That keeps its mode, so a new one is first made empty, with the mode that the umask allows.
func saveFile(path string, content []byte) error {
	empty, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	created := err == nil
	if created {
		_ = empty.Close() // nothing was written
	}
	if err = atomic.WriteFile(path, bytes.NewReader(content)); err != nil && created {
		_ = os.Remove(path)
	}
	return err
}

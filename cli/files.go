package cli

import (
	"errors"
	"fmt"
	"os"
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

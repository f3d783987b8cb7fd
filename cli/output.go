package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rollscope/rollscope/internal/folder"
)

// headBytes is how much of a file is read to tell its kind.
const headBytes = 64 << 10

// An outputKind is a kind of file that a command writes, and so may replace.
type outputKind struct {
	name    string                 // as in "it is not a table from eval"
	matches func(head []byte) bool // is given a file's first headBytes
}

func startsWith(prefix string) func([]byte) bool {
	return func(head []byte) bool { return bytes.HasPrefix(head, []byte(prefix)) }
}

// checkOutput refuses a path that cannot be written, that is one of the inputs, or whose file is of another kind. Commands call it
// before their work, for each flag that names a file to write. An empty path is a flag that was not given.
func checkOutput(flag, path string, kind outputKind, inputs ...string) error {
	if path == "" {
		return nil
	}
	if err := checkReplaceable(path, kind, inputs); err != nil {
		return wrongCall{fmt.Errorf("%s %s: %w", flag, path, err)}
	}
	probe, err := os.CreateTemp(filepath.Dir(resolve(path)), ".rollscope-")
	if err != nil {
		return wrongCall{fmt.Errorf("%s %s: its folder cannot be written: %w", flag, path, errors.Unwrap(err))}
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// checkArrayOutput also refuses a name that promises another format than NumPy's.
func checkArrayOutput(flag, path string, kind outputKind, inputs ...string) error {
	err := checkOutput(flag, path, kind, inputs...)
	if extension := filepath.Ext(path); err == nil && extension != "" && !strings.EqualFold(extension, ".npy") {
		return wrongCall{fmt.Errorf("%s %s: it would be a NumPy array, so end its name in .npy", flag, path)}
	}
	return err
}

func checkReplaceable(path string, kind outputKind, inputs []string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return errors.New("it is a folder or a device; name a file")
	}
	for _, input := range inputs {
		if other, err := os.Stat(input); err == nil && os.SameFile(info, other) {
			return errors.New("it is an input, which is never changed; choose another name")
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	if err == nil && len(head) > 0 && !kind.matches(head) {
		return fmt.Errorf("it is not %s, so it is not replaced; choose another name, or delete it first", kind.name)
	}
	return err
}

// saveFile replaces a file in one step. A link stays, and the file that it points to is replaced.
func saveFile(path string, content []byte) error { return folder.Save(resolve(path), content, 0o666) }

// A checkedWriter remembers its first error, so that a command fails if its results were lost, however it printed them.
type checkedWriter struct {
	w   io.Writer
	err error
}

func (c *checkedWriter) Write(p []byte) (n int, err error) {
	if c.err == nil {
		n, c.err = c.w.Write(p)
	}
	return n, c.err
}

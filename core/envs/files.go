package envs

import (
	"errors"
	"fmt"
	"io/fs"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/policy"
)

// InMemory is a file system of some files, by their paths.
func InMemory(files map[string][]byte) fs.FS {
	folder := fstest.MapFS{}
	for name, data := range files {
		folder[name] = &fstest.MapFile{Data: data}
	}
	return folder
}

// recordingFS keeps each file that is opened. It serves what it has kept, so an environment is made from the very bytes that it stores.
type recordingFS struct {
	source fs.FS
	read   map[string][]byte
	bytes  int64
}

func (r *recordingFS) Open(name string) (fs.File, error) {
	if _, kept := r.read[name]; !kept {
		if err := r.keep(name); err != nil {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
	return InMemory(r.read).Open(name)
}

func (r *recordingFS) keep(name string) error {
	info, err := fs.Stat(r.source, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fs.ErrNotExist
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a plain file")
	case r.bytes+info.Size() > policy.MaxFileBytes:
		return fmt.Errorf("an environment's files are limited to %d MiB in all", policy.MaxFileBytes>>20)
	}
	data, err := fs.ReadFile(r.source, name)
	if err != nil {
		return err
	}
	if r.read == nil {
		r.read = map[string][]byte{}
	}
	r.read[name], r.bytes = data, r.bytes+info.Size()
	return nil
}

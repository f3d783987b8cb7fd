package cli

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/folder"
)

func isZipFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && strings.EqualFold(filepath.Ext(path), ".zip")
}

func (t *trainCommand) reopen() (*runOnDisk, error) {
	dir := t.Resume
	if isZipFile(t.Resume) {
		dir = cmp.Or(t.Out, strings.TrimSuffix(t.Resume, filepath.Ext(t.Resume)))
		if err := unpackRun(t.Resume, dir); err != nil {
			return nil, fmt.Errorf("%s: %w", t.Resume, err)
		}
	}
	run, err := train.OpenRun(os.DirFS(dir))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return lockRun(dir, run, func(store *folder.Folder) error {
		if err := run.CheckResumable(store); err != nil || t.Frames == nil {
			return err
		}
		return run.SetFrames(store, *t.Frames)
	})
}

// unpackRun makes a new folder of a zipped run that can be resumed. The folder appears whole or not at all.
func unpackRun(zipped, dir string) error {
	archive, err := zip.OpenReader(zipped)
	if err != nil {
		return err
	}
	defer archive.Close()
	files, err := train.FindRun(archive)
	if err != nil {
		return err
	}
	run, err := train.OpenRun(files)
	if err != nil {
		return err
	}
	if err := run.CheckResumable(files); err != nil {
		return err
	}
	dir = resolve(dir)
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("it would be unpacked as %s, which is taken: resume that folder, or name another with --out", dir)
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	hidden, err := os.MkdirTemp(filepath.Dir(dir), ".rollscope-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(hidden) //nolint:errcheck // it is temporary
	unpacked := filepath.Join(hidden, "run")
	if err := os.CopyFS(unpacked, files); err != nil {
		return err
	}
	_ = os.Remove(dir) // it is empty, or not there
	return os.Rename(unpacked, dir)
}

package sharedtest

import (
	"archive/zip"
	"io/fs"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/format/npy"
)

// Arrays reads a file of numpy.savez.
func Arrays(t testing.TB, path string) map[string]*npy.Array {
	t.Helper()
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	arrays := map[string]*npy.Array{}
	for _, entry := range archive.File {
		file, err := fs.ReadFile(archive, entry.Name)
		if err == nil {
			arrays[strings.TrimSuffix(entry.Name, ".npy")], err = npy.Parse(file)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return arrays
}

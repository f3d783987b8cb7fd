// Package sharedtest gives tests the checkout, its manual, its promises, and the public reference data that lies beside it.
package sharedtest

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Root is the checkout. It is found from the folder that a test starts in, since -trimpath leaves no path in the binary.
var Root = func() string {
	dir, _ := os.Getwd() // without one, nothing is found
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}()

// Path returns the named file or folder under ../shared/data. It skips the test where that folder is absent.
func Path(t testing.TB, name string) string {
	t.Helper()
	data := filepath.Join(Root, "..", "shared", "data")
	if _, err := os.Stat(data); err != nil {
		t.Skipf("needs ../shared/data/%s", name)
	}
	return filepath.Join(data, filepath.FromSlash(name))
}

// Manual returns the paths of the README, CONTRIBUTING.md, the changelog and every page under docs, from Root.
func Manual(t testing.TB) []string {
	t.Helper()
	pages := []string{"README.md", "CONTRIBUTING.md", "CHANGELOG.md"}
	err := fs.WalkDir(os.DirFS(Root), "docs", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".md") {
			pages = append(pages, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// Python returns the interpreter of `make python-env`, which has Gymnasium. It skips the test where that is absent.
func Python(t testing.TB) string {
	t.Helper()
	python := filepath.Join(Root, ".cache", "python", "bin", "python")
	if _, err := os.Stat(python); err != nil {
		t.Skip("needs make python-env")
	}
	return python
}

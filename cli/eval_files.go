package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rollscope/rollscope/core/snapshot"
)

// findPolicies replaces each folder among paths by the policy files under it.
func findPolicies(c console, paths []string) []string {
	var files []string
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			files = append(files, root) // reading it gives the error
			continue
		}
		known := len(files)
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				c.warn("%s: %v", root, err)
			case !entry.IsDir() && strings.EqualFold(filepath.Ext(name), snapshot.Extension) && entry.Name()[0] != '.':
				files = append(files, filepath.Join(root, name))
			}
			return nil
		})
		if len(files) == known {
			c.warn("%s holds no %s file", root, snapshot.Extension)
		}
	}
	return files
}

func readPolicy(path string) (*snapshot.Policy, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the file
	}
	if info.Size() > snapshot.MaxBytes {
		return nil, fmt.Errorf("its %d MB are more than the limit of %d million parameters allows", info.Size()/1e6, snapshot.MaxParameters/int(1e6))
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	return snapshot.Decode(file)
}

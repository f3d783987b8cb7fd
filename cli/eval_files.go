package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/rollscope/rollscope/core/lab"
	"github.com/rollscope/rollscope/core/motion"
	"github.com/rollscope/rollscope/core/rollout"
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

// readPolicy reads a file or, if there is none of that name, a shipped policy.
func readPolicy(path string) (*snapshot.Policy, error) {
	file, err := readFile(path, snapshot.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) && slices.Contains(lab.ShippedNames(), path) {
		return lab.Shipped(path)
	}
	if err != nil {
		return nil, err
	}
	policy, err := snapshot.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return policy, nil
}

// retarget gives a policy that mimics the character and the motions of the flags, in place of its own.
func (e *evalCommand) retarget(c console, policy *snapshot.Policy) error {
	if !e.given() {
		return nil
	}
	if policy.Task == nil {
		return fmt.Errorf("it is a policy for %s, which follows no motion", policy.Env)
	}
	task := *policy.Task
	who, clips, err := e.loadMotions(c, task.Character)
	if task.Character = who; clips != nil {
		task.Clips, task.WindowGap = clips, 0
	}
	policy.Task = &task
	return err
}

// saveRecording writes the states and the latents that were asked for.
func (e *evalCommand) saveRecording(result *rollout.Result) (err error) {
	for path, array := range map[*string]*rollout.Array{&e.States: result.States, &e.Latents: result.Latents} {
		switch {
		case *path == "":
		case array == nil:
			err = errors.Join(err, fmt.Errorf("%s was not written: only a policy with an encoder has latents", *path))
		default:
			err = errors.Join(err, atomic.WriteFile(*path, bytes.NewReader(motion.NPY(array.Shape, array.Values))))
		}
	}
	return err
}

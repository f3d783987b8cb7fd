package cli

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/exchange"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train"
)

// findPolicies replaces each folder among paths by the policy files under it.
func findPolicies(c console, paths []string) []string {
	var files []string
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			files = append(files, root) // reading it gives the error
			continue
		}
		names, err := exchange.Find(os.DirFS(root))
		if err != nil {
			c.warn("%s: %v", root, err)
		}
		for _, name := range names {
			files = append(files, filepath.Join(root, name))
		}
		if names == nil {
			c.warn("%s holds no %s file, Stable-Baselines3 model or ONNX model", root, policy.Extension)
		}
	}
	return files
}

// readPolicy reads a file, and gives its SHA-256. If there is none of that name, it gives a shipped policy.
func readPolicy(path, envID string) (_ *exchange.Imported, hash string, err error) {
	file, err := readFile(path, policy.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) && slices.Contains(train.ShippedNames(), path) {
		policy, err := train.Shipped(path)
		return &exchange.Imported{Policy: policy}, "", err
	}
	if err != nil {
		return nil, "", err
	}
	read, err := exchange.Read(exchange.Source{File: file, Folder: os.DirFS(filepath.Dir(path)), Name: filepath.Base(path), Env: envID})
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	return read, fmt.Sprintf("%x", sha256.Sum256(file)), nil
}

// retarget gives a policy that mimics the character and the motions of the flags, in place of its own.
func (e *evalCommand) retarget(c console, policy *policy.Policy) error {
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
			err = errors.Join(err, saveFile(*path, npy.Encode(array.Shape, array.Values)))
		}
	}
	return err
}

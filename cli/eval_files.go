package cli

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/exchange"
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
			case !entry.IsDir() && entry.Name()[0] != '.' && isPolicy(filepath.Join(root, name)):
				files = append(files, filepath.Join(root, name))
			}
			return nil
		})
		if len(files) == known {
			c.warn("%s holds no %s file, Stable-Baselines3 model or ONNX model", root, snapshot.Extension)
		}
	}
	return files
}

// isPolicy goes by the name, so that a damaged file gets its warning, and otherwise by the content.
func isPolicy(path string) bool {
	if extension := strings.ToLower(filepath.Ext(path)); extension == snapshot.Extension || extension == ".onnx" {
		return true
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return strings.EqualFold(filepath.Ext(path), ".zip")
	}
	defer file.Close()
	return exchange.Recognise(file, info.Size())
}

// readPolicy reads a file, and gives its SHA-256. If there is none of that name, it gives a shipped policy.
func readPolicy(path, envID string) (_ *exchange.Imported, hash string, err error) {
	file, err := readFile(path, snapshot.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) && slices.Contains(lab.ShippedNames(), path) {
		policy, err := lab.Shipped(path)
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
			err = errors.Join(err, saveFile(*path, motion.NPY(array.Shape, array.Values)))
		}
	}
	return err
}

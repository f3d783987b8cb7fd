package cli

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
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

var (
	resultsTable = outputKind{"a table from eval", startsWith("run,env,frame,return,return_std,episode_length")}
	recording    = outputKind{"a recording from eval", recordingHeader.Match}

	recordingHeader = regexp.MustCompile(`(?s)^.NUMPY.{1,4}\{'descr': '<f4', 'fortran_order': False, 'shape': \(\d+, \d+, \d+\), \}`)
)

// checkOutputs refuses, before any episode is played, what could not be saved after the last.
func (e *evalCommand) checkOutputs(policies []string) error {
	if len(policies) > 1 && e.States+e.Latents != "" {
		return wrongCall{fmt.Errorf("--states and --latents take one policy, not %d", len(policies))}
	}
	taken := map[string]bool{}
	for _, path := range []string{e.Out, e.States, e.Latents} {
		if path != "" && taken[resolve(path)] {
			return wrongCall{fmt.Errorf("%s is named for two outputs", path)}
		}
		taken[resolve(path)] = true
	}
	inputs := slices.Concat(policies, e.Motion, []string{e.Mask})
	return cmp.Or(
		checkOutput("--out", e.Out, resultsTable, inputs...),
		checkOutput("--states", e.States, recording, inputs...),
		checkOutput("--latents", e.Latents, recording, inputs...),
	)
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

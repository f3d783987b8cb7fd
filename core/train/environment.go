package train

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/train/spec"
)

// SetEnv names the spec's environment, unless id is empty, and gives it arguments.
func (s *Spec) SetEnv(id string, args map[string]any) (err error) {
	if id != "" {
		if err := s.setValue("env.name", id); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(args)) {
		value := args[key]
		for _, block := range spec.EnvBlocks(s.tree) {
			if block.Maker.AnyKeyword && slices.Contains(spec.OwnKeys, key) {
				return fmt.Errorf("%s is a setting of the spec's env block, so it cannot be given to the environment", key)
			}
			if value, err = block.Maker.CheckArg(key, value); err != nil {
				return err
			}
		}
		if err := s.setValue("env."+key, value); err != nil {
			return err
		}
	}
	return nil
}

// LoadFiles reads the files that the spec's environments name, such as a model. The spec then carries them, and knows each by
// its name alone, so a run needs neither their paths nor the machine.
func (s *Spec) LoadFiles(open envs.Opener) error {
	for _, block := range spec.EnvBlocks(s.tree) {
		key := block.Maker.FileKey()
		if block.Keys[key] == nil {
			continue
		}
		e, err := envs.Make(block.Definition(), envs.Options{Open: open})
		if bad, ok := errors.AsType[*envs.ArgError](err); ok {
			return fmt.Errorf("env.%w", bad)
		} else if err != nil {
			return fmt.Errorf("env.%s: %w", key, err)
		}
		block.Keys[key] = e.Args[key]
		if err := s.addFiles(e.Files); err != nil {
			return err
		}
	}
	return nil
}

func (s *Spec) addFiles(files map[string][]byte) error {
	if s.assets.Files == nil {
		s.assets.Files = map[string][]byte{}
	}
	for name, data := range files {
		if other, taken := s.assets.Files[name]; taken && !bytes.Equal(other, data) {
			return fmt.Errorf("the spec's environments read two files named %s: rename one", name)
		}
		s.assets.Files[name] = data
	}
	return nil
}

// StoredFiles gives the files that a run's folder keeps for its environments. There are none if it is no run's.
func StoredFiles(folder fs.FS) map[string][]byte {
	assets, _ := readAssets(folder) // the spec's own fault then names the file that is missing
	return assets.Files
}

func readAssets(folder fs.FS) (policy.Assets, error) {
	file, err := fs.ReadFile(folder, assetsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return policy.Assets{}, nil
	} else if err != nil {
		return policy.Assets{}, err
	}
	return policy.DecodeAssets(file)
}

// Environments lists those of every trial, with repeats.
func (r *Run) Environments() (all []*envs.Environment) {
	for _, plan := range r.plans {
		for _, b := range plan.Bodies {
			all = append(all, b.World.Env)
		}
	}
	return all
}

// assets are what a run's folder must keep of its environments.
func (r *Run) assets() policy.Assets {
	return policy.Assets{Files: r.trials[0].assets.Files, Task: r.plans[0].Bodies[0].World.Env.Task}
}

package train

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/train/spec"
)

// SetEnv names the spec's environment, unless id is empty, and gives it arguments.
func (s *Spec) SetEnv(id string, args map[string]any) error {
	if id != "" {
		if err := s.setValue("env.name", id); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(args)) {
		for _, block := range spec.EnvBlocks(s.tree) {
			if err := block.Maker.CheckKey(key); err != nil {
				return err
			}
		}
		if err := s.setValue("env."+key, args[key]); err != nil {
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
		if err != nil {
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

// assets are what a run's folder must keep of its environments.
func (r *Run) assets() policy.Assets {
	return policy.Assets{Files: r.trials[0].assets.Files, Task: r.plans[0].Bodies[0].World.Env.Task}
}

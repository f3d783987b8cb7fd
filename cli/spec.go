package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/train"
)

// specFlags choose and edit a spec.
type specFlags struct {
	Source   string   `arg:"" optional:"" name:"preset-or-spec" help:"A preset such as ppo-cartpole, or a spec file of SLM Lab's."`
	SpecName string   `placeholder:"NAME" help:"Which of the file's specs."`
	Set      []string `sep:"none" placeholder:"KEY=VALUE" help:"Override one setting, as in agent.algorithm.gamma=0.9."`
	Env      string   `placeholder:"ID" help:"The environment, in place of the spec's."`
	envArgFlag
}

func (f specFlags) given() bool {
	return f.Source+f.SpecName+f.Env != "" || f.Set != nil || f.EnvArg != nil
}

// load reads the spec and edits it. The files that its environments name are still to be loaded.
func (f specFlags) load() (spec *train.Spec, err error) {
	if slices.Contains(train.Presets(), f.Source) {
		if spec, err = train.Preset(f.Source); err == nil && f.SpecName != "" && f.SpecName != spec.Name() {
			err = fmt.Errorf("the preset has no spec named %q", f.SpecName)
		}
	} else {
		spec, err = readSpec(f.Source, f.SpecName)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, wrongCall{fmt.Errorf("%q is neither a file nor a preset; the presets are %s", f.Source, strings.Join(train.Presets(), ", "))}
	}
	if err != nil {
		return nil, wrongCall{fmt.Errorf("%s: %w", f.Source, err)}
	}
	for _, assignment := range f.Set {
		if err := spec.Set(assignment); err != nil {
			return nil, wrongCall{fmt.Errorf("--set: %w", err)}
		}
	}
	args, err := f.envArgs()
	if err != nil {
		return nil, err
	}
	if err := spec.SetEnv(f.Env, args); err != nil {
		return nil, wrongCall{fmt.Errorf("--env-arg: %w", err)}
	}
	return spec, nil
}

// opener finds the files that the spec's environments name. For a spec that a run saved they are that run's, unless a flag names them.
func (f specFlags) opener() envs.Opener {
	stored, flags := train.StoredFiles(disk(filepath.Dir(f.Source))), slices.Concat(f.Set, f.EnvArg)
	return func(path string) (fs.FS, string) {
		flagged := slices.ContainsFunc(flags, func(assignment string) bool { return strings.HasSuffix(assignment, path) })
		if stored[path] == nil || flagged {
			return openOnDisk(path)
		}
		return envs.InMemory(stored), path
	}
}

func readSpec(path, name string) (*train.Spec, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, train.MaxSpecBytes+1))
	if err != nil {
		return nil, err
	}
	return train.ParseSpec(text, name)
}

type specCommand struct {
	specFlags
}

func (s *specCommand) Run(ctx context.Context, c console) error {
	defer s.trusted().usePython(ctx, c, s.Env)()
	if s.Source == "" {
		_, err := fmt.Fprintln(c.out, strings.Join(train.Presets(), "\n"))
		return err
	}
	spec, err := s.load()
	if err != nil {
		return err
	}
	text := spec.JSON() // with the paths of files as they were given
	if err := spec.LoadFiles(s.opener()); err != nil {
		return wrongCall{err}
	}
	notices, err := spec.Check()
	if err != nil {
		return wrongCall{err}
	}
	for _, notice := range notices {
		c.warn("%s", notice)
	}
	_, err = c.out.Write(text)
	return err
}

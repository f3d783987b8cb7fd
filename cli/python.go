package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/internal/python"
)

// pythonFlags say how Gymnasium's environments are made. They are the only way to have a module imported.
type pythonFlags struct {
	Python     string   `placeholder:"PATH" env:"ROLLSCOPE_PYTHON" help:"The Python that makes the environments that are not built in (default: python3)."`
	Import     []string `placeholder:"MODULE" help:"Import a module that registers environments, or that a file names. This runs its code."`
	AllowArg   []string `placeholder:"KEY" help:"Let files and clients give this keyword of such an environment a path or an entry point."`
	EnvTimeout seconds  `placeholder:"SECONDS" help:"How long one of its steps or resets may take (default: 60)."`
}

type seconds float64

func (s seconds) Validate() error {
	if !(s >= 0 && s <= 1e6) {
		return errors.New("it must be between 0 and 1000000 seconds")
	}
	return nil
}

// newHost trusts the modules of ids, which the user has typed.
func (f pythonFlags) newHost(ctx context.Context, c console, ids, offered []string) *python.Host {
	return python.New(ctx, python.Options{
		Python: f.Python, Trust: python.Trust{Modules: f.Import, IDs: ids, Keywords: f.AllowArg}, Offered: offered,
		Timeout: time.Duration(float64(f.EnvTimeout) * float64(time.Second)), Warn: func(text string) { c.warn("%s", text) },
	})
}

// useHost has h answer for the environments that are not built in, until stop is called.
func useHost(h envs.Host) (stop func()) {
	previous := envs.SetHost(h)
	return func() { envs.SetHost(previous) }
}

// usePython is useHost for this machine's Python. stop also ends its processes.
func (f pythonFlags) usePython(ctx context.Context, c console, ids ...string) (stop func()) {
	h := f.newHost(ctx, c, ids, nil)
	restore := useHost(h)
	return func() {
		restore()
		h.Close()
	}
}

// trusted adds the keywords that --env-arg gives.
func (f envArgFlag) trusted() pythonFlags {
	flags := f.pythonFlags
	for _, assignment := range f.EnvArg {
		key, _, _ := strings.Cut(assignment, "=")
		flags.AllowArg = append(slices.Clip(flags.AllowArg), strings.TrimSpace(key))
	}
	return flags
}

// again gives the flags with which a later command makes the same environment, given the --env of this one.
func (f pythonFlags) again(id string) (flags string) {
	if f.Python != "" {
		flags += fmt.Sprintf(" --python %q", f.Python)
	}
	for _, module := range append(slices.Clip(f.Import), python.ModuleOf(id)) {
		if module != "" {
			flags += " --import " + module
		}
	}
	for _, key := range f.AllowArg {
		flags += " --allow-arg " + key
	}
	return flags
}

// checkEnv refuses an --env that names nothing.
func checkEnv(id string) error {
	if id == "" {
		return nil
	}
	if _, err := envs.Find(id); err != nil {
		return wrongCall{err}
	}
	return nil
}

package cli

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/plain"
	_ "github.com/rollscope/rollscope/core/sim/mujoco/tasks" // registers MuJoCo's tasks
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/core/train/spec"
)

// envArgFlag gives an environment its keyword arguments.
type envArgFlag struct {
	EnvArg []string `sep:"none" placeholder:"KEY=VALUE" help:"A keyword of the environment, as in ctrl_cost_weight=0.2 or xml_file=robot.xml. 'rollscope envs ID' lists them."`
	pythonFlags
}

func (f envArgFlag) envArgs() (args map[string]any, err error) {
	for _, assignment := range f.EnvArg {
		key, value, ok := strings.Cut(assignment, "=")
		if key = strings.TrimSpace(key); !ok || key == "" {
			return nil, wrongCall{fmt.Errorf("--env-arg: %q should have the form key=value, as in ctrl_cost_weight=0.2", assignment)}
		}
		if args == nil {
			args = map[string]any{}
		}
		args[key] = spec.ParseValue(value)
	}
	return args, nil
}

// openOnDisk is an envs.Opener.
func openOnDisk(path string) (fs.FS, string) {
	path = resolve(path)
	return modelFolder(filepath.Dir(path)), filepath.Base(path)
}

// A modelFolder is a folder from which no link leads out, since what a model includes travels with its policies.
type modelFolder string

func (dir modelFolder) Open(name string) (fs.File, error) { return os.OpenInRoot(string(dir), name) }

func (dir modelFolder) Stat(name string) (fs.FileInfo, error) {
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(name)
	if err != nil {
		if _, outside := os.Stat(filepath.Join(string(dir), name)); outside == nil {
			return nil, fmt.Errorf("%s is reached by a link that is absolute or leads out of the model's folder: copy the file there", name)
		}
	}
	return info, err
}

type envsCommand struct {
	IDs []string `arg:"" optional:"" name:"env" help:"Also list the keywords and the metrics of these, and leave out the others."`
	pythonFlags
	JSON bool `help:"Print one JSON object."`
}

type envsOutput struct {
	Envs []envs.Summary `json:"envs"`
}

func (e *envsCommand) Run(ctx context.Context, c console) error {
	defer e.usePython(ctx, c, e.IDs...)()
	ids, output := e.IDs, envsOutput{}
	if ids == nil {
		ids = envs.IDs()
	}
	for _, id := range ids {
		summary, err := envs.Summarise(id, envs.Options{Shipped: train.Shipped})
		if err != nil {
			return wrongCall{err}
		}
		output.Envs = append(output.Envs, summary)
	}
	if e.JSON {
		return c.printJSON(output)
	}
	w := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "environment\tobservations\tactions\ttime limit\tranked by")
	for _, s := range output.Envs {
		kind := "continuous"
		if s.Discrete {
			kind = "discrete"
		}
		fmt.Fprintf(w, "%s\t%d\t%d %s\t%d\t%s\n", plain.Visible(s.ID), s.Observations, s.Actions, kind, s.MaxSteps, envs.ScoreOf(s.ID).Label)
	}
	for _, s := range output.Envs[:len(e.IDs)] {
		fmt.Fprintf(w, "\n%s reports %s.\nkeyword\tdefault\n", plain.Visible(s.ID), plain.Visible(strings.Join(append([]string{"reward"}, s.Metrics...), ", ")))
		for _, key := range slices.Sorted(maps.Keys(s.Keywords)) {
			fmt.Fprintf(w, "%s\t%s\n", key, envs.Show(s.Keywords[key]))
		}
		if s.External {
			fmt.Fprintln(w, "Python steps it, and any other keyword goes to gymnasium.make.")
		}
		if s.Unpaired {
			fmt.Fprintln(w, "It does not repeat an episode from its seed, so policies are compared by unpaired tests.")
		}
	}
	return w.Flush()
}

package cli

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/chart/render"
)

// writeRunAnalysis analyses a run folder and writes SLM Lab's results and graphs into it.
func writeRunAnalysis(ctx context.Context, dir string) (*analysis.Report, error) {
	sources, err := logSources([]string{dir})
	if err != nil {
		return nil, err
	}
	report, err := analyzeLogs(ctx, sources, analysis.LoadOptions{}, analysis.Options{})
	if err != nil {
		return nil, err
	}
	return report, writeOutputs(ctx, dir, report.LabOutputs(), func(string) error { return nil })
}

// writeResults writes all that a report gives, but never into the inputs.
func writeResults(ctx context.Context, report *analysis.Report, dir string, inputs []string, progress analysis.Progress) error {
	general, err := report.Outputs()
	if err != nil {
		return err
	}
	// Each session has some eight files, which is close enough for a bar.
	done, total := int64(0), int64(len(general)+8*len(report.Sessions)+5*len(report.Trials))
	inputs = slices.Clone(inputs)
	for i := range inputs {
		inputs[i] = resolve(inputs[i])
	}
	before := func(name string) error {
		done++
		progress("writing", done, total)
		if target := resolve(name); slices.ContainsFunc(inputs, func(input string) bool { return isWithin(target, input) }) {
			return wrongCall{fmt.Errorf("%s is part of the input, which is never changed; choose another --out", name)}
		}
		return nil
	}
	if err := writeOutputs(ctx, dir, slices.Values(general), before); err != nil {
		return err
	}
	return writeOutputs(ctx, dir, report.LabOutputs(), before)
}

// writeOutputs draws and writes the files on all cores. It calls before with each one's path.
func writeOutputs(ctx context.Context, dir string, outputs iter.Seq[analysis.Output], before func(name string) error) error {
	group, writing := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for output := range outputs {
		name := filepath.Join(dir, filepath.FromSlash(output.Name))
		err := before(name)
		group.Go(func() error {
			if err != nil {
				return err
			}
			return writeOutput(name, output)
		})
		if err != nil || writing.Err() != nil {
			break
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func writeOutput(name string, output analysis.Output) (err error) {
	if output.Figures != nil {
		if output.Data, err = render.Graph(output.Figures); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return saveFile(name, output.Data)
}

// refuseWithin returns an error if the folder for results is one of the inputs or lies in one.
func refuseWithin(out string, inputs []string) error {
	for _, input := range inputs {
		if out != "" && isWithin(resolve(out), resolve(input)) {
			return fmt.Errorf("--out %s lies within the input %s, which is never changed; choose a folder outside it", out, input)
		}
	}
	return nil
}

// resolve returns the absolute path with its links followed, as far as it exists.
func resolve(name string) string {
	name, _ = filepath.Abs(name)
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(resolve(parent), filepath.Base(name))
	}
	return name
}

func isWithin(name, folder string) bool {
	relative, err := filepath.Rel(folder, name)
	return err == nil && filepath.IsLocal(relative)
}

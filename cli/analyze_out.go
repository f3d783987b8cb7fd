package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/chart/paper"
	"github.com/rollscope/rollscope/core/chart/render"
	"github.com/rollscope/rollscope/internal/folder"
)

// writeRunAnalysis analyses a run folder and writes SLM Lab's results and graphs into it.
func writeRunAnalysis(ctx context.Context, dir string) (*analysis.Report, error) {
	sources, err := logSources([]string{dir})
	if err != nil {
		return nil, err
	}
	logs, err := analysis.Load(ctx, sources, analysis.LoadOptions{})
	if err != nil {
		return nil, err
	}
	result, err := logs.Analyze(ctx, analysis.Options{})
	if err != nil {
		return nil, err
	}
	_, err = writeFiles(ctx, dir, filesOf(result.LabOutputs()), func(string) error { return nil })
	return result, err
}

// writeResults writes all that a report and a paper give, but never into the inputs.
func writeResults(ctx context.Context, result *analysis.Report, p *paper.Paper, dir string, inputs []string, progress analysis.Progress) ([]report.Warning, error) {
	general, err := result.Outputs()
	if err != nil {
		return nil, err
	}
	// Each session has some eight files, which is close enough for a bar.
	done := int64(0)
	total := int64(len(p.Files) + len(general) + 8*len(result.Sessions) + 5*len(result.Trials))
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
	var remarks []report.Warning
	for _, files := range []iter.Seq[paper.File]{slices.Values(p.Files), filesOf(slices.Values(general)), filesOf(result.LabOutputs())} {
		more, err := writeFiles(ctx, dir, files, before)
		remarks = append(remarks, more...)
		if err != nil {
			return nil, err
		}
	}
	return remarks, nil
}

var pointsOutput = outputKind{"a table from --curves", startsWith(runset.PointsHeader)}

// writePoints writes every point of the runs that a view uses.
func writePoints(ctx context.Context, path string, logs *analysis.Logs, v analysis.View) error {
	curves, err := logs.Points(ctx, v)
	if err != nil {
		return err
	}
	return folder.SaveWith(resolve(path), func(w io.Writer) error { return runset.WritePoints(w, curves) }, 0o666)
}

func filesOf(outputs iter.Seq[report.OutputFile]) iter.Seq[paper.File] {
	return func(yield func(paper.File) bool) {
		outputs(func(output report.OutputFile) bool {
			return yield(paper.File{Name: output.Name, Make: func() (data []byte, _ []string, err error) {
				data = output.Data
				if output.Figures != nil {
					data, err = render.Graph(output.Figures)
				}
				return data, nil, err
			}})
		})
	}
}

// writeFiles makes and writes the files on all cores. It calls before with each one's path.
// Each remark is returned once, with the first file that it concerns.
func writeFiles(ctx context.Context, dir string, files iter.Seq[paper.File], before func(name string) error) (remarks []report.Warning, err error) {
	group, writing := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	type outcome struct {
		name     string
		warnings []string
	}
	var outcomes []*outcome
	for file := range files {
		o := &outcome{name: filepath.Join(dir, filepath.FromSlash(file.Name))}
		outcomes = append(outcomes, o)
		refusal := before(o.name)
		group.Go(func() (err error) {
			if refusal != nil {
				return refusal
			}
			var data []byte
			if data, o.warnings, err = file.Make(); err != nil {
				return fmt.Errorf("%s: %w", o.name, err)
			}
			return writeInFolder(o.name, data)
		})
		if refusal != nil || writing.Err() != nil {
			break
		}
	}
	err = cmp.Or(group.Wait(), ctx.Err())
	for _, o := range outcomes {
		for _, message := range o.warnings {
			if !slices.ContainsFunc(remarks, func(w report.Warning) bool { return w.Message == message }) {
				remarks = append(remarks, report.Warning{File: o.name, Message: message})
			}
		}
	}
	return remarks, err
}

func writeInFolder(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return saveFile(name, data)
}

// refuseWithin returns an error if the place that a flag gives for results is one of the inputs or lies in one.
func refuseWithin(flag, out string, inputs []string) error {
	for _, input := range inputs {
		if out != "" && isWithin(resolve(out), resolve(input)) {
			return fmt.Errorf("%s %s lies within the input %s, which is never changed; choose a place outside it", flag, out, input)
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

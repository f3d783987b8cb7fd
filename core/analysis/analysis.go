// Package analysis turns training logs into curves, SLM Lab metrics and statistics.
//
// [Load] reads files once. [Logs.Analyze] then makes a [Report] for any choice of columns, groups and
// scores, and [Report.Curves] draws it. docs/logs.md and docs/metrics.md give the rules.
package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/internal/logs"
)

const (
	reportVersion       = 1
	defaultMaxFileBytes = 8 << 30
)

// Logs is what was read from a drop. Analysing it does not change it.
type Logs struct{ drop *logs.Drop }

func (p Progress) stage(name string) func(done, total int64) {
	return func(done, total int64) {
		if p != nil {
			p(name, done, total)
		}
	}
}

// Load reads the sources. A file that cannot be read is no error: the report names it.
func Load(ctx context.Context, sources []Source, options LoadOptions) (*Logs, error) {
	if err := oneOf("decimal", options.Decimal, "point", "comma"); err != nil {
		return nil, err
	}
	var all []logs.Source
	for _, source := range sources {
		all = append(all, logs.Source(source))
	}
	drop, err := logs.Read(ctx, all, logs.Options{
		MaxFileBytes: cmp.Or(options.MaxFileBytes, defaultMaxFileBytes),
		Decimal:      map[string]byte{"point": '.', "comma": ','}[options.Decimal],
		Progress:     options.Progress.stage("reading"),
	})
	if err != nil {
		return nil, err
	}
	return &Logs{drop}, nil
}

// analyser is a report in the making.
type analyser struct {
	*Report
	options Options
	said    map[Warning]bool
}

// Analyze computes a report. Where no run could be read, the report has none, and its warnings say why.
func (l *Logs) Analyze(ctx context.Context, options Options) (*Report, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	a := &analyser{options: options, said: map[Warning]bool{}, Report: &Report{
		Version: reportVersion, Import: Import{Files: []File{}}, Runs: []Run{}, Groups: []Group{},
		Sessions: []Session{}, Trials: []Trial{}, Experiments: []Experiment{},
		Aggregates: map[string]Aggregates{}, Improvement: map[string]Estimate{}, SampleEfficiency: map[string]Efficiency{},
		Warnings: []Warning{}, Notes: []string{},
	}}
	for _, f := range l.drop.Files {
		a.Import.Files = append(a.Import.Files, File{File: f.Name, Status: string(f.Status), Format: f.Format, Reason: f.Reason})
		for _, p := range f.Problems {
			a.warn(f.Name, p.Line, "%s", p.Message)
		}
	}
	if err := a.findCurves(ctx, l.drop.Runs); err != nil {
		return nil, err
	}
	a.group()
	a.chooseCurves()
	a.score()
	a.normalise()
	for _, m := range a.members {
		a.Runs = append(a.Runs, m.Run)
	}
	a.analyseLabs(l.drop.Labs)
	if err := a.estimate(ctx); err != nil {
		return nil, err
	}
	a.summariseImport()
	return a.Report, nil
}

func (a *analyser) warn(file string, line int, format string, args ...any) {
	if w := (Warning{file, line, fmt.Sprintf(format, args...)}); !a.said[w] {
		a.Warnings, a.said[w] = append(a.Warnings, w), true
	}
}

func (a *analyser) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(a.Notes, note) {
		a.Notes = append(a.Notes, note)
	}
}

func (a *analyser) summariseImport() {
	files := map[logs.Status]int{}
	for _, f := range a.Import.Files {
		files[logs.Status(f.Status)]++
	}
	a.Import.Summary = count(len(a.Runs), "run") + " read from " + count(files[logs.Whole]+files[logs.CutShort], "file")
	for _, status := range []logs.Status{logs.CutShort, logs.Skipped} {
		if files[status] > 0 {
			a.Import.Summary += fmt.Sprintf(", %d %s", files[status], status)
		}
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// some lists the first few names.
func some(names []string) string {
	const shown = 8
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// by gathers items under their keys, which it also returns in natural order.
func by[T any](items []T, key func(T) string) (keys []string, gathered map[string][]T) {
	gathered = map[string][]T{}
	for _, item := range items {
		k := key(item)
		gathered[k] = append(gathered[k], item)
	}
	return slices.SortedFunc(maps.Keys(gathered), logs.Compare), gathered
}

// collect returns one property of each item.
func collect[T, V any](items []T, property func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = property(item)
	}
	return values
}

// those returns the items that pass a test.
func those[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}

func numbers(values []float64) []Number {
	return collect(values, func(v float64) Number { return Number(v) })
}

// onTask names a task within a sentence.
func onTask(task string) string {
	if task == "" {
		return ""
	}
	return " on " + task
}

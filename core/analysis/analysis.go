// Package analysis turns training logs into curves, SLM Lab metrics and statistics.
//
// [Load] reads files once. [Logs.Analyze] then makes a [Report] for any choice of columns, groups and
// scores, and [Logs.Draw] makes the figures and tables of a [View]. docs/logs.md, docs/metrics.md and
// docs/views.md give the rules.
package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/logs"
)

const (
	reportVersion       = 1
	defaultMaxFileBytes = 8 << 30
)

// Logs is what was read from a drop. Analysing it does not change it.
type Logs struct {
	drop *logs.Drop
	// parents holds the folders above the sources, where their names have any.
	parents []string

	arrangements memo[*arrangement]
}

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
	l := &Logs{}
	var all []logs.Source
	for _, source := range sources {
		if all = append(all, logs.Source(source)); strings.Contains(source.Name, "/") {
			l.parents = append(l.parents, path.Dir(source.Name))
		}
	}
	how := logs.Options{
		MaxFileBytes: cmp.Or(options.MaxFileBytes, defaultMaxFileBytes),
		Decimal:      map[string]byte{"point": '.', "comma": ','}[options.Decimal],
		Following:    options.Following,
		Progress:     options.Progress.stage("reading"),
	}
	if options.Cache != nil {
		how.Cache = &options.Cache.files
	}
	var err error
	if l.drop, err = logs.Read(ctx, all, how); err != nil {
		return nil, err
	}
	return l, nil
}

// analyser is a report in the making.
type analyser struct {
	*Report
	options View
	said    map[Warning]bool
	bare    []*member // the runs that have no return
}

func newAnalyser(view View) *analyser {
	return &analyser{options: view, said: map[Warning]bool{}, Report: &Report{
		Version: reportVersion, Import: Import{Files: []File{}}, Runs: []Run{}, Groups: []Group{},
		Sessions: []Session{}, Trials: []Trial{}, Experiments: []Experiment{},
		Aggregates: map[string]Aggregates{}, Improvement: map[string]Estimate{}, SampleEfficiency: map[string]Efficiency{},
		Warnings: []Warning{}, Notes: []string{},
	}}
}

// Analyze computes a report. Where no run could be read, the report has none, and its warnings say why.
func (l *Logs) Analyze(ctx context.Context, options Options) (*Report, error) {
	return l.Report(ctx, View{Options: options})
}

// Report computes the report of the runs that a view uses, under its names.
func (l *Logs) Report(ctx context.Context, view View) (*Report, error) {
	s, err := l.stage(ctx, view)
	if err != nil {
		return nil, err
	}
	compared, err := s.compare(ctx)
	if err != nil {
		return nil, err
	}
	r, labs := *compared, s.labReport()
	r.Import, r.labs = s.found.Import, labs.labs
	r.Sessions, r.Trials, r.Experiment, r.Experiments = labs.Sessions, labs.Trials, labs.Experiment, labs.Experiments
	r.Warnings = append([]Warning{}, slices.Concat(s.found.Warnings, r.Warnings[:r.scoreWarnings], labs.Warnings, r.Warnings[r.scoreWarnings:])...)
	r.Notes = append([]string{}, slices.Concat(r.Notes[:r.scoreNotes], labs.Notes, r.Notes[r.scoreNotes:])...)
	return &r, nil
}

func (a *analyser) warn(file string, line int, format string, args ...any) {
	if w := (Warning{file, line, fmt.Sprintf(format, args...)}); !a.said[w] {
		a.Warnings, a.said[w] = append(a.Warnings, w), true
	}
}

func (a *analyser) note(format string, args ...any) {
	addOnce(&a.Notes, fmt.Sprintf(format, args...))
}

func (a *analyser) summariseImport() {
	files := map[logs.Status]int{}
	for _, f := range a.Import.Files {
		files[logs.Status(f.Status)]++
	}
	a.Import.Summary = count(len(a.members), "run") + " read from " + count(files[logs.Whole]+files[logs.CutShort], "file")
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

func taskName(task string) string { return cmp.Or(task, "runs with no task") }

// onTask names a task within a sentence.
func onTask(task string) string {
	if task == "" {
		return ""
	}
	return " on " + task
}

package logs_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

// files is a drop: each file's content by its name.
type files map[string]string

func (f files) fs() fstest.MapFS {
	tree := fstest.MapFS{}
	for name, content := range f {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return tree
}

// folder returns the files in a folder, without any expected.json.
func folder(t testing.TB, path string) files {
	t.Helper()
	drop, root := files{}, os.DirFS(path)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == "expected.json" {
			return err
		}
		content, err := fs.ReadFile(root, name)
		drop[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return drop
}

func shared(t testing.TB, name string) files {
	t.Helper()
	return folder(t, sharedtest.Path(t, name))
}

func readFS(t testing.TB, tree fs.FS, options logs.Options) *logs.Drop {
	t.Helper()
	options.MaxFileBytes, options.Progress = 1<<30, func(int64, int64) {}
	drop, err := logs.Read(t.Context(), []logs.Source{{FS: tree}}, options)
	if err != nil {
		t.Fatal(err)
	}
	return drop
}

func (f files) read(t testing.TB) *logs.Drop {
	t.Helper()
	return readFS(t, f.fs(), logs.Options{})
}

func (f files) report(t testing.TB) *analysis.Report {
	t.Helper()
	loaded, err := analysis.Load(t.Context(), []analysis.Source{{FS: f.fs()}}, analysis.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	report, err := loaded.Analyze(t.Context(), analysis.Options{Reps: 100})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func asJSON(t testing.TB, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// best returns a run's first evaluation curve or, failing that, its first curve.
func best(run *logs.Run) (sheet *logs.Sheet, curve logs.Curve) {
	for _, s := range run.Sheets {
		for _, c := range s.Curves {
			if sheet == nil || c.Role == logs.Eval && curve.Role != logs.Eval {
				sheet, curve = s, c
			}
		}
	}
	return sheet, curve
}

func points(c logs.Curve) (x, y []float64) {
	if c.X == nil {
		return nil, nil
	}
	for _, pair := range table.Pairs(c.X, c.Y) {
		x, y = append(x, pair[0]), append(y, pair[1])
	}
	return x, y
}

// describe gives each run as "algorithm|task|seed|y by x in unit|points", and then each problem.
func describe(drop *logs.Drop) string {
	var lines []string
	for _, run := range drop.Runs {
		seed, curve := "", "no curve"
		if run.Seed != nil {
			seed = fmt.Sprint(*run.Seed)
		}
		if s, c := best(run); s != nil {
			x, y := points(c)
			curve = fmt.Sprintf("%s by %s in %s|%v %v", c.Y.Name, c.X.Name, c.UnitName(), x, y)
		}
		lines = append(lines, strings.Join([]string{run.Algorithm, run.Task, seed, curve}, "|"))
	}
	return strings.Join(append(lines, problems(drop)...), "\n")
}

func problems(drop *logs.Drop) (lines []string) {
	for _, f := range drop.Files {
		for _, p := range f.Problems {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", f.Name, p.Line, p.Message))
		}
	}
	return lines
}

// groups returns the number of runs in each group of a report.
func groups(r *analysis.Report) map[string]int {
	sizes := map[string]int{}
	for _, run := range r.Runs {
		sizes[run.Group]++
	}
	return sizes
}

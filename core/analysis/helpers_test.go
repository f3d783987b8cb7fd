package analysis

import (
	"encoding/json"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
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

func (f files) analyze(t testing.TB, options Options) *Report {
	t.Helper()
	return f.analyzeWith(t, LoadOptions{}, options)
}

func (f files) analyzeWith(t testing.TB, how LoadOptions, options Options) *Report {
	t.Helper()
	logs, err := Load(t.Context(), []Source{{FS: f.fs()}}, how)
	if err != nil {
		t.Fatal(err)
	}
	result, err := logs.Analyze(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := json.Marshal(result); err != nil {
		t.Fatal(err)
	}
	return result
}

// quick is for tests that do not look at intervals.
var quick = Options{Reps: 100}

// sharedCase returns the files of a folder under ../shared/data, and decodes its expected.json.
func sharedCase(t testing.TB, name string, expected any) files {
	t.Helper()
	drop, root := files{}, os.DirFS(sharedtest.Path(t, name))
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(root, name)
		drop[name] = string(content)
		return err
	})
	if err == nil && expected != nil {
		err = json.Unmarshal([]byte(drop["expected.json"]), expected)
	}
	if err != nil {
		t.Fatal(err)
	}
	delete(drop, "expected.json")
	return drop
}

// eachCase runs a test on each folder that matches a pattern under ../shared/data and has an expected.json.
func eachCase(t *testing.T, pattern string, test func(t *testing.T, name string)) {
	root := sharedtest.Path(t, ".")
	found, _ := fs.Glob(os.DirFS(root), pattern+"/expected.json")
	if len(found) == 0 {
		t.Fatalf("no case matches %s", pattern)
	}
	for _, file := range found {
		name := filepath.ToSlash(filepath.Dir(file))
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

func agree[T, U ~float64](got T, want U, tolerance float64) bool {
	a, b := float64(got), float64(want)
	return a == b || math.IsNaN(a) && math.IsNaN(b) || !math.IsInf(b, 0) && math.Abs(a-b) <= tolerance*math.Abs(b)+1e-15
}

func checkValues[T ~float64](t testing.TB, what string, got []T, want ...float64) {
	t.Helper()
	same := len(got) == len(want)
	for i := 0; same && i < len(got); i++ {
		same = agree(got[i], want[i], 1e-9)
	}
	if !same {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// checkWarnings requires one warning for each fragment, in order, and no other.
func checkWarnings(t testing.TB, r *Report, fragments ...string) {
	t.Helper()
	same := len(r.Warnings) == len(fragments)
	for i := 0; same && i < len(fragments); i++ {
		same = strings.Contains(r.Warnings[i].File+":"+phrase.Plain(float64(r.Warnings[i].Line))+": "+r.Warnings[i].Message, fragments[i])
	}
	if !same {
		t.Errorf("warnings = %+v, want %q", r.Warnings, fragments)
	}
}

func warns(r *Report, fragment string) bool {
	return len(collect.Filter(r.Warnings, func(w report.Warning) bool { return strings.Contains(w.Message, fragment) })) > 0
}

// only returns the report's one run.
func only(t testing.TB, r *Report) *runset.Run {
	t.Helper()
	if len(r.runs) != 1 {
		t.Fatalf("%d runs, want 1; warnings: %+v", len(r.runs), r.Warnings)
	}
	return r.runs[0]
}

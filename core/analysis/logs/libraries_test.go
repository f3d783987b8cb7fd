package logs_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

type expectedRun struct {
	X, Y              []float64
	Group, Task, Unit string
	Scored            bool
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }

// TestOtherLibraries checks the curves, tasks and groups of each case against those that its writer was given.
func TestOtherLibraries(t *testing.T) {
	cases, _ := filepath.Glob(sharedtest.Path(t, "libraries") + "/*/expected.json")
	for _, path := range cases {
		var expected struct{ Runs []expectedRun }
		text, err := os.ReadFile(path)
		if err != nil || json.Unmarshal(text, &expected) != nil {
			t.Fatal(path, err)
		}
		if expected.Runs == nil {
			continue // a policy
		}
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) { checkRuns(t, folder(t, filepath.Dir(path)), expected.Runs) })
	}
}

func checkRuns(t *testing.T, logged files, expected []expectedRun) {
	drop, report := logged.read(t), logged.report(t)
	if len(drop.Runs) != len(expected) || len(report.Runs) != len(expected) || problems(drop) != nil {
		t.Fatalf("want %d runs, got\n%s", len(expected), describe(drop))
	}
	found := make([]int, len(expected))
	for i, want := range expected {
		at := slices.IndexFunc(drop.Runs, func(run *logs.Run) bool {
			_, c := best(run)
			x, y := points(c)
			return slices.EqualFunc(x, want.X, near) && slices.EqualFunc(y, want.Y, near) && (want.Unit == "" || c.UnitName() == want.Unit)
		})
		if at < 0 {
			t.Fatalf("no run is %+v:\n%s", want, describe(drop))
		}
		for j, run := range report.Runs {
			if run.Name == drop.Runs[at].Name {
				found[i] = j
			}
		}
		got := report.Runs[found[i]]
		if want.Scored && got.Score == nil {
			t.Errorf("%s has no score", got.Name)
		}
		for j, other := range expected[:i] {
			earlier := report.Runs[found[j]]
			if want.Group != "" && (want.Group == other.Group) != (got.Group == earlier.Group) || want.Task != "" && (want.Task == other.Task) != (got.Task == earlier.Task) {
				t.Errorf("%s is %q on %q, and %s %q on %q", got.Name, got.Group, got.Task, earlier.Name, earlier.Group, earlier.Task)
			}
		}
	}
}

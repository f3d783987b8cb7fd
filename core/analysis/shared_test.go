package analysis

import (
	"cmp"
	"encoding/json"
	"math"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/chart"
)

func TestEveryLogFormatMatchesItsReference(t *testing.T) {
	eachCase(t, "logs/*/*", func(t *testing.T, name string) {
		var want struct {
			Format string
			Runs   []report.Run
		}
		r := sharedCase(t, name, &want).analyze(t, quick)
		if len(r.Runs) != len(want.Runs) {
			t.Fatalf("%d runs, want %d; warnings: %+v", len(r.Runs), len(want.Runs), r.Warnings)
		}
		for _, w := range want.Runs {
			i := slices.IndexFunc(r.Runs, func(run report.Run) bool { return run.Name == w.Name || w.Name == "." })
			if i < 0 {
				t.Fatalf("no run %q among %q", w.Name, collect.Map(r.runs, runset.NameOf))
			}
			got := r.Runs[i]
			if got.Format != want.Format || got.Algorithm != cmp.Or(w.Algorithm, got.Algorithm) || got.Task != cmp.Or(w.Task, got.Task) ||
				w.Seed != nil && !reflect.DeepEqual(got.Seed, w.Seed) || got.Where != w.Where || got.Aggregated != w.Aggregated || len(got.Series) != len(w.Series) {
				t.Fatalf("got %+v\nwant %+v in format %s", got, w, want.Format)
			}
			for j, w := range w.Series {
				s := got.Series[j]
				if s.File != cmp.Or(w.File, s.File) || s.Role != w.Role || s.X != w.X || s.Y != w.Y || s.Count != w.Count {
					t.Errorf("got %+v\nwant %+v", s, w)
				}
				checkValues(t, s.Y, []report.Number{s.FirstX, s.LastX, s.LastY, s.MaxY, s.MeanY},
					float64(w.FirstX), float64(w.LastX), float64(w.LastY), float64(w.MaxY), float64(w.MeanY))
			}
		}
		checkWarnings(t, r, map[string][]string{
			"logs/baselines/her-success-rate": {"no return column"},
			"logs/tfevents/tag-dialects":      {"different units", "mix returns", "same tasks"},
		}[name]...)
	})
}

type awkwardCase struct {
	Runs []struct {
		X, Y    []float64
		YColumn string `json:"y_column"`
		Score   *float64
		Count   int
		MinY    float64 `json:"min_y"`
		MaxY    float64 `json:"max_y"`
		MeanY   float64 `json:"mean_y"`
	}
	Warnings []struct {
		About, File string
		Line        int
	}
	MeanCurve    *struct{ X, Mean, Runs []float64 } `json:"mean_curve"`
	MustBeDrawn  *struct{ X, Y []float64 }          `json:"must_be_drawn"`
	TrailingMean *struct {
		Window int
		Y      []float64
	} `json:"trailing_mean"`
	Smoothing *struct {
		Weight float64
		Y      []float64
	}
	Mean, IQM *struct{ Point, Low, High, Tolerance float64 }
	Interval  json.RawMessage
}

// wordings gives, for each subject of a warning in the cases, what ours says.
var wordings = map[string]string{
	"incomplete last line": "last line is incomplete", "incomplete last record": "is incomplete", "no data": "no data",
	"header changed": "header changes", "wrong number of fields": "wrong number of fields", "no header; r,l,t assumed": "no header",
	"resumed; older points replaced": "replace 3 older points",
}

func TestEveryAwkwardLogHasTheRightOutcome(t *testing.T) {
	eachCase(t, "awkward/*", func(t *testing.T, name string) {
		var want awkwardCase
		drop := sharedCase(t, name, &want)
		r := drop.analyze(t, Options{})
		if len(r.Runs) != len(want.Runs) {
			t.Fatalf("%d runs, want %d; warnings: %+v", len(r.Runs), len(want.Runs), r.Warnings)
		}
		for i, w := range want.Runs {
			run, s := r.runs[i], r.runs[i].Returns.Summary
			switch {
			case w.Score != nil:
				checkValues(t, "score", []report.Number{*run.Score}, *w.Score)
			case w.Count > 0:
				checkValues(t, "summary", []report.Number{report.Number(s.Count), s.MinY, s.MaxY, s.MeanY}, float64(w.Count), w.MinY, w.MaxY, w.MeanY)
			default:
				checkValues(t, "x", run.Returns.Points.X, w.X...)
				checkValues(t, "y", run.Returns.Points.Y, w.Y...)
			}
			if s.Y != cmp.Or(w.YColumn, s.Y) {
				t.Errorf("y is %q, want %q", s.Y, w.YColumn)
			}
		}
		if len(r.Warnings) != len(want.Warnings) {
			t.Fatalf("warnings = %+v, want %+v", r.Warnings, want.Warnings)
		}
		for i, w := range want.Warnings {
			got := r.Warnings[i]
			if !strings.Contains(got.Message, cmp.Or(wordings[w.About], w.About)) || got.File != cmp.Or(w.File, got.File) || got.Line != cmp.Or(w.Line, got.Line) {
				t.Errorf("warning = %+v, want %+v", got, w)
			}
		}
		if path.Base(name) == "monitor-fused-rows" && !warns(r, "too low") {
			t.Errorf("no warning says that the step totals are too low: %+v", r.Warnings)
		}
		want.checkFigures(t, drop, r)
	})
}

func (want awkwardCase) checkFigures(t *testing.T, drop files, r *Report) {
	firstLine := func(view string) chart.Line { return drop.open(t).panel(view).Lines[0] }
	if w := want.MeanCurve; w != nil {
		line := firstLine("")
		for i, x := range w.X {
			at := slices.Index(line.X, x)
			checkValues(t, "mean and runs", []float64{line.Y[at], float64(line.Counts[at])}, w.Mean[i], w.Runs[i])
		}
	}
	if w := want.MustBeDrawn; w != nil {
		line := firstLine("")
		for i, x := range w.X {
			if at := slices.Index(line.X, x); at < 0 || line.Y[at] != w.Y[i] || len(line.X) > 2000 {
				t.Errorf("(%v, %v) is not among the %d points drawn", x, w.Y[i], len(line.X))
			}
		}
	}
	if w := want.Smoothing; w != nil {
		checkValues(t, "smoothed", firstLine(`"smoothing": `+phrase.Plain(w.Weight)).Y, w.Y...)
	}
	if w := want.TrailingMean; w != nil {
		checkValues(t, "trailing mean", firstLine(`"episode_mean": `+phrase.Plain(float64(w.Window))).Y, w.Y...)
	}
	got := r.Aggregates[r.Groups[0].Name]
	if w := want.Mean; w != nil {
		checkValues(t, "mean and IQM", []report.Number{got.Mean.Point, got.IQM.Point}, w.Point, want.IQM.Point)
		if math.Abs(float64(*got.Mean.Low)-w.Low) > w.Tolerance || math.Abs(float64(*got.Mean.High)-w.High) > w.Tolerance {
			t.Errorf("interval = %v to %v, want %+v", *got.Mean.Low, *got.Mean.High, w)
		}
	}
	if want.Interval != nil && (got.Mean.Low != nil || firstLine("").Low != nil || !strings.Contains(r.Notes[0], "more runs")) {
		t.Errorf("one run has an interval, or no note says why not: %+v, %q", got, r.Notes)
	}
}

func checkMetrics(t *testing.T, what any, got, want map[string]report.Number, tolerance float64) {
	t.Helper()
	for name, w := range want {
		if v, ok := got[name]; !ok || len(got) != len(want) || !agree(v, w, tolerance) {
			t.Errorf("%v: %s = %v, want %v", what, name, v, w)
		}
	}
}

func TestEverySLMLabFolderMatchesUpstream(t *testing.T) {
	eachCase(t, "slm-lab/*", func(t *testing.T, name string) {
		var want struct {
			Tolerance  float64 `json:"rel_tolerance"`
			Folder     string
			SpecName   string `json:"spec_name"`
			Sessions   []report.Session
			Trials     []report.Trial
			Experiment *report.Experiment
			Random     *report.Number `json:"random_baseline"`
		}
		r := sharedCase(t, name, &want).analyze(t, quick)
		if len(r.Sessions) != len(want.Sessions) || len(r.Trials) != len(want.Trials) || len(r.Experiments) != 1 {
			t.Fatalf("%d sessions and %d trials, want %d and %d; warnings: %+v", len(r.Sessions), len(r.Trials), len(want.Sessions), len(want.Trials), r.Warnings)
		}
		for i, w := range want.Sessions {
			s := r.Sessions[i]
			if s.Trial != w.Trial || s.Session != w.Session || s.Kind != w.Kind || s.File != w.File || s.Rows != cmp.Or(w.Rows, s.Rows) || len(s.Bodies) != len(w.Bodies) {
				t.Errorf("got %+v\nwant %+v", s, w)
			}
			checkMetrics(t, s.File, s.Metrics, w.Metrics, want.Tolerance)
			for key, w := range w.Bodies {
				b := s.Bodies[key]
				if b.Env != w.Env || b.Rows != w.Rows || !agree(b.Strength, w.Strength, want.Tolerance) || !agree(b.Speed, w.Speed, want.Tolerance) || !agree(b.Stability, w.Stability, want.Tolerance) {
					t.Errorf("%s, body %s: got %+v, want %+v", s.File, key, b, w)
				}
			}
		}
		for i, w := range want.Trials {
			if got := r.Trials[i]; got.Trial != w.Trial || got.Kind != w.Kind || !slices.Equal(got.Sessions, w.Sessions) {
				t.Errorf("got %+v\nwant %+v", got, w)
			}
			checkMetrics(t, w.Trial, r.Trials[i].Metrics, w.Metrics, want.Tolerance)
		}
		e := r.Experiments[0]
		if e.Folder != want.Folder || e.SpecName != want.SpecName || !strings.HasPrefix(path.Base(name), e.Generation) || want.Random != nil && !agree(e.Baselines[0].Random, *want.Random, 1e-12) {
			t.Errorf("experiment = %+v", e)
		}
		if w := want.Experiment; (w == nil) != (r.Experiment == nil) ||
			w != nil && (e.SortedBy != w.SortedBy || !slices.Equal(e.TrialOrder, w.TrialOrder) || !reflect.DeepEqual(e.Variables, w.Variables)) {
			t.Errorf("experiment = %+v, want %+v", r.Experiment, w)
		}
		if len(r.Groups) != len(e.TrialOrder) && path.Base(name) != "v3.2-space" {
			t.Errorf("groups = %+v, want one for each trial", r.Groups)
		}
		checkWarnings(t, r, map[string][]string{
			"v2.2-search":      {"t0_s2_session_df.csv:0: it has 80 rows"},
			"v4.1-search":      {"trial 0 is no better than random", "differ in length"},
			"v4.2-interrupted": {"no eval logs", "differ in length", "session 0 is far shorter"},
		}[path.Base(name)]...)
	})
}

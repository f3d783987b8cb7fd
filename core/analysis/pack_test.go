package analysis

import (
	"bytes"
	"compress/flate"
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/packing"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/chart"
)

var makeSamples = flag.Bool("make-samples", false, "write the samples of the pack format that are missing")

// repack returns the pack of a view, opened again.
func (o opened) repack(v View, options packing.Options) (opened, *packing.Pack) {
	o.t.Helper()
	pack := must(o.Pack(o.t.Context(), v, options))(o.t)
	return files{"shared.rollscope": string(pack.Data)}.open(o.t), pack
}

// picture is all that a document draws and prints, without the names of runs.
func picture(d *chart.Document) string {
	var text strings.Builder
	for _, grid := range d.Grids {
		for _, f := range grid.Figures {
			fmt.Fprintln(&text, f.ID, f.Title, f.XLabel, f.YLabel, f.Rules)
			for _, l := range f.Lines {
				fmt.Fprintf(&text, "%s %s %d %.9g %v\n", l.Legend(), l.Color, l.Dash, [][]float64{l.X, l.Y, l.Raw, l.Low, l.High}, marksOf(l))
			}
		}
	}
	for _, table := range collect.Filter(d.Tables, func(t chart.Table) bool { return t.ID != "runs" }) {
		fmt.Fprintln(&text, table.ID, printed(table))
	}
	return text.String()
}

func checkSamePicture(t failer, logs opened, v View, options packing.Options) {
	t.Helper()
	again, _ := logs.repack(v, options)
	packed := must(again.List(logs.t.Context(), View{}))(t).View
	want, got := must(logs.Draw(logs.t.Context(), v, DrawOptions{}))(t), must(again.Draw(logs.t.Context(), *packed, DrawOptions{}))(t)
	if len(again.drop.Labs) == 0 {
		want.Grids = collect.Filter(want.Grids, func(p chart.Grid) bool { return !strings.HasPrefix(p.ID, "lab:") })
		want.Tables = collect.Filter(want.Tables, func(t chart.Table) bool { return !strings.HasPrefix(t.ID, "lab:") })
	}
	wantLines := strings.Split(picture(want), "\n")
	for i, line := range strings.Split(picture(got), "\n") {
		if line != wantLines[i] {
			t.Fatal(fmt.Sprintf("the pack draws\n%.600s\nin place of\n%.600s", line, wantLines[i]))
		}
	}
	if len(got.Method.Excluded) != len(want.Method.Excluded) || got.Method.Reduced != "" {
		t.Fatal("its method is ", got.Method)
	}
}

func TestAWholePackShowsTheSame(t *testing.T) {
	rich := must(view.Parse(must(os.ReadFile("testdata/view-1.json"))(t)))(t)
	checkSamePicture(t, ablation(3, 20).open(t), rich, packing.Options{})
	checkSamePicture(t, ablation(3, 20).open(t), viewOf(t, `"filter": "sac lr=0.01", "axis": "(time)"`), packing.Options{AllMetrics: true})
	for _, pattern := range []string{"logs/*/*", "slm-lab/*"} {
		eachCase(t, pattern, func(t *testing.T, name string) {
			logs := sharedCase(t, name, nil).open(t)
			metrics := logs.list("").Metrics
			checkSamePicture(t, logs, View{Options: quick, Section: "lab", Metrics: []string{view.Return, metrics[len(metrics)-1].ID}}, packing.Options{})
			_, pack := logs.repack(View{Section: "lab"}, packing.Options{AllMetrics: true})
			if bytes.Contains(pack.Data, []byte("/home/")) || bytes.Contains(pack.Data, []byte("/Users/")) {
				t.Error("the pack holds a path")
			}
		})
	}
	rapid.Check(t, func(r *rapid.T) { checkSamePicture(r, anyLogs(r).open(t), viewOf(t, anyView(r)), packing.Options{}) })
}

func TestAReducedPackKeepsTheTables(t *testing.T) {
	logs := ablation(5, 400).open(t)
	v := viewOf(t, `"smoothing": 0.9, "score": "best", "metrics": ["(return)", "train/loss"], "axis": "(time)", "y_scales": {"train/loss": {"log": true}}`)
	again, pack := logs.repack(v, packing.Options{Points: 25})
	want, got := must(logs.Draw(t.Context(), v, DrawOptions{}))(t), must(again.Draw(t.Context(), pack.View, DrawOptions{}))(t)
	for _, id := range []string{"scores", "aggregates", "improvement"} {
		checkTexts(t, id, printed(tableOf(t, got, id)), printed(tableOf(t, want, id))...)
	}
	if !strings.Contains(got.Method.Reduced, "at most 25") || pack.Longest != 400 || says(got.Warnings, "reduced") {
		t.Errorf("method %+v, warnings %q", got.Method, got.Warnings)
	}
	for i := range 2 {
		full, small := want.Grids[i].Figures[0], got.Grids[i].Figures[0]
		middle := func(l chart.Line) float64 { return l.Y[len(l.Y)/2] }
		if len(small.Lines[0].X) != 25 || small.XLabel != "seconds" || small.YLabel != full.YLabel || math.Abs(middle(small.Lines[0])/middle(full.Lines[0])-1) > 0.05 {
			t.Errorf("%s against %s passes %g and not %g", small.YLabel, small.XLabel, middle(small.Lines[0]), middle(full.Lines[0]))
		}
	}
	pack.View.Score = "auc"
	if d := must(again.Draw(t.Context(), pack.View, DrawOptions{}))(t); !says(d.Warnings, "not those of the full logs") {
		t.Errorf("with another score, the warnings are %q", d.Warnings)
	}
}

func TestEverySharedCaseKeepsItsScoresWhenReduced(t *testing.T) {
	check := func(t *testing.T, logs opened) {
		v := viewOf(t, "")
		again, pack := logs.repack(v, packing.Options{Points: 10})
		got := must(again.Draw(t.Context(), pack.View, DrawOptions{}))(t)
		checkDrawable(t, got)
		checkTexts(t, "scores", printed(tableOf(t, got, "scores")), printed(tableOf(t, logs.draw(""), "scores"))...)
	}
	for _, pattern := range []string{"logs/*/*", "slm-lab/*"} {
		eachCase(t, pattern, func(t *testing.T, name string) { check(t, sharedCase(t, name, nil).open(t)) })
	}
	check(t, files{"a.csv": sharedCase(t, "statistics", nil)["atari100k_scores.csv"]}.open(t))
}

func TestAnyViewCanBeReduced(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		logs, v := anyLogs(r).open(t), viewOf(t, anyView(r))
		again, pack := logs.repack(v, packing.Options{Points: rapid.SampledFrom([]int{2, 7, 100}).Draw(r, "points")})
		checkDrawable(r, must(again.Draw(t.Context(), pack.View, DrawOptions{}))(r))
		want, got := must(logs.Report(t.Context(), v))(r), must(again.Report(t.Context(), pack.View))(r)
		if len(got.Runs) != len(want.Runs) {
			r.Fatalf("%d runs became %d: %v", len(want.Runs), len(got.Runs), got.Warnings)
		}
		for i, run := range want.Runs {
			if other := got.Runs[i]; other.Group != run.Group || (other.Score == nil) != (run.Score == nil) || run.Score != nil && !agree(*other.Score, *run.Score, 1e-7) {
				r.Fatalf("%+v became %+v", run, other)
			}
		}
	})
}

func TestAPackKeepsTheOrderInWhichRunsWereRead(t *testing.T) {
	rows := "seed,step,return\n"
	for _, seed := range []int{5, 3, 9, 1, 7, 2, 8} {
		rows += fmt.Sprintf("%d,1,0\n%d,2,%d\n", seed, seed, seed*seed)
	}
	logs, v := files{"all.csv": rows}.open(t), viewOf(t, `"reps": 100`)
	want := must(logs.Report(t.Context(), v))(t)
	for _, points := range []int{0, 10} {
		again, pack := logs.repack(v, packing.Options{Points: points})
		got := must(again.Report(t.Context(), pack.View))(t)
		score := func(run report.Run) float64 { return float64(*run.Score) }
		checkValues(t, "scores", collect.Map(got.Runs, score), collect.Map(want.Runs, score)...)
	}
}

// A link of 2,000 characters holds about 1,450 bytes.
func TestTwentyRunsFitALink(t *testing.T) {
	_, pack := ablation(5, 400).open(t).repack(View{Filter: "Ant"}, packing.Options{Points: 30})
	var deflated bytes.Buffer
	w := must(flate.NewWriter(&deflated, flate.BestCompression))(t)
	if _, _ = w.Write(pack.Data); w.Close() != nil || deflated.Len() > 1450 || pack.Runs != 20 {
		t.Errorf("%d runs of 30 points take %d bytes: %q", pack.Runs, deflated.Len(), pack.Data)
	}
}

func TestAPackHoldsNoPathHostOrHiddenRun(t *testing.T) {
	tree := ablation(2, 5).fs()
	sources := []Source{{tree, "logs/ppo", "/home/ada/secret/ppo"}, {tree, "logs/sac", "/data/ada/sac"}}
	logs := opened{t, must(Load(t.Context(), sources, LoadOptions{}))(t)}
	for _, fields := range []string{`"group_by": ["run"]`, `"group_by": ["log_dir"]`, `"excluded": {"/data/ada/sac/lr0.01/Ant-v4/seed1": ""}`} {
		for _, options := range []packing.Options{{AllMetrics: true}, {Points: 3}} {
			_, pack := logs.repack(viewOf(t, fields+`, "filter": "Ant", "hidden": ["ppo/lr0.01/Ant-v4/seed2"]`), options)
			for _, private := range []string{"ada", "secret", "gpu7", "Hopper", "ppo/lr0.01/Ant-v4/seed2"} {
				if bytes.Contains(pack.Data, []byte(private)) {
					t.Errorf("%s, %+v: the pack holds %q: %.900s", fields, options, private, pack.Data)
				}
			}
		}
	}
}

func TestPacksOfVersion1StillOpen(t *testing.T) {
	for name, options := range map[string]packing.Options{"testdata/whole-1.rollscope": {AllMetrics: true}, "testdata/reduced-1.rollscope": {Points: 4}} {
		source, v := ablation(2, 8).open(t), viewOf(t, `"filter": "ppo", "excluded": {"ppo/lr0.01/Ant-v4/seed1": "why"}`)
		if _, err := os.Stat(name); err != nil && *makeSamples {
			_, pack := source.repack(v, options)
			_ = os.WriteFile(name, pack.Data, 0o644)
		}
		logs := files{"old": string(must(os.ReadFile(name))(t))}.open(t)
		d := must(logs.Draw(t.Context(), *logs.list("").View, DrawOptions{}))(t)
		checkTexts(t, name, printed(tableOf(t, d, "scores")), printed(tableOf(t, must(source.Draw(t.Context(), v, DrawOptions{}))(t), "scores"))...)
		if len(d.Grids[0].Figures) != 2 || d.Method.Excluded[0].Reason != "why" {
			t.Errorf("%s: method = %+v", name, d.Method)
		}
	}
}

func TestADamagedPackIsRefusedOrHarmless(t *testing.T) {
	whole := must(os.ReadFile("testdata/whole-1.rollscope"))(t)
	if reason := (files{"a": string(whole[:len(whole)-1])}).open(t).list("").Import.Files[0].Reason; !strings.Contains(reason, "cut short or damaged") {
		t.Errorf("cut: %q", reason)
	}
	if reason := (files{"a": "\x89RLS\x02"}).open(t).list("").Import.Files[0].Reason; !strings.Contains(reason, "newer release") {
		t.Errorf("newer: %q", reason)
	}
	experiment := files{"x_t0_s0_session_df_eval.csv": "frame,total_reward,opt_step\n1,2,3\n2,3,4\n"}.open(t)
	_, labPack := experiment.repack(View{Section: "lab"}, packing.Options{})
	samples := [][]byte{whole, must(os.ReadFile("testdata/reduced-1.rollscope"))(t), labPack.Data}
	rapid.Check(t, func(r *rapid.T) {
		data := bytes.Clone(rapid.SampledFrom(samples).Draw(r, "sample"))
		for range rapid.IntRange(1, 3).Draw(r, "changes") {
			// Changing a digit, or a byte of the numbers, mostly leaves something that can be read.
			at := len(data) - 1 - rapid.IntRange(0, len(data)-1).Draw(r, "at")
			if digit := bytes.IndexAny(data[at:], "0123456789\x00"); at < bytes.IndexByte(data, 0) && digit >= 0 {
				data[at+digit] = '0' + rapid.ByteRange(0, 9).Draw(r, "digit")
			} else {
				data[at] = rapid.Byte().Draw(r, "byte")
			}
		}
		logs := files{"a": string(data)}.open(t)
		logs.list("")
		checkDrawable(r, logs.draw(`"metrics": ["(return)", "train/loss"]`))
	})
}

func TestAPackHidesTheHostOfEventFiles(t *testing.T) {
	var events string
	for name, content := range sharedCase(t, "logs", nil) {
		if strings.Contains(name, "tfevents") && len(content) > len(events) {
			events = content
		}
	}
	logs := files{
		"runs/Dec25_17-00-00_ada-laptop/events.out.tfevents.1700000000.ada-laptop.4242.0": events,
		"events.out.tfevents.1700000000.gpu7.example.org":                                 events,
	}.open(t)
	again, pack := logs.repack(View{}, packing.Options{Points: 3})
	if bytes.Contains(pack.Data, []byte("ada-laptop")) || bytes.Contains(pack.Data, []byte("gpu7")) || len(again.list("").Runs) != 2 {
		t.Errorf("the pack is %.900s", pack.Data)
	}
}

package analysis

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/analysis/packing"
	"github.com/rollscope/rollscope/core/analysis/report"
)

func (f files) edited(edit func(name, content string) string) files {
	out := files{}
	for name, content := range f {
		if content = edit(name, content); content != "" {
			out[name] = content
		}
	}
	return out
}

func TestTheBaselineIsShownAndCanBeReplaced(t *testing.T) {
	original := sharedCase(t, "slm-lab/v5-train", nil)
	strength := float64(original.analyze(t, quick).Trials[0].Metrics["strength"])
	unlisted := original.edited(func(_, content string) string { return strings.ReplaceAll(content, "CartPole-v1", "Mine-v0") })
	bare := unlisted.edited(func(name, content string) string {
		if strings.Contains(name, "metrics") {
			return ""
		}
		return content
	})
	for _, c := range []struct {
		drop     files
		given    map[string][]float64
		source   string
		random   float64
		warnings []string
	}{
		{original, nil, "SLM Lab's table", 22.97, nil},
		{original, map[string][]float64{"CartPole-v1": {10}}, "given", 10, nil},
		{original, map[string][]float64{"Other": {10}}, "SLM Lab's table", 22.97, []string{"no SLM Lab session on Other"}},
		{unlisted, nil, "the stored results", 22.97, nil},
		{bare, nil, "none known", 0, []string{`no baseline for "Mine-v0"`}},
		{bare.edited(func(_, content string) string {
			return strings.Replace(content, `"meta": {`, `"meta": {"random_baseline": 5,`, 1)
		}), nil, "the spec", 5, nil},
	} {
		r := c.drop.analyze(t, Options{LabBaselines: c.given, Reps: 100})
		checkWarnings(t, r, c.warnings...)
		if b := r.Experiments[0].Baselines[0]; b.Source != c.source || !agree(b.Random, c.random, 1e-5) || !agree(r.Trials[0].Metrics["strength"], strength+22.97-c.random, 1e-6) {
			t.Errorf("baseline %+v gives strength %v, want %s of %v", b, r.Trials[0].Metrics["strength"], c.source, c.random)
		}
	}
}

func TestALabFolderSavedByASpreadsheetGivesTheSameMetrics(t *testing.T) {
	for _, name := range []string{"slm-lab/v3.2-space", "slm-lab/v4.1-search"} {
		original := sharedCase(t, name, nil)
		saved := original.edited(func(name, content string) string {
			if !strings.HasSuffix(name, ".csv") {
				return "\ufeff" + content
			}
			return "\ufeffMy results\r\n\r\n" + strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n").Replace(strings.ToUpper(content))
		})
		if got, want := saved.analyze(t, quick), original.analyze(t, quick); !reflect.DeepEqual(got.Sessions, want.Sessions) || len(got.Warnings) != len(want.Warnings) {
			t.Errorf("%s: sessions differ; warnings: %+v", name, got.Warnings)
		}
	}
}

func TestATrialLeftWithOneSessionGetsAWarning(t *testing.T) {
	drop := sharedCase(t, "slm-lab/v5-train", nil)
	maps.DeleteFunc(drop, func(name, _ string) bool { return strings.Contains(name, "_s1_") || strings.Contains(name, "_s2_") })
	checkWarnings(t, drop.analyze(t, quick), "one session")
	maps.DeleteFunc(drop, func(name, _ string) bool { return strings.HasSuffix(name, "_spec.json") })
	if r := drop.analyze(t, quick); r.Experiments[0].Generation != "v5" || r.Experiments[0].Baselines[0].Source != "the stored results" {
		t.Errorf("with no spec: %+v", r.Experiments)
	}
}

func TestATrialThatDivergedAtOnceIsNotComparedWithRandom(t *testing.T) {
	const header = "frame,total_reward,opt_step\n"
	r := files{
		"x_t0_spec.json": `{"env": {"name": "CartPole-v1"}}`, "x_t0_s0_session_df_eval.csv": header + "1,50,1\n2,60,2\n",
		"x_t1_spec.json": `{"env": {"name": "CartPole-v1"}}`, "x_t1_s0_session_df_eval.csv": header + "1,nan,1\n",
	}.analyze(t, quick)
	if warns(r, "no better than random") || !warns(r, "trial 1 has one session") {
		t.Error(r.Warnings)
	}
}

// The lab's own result files are the reference for the names and the numbers of ours.
func TestOutputsMatchTheLabsOwnFiles(t *testing.T) {
	for _, name := range []string{"v2.2-search", "v3.2-search", "v3.2-space", "v4.1-search", "v4.2-complete", "v5-search"} {
		drop := sharedCase(t, "slm-lab/"+name, nil)
		r, outputs := drop.analyze(t, quick), files{}
		for output := range r.LabOutputs() {
			outputs[r.Experiments[0].Folder+"/"+output.Name] = string(output.Data)
		}
		for file, stored := range drop {
			if strings.HasSuffix(file, "_spec.json") || strings.Contains(file, "session_df") {
				continue
			}
			ours, ok := outputs[file]
			// The lab's trial table has a column of row numbers, and its series files carry more than we write.
			if !ok || !strings.HasSuffix(file, "_trial_df.csv") && !strings.HasSuffix(file, "_trial_metrics.json") && !sameNumbers(ours, stored) {
				t.Errorf("%s is written as %.300q, but the lab has %.300q", file, ours, stored)
			}
		}
	}
}

// sameNumbers reports whether two texts hold the same numbers, in any order, to the lab's precision.
func sameNumbers(a, b string) bool {
	numbersIn := func(text string) (values []float64) {
		for _, field := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(", :[]{}\r\n", r) }) {
			if v, err := strconv.ParseFloat(field, 64); err == nil {
				values = append(values, v)
			}
		}
		slices.Sort(values)
		return values
	}
	return slices.EqualFunc(numbersIn(a), numbersIn(b), func(x, y float64) bool { return agree(x, y, 1e-3) })
}

func TestEachBodyOfOurSpaceSessionsHasItsOwnMetrics(t *testing.T) {
	drop := files{
		"x_t0_spec.json": `{"agent": [{"name": "DQN"}], "env": [{"name": "A"}, {"name": "B"}], "meta": {"random_baseline": {"A": 10, "B": -100}}}`,
		".lock":          "", "model/x_t0_s0.state": "\x00\x01", "model/x_t0_s0/best.safetensors": "\x00\x01",
	}
	for session := range 2 {
		for env, level := range []int{20, -50} {
			for _, kind := range []string{"train", "eval"} {
				name := fmt.Sprintf("info/x_t0_s%d_a0_e%d_b0_session_df_%s.csv", session, env, kind)
				drop[name] = fmt.Sprintf("total_reward,frame,epi,opt_step\n,100,0,1\n%d,200,1,2\n", level+2*session)
			}
		}
	}
	r := drop.analyze(t, quick)
	if checkWarnings(t, r); len(r.Sessions) != 8 || r.Sessions[1].Body != "0,1,0" || r.Experiments[0].Generation != "v5" || groups(r) != "DQN:A×2,B×2" {
		t.Fatalf("sessions %+v in groups %s", r.Sessions, groups(r))
	}
	trial := r.Trials[0]
	checkValues(t, "strengths", []report.Number{r.Sessions[0].Metrics["strength"], r.Sessions[1].Metrics["strength"], trial.Metrics["strength"]}, 10, 50, 31)
	checkValues(t, "consistency", []report.Number{trial.Metrics["consistency"], report.Number(len(trial.Sessions))}, 1-math.Sqrt2/11-math.Sqrt2/51, 2)
}

func TestLabResultsAreThoseOfTheSessionsInUse(t *testing.T) {
	drop := sharedCase(t, "slm-lab/v4.1-search", nil)
	fewer := maps.Clone(drop)
	maps.DeleteFunc(fewer, func(name, _ string) bool { return strings.Contains(name, "_t0_") || strings.Contains(name, "_t2_s1_") })
	want := printed(tableOf(t, fewer.open(t).draw("", "lab"), "lab:trials"))

	logs := drop.open(t)
	view := `"section": "lab", "filter": "_t[12]_", "excluded": {"reinforce_cartpole_t2_s1": ""}`
	table := tableOf(t, logs.draw(view, "lab"), "lab:trials")
	if checkTexts(t, "trials", printed(table), want...); len(want) != 2 || !strings.Contains(table.About, "leave out 3 sessions") {
		t.Errorf("%q: %s", want, table.About)
	}
	if d := logs.draw(`"filter": "nothing"`, "lab"); len(d.Tables)+len(d.Grids) > 0 {
		t.Errorf("no session is in use, but there are %d tables", len(d.Tables))
	}
	for _, points := range []int{0, 8} {
		pack := must(logs.Pack(t.Context(), viewOf(t, view), packing.Options{Points: points}))(t)
		shared := must(files{"a.rollscope": string(pack.Data)}.open(t).Draw(t.Context(), pack.View, DrawOptions{}))(t)
		checkTexts(t, "shared trials", printed(tableOf(t, shared, "lab:trials")), want...)
	}
}

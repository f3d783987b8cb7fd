package analysis

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/rollscope/rollscope/core/analysis/report"
)

// checkEstimate allows the ends of an interval a share of its width, and at least floor.
func checkEstimate(t *testing.T, what string, got, want report.Estimate, share, floor float64) {
	t.Helper()
	slack := max(share*float64(*want.High-*want.Low), floor) + 1e-12
	if !agree(got.Point, want.Point, 1e-9) || math.Abs(float64(*got.Low-*want.Low)) > slack || math.Abs(float64(*got.High-*want.High)) > slack {
		t.Errorf("%s = %v [%v, %v], want %v [%v, %v]", what, got.Point, *got.Low, *got.High, want.Point, *want.Low, *want.High)
	}
}

func bandAt(b report.Band, i int) report.Estimate {
	return report.Estimate{Point: b.Point[i], Low: &b.Low[i], High: &b.High[i]}
}

func decode(t *testing.T, text string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatal(err)
	}
}

func TestAtari100kMatchesRliable(t *testing.T) {
	all := sharedCase(t, "statistics", nil)
	var want struct {
		Shape       map[string]struct{ Runs, Tasks float64 }
		Aggregates  map[string]report.Aggregates
		Improvement map[string]report.Estimate `json:"probability_of_improvement"`
		Profile     map[string]json.RawMessage
	}
	decode(t, all["atari100k_expected.json"], &want)
	drop := files{"scores.csv": all["atari100k_scores.csv"], "reference.csv": all["atari100k_reference.csv"]}
	r := drop.analyze(t, Options{Baselines: drop["reference.csv"]})
	checkWarnings(t, r)
	if len(r.Aggregates) != 4 || len(r.Improvement) != 12 {
		t.Fatalf("%d aggregates and %d pairs, want 4 and 12", len(r.Aggregates), len(r.Improvement))
	}
	var tau []report.Number
	decode(t, string(want.Profile["tau"]), &tau)
	for name, w := range want.Aggregates {
		got := r.Aggregates[name]
		checkEstimate(t, name+" median", got.Median, w.Median, 0.03, 0)
		checkEstimate(t, name+" IQM", got.IQM, w.IQM, 0.03, 0)
		checkEstimate(t, name+" mean", got.Mean, w.Mean, 0.03, 0)
		checkEstimate(t, name+" gap", got.OptimalityGap, w.OptimalityGap, 0.03, 0)
		var profile report.Band
		decode(t, string(want.Profile[name]), &profile)
		for i, threshold := range tau {
			checkEstimate(t, name+" profile", bandAt(r.Profile.Groups[name], slices.Index(r.Profile.Tau, threshold)), bandAt(profile, i),
				0.1, 1/(want.Shape[name].Runs*want.Shape[name].Tasks))
		}
	}
	for pair, w := range want.Improvement {
		checkEstimate(t, pair, r.Improvement[pair], w, 0.1, 0)
	}
}

func TestSampleEfficiencyMatchesRliable(t *testing.T) {
	all := sharedCase(t, "statistics", nil)
	var want report.Efficiency
	decode(t, all["drqv2_expected.json"], &want)
	drop := files{"curves.csv": all["drqv2_curves.csv"]}
	baselines := "task,low,high\n"
	for _, task := range drop.analyze(t, quick).Groups[0].Tasks {
		baselines += task.Task + ",0,1000\n"
	}
	r := drop.analyze(t, Options{Baselines: baselines})
	got := r.SampleEfficiency["DrQ-v2"]
	if checkWarnings(t, r); !slices.Equal(got.Step, want.Step) {
		t.Fatalf("steps = %v, want %v", got.Step, want.Step)
	}
	for i := range want.Step {
		checkEstimate(t, "IQM", bandAt(got.IQM, i), bandAt(want.IQM, i), 0.1, 0)
	}
	if again := drop.analyze(t, Options{Baselines: baselines}); !reflect.DeepEqual(again.SampleEfficiency, r.SampleEfficiency) || !reflect.DeepEqual(again.Aggregates, r.Aggregates) {
		t.Error("a second analysis gives other intervals")
	}
}

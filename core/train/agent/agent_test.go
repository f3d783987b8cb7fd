package agent

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
)

func TestSchedules(t *testing.T) {
	for shape, middle := range map[string]float64{
		LinearDecay: 0.775, RateDecay: math.Pow(0.9, 5), PeriodicDecay: 0.1 + 0.45*(1+math.Cos(15)*0.75),
	} {
		s := Schedule{Shape: shape, Start: 1, End: 0.1, From: 100, To: 500}
		if got := []float64{s.At(0), s.At(100), s.At(200), s.At(500), s.At(9000)}; !floats.EqualApprox(got, []float64{1, 1, middle, 0.1, 0.1}, 1e-6) {
			t.Errorf("%s gives %v, want %v in the middle", shape, got, middle)
		}
	}
	step := LearningRate{Start: 0.02, Factor: 0.9, Period: 1000} // as the log of an SLM Lab v4 run shows it
	inTriggers, linear := LearningRate{Start: 1, Factor: 0.5, Period: 2, InTriggers: true}, LearningRate{Start: 1, FallsUntil: 100}
	got := []float64{step.at(1500, 0), step.at(2500, 0), inTriggers.at(9000, 5), linear.at(25, 0), linear.at(200, 0)}
	toMin, milestones := LearningRate{Start: 2, FallsUntil: 100, Least: 0.1}, LearningRate{Start: 1, Factor: 0.5, Milestones: []int{30, 10, 30}}
	got = append(got, toMin.at(50, 0), toMin.at(200, 0), milestones.at(9, 0), milestones.at(10, 0), milestones.at(30, 0))
	if want := []float64{0.018, 0.0162, 0.25, 0.75, 0, 1.1, 0.2, 1, 0.5, 0.125}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLossesMatchPyTorch(t *testing.T) {
	for loss, want := range map[Loss][]float64{
		{2, math.Inf(1)}: {9, 0.25, 0, 0.49, 900}, {1 / 0.6, 0.6}: {2.7, 0.2083333, 0, 0.4, 29.7},
		{1, 2}: {4, 0.125, 0, 0.245, 58}, {1, 0}: {3, 0.5, 0, 0.7, 30},
	} {
		var got []float64
		for _, e := range []float64{-3, -0.5, 0, 0.7, 30} {
			got = append(got, fold.Value(loss.of(graph.Const(e+1), graph.Const(1))))
		}
		if !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("%+v: got %v, want %v", loss, got, want)
		}
	}
}

func TestOnlyTwentySkippedGradientsInARowStopAPG(t *testing.T) {
	var a APG
	for range 2 {
		if !a.admit(3) {
			t.Fatal("a finite gradient was skipped")
		}
		for n := range 19 {
			if a.admit([]float64{math.NaN(), math.Inf(1)}[n%2]) || a.err != nil {
				t.Fatalf("bad gradient %d was taken, or gave %v", n+1, a.err)
			}
		}
	}
	if a.admit(math.NaN()) || a.err == nil {
		t.Error("the run goes on after the twentieth")
	}
}

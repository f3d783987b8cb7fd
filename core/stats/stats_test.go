package stats

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func noTick(int64) error { return nil }

func check(t interface {
	Helper()
	Errorf(string, ...any)
}, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9*max(1, math.Abs(want))) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestWorkedExample(t *testing.T) {
	x, y := Scores{{0.1, 0.4, 0.2}, {0.9, 1.6, 1.1}}, Scores{{0.1, 0.3}, {0.5, 1.1}}
	a, _ := Aggregate(x, 100, noTick)
	check(t, "mean", a.Mean.Point, 43.0/60)
	check(t, "median", a.Median.Point, 43.0/60)
	check(t, "IQM", a.IQM.Point, 0.65)
	check(t, "gap", a.OptimalityGap.Point, 0.4)
	profile, _ := Profile(x, []float64{0.2, 1}, 100, noTick)
	check(t, "profile at 0.2", profile[0].Point, 2.0/3)
	check(t, "profile at 1", profile[1].Point, 1.0/3)
	p, _ := Improvement(x, y, 100, noTick)
	check(t, "P(X > Y)", p.Point, 2.0/3)
	iqm, _ := IQM(Scores{{1, 2, 3, 4, 5, 6, 100}}, 100, noTick)
	check(t, "IQM of one task", iqm.Point, 4)
}

// plainAggregates is the definitions, with no thought for speed.
func plainAggregates(scores Scores) (median, iqm, mean, gap float64) {
	var means []float64
	for _, runs := range scores {
		means = append(means, Average(runs))
	}
	slices.Sort(means)
	all := slices.Sorted(slices.Values(slices.Concat(scores...)))
	for _, v := range all {
		gap += (1 - min(v, 1)) / float64(len(all))
	}
	return (means[len(means)/2] + means[(len(means)-1)/2]) / 2, Average(all[len(all)/4 : len(all)-len(all)/4]), Average(means), gap
}

// tables have many ties, and unequal numbers of runs.
var tables = rapid.SliceOfN(rapid.SliceOfN(rapid.Map(rapid.IntRange(-8, 16), func(v int) float64 { return float64(v) / 4 }), 1, 12), 1, 7)

func TestEveryResampleMatchesTheDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newResample(tables.Draw(t, "scores"))
		g := generator(rapid.Uint64().Draw(t, "state"))
		for range 3 {
			drawn := make(Scores, len(r.tasks))
			for i, task := range r.tasks {
				for _, run := range task {
					drawn[i] = append(drawn[i], slices.Repeat([]float64{run.score}, int(r.counts[run.rank]))...)
				}
				if len(drawn[i]) != len(task) {
					t.Fatalf("drew %d of %d runs", len(drawn[i]), len(task))
				}
				check(t, "task mean", r.means[i], Average(drawn[i]))
			}
			median, iqm, _, gap := plainAggregates(drawn)
			check(t, "median", Quantile(slices.Clone(r.means), 0.5), median)
			check(t, "IQM", r.iqm(), iqm)
			check(t, "gap", r.gap(), gap)
			r.draw(&g)
		}
	})
}

func TestImprovementCountsEveryPair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := tables.Draw(t, "x"), tables.Draw(t, "y")
		tasks, want := min(len(x), len(y)), 0.0
		for task := range tasks {
			for _, a := range x[task] {
				for _, b := range y[task] {
					if share := 1 / float64(tasks*len(x[task])*len(y[task])); a > b {
						want += share
					} else if a == b {
						want += share / 2
					}
				}
			}
		}
		got, _ := Improvement(x[:tasks], y[:tasks], 10, noTick)
		check(t, "P(X > Y)", got.Point, want)
	})
}

// Runs are drawn evenly and independently if the resampled mean has the population's mean, and its variance over n.
func TestDrawsAreUniformAndIndependent(t *testing.T) {
	for _, n := range []int{2, 3, 5, 7, 16, 100, 300} {
		runs := make([]float64, n)
		for i := range runs {
			runs[i] = float64(i)
		}
		const reps = 40_000
		r, g, centre := newResample(Scores{runs}), generator(0), float64(n-1)/2
		var bias, variance float64
		for range reps {
			r.draw(&g)
			bias, variance = bias+(r.means[0]-centre)/reps, variance+(r.means[0]-centre)*(r.means[0]-centre)/reps
		}
		want := float64(n*n-1) / 12 / float64(n)
		if math.Abs(bias) > 4*math.Sqrt(want/reps) || math.Abs(variance/want-1) > 4*math.Sqrt(2.0/reps) {
			t.Errorf("%d runs: bias %v and variance %v, want 0 and %v", n, bias, variance, want)
		}
	}
}

func TestOneRunHasNoIntervalAndCancellingStops(t *testing.T) {
	if a, _ := Aggregate(Scores{{1}, {2}}, 100, noTick); !math.IsNaN(a.Mean.Low) {
		t.Errorf("interval from %v", a.Mean.Low)
	}
	if _, err := Aggregate(Scores{{1, 2}}, 100, func(int64) error { return context.Canceled }); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

func TestQuantileInterpolatesLikeNumPy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values, p := slices.Concat(tables.Draw(t, "values")...), rapid.Float64Range(0, 1).Draw(t, "p")
		sorted, position := slices.Sorted(slices.Values(values)), p*float64(len(values)-1)
		below, above := sorted[int(position)], sorted[int(math.Ceil(position))]
		check(t, "quantile", Quantile(values, p), below+(above-below)*(position-math.Floor(position)))
	})
}

func TestSmoothingIsDebiased(t *testing.T) {
	got := make([]float64, 3)
	Curve{Y: []float64{1, 2, 3}}.SmoothInto(got, 0.6)
	check(t, "first", got[0], 1)
	check(t, "second", got[1], 1.625)
	check(t, "third", got[2], 1.824/0.784)
}

func TestTrailingMeanMatchesItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		y, window := slices.Concat(tables.Draw(t, "y")...), rapid.IntRange(1, 30).Draw(t, "window")
		for i, got := range TrailingMean(y, window) {
			check(t, "mean", got, Average(y[max(0, i+1-window):i+1]))
		}
	})
}

func TestThinningKeepsEndsAndExtremes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		y, limit := slices.Concat(tables.Draw(t, "y")...), rapid.IntRange(4, 40).Draw(t, "limit")
		x := slices.Sorted(slices.Values(rapid.SliceOfN(rapid.Float64Range(0, 100), len(y), len(y)).Draw(t, "x")))
		keep := Thin(x, y, limit)
		kept := Pick(y, keep)
		if len(keep) > limit || !slices.IsSorted(keep) || keep[0] != 0 || keep[len(keep)-1] != len(y)-1 ||
			slices.Min(kept) != slices.Min(y) || slices.Max(kept) != slices.Max(y) {
			t.Errorf("kept %v", keep)
		}
	})
}

func TestScoresOfACurve(t *testing.T) {
	c := Curve{X: []float64{0, 10, 20, 40}, Y: []float64{0, 10, 50, 30}}
	check(t, "final", c.Final(40, 0.1), 30)
	check(t, "final, wide", c.Final(40, 0.6), 40)
	check(t, "final, between points", c.Final(35, 0.1), 50)
	check(t, "best", c.Best(15, false), 10)
	check(t, "lowest", c.Best(40, true), 0)
	check(t, "area", c.Area(30), (50+300+450)/30.0)
}

func TestBandIsStudentsInterval(t *testing.T) {
	flat := func(v float64) Curve { return Curve{X: []float64{0, 1}, Y: []float64{v, v}} }
	a := Align([]Curve{flat(1), flat(2), flat(3)}, []float64{0.5}, Interval)
	check(t, "high", a.High[0], 2+4.302652729749462/math.Sqrt(3)) // t at 97.5% with 2 degrees of freedom
}

func BenchmarkAggregate(b *testing.B) {
	random, scores := rand.New(rand.NewPCG(1, 1)), make(Scores, 26)
	for task := range scores {
		level := random.NormFloat64() - 1
		for range 5 {
			scores[task] = append(scores[task], math.Exp(level+0.4*random.NormFloat64()))
		}
	}
	for b.Loop() {
		if _, err := Aggregate(scores, 50_000, noTick); err != nil {
			b.Fatal(err)
		}
	}
}

package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSummariesAgreeWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-9, 9), 2, 40).Draw(t, "values")
		sorted, n := slices.Sorted(slices.Values(values)), len(values)
		quartile := func(p float64) float64 {
			at, share := math.Modf(p * float64(n-1))
			return sorted[int(at)]*(1-share) + sorted[int(at)+1]*share
		}
		median, iqm := (&Summary{Center: MedianCenter, Band: Quartiles}).Of(values), (&Summary{Center: IQMCenter, Band: Range}).Of(values)
		want := []float64{quartile(0.5), quartile(0.25), quartile(0.75), Average(sorted[n/4 : n-n/4]), sorted[0], sorted[n-1]}
		for i, got := range []float64{median.Point, median.Low, median.High, iqm.Point, iqm.Low, iqm.High} {
			if math.Abs(got-want[i]) > 1e-12 {
				t.Fatalf("%+v and %+v, want %v", median, iqm, want)
			}
		}
	})
}

func TestIntervalsOfEachCenterCoverTheTruth(t *testing.T) {
	const repeats = 4000
	random := rand.New(rand.NewPCG(1, 2))
	for _, center := range []Center{MeanCenter, MedianCenter, IQMCenter} {
		for _, n := range []int{6, 10, 40} {
			s, values, covered := Summary{Center: center, Band: Interval}, make([]float64, n), 0.0
			for range repeats {
				for i := range values {
					values[i] = random.NormFloat64()
				}
				if e := s.Of(values); e.Low <= 0 && e.High >= 0 {
					covered++
				}
			}
			// The median's interval can only move by whole ranks, so it is wider than it need be.
			if share := covered / repeats; share < 0.93 || share > 0.985 {
				t.Errorf("the %s's interval of %d covers %.3f", center, n, share)
			}
		}
	}
}

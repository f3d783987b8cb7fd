package rollout

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

var someValues = rapid.OneOf(
	rapid.SliceOfN(rapid.Float32(), 1, 60),
	rapid.SliceOfN(rapid.Float32Range(-300, -100), 1, 60),
	rapid.SliceOfN(rapid.Map(rapid.IntRange(8, 500), func(n int) float32 { return float32(n) }), 1, 60),
)

func TestMomentsMatchGonum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := someValues.Draw(t, "values")
		var m, rest moments
		cut := rapid.IntRange(0, len(values)).Draw(t, "cut")
		m.add(values[:cut])
		rest.add(values[cut:])
		m.merge(&rest)
		wide, size := make([]float64, len(values)), 0.0
		for i, x := range values {
			wide[i], size = float64(x), max(size, math.Abs(float64(x)))
		}
		mean, std := stat.Mean(wide, nil), math.Sqrt(stat.Moment(2, wide, nil))
		if !(math.Abs(m.mean()-mean) <= 1e-13*size && math.Abs(m.std()-std) <= 1e-13*size) {
			t.Fatalf("got %v ± %v, want %v ± %v", m.mean(), m.std(), mean, std)
		}
	})
}

func TestMomentsAtTheirEdges(t *testing.T) {
	var m moments
	m.add(slices.Repeat([]float32{1<<24 - 1}, 3*exactRun))
	if m.mean() != 1<<24-1 || m.std() != 0 {
		t.Errorf("equal values give %v ± %v", m.mean(), m.std())
	}
	m.add([]float32{float32(math.Inf(-1))})
	if !math.IsInf(m.mean(), -1) || !math.IsNaN(m.std()) {
		t.Errorf("an infinity gives %v ± %v", m.mean(), m.std())
	}
}

func TestHistogramCountsEachValueInAnyGrouping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := someValues.Draw(t, "values")
		var whole, merged bins
		whole.add(append(slices.Clone(values), float32(math.NaN()), float32(math.Inf(1))))
		for part := range slices.Chunk(values, rapid.IntRange(1, 20).Draw(t, "part")) {
			var b bins
			b.add(part)
			merged.merge(&b)
		}
		h := whole.histogram()
		if !reflect.DeepEqual(h, merged.histogram()) || len(h.Counts) > maxBins {
			t.Fatalf("whole %v, merged %v", h, merged.histogram())
		}
		for _, x := range values {
			h.Counts[slices.IndexFunc(h.Edges, func(edge float64) bool { return edge > float64(x) })-1]--
		}
		if slices.Min(h.Counts) != 0 || slices.Max(h.Counts) != 0 {
			t.Fatalf("counts are off by %v", h.Counts)
		}
	})
}

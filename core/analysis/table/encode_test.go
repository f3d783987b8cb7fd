package table

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestCellsComeBackBitForBit(t *testing.T) {
	kinds := []*rapid.Generator[float64]{
		rapid.Float64(),
		rapid.Map(rapid.Float32(), func(v float32) float64 { return float64(v) }),
		rapid.Map(rapid.IntRange(-1e9, 1e9), func(v int) float64 { return float64(5*v) / 1000 }),
		rapid.SampledFrom([]float64{0, math.Copysign(0, -1), 7, 1e15, 1e-22, math.Inf(-1), math.NaN()}),
	}
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOf(rapid.SampledFrom(kinds).Draw(t, "kind")).Draw(t, "values")
		stride := rapid.IntRange(1, 2).Draw(t, "stride")
		written, read, rows := &Column{}, &Column{}, stride*len(values)
		for i, v := range values {
			written.Log(stride*i, v)
		}
		data := written.AppendCells(nil)
		rest, err := read.ReadCells(append(slices.Clip(data), 7), rows)
		same := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
		if err != nil || len(rest) != 1 || !slices.EqualFunc(read.Dense(rows), written.Dense(rows), same) || !slices.Equal(read.NaNs(), written.NaNs()) {
			t.Fatalf("read %v, %v", read.Values(), err)
		}
		if _, err := new(Column).ReadCells(data[:rapid.IntRange(0, len(data)-1).Draw(t, "cut")], rows); err == nil {
			t.Fatal("cut cells were read")
		}
	})
}

package graph_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rollscope/rollscope/core/engine/enginetest"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

func apply(f func(graph.Float) graph.Float, xs ...float64) (ys []float64) {
	var rows [][]float64
	for _, x := range xs {
		rows = append(rows, []float64{x})
	}
	for _, row := range enginetest.Apply(rows, func(in []graph.Float) []graph.Float { return []graph.Float{f(in[0])} }) {
		ys = append(ys, row[0])
	}
	return ys
}

func sine(x graph.Float) graph.Float   { sin, _ := x.SinCos(); return sin }
func cosine(x graph.Float) graph.Float { _, cos := x.SinCos(); return cos }

func ulps(n float64) func(float64) float64 {
	return func(y float64) float64 {
		_, exponent := math.Frexp(y)
		return n * math.Ldexp(1, max(exponent-24, -149))
	}
}

func TestElementaryFunctionsKeepTheirStatedBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	between := func(low, high float64) func() float64 {
		return func() float64 { return low + (high-low)*random.Float64() }
	}
	anyScale := func(low, high float64) func() float64 {
		return func() float64 { return math.Exp2(between(low, high)()) }
	}
	absolute := func(float64) float64 { return 2e-7 }
	for _, c := range []struct {
		name  string
		f     func(graph.Float) graph.Float
		want  func(float64) float64
		bound func(y float64) float64
		draws []func() float64
	}{
		{"exp", graph.Float.Exp, math.Exp, ulps(2), []func() float64{between(-104, 88.7), between(-1, 1)}},
		{"log", graph.Float.Log, math.Log, ulps(3), []func() float64{anyScale(-149, 127.9), between(0.5, 2)}},
		{"tanh", graph.Float.Tanh, math.Tanh, func(y float64) float64 { return 4e-7 * math.Abs(y) }, []func() float64{between(-10, 10), anyScale(-100, 100)}},
		{"sin", sine, math.Sin, absolute, []func() float64{between(-7, 7), between(-10_000, 10_000)}},
		{"cos", cosine, math.Cos, absolute, []func() float64{between(-7, 7), between(-10_000, 10_000)}},
	} {
		var xs []float64
		for i := range 100_000 {
			xs = append(xs, float64(float32(c.draws[i%2]())))
		}
		for i, got := range apply(c.f, xs...) {
			if want := c.want(xs[i]); !(math.Abs(got-want) <= c.bound(want)) || c.name == "tanh" && math.Abs(got) > 1 {
				t.Errorf("%s(%v) = %v, want %v within %v", c.name, xs[i], got, want, c.bound(want))
				break
			}
		}
	}

	points := [][]float64{{0, 0}, {0, -1}, {1, 0}, {-1, 0}, {1, 1}}
	for range 50_000 {
		points = append(points, []float64{float64(float32(random.NormFloat64())), float64(float32(random.NormFloat64()))})
	}
	for i, got := range enginetest.Apply(points, func(p []graph.Float) []graph.Float { return []graph.Float{graph.Atan2(p[0], p[1])} }) {
		if want := math.Atan2(points[i][0], points[i][1]); !(math.Abs(got[0]-want) <= 4e-7) {
			t.Fatalf("atan2%v = %v, want %v", points[i], got[0], want)
		}
	}
}

func TestSpecialValues(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for name, c := range map[string]struct {
		f        func(graph.Float) graph.Float
		xs, want []float64
	}{
		"exp":   {graph.Float.Exp, []float64{0, 89, inf, -200, -inf, nan}, []float64{1, inf, inf, 0, 0, nan}},
		"log":   {graph.Float.Log, []float64{1, 0, -1, inf, nan}, []float64{0, -inf, nan, inf, nan}},
		"tanh":  {graph.Float.Tanh, []float64{0, 20, inf, -inf, nan}, []float64{0, 1, 1, -1, nan}},
		"sin":   {sine, []float64{0, inf, nan}, []float64{0, nan, nan}},
		"clamp": {func(x graph.Float) graph.Float { return x.Clamp(graph.Const(-1), graph.Const(2)) }, []float64{-inf, 0.5, 3, nan}, []float64{-1, 0.5, 2, nan}},
		"uint":  {func(x graph.Float) graph.Float { return x.Uint().Float() }, []float64{-3, 2.9, inf, nan}, []float64{0, 2, 1<<31 - 128, 0}},
	} {
		if got := apply(c.f, c.xs...); slices.Compare(got, c.want) != 0 {
			t.Errorf("%s%v = %v, want %v", name, c.xs, got, c.want)
		}
		for i, x := range c.xs { // folding a constant must agree with running
			if got := apply(func(graph.Float) graph.Float { return c.f(graph.Const(x)) }, 0); slices.Compare(got, c.want[i:i+1]) != 0 {
				t.Errorf("%s of the constant %v = %v, want %v", name, x, got, c.want[i])
			}
		}
	}
}

func TestRandomNumbersHaveTheirDistributions(t *testing.T) {
	const n = 50_000
	rows := enginetest.Apply(slices.Repeat([][]float64{{0}}, n), func([]graph.Float) []graph.Float {
		stream := func(step uint32, use uint8) *graph.Random {
			return graph.NewRandom(graph.ConstUint(3), program.LaneNumber(), graph.ConstUint(step), use)
		}
		first := stream(0, 0)
		return []graph.Float{first.Normal(), first.Uniform(0, 1), first.Uniform(0, 1), stream(1, 0).Uniform(0, 1), stream(0, 1).Uniform(0, 1)}
	})
	columns := make([][]float64, len(rows[0]))
	for _, row := range rows {
		row[0] = distuv.UnitNormal.CDF(row[0])
		for i, x := range row {
			columns[i] = append(columns[i], x)
		}
	}
	for i, column := range columns {
		for j := range i {
			if r := stat.Correlation(column, columns[j], nil); math.Abs(r) > 4/math.Sqrt(n) {
				t.Errorf("draws %d and %d correlate by %v", j, i, r)
			}
		}
		for rank, x := range slices.Sorted(slices.Values(column)) { // Kolmogorov and Smirnov's test, at p = 0.001
			if math.Abs(x-float64(rank)/n) > 1.95/math.Sqrt(n) {
				t.Fatalf("draw %d has the quantile %v at %v", i, x, float64(rank)/n)
			}
		}
	}
}

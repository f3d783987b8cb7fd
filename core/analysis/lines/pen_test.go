package lines

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"
	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/stats"
)

// noisy returns runs of n points with noise in [0, 1). With sameX they share their x.
func noisy(seed uint64, runs, n int, sameX bool) (all []*curve.Curve) {
	random := rand.New(rand.NewPCG(seed, 1))
	for range runs {
		run := &curve.Curve{Points: stats.Curve{X: make([]float64, n), Y: make([]float64, n)}}
		for i := range n {
			run.Points.X[i], run.Points.Y[i] = float64(i+1)+0.9*random.Float64(), random.Float64()
		}
		if all = append(all, run); sameX {
			run.Points.X = all[0].Points.X
		}
	}
	return all
}

// tensorBoard is the formula as TensorBoard's documentation gives it.
func tensorBoard(y []float64, w float64) (smoothed []float64) {
	s := 0.0
	for k, v := range y {
		s = w*s + (1-w)*v
		smoothed = append(smoothed, s/(1-math.Pow(w, float64(k+1))))
	}
	return smoothed
}

func windowed(c stats.Curve, width float64) (smoothed []float64) {
	for _, x := range c.X {
		sum, n := 0.0, 0.0
		for i := range c.X {
			if c.X[i] >= x-width/2 && c.X[i] <= x+width/2 {
				sum, n = sum+c.Y[i], n+1
			}
		}
		smoothed = append(smoothed, sum/n)
	}
	return smoothed
}

func anyFrame(t *rapid.T, n int) Frame {
	from := rapid.Float64Range(0.5, float64(n)/2).Draw(t, "from")
	to := from + rapid.Float64Range(0.1, float64(n)).Draw(t, "width")
	return NewFrame(from, to, rapid.IntRange(1, 60).Draw(t, "pixels"), rapid.Bool().Draw(t, "log"))
}

func TestEveryDrawnPointIsTheMeanOfAllThePoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 400).Draw(t, "points")
		runs := noisy(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 6).Draw(t, "runs"), n, rapid.Bool().Draw(t, "same x"))
		pen := Pen{Raw: true, Summary: stats.Summary{Center: stats.MeanCenter, Band: stats.Interval}}
		pen.Smoothing = rapid.SampledFrom([]stats.Smoothing{{}, {Weight: 0.6}, {Weight: 0.99}, {Window: 7}}).Draw(t, "smoothing")
		fits := make([]interp.PiecewiseLinear, len(runs))
		for i, run := range runs {
			y := tensorBoard(run.Points.Y, pen.Weight)
			if pen.Window > 0 {
				y = windowed(run.Points, pen.Window)
			}
			_ = fits[i].Fit(run.Points.X, y)
		}
		f := anyFrame(t, n)
		line := pen.Line(runs, f)
		for i, x := range line.X {
			sum, count := 0.0, 0.0
			for j, run := range runs {
				if x >= run.Points.First() && x <= run.Points.Last() {
					sum, count = sum+fits[j].Predict(x), count+1
				}
			}
			if f.holds(x) && !(math.Abs(line.Y[i]-sum/count) < 1e-9) {
				t.Fatalf("at %g the line is %g, want %g", x, line.Y[i], sum/count)
			}
		}
		if !slices.IsSorted(line.X) || len(line.X) > 5*len(f)+4 {
			t.Fatalf("%d points for %d pixels: %v", len(line.X), len(f)-1, line.X)
		}
	})
}

func TestEachPixelKeepsItsLowestAndHighestPoint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		runs := noisy(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 4).Draw(t, "runs"), 2000, true)
		mean := make([]float64, 2000)
		for _, run := range runs {
			floats.AddScaled(mean, 1/float64(len(runs)), run.Points.Y)
		}
		f := anyFrame(t, 2000)
		line := (&Pen{Smoothing: stats.Smoothing{Weight: 0.9}, Raw: true, Summary: stats.Summary{Center: stats.MeanCenter, Band: stats.NoBand}}).Line(runs, f)
		for pixel := range len(f) - 1 {
			within := func(x, y []float64) (values []float64) {
				for i := range x {
					if x[i] >= f[pixel] && x[i] < f[pixel+1] {
						values = append(values, y[i])
					}
				}
				return values
			}
			want, got := within(runs[0].Points.X, mean), within(line.X, line.Raw)
			if want != nil && (got == nil || math.Abs(floats.Max(got)-floats.Max(want))+math.Abs(floats.Min(got)-floats.Min(want)) > 1e-12) {
				t.Fatalf("pixel %d shows %v of %v", pixel, got, want)
			}
		}
	})
}

func TestEverySpikeOfEveryRunIsVisible(t *testing.T) {
	for _, sameX := range []bool{true, false} {
		runs := noisy(1, 40, 20_000, sameX)
		for i, run := range runs {
			run.Points.Y[100+i*491] = 1e4 * float64(1-i%2*2)
		}
		pen := Pen{Smoothing: stats.Smoothing{Weight: 0.99}, Raw: true, Members: true, Summary: stats.Summary{Center: stats.MeanCenter, Band: stats.Interval}}
		line := pen.Line(runs, NewFrame(0, 20_001, 300, false))
		for i, run := range runs {
			at, found := slices.BinarySearch(line.X, run.Points.X[100+i*491])
			if !found || math.Abs(line.Raw[at]) < 240 || floats.Norm(line.Members[i].Y, math.Inf(1)) < 99 {
				t.Errorf("same x %v: the spike of run %d is lost", sameX, i)
			}
		}
	}
}

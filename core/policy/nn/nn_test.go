package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rollscope/rollscope/core/engine/enginetest"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
	"github.com/rollscope/rollscope/core/policy"
)

// The expected values in this file are PyTorch 2.10's.

func wide(values []float32) (all []float64) {
	for _, x := range values {
		all = append(all, float64(x))
	}
	return all
}

func TestOptimisersMatchPyTorch(t *testing.T) {
	for _, c := range []struct {
		rule Rule
		want []float64
	}{
		{Rule{Name: Adam, Momentum: 0.9, Smoothing: 0.999, Epsilon: 1e-8}, []float64{0.014637, -0.851477, 0.718783}},
		{Rule{Name: Adam, Momentum: 0.8, Smoothing: 0.9, Epsilon: 1e-3, WeightDecay: 0.1, MaxNorm: 0.5}, []float64{-0.038237, -0.811404, -0.109318}},
		{Rule{Name: AdamW, Momentum: 0.9, Smoothing: 0.999, Epsilon: 1e-8, WeightDecay: 0.1}, []float64{-0.023521, -0.698116, 0.642488}},
		{Rule{Name: RAdam, Momentum: 0.9, Smoothing: 0.999, Epsilon: 1e-8}, []float64{0.600863, 0.180022, 0.589305}},
		{Rule{Name: RMSprop, Smoothing: 0.99, Epsilon: 1e-8}, []float64{-0.217582, -0.060074, 0.796435}},
		{Rule{Name: RMSprop, Momentum: 0.5, Smoothing: 0.9, Epsilon: 1e-8}, []float64{-0.045529, -0.002904, 0.773614}},
		{Rule{Name: SGD}, []float64{0.257275, -0.065958, 0.493635}},
		{Rule{Name: SGD, Momentum: 0.9, Nesterov: true, WeightDecay: 0.1}, []float64{-0.216549, -0.098566, 0.335699}},
		{Rule{Name: SGD, SlowEvery: 12, SlowShare: 0.5}, []float64{(1 + 0.257275) / 2, (-2 - 0.065958) / 2, (0.5 + 0.493635) / 2}},
	} {
		var b program.Builder
		p := Allocate(&b, "weights", Chain(2, 1))
		o := NewOptimiser(&b, p, c.rule)
		m := reference.Float32(b.Program())
		set := func(p Parameters, w ...float32) {
			if err := p.Upload(m, []policy.Layer{{In: 2, Out: 1, Weights: w[:2], Bias: w[2:]}}); err != nil {
				t.Fatal(err)
			}
		}
		w := []float32{1, -2, 0.5}
		set(p, w...)
		for step := range 12 {
			noise := float32(step%3-1) / 2
			set(o.Gradient, w[0]+noise, 3*w[1]+noise, 0.01*w[2]+noise)
			if _, err := o.Step(m, 0.1); err != nil {
				t.Fatal(err)
			}
			layers, _ := p.Download(m)
			w = slices.Concat(layers[0].Weights, layers[0].Bias)
		}
		if !floats.EqualApprox(wide(w), c.want, 3e-6) {
			t.Errorf("%+v: got %v, want %v", c.rule, w, c.want)
		}
	}
}

func TestActivationsMatchPyTorch(t *testing.T) {
	cases := map[string][]float64{
		"Tanh": {-0.9950548, -0.4621172, 0, 0.6043678, 1}, "ReLU": {0, 0, 0, 0.7, 30}, "LeakyReLU": {-0.03, -0.005, 0, 0.7, 30},
		"ELU": {-0.9502129, -0.3934693, 0, 0.7, 30}, "SELU": {-1.6705687, -0.6917582, 0, 0.7354907, 31.5210296},
		"Sigmoid": {0.0474259, 0.3775407, 0.5, 0.6681878, 1}, "SiLU": {-0.1422776, -0.1887703, 0, 0.4677314, 30},
		"Softplus": {0.0485874, 0.474077, 0.6931472, 1.103186, 30},
	}
	if len(cases) != len(activations) {
		t.Error("an activation has no case")
	}
	for name, want := range cases {
		f, err := FindActivation(name)
		if err != nil {
			t.Fatal(err)
		}
		for i, x := range []float64{-3, -0.5, 0, 0.7, 30} {
			if got := fold.Value(f(graph.Const(x))); !floats.EqualApprox([]float64{got}, want[i:i+1], 1e-6) {
				t.Errorf("%s(%v) = %v, want %v", name, x, got, want[i])
			}
		}
	}
}

func TestDistributionsMatchPyTorch(t *testing.T) {
	got := enginetest.Apply([][]float64{{1, -2, 0.5, -1, 2, 0.3, -2.2}}, func(in []graph.Float) []graph.Float {
		c, n := Categorical(in[:3]), NewNormal(in[:4], LogStdFloor)
		return []graph.Float{c.LogProbability(in[4:5]), c.Entropy(), n.LogProbability(in[5:]), n.Entropy()}
	})[0]
	if want := []float64{-1.0045969, 0.7778697, -1.5757887, 2.3378770}; !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSquashedDensityFollowsTheChangeOfVariables(t *testing.T) {
	const mean, logStd = 0.4, -0.3
	for _, row := range enginetest.Apply(slices.Repeat([][]float64{{mean, logStd}}, 100), func(in []graph.Float) []graph.Float {
		action, logDensity := NewNormal(in, LogStdFloor).Squash(graph.NewRandom(graph.Uint{}, program.LaneNumber(), graph.Uint{}, 0))
		return append(action, logDensity)
	}) {
		z := (math.Atanh(row[0]) - mean) / math.Exp(logStd)
		if want := -z*z/2 - logStd - math.Log(2*math.Pi)/2 - math.Log(1-row[0]*row[0]); math.Abs(row[1]-want) > 1e-4 {
			t.Errorf("the density at %v is %v, want %v", row[0], row[1], want)
		}
	}
}

func TestInitialisersHaveTheirSpread(t *testing.T) {
	random, shape := rand.New(rand.NewPCG(1, 1)), Shape{In: 200, Out: 100}
	for name, want := range map[string]float64{
		"": 1 / math.Sqrt(3*200), "xavier_uniform_": 2 / math.Sqrt(150), "xavier_normal_": 2 / math.Sqrt(150), "orthogonal_": 2 / math.Sqrt(200),
		"kaiming_uniform_": 2 / math.Sqrt(200), "kaiming_normal_": 2 / math.Sqrt(200), "normal_": 1, "uniform_": 1 / math.Sqrt(12),
	} {
		l := Initialise(rand.New(rand.NewPCG(1, 1)), shape, name, 2)
		if std := stat.StdDev(wide(l.Weights), nil); math.Abs(std/want-1) > 0.02 || (slices.Max(l.Bias) == 0) != (name != "") {
			t.Errorf("%q: deviation %v, want %v; biases up to %v", name, std, want, slices.Max(l.Bias))
		}
	}
	if kurtosis := stat.ExKurtosis(wide(Initialise(random, shape, "orthogonal_", 1).Weights), nil); math.Abs(kurtosis) > 0.15 {
		t.Errorf("orthogonal weights have an excess kurtosis of %v, and a uniform rotation's are nearly normal", kurtosis)
	}
	for _, shape := range []Shape{{7, 3}, {3, 7}} {
		var svd mat.SVD
		svd.Factorize(mat.NewDense(shape.Out, shape.In, wide(Initialise(random, shape, "orthogonal_", 2).Weights)), mat.SVDNone)
		if values := svd.Values(nil); !floats.EqualApprox(values, []float64{2, 2, 2}, 1e-6) {
			t.Errorf("%v has the singular values %v", shape, values)
		}
	}
}

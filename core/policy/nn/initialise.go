package nn

import (
	"math"
	"math/rand/v2"

	"github.com/rollscope/rollscope/core/policy"
)

// Initialisers are the names of torch.nn.init's functions that Initialise knows.
var Initialisers = []string{"orthogonal_", "xavier_uniform_", "xavier_normal_", "kaiming_uniform_", "kaiming_normal_", "uniform_", "normal_"}

// Gain is the factor that PyTorch recommends for the weights before an activation.
func Gain(activation string) float64 {
	switch plain(activation) {
	case "relu":
		return math.Sqrt2
	case "leakyrelu":
		return math.Sqrt(2 / 1.0001)
	case "tanh":
		return 5.0 / 3
	case "selu":
		return 0.75
	default:
		return 1
	}
}

// Initialise draws a layer by one of the Initialisers, with biases of 0. The empty name is PyTorch's default, which draws
// weights and biases from within ±1/√inputs.
func Initialise(random *rand.Rand, s Shape, name string, gain float64) policy.Layer {
	l := policy.Layer{In: s.In, Out: s.Out, Weights: make([]float32, s.In*s.Out), Bias: make([]float32, s.Out)}
	uniform := func(values []float32, low, high float64) {
		for i := range values {
			values[i] = float32(Uniform(random, low, high))
		}
	}
	normal := func(std float64) {
		for i := range l.Weights {
			l.Weights[i] = float32(std * Gaussian(random))
		}
	}
	std := gain / math.Sqrt(float64(s.In))
	if name == "xavier_uniform_" || name == "xavier_normal_" {
		std = gain * math.Sqrt(2/float64(s.In+s.Out))
	}
	switch name {
	case "orthogonal_":
		for i, vector := range orthonormal(random, min(s.In, s.Out), max(s.In, s.Out)) {
			for j, x := range vector {
				if s.Out <= s.In {
					l.Weights[i*s.In+j] = float32(gain * x)
				} else {
					l.Weights[j*s.In+i] = float32(gain * x)
				}
			}
		}
	case "xavier_uniform_", "kaiming_uniform_":
		bound := float64(std * math.Sqrt(3))
		uniform(l.Weights, -bound, bound)
	case "xavier_normal_", "kaiming_normal_":
		normal(std)
	case "uniform_":
		uniform(l.Weights, 0, 1)
	case "normal_":
		normal(1)
	default:
		bound := 1 / math.Sqrt(float64(s.In))
		uniform(l.Weights, -bound, bound)
		uniform(l.Bias, -bound, bound)
	}
	return l
}

// orthonormal draws n vectors of the given length, by the modified Gram–Schmidt process.
func orthonormal(random *rand.Rand, n, length int) [][]float64 {
	dot := func(a, b []float64) (sum float64) {
		for i, x := range a {
			sum += float64(x * b[i])
		}
		return sum
	}
	vectors := make([][]float64, n)
	for i := range vectors {
		v := make([]float64, length)
		for j := range v {
			v[j] = Gaussian(random)
		}
		for _, earlier := range vectors[:i] {
			overlap := dot(v, earlier)
			for j, x := range earlier {
				v[j] -= float64(overlap * x)
			}
		}
		norm := math.Sqrt(dot(v, v))
		for j := range v {
			v[j] /= norm
		}
		vectors[i] = v
	}
	return vectors
}

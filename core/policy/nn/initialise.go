package nn

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/rollscope/rollscope/core/policy"
)

// Initialisers are the names of torch.nn.init's functions that Initialise knows.
var Initialisers = []string{"orthogonal_", "xavier_uniform_", "xavier_normal_", "kaiming_uniform_", "kaiming_normal_", "uniform_", "normal_"}

// Gain is the factor that PyTorch recommends for the weights before an activation.
func Gain(activation string) float64 {
	switch PlainName(activation) {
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
		for i, row := range orthonormal(random, max(s.In, s.Out), min(s.In, s.Out)) {
			for j, x := range row {
				if s.Out <= s.In {
					l.Weights[j*s.In+i] = float32(gain * x)
				} else {
					l.Weights[i*s.In+j] = float32(gain * x)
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

// orthonormal draws a matrix whose columns are orthonormal, by Kac's walk: round after round, the rows are paired at random and each
// pair is turned by a random angle. What is left of the start falls by a quarter in each round, so this needs a multiple of
// log(rows) of them, where a factorisation would cost as much as a round for each column.
func orthonormal(random *rand.Rand, rows, columns int) [][]float64 {
	matrix := slices.Collect(slices.Chunk(make([]float64, rows*columns), columns))
	for i := range columns {
		matrix[i][i] = float64(2*random.IntN(2) - 1)
	}
	for range 3*bits.Len(uint(rows)) + 16 {
		random.Shuffle(rows, func(i, j int) { matrix[i], matrix[j] = matrix[j], matrix[i] })
		for pair := range slices.Chunk(matrix[:rows&^1], 2) {
			cos, sin := direction(random)
			a, b := pair[0], pair[1][:len(pair[0])]
			for j, x := range a {
				a[j], b[j] = float64(cos*x)-float64(sin*b[j]), float64(sin*x)+float64(cos*b[j])
			}
		}
	}
	return matrix
}

// direction draws a point of the unit circle.
func direction(random *rand.Rand) (cos, sin float64) {
	for {
		x, y := Uniform(random, -1, 1), Uniform(random, -1, 1)
		if radius := math.Sqrt(float64(x*x) + float64(y*y)); radius > 0 && radius <= 1 {
			return x / radius, y / radius
		}
	}
}

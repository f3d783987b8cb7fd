package nn

import "math/rand/v2"

// What the host computes for training must have the same bits on every processor. Package math's functions do not (but for
// Sqrt), and Go may fuse a product with a sum unless the product is converted: float64(a*b) + c.

// Power is xⁿ.
func Power(x float64, n int64) float64 {
	result := 1.0
	for ; n > 0; n, x = n/2, x*x {
		if n%2 == 1 {
			result *= x
		}
	}
	return float64(result)
}

// Uniform draws from between low and high.
func Uniform(random *rand.Rand, low, high float64) float64 {
	return low + float64((high-low)*random.Float64())
}

// Gaussian draws nearly from the standard normal distribution, as a sum of 12 uniform numbers.
func Gaussian(random *rand.Rand) float64 {
	var sum int64
	for range 12 {
		sum += int64(random.Uint32())
	}
	return float64(sum-6<<32) / (1 << 32)
}

package rollout

import (
	"math"
	"math/big"
	"slices"
)

// moments holds the exact sum and sum of squares of float32 values. Being exact, they do not depend on how the values were
// divided into batches, nor on the processor.
type moments struct {
	n            int64
	sum, squares big.Int // in units of the least float32, and of its square
	special      float64 // the sum of the values that are not finite
}

const (
	leastExponent = -149
	// exactRun is how many squares of 24-bit significands fit an int64.
	exactRun = 1 << 15
)

func (m *moments) add(values []float32) {
	m.n += int64(len(values))
	var term big.Int
	for run := range slices.Chunk(values, exactRun) {
		var sums, squares [254]int64 // by exponent
		for _, x := range run {
			bits := math.Float32bits(x)
			exponent, significand := bits>>23&0xff, int64(bits&(1<<23-1))
			if exponent == 0xff {
				m.special += float64(x)
				continue
			}
			if exponent > 0 {
				exponent, significand = exponent-1, significand|1<<23
			}
			squares[exponent] += significand * significand
			sums[exponent] += significand * (1 - 2*int64(bits>>31))
		}
		for exponent, square := range squares {
			if square != 0 {
				m.sum.Add(&m.sum, term.Lsh(term.SetInt64(sums[exponent]), uint(exponent)))
				m.squares.Add(&m.squares, term.Lsh(term.SetInt64(square), 2*uint(exponent)))
			}
		}
	}
}

func (m *moments) merge(other *moments) {
	m.n += other.n
	m.sum.Add(&m.sum, &other.sum)
	m.squares.Add(&m.squares, &other.squares)
	m.special += other.special
}

func quotient(a, b *big.Int) float64 {
	q, _ := new(big.Rat).SetFrac(a, b).Float64()
	return q
}

// over is the ratio of two sums, of which the second is positive.
func (m *moments) over(other *moments) float64 { return quotient(&m.sum, &other.sum) + m.special }

func (m *moments) mean() float64 {
	return math.Ldexp(quotient(&m.sum, big.NewInt(m.n)), leastExponent) + m.special
}

// std is the population's standard deviation, √(nΣx² − (Σx)²)/n.
func (m *moments) std() float64 {
	if m.special != 0 {
		return math.NaN()
	}
	var spread, square big.Int
	n := big.NewInt(m.n)
	spread.Sub(spread.Mul(n, &m.squares), square.Mul(&m.sum, &m.sum))
	return math.Ldexp(math.Sqrt(quotient(&spread, square.Mul(n, n))), leastExponent)
}

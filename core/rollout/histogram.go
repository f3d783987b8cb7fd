package rollout

import (
	"math"
	"slices"
)

// Histogram counts finite returns. Counts[i] of them are at least Edges[i] and below Edges[i+1].
type Histogram struct {
	Edges  []float64 `json:"edges"`
	Counts []int64   `json:"counts"`
}

const maxBins = 64

// bins is a histogram whose bins have a width of 2^scale and start at multiples of it. Widening joins whole bins, so the result
// does not depend on the order or the grouping of the values.
type bins struct {
	low, high  float64 // the extremes so far
	fractional bool    // whether any value is not whole
	scale      int
	counts     []int64 // from the bin that holds low
}

// binOf is the number of the bin that holds x.
func binOf(x float64, scale int) int64 { return int64(math.Floor(math.Ldexp(x, -scale))) }

// cover widens the bins until they reach from low to high, and to no less than 2^least.
func (b *bins) cover(low, high float64, least int) {
	old := *b
	if old.counts != nil {
		low, high, least = min(low, old.low), max(high, old.high), max(least, old.scale)
	}
	_, magnitude := math.Frexp(max(-low, high, 0x1p-126))
	b.low, b.high, b.scale = low, high, max(least, magnitude-16)
	for binOf(high, b.scale)-binOf(low, b.scale) >= maxBins {
		b.scale++
	}
	b.counts = make([]int64, binOf(high, b.scale)-binOf(low, b.scale)+1)
	b.absorb(&old)
}

// absorb adds the counts of bins that b covers.
func (b *bins) absorb(other *bins) {
	for i, count := range other.counts {
		b.counts[(binOf(other.low, other.scale)+int64(i))>>(b.scale-other.scale)-binOf(b.low, b.scale)] += count
	}
}

func (b *bins) add(values []float32) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, value := range values {
		if x := float64(value); math.Abs(x) <= math.MaxFloat32 {
			low, high, b.fractional = min(low, x), max(high, x), b.fractional || x != math.Floor(x)
		}
	}
	if low > high {
		return
	}
	b.cover(low, high, leastExponent)
	first, perUnit := binOf(b.low, b.scale), math.Ldexp(1, -b.scale)
	for _, value := range values {
		if x := float64(value); low <= x && x <= high {
			b.counts[int64(math.Floor(x*perUnit))-first]++
		}
	}
}

func (b *bins) merge(other *bins) {
	if other.counts != nil {
		b.cover(other.low, other.high, other.scale)
		b.absorb(other)
		b.fractional = b.fractional || other.fractional
	}
}

func (b bins) histogram() Histogram {
	if b.counts == nil {
		return Histogram{Edges: []float64{}, Counts: []int64{}}
	}
	if !b.fractional {
		b.cover(b.low, b.high, 0) // narrower bins would leave gaps between whole numbers
	}
	h := Histogram{Counts: slices.Clone(b.counts)}
	for i := range int64(len(b.counts) + 1) {
		h.Edges = append(h.Edges, math.Ldexp(float64(binOf(b.low, b.scale)+i), b.scale))
	}
	return h
}

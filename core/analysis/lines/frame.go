package lines

import (
	"math"
	"math/bits"
	"sort"
	"unsafe"

	"github.com/rollscope/rollscope/core/stats"
)

// Frame is the stretch of x that a panel shows, as the edges of its columns of pixels.
type Frame []float64

// NewFrame divides a stretch evenly. On a log scale it must be above 0.
func NewFrame(from, to float64, pixels int, log bool) Frame {
	f := make(Frame, pixels+1)
	for i := range f {
		share := float64(i) / float64(pixels)
		f[i] = from + float64((to-from)*share)
		if log {
			// Rounding hides the last digits, in which processors differ.
			f[i] = min(max(from, stats.Round(from*math.Pow(to/from, share), 10)), to)
		}
	}
	f[0], f[pixels] = from, to
	return f
}

func (f Frame) holds(x float64) bool { return x >= f[0] && x <= f[len(f)-1] }

// starts returns the index of the first x in each pixel, and then that of the first beyond the frame.
func (f Frame) starts(x []float64) []int {
	starts := make([]int, len(f))
	at, step := sort.SearchFloat64s(x, f[0]), 0
	for pixel, edge := range f {
		// Points are mostly evenly spaced, so the last pixel's number of them is a close guess.
		i := min(at+step, len(x))
		for i > at && x[i-1] >= edge {
			i--
		}
		for i < len(x) && (x[i] < edge || x[i] == edge && pixel == len(f)-1) {
			i++
		}
		starts[pixel], at, step = i, i, i-at
	}
	return starts
}

// sparse returns those of some rising x that are in the frame, but only the first in each stretch of so many pixels.
func (f Frame) sparse(xs []float64, pixels int) (kept []float64) {
	last := -1
	for _, x := range xs {
		if stretch := sort.SearchFloat64s(f, x) / pixels; f.holds(x) && stretch != last {
			kept = append(kept, x)
			last = stretch
		}
	}
	return kept
}

// extremes returns, in order, the indices of both ends of y, and of its lowest and highest value in each
// stretch of stride pixels.
func extremes(y []float64, starts []int, stride int) []int {
	keep := make([]int, 0, min(len(y), 2*len(starts)/stride+4))
	add := func(i int) {
		if len(keep) == 0 || i > keep[len(keep)-1] {
			keep = append(keep, i)
		}
	}
	add(0)
	for pixel := 0; pixel < len(starts)-1; pixel += stride {
		if start, end := starts[pixel], starts[min(pixel+stride, len(starts)-1)]; start < end {
			low, high := lowAndHigh(y[start:end])
			add(start + min(low, high))
			add(start + max(low, high))
		}
	}
	add(len(y) - 1)
	return keep
}

// lowAndHigh returns the indices of the least and the greatest value. Nearly all of a panel's time is spent
// here, so it avoids branches, which noise defeats: each value becomes an integer of the same order, whose
// last few bits are its index.
func lowAndHigh(y []float64) (low, high int) {
	index := int64(1)<<bits.Len(uint(len(y))) - 1
	words := unsafe.Slice((*int64)(unsafe.Pointer(&y[0])), len(y))
	key := func(word int64, i int) int64 { return (word^int64(uint64(word>>63)>>1))&^index | int64(i) }
	least := key(words[0], 0)
	most, i := least, 1
	for ; i+4 <= len(words); i += 4 {
		w := (*[4]int64)(words[i:])
		a, b, c, d := key(w[0], i), key(w[1], i+1), key(w[2], i+2), key(w[3], i+3)
		least, most = min(least, min(a, b), min(c, d)), max(most, max(a, b), max(c, d))
	}
	for ; i < len(words); i++ {
		least, most = min(least, key(words[i], i)), max(most, key(words[i], i))
	}
	return int(least & index), int(most & index)
}

// union merges two rising lists without repeats.
func union[T int | float64](a, b []T) []T {
	merged := make([]T, 0, len(a)+len(b))
	for len(a) > 0 || len(b) > 0 {
		if len(a) == 0 || len(b) > 0 && b[0] < a[0] {
			a, b = b, a
		}
		if len(merged) == 0 || merged[len(merged)-1] != a[0] {
			merged = append(merged, a[0])
		}
		a = a[1:]
	}
	return merged
}

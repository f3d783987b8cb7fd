package rollout

import (
	"math"
	"math/bits"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// results is a ring that takes episodes as they end, and gives them to a tally in the order of their numbers.
type results struct {
	next         int64 // the first episode that the tally lacks
	done, blewUp []bool
	lengths      []float32
	sums         [][]float32 // by metric
}

// open makes room for at least so many episodes, from first on.
func (r *results) open(first int64, room, metrics int) {
	room = 1 << bits.Len(uint(max(room, 1)-1))
	r.next, r.done, r.blewUp, r.lengths = first, zeroed(r.done, room), zeroed(r.blewUp, room), zeroed(r.lengths, room)
	r.sums = slices.Grow(r.sums[:0], metrics)[:metrics]
	for i := range r.sums {
		r.sums[i] = zeroed(r.sums[i], room)
	}
}

// limit is the first episode for which there is no room yet.
func (r *results) limit() int64 { return r.next + int64(len(r.done)) }

// put takes an episode, whose sums are ir.Lanes words apart.
func (r *results) put(episode uint32, length int, blewUp bool, sums []uint32) {
	at := int(episode) & (len(r.done) - 1)
	r.done[at], r.blewUp[at], r.lengths[at] = true, blewUp, float32(length)
	for i, values := range r.sums {
		values[at] = math.Float32frombits(sums[i*ir.Lanes])
	}
}

// flush adds the episodes up to the first that has not ended.
func (r *results) flush(t *Tally) {
	for {
		from := int(r.next) & (len(r.done) - 1)
		to := from
		for ; to < len(r.done) && r.done[to]; to++ {
			r.done[to] = false
			if r.blewUp[to] {
				t.blewUp++
			}
		}
		if to == from {
			return
		}
		t.add(r.lengths[from:to], func(metric int) []float32 { return r.sums[metric][from:to] })
		r.next += int64(to - from)
	}
}

package device

import (
	"cmp"
	"slices"

	"github.com/rollscope/rollscope/core/rollout"
)

// Span is a range of episode numbers.
type Span struct{ First, Count int64 }

// EpisodeQueue keeps each episode of a range in exactly one place: waiting, with a runner, or settled.
type EpisodeQueue struct {
	// Tally is of the settled episodes up to the first gap. It is nil if there are none.
	Tally *rollout.Tally

	whole   Span
	waiting []Span // in order
	beyond  map[int64]*rollout.Tally
}

// NewEpisodeQueue returns a queue in which all the episodes wait.
func NewEpisodeQueue(episodes Span) EpisodeQueue {
	return EpisodeQueue{whole: episodes, waiting: []Span{episodes}, beyond: map[int64]*rollout.Tally{}}
}

// Open reports whether any episodes are waiting.
func (q *EpisodeQueue) Open() bool { return len(q.waiting) > 0 }

// Take hands out the earliest episodes that are waiting, at most n of them. The queue must be open.
func (q *EpisodeQueue) Take(n int64) Span {
	next := &q.waiting[0]
	taken := Span{next.First, min(n, next.Count)}
	if *next = (Span{next.First + taken.Count, next.Count - taken.Count}); next.Count == 0 {
		q.waiting = q.waiting[1:]
	}
	return taken
}

// GiveBack lets episodes that were handed out wait again.
func (q *EpisodeQueue) GiveBack(s Span) {
	if s.Count > 0 {
		q.waiting = append(q.waiting, s)
		slices.SortFunc(q.waiting, func(a, b Span) int { return cmp.Compare(a.First, b.First) })
	}
}

// Settle takes the tally of the episodes from first on.
func (q *EpisodeQueue) Settle(first int64, tally *rollout.Tally) {
	q.beyond[first] = tally
	for {
		gap := q.gap()
		next := q.beyond[gap]
		if next == nil {
			return
		}
		if delete(q.beyond, gap); q.Tally == nil {
			q.Tally = next
		} else {
			q.Tally.Append(next)
		}
	}
}

// gap is the first episode that the tally lacks.
func (q *EpisodeQueue) gap() int64 { return q.whole.First + q.Progress().Done }

// Rewind lets all the episodes from the first gap on wait again, as after the loss of every runner.
func (q *EpisodeQueue) Rewind() {
	done := q.Progress().Done
	q.waiting = nil
	clear(q.beyond)
	q.GiveBack(Span{q.whole.First + done, q.whole.Count - done})
}

// Progress counts what a partial result would hold.
func (q *EpisodeQueue) Progress() rollout.Progress {
	if q.Tally == nil {
		return rollout.Progress{Total: q.whole.Count}
	}
	return q.Tally.Progress()
}

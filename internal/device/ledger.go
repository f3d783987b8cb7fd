package device

import (
	"cmp"
	"slices"

	"github.com/rollscope/rollscope/core/rollout"
)

// Span is a range of episode numbers.
type Span struct{ First, Count int64 }

// Ledger keeps each episode of a range in exactly one place: waiting, with a player, or settled.
type Ledger struct {
	// Tally is of the settled episodes up to the first gap. It is nil if there are none.
	Tally *rollout.Tally

	whole   Span
	waiting []Span // in order
	beyond  map[int64]*rollout.Tally
}

// NewLedger returns a ledger in which all the episodes wait.
func NewLedger(episodes Span) Ledger {
	return Ledger{whole: episodes, waiting: []Span{episodes}, beyond: map[int64]*rollout.Tally{}}
}

// Open reports whether any episodes are waiting.
func (l *Ledger) Open() bool { return len(l.waiting) > 0 }

// Take hands out the earliest episodes that are waiting, at most n of them. The ledger must be open.
func (l *Ledger) Take(n int64) Span {
	next := &l.waiting[0]
	taken := Span{next.First, min(n, next.Count)}
	if *next = (Span{next.First + taken.Count, next.Count - taken.Count}); next.Count == 0 {
		l.waiting = l.waiting[1:]
	}
	return taken
}

// GiveBack lets episodes that were handed out wait again.
func (l *Ledger) GiveBack(s Span) {
	if s.Count > 0 {
		l.waiting = append(l.waiting, s)
		slices.SortFunc(l.waiting, func(a, b Span) int { return cmp.Compare(a.First, b.First) })
	}
}

// Settle takes the tally of the episodes from first on.
func (l *Ledger) Settle(first int64, tally *rollout.Tally) {
	l.beyond[first] = tally
	for {
		gap := l.whole.First + l.Progress().Done
		next := l.beyond[gap]
		if next == nil {
			return
		}
		if delete(l.beyond, gap); l.Tally == nil {
			l.Tally = next
		} else {
			l.Tally.Append(next)
		}
	}
}

// Rewind lets all the episodes from the first gap on wait again, as after the loss of every player.
func (l *Ledger) Rewind() {
	done := l.Progress().Done
	l.waiting = nil
	clear(l.beyond)
	l.GiveBack(Span{l.whole.First + done, l.whole.Count - done})
}

// Progress counts what a partial result would hold.
func (l *Ledger) Progress() rollout.Progress {
	if l.Tally == nil {
		return rollout.Progress{Total: l.whole.Count}
	}
	return l.Tally.Progress()
}

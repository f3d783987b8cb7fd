package device

import (
	"cmp"
	"slices"

	"github.com/rollscope/rollscope/core/rollout"
)

// span is a range of episode numbers.
type span struct{ first, count int64 }

// ledger keeps each episode of a job in exactly one place: waiting, with a player, or settled.
type ledger struct {
	total   int64
	waiting []span         // in order
	tally   *rollout.Tally // of the settled episodes from 0 to the first gap; nil if there are none
	beyond  map[int64]*rollout.Tally
}

func newLedger(episodes int64) ledger {
	return ledger{total: episodes, waiting: []span{{0, episodes}}, beyond: map[int64]*rollout.Tally{}}
}

// open reports whether any episodes are waiting.
func (l *ledger) open() bool { return len(l.waiting) > 0 }

// take hands out the earliest episodes that are waiting, at most n of them.
func (l *ledger) take(n int64) span {
	if !l.open() {
		return span{}
	}
	next := &l.waiting[0]
	taken := span{next.first, min(n, next.count)}
	if *next = (span{next.first + taken.count, next.count - taken.count}); next.count == 0 {
		l.waiting = l.waiting[1:]
	}
	return taken
}

func (l *ledger) giveBack(s span) {
	l.waiting = append(l.waiting, s)
	slices.SortFunc(l.waiting, func(a, b span) int { return cmp.Compare(a.first, b.first) })
}

func (l *ledger) settle(s span, tally *rollout.Tally) {
	l.beyond[s.first] = tally
	for {
		done := l.progress().Done
		next := l.beyond[done]
		if next == nil {
			return
		}
		if delete(l.beyond, done); l.tally == nil {
			l.tally = next
		} else {
			l.tally.Append(next)
		}
	}
}

// progress counts what a partial result would hold.
func (l *ledger) progress() rollout.Progress {
	if l.tally == nil {
		return rollout.Progress{Total: l.total}
	}
	return l.tally.Progress()
}

package flat

import (
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/ir"
)

func TestATeamRunsEachCellOnceAndEachThreadAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		busy := make([]atomic.Bool, rapid.IntRange(1, 6).Draw(t, "threads"))
		team, failure := NewTeam(len(busy)), errors.New("failed")
		for range 5 {
			k := &ir.Kernel{Blocks: 40, Copies: rapid.IntRange(1, 3).Draw(t, "copies"), Body: []ir.Step{&ir.Dense{M: rapid.IntRange(1, 9000).Draw(t, "cost"), K: 1}}}
			blocks, failing := rapid.IntRange(0, k.Blocks).Draw(t, "blocks"), rapid.IntRange(0, 200).Draw(t, "failing")
			runs := make([]int, blocks*k.Copies)
			err := team.Spread(k, blocks, func(thread, first, end int) error {
				if busy[thread].Swap(true) {
					return errors.New("two goroutines are one thread")
				}
				defer busy[thread].Store(false)
				for cell := first; cell < end; cell++ {
					runs[cell]++
				}
				if first <= failing && failing < end {
					return failure
				}
				return nil
			})
			if failing < len(runs) && !errors.Is(err, failure) || failing >= len(runs) && (err != nil || slices.ContainsFunc(runs, func(n int) bool { return n != 1 })) {
				t.Fatalf("got %v, and the runs %v", err, runs)
			}
		}
	})
}

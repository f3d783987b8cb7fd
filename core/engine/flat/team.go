package flat

import (
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/rollscope/rollscope/core/engine/ir"
)

const (
	// threadWork is the least number of operations on whole blocks, a few microseconds of them, that repays another thread.
	threadWork = 20_000
	// patience is how often a thread looks for news before it sleeps: about a tenth of a millisecond. Training runs thousands of
	// short kernels a second, and waking a thread takes longer than most of them.
	patience = 200_000
)

// Team spreads kernels over threads. Its helpers start when there is work and end soon after, so it needs no closing.
// It serves one goroutine at a time, which is its thread 0.
type Team struct {
	job   atomic.Pointer[job]
	awake []atomic.Bool // by thread
}

// NewTeam has at most so many threads.
func NewTeam(threads int) *Team { return &Team{awake: make([]atomic.Bool, threads)} }

// job is one run of a kernel. Each thread has a share of neighbouring cells, the same in every kernel of that shape, so what it
// wrote is still in its cache. It then takes pieces of the others' shares, so a slow or absent thread holds up nobody.
type job struct {
	run    func(thread, first, end int) error
	shares []share
	piece  int
	few    int          // cells that are not worth taking from a thread at work, whose cache has their data
	left   atomic.Int64 // cells
	err    atomic.Pointer[error]
	done   chan struct{}
}

type share struct {
	next  atomic.Int64
	end   int
	begun atomic.Bool // by its own thread
	_     [44]byte    // a cache line of its own
}

// Spread calls run on ranges of cells that together cover the first blocks blocks of k. A cell's number is block·k.Copies + copy.
func (t *Team) Spread(k *ir.Kernel, blocks int, run func(thread, first, end int) error) error {
	if blocks < 0 || blocks > k.Blocks {
		panic(fmt.Sprintf("flat: kernel %s has no block %d", k.Name, blocks))
	}
	cells, cost := blocks*k.Copies, max(ir.Cost(k.Body), 1)
	threads := min(len(t.awake), cells, cells*cost/threadWork)
	if threads <= 1 {
		piece := max(1, 8*threadWork/cost) // Go cannot interrupt one
		for first := 0; first < cells; first += piece {
			if err := run(0, first, min(first+piece, cells)); err != nil {
				return err
			}
		}
		return nil
	}

	j := &job{run: run, shares: make([]share, threads), piece: max(1, threadWork/2/cost), few: 16 * threadWork / cost, done: make(chan struct{})}
	j.left.Store(int64(cells))
	for i := range j.shares {
		j.shares[i].next.Store(int64(i * cells / threads))
		j.shares[i].end = (i + 1) * cells / threads
	}
	t.job.Store(j)
	for thread := 1; thread < threads; thread++ {
		if !t.awake[thread].Load() && t.awake[thread].CompareAndSwap(false, true) {
			go t.help(thread)
		}
	}
	if j.work(0); !soon(func() bool { return j.left.Load() == 0 }) {
		<-j.done
	}
	if err := j.err.Load(); err != nil {
		return *err
	}
	return nil
}

// help works on each job that has a share for the thread, until there has been none for a while.
func (t *Team) help(thread int) {
	var last *job
	wanted := func() bool {
		j := t.job.Load()
		return j != last && thread < len(j.shares)
	}
	for {
		for soon(wanted) {
			if last = t.job.Load(); thread < len(last.shares) {
				last.work(thread)
			}
		}
		// A job that came just before this store has started no helper in this one's place.
		if t.awake[thread].Store(false); !wanted() || !t.awake[thread].CompareAndSwap(false, true) {
			return
		}
	}
}

func (j *job) work(thread int) {
	finished := 0
	j.shares[thread].begun.Store(true)
	for i := range j.shares {
		s := &j.shares[(thread+i)%len(j.shares)]
		for {
			if left := s.end - int(s.next.Load()); left <= 0 || i > 0 && left <= j.few && s.begun.Load() {
				break
			}
			first := int(s.next.Add(int64(j.piece))) - j.piece
			if end := min(first+j.piece, s.end); first < end {
				if err := j.run(thread, first, end); err != nil {
					j.err.CompareAndSwap(nil, new(err))
				}
				finished += end - first
			}
		}
	}
	if finished > 0 && j.left.Add(-int64(finished)) == 0 {
		close(j.done)
	}
}

// soon reports whether something happens within a thread's patience.
func soon(happened func() bool) bool {
	for i := 1; i <= patience; i++ {
		if happened() {
			return true
		}
		if i%(patience/8) == 0 {
			runtime.Gosched()
		}
	}
	return false
}

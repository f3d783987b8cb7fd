package python

import (
	"errors"
	"slices"
	"sync"
	"time"
)

// linger is how long a process with no copies is kept for the next use.
const linger = time.Minute

// A pool has the processes of one environment: at most one for each core, however many evaluations and sessions share them.
// An environment that crashes therefore takes no other with it.
type pool struct {
	host *Host

	mutex     sync.Mutex
	processes []*process
	resting   *time.Timer
	closed    bool
}

// take gives n different processes, the least busy ones. n is at most the cores.
func (pl *pool) take(n int) ([]*process, error) {
	pl.mutex.Lock()
	defer pl.mutex.Unlock()
	if pl.closed {
		return nil, errors.New("Rollscope is stopping") //nolint:staticcheck // it is a name
	}
	pl.processes = slices.DeleteFunc(pl.processes, func(p *process) bool { return !p.alive() })
	free := 0
	for _, p := range pl.processes {
		if p.groups == 0 {
			free++
		}
	}
	for ; free < n && len(pl.processes) < pl.host.Cores; free++ {
		p, err := start(pl.host)
		if err != nil {
			return nil, err
		}
		pl.processes = append(pl.processes, p)
	}
	idlest := slices.SortedStableFunc(slices.Values(pl.processes), func(a, b *process) int { return a.groups - b.groups })[:n]
	// All who hold several turns take them in the pool's order, so that none waits in a circle.
	taken := slices.DeleteFunc(slices.Clone(pl.processes), func(p *process) bool { return !slices.Contains(idlest, p) })
	for _, p := range taken {
		p.groups++
	}
	return taken, nil
}

func (pl *pool) giveBack(processes []*process) {
	pl.mutex.Lock()
	defer pl.mutex.Unlock()
	for _, p := range processes {
		p.groups--
	}
	if pl.resting != nil {
		pl.resting.Stop()
	}
	pl.resting = time.AfterFunc(linger, func() { pl.stop(false) })
}

// stop ends the processes that have no copies or, for good, all of them.
func (pl *pool) stop(forGood bool) {
	var stopping sync.WaitGroup
	defer stopping.Wait()
	pl.mutex.Lock()
	defer pl.mutex.Unlock()
	pl.closed = pl.closed || forGood
	pl.processes = slices.DeleteFunc(pl.processes, func(p *process) bool {
		if forGood || p.groups == 0 {
			stopping.Go(p.stop)
			return true
		}
		return false
	})
}

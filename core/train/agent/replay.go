package agent

import (
	"errors"

	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
)

// unseenError stands for the error of a transition that has not been trained on, and makes it all but sure to be drawn soon.
const unseenError = 100_000

// replay keeps the latest transitions (Lin, 1992). It draws them uniformly or, if Prioritised, in proportion to a power of
// their last error (Schaul, Quan, Antonoglou and Silver, 2016). Like SLM Lab's, it has no importance weights.
type replay struct {
	Memory
	*batch
	added  int64
	given  int64    // the first so many transitions are no longer Fresh
	places []uint32 // of the batch's transitions

	priorities sumTree
	unseen     float64       // the priority of a new transition
	deserved   program.Table // by the batch's transitions
}

func newReplay(b *Body) *replay {
	settings, w := b.agent.settings.Memory, b.world
	m := &replay{Memory: settings, batch: b.newPickedBatch(settings.Batch), places: make([]uint32, settings.Batch)}
	ring := int(min(int64(m.Capacity), w.Frames+int64(w.NumEnvs))) // all that the run can fill
	if m.Prioritised {
		m.priorities, m.unseen, m.deserved = newSumTree(ring), fold.Value(m.priority(graph.Const(unseenError))), m.list("priorities")
	}
	b.remember(m, ring, 1)
	return m
}

func (m *replay) held() int { return int(min(m.added, int64(m.body.ring))) }

func (m *replay) place(transition int64) int { return int(transition % int64(m.body.ring)) }

func (m *replay) next() (record int, cut bool) { return m.place(m.added), false }

func (m *replay) add() (due bool) {
	for range m.body.world.NumEnvs {
		i := m.place(m.added)
		if m.Prioritised {
			m.priorities.set(i, m.unseen)
		}
		m.added++
		due = due || m.added > m.Start && i%m.Every == 0
	}
	return due
}

func (m *replay) interrupt() {}

// draw makes a new batch, with replacement. Only the transitions' numbers pass to the back end.
func (m *replay) draw() {
	random := m.body.hostRandom()
	for i := range m.places {
		if m.Prioritised {
			m.places[i] = uint32(m.priorities.find(random.Float64()))
		} else {
			m.places[i] = random.Uint32N(uint32(m.held()))
		}
	}
	// Combined experience replay (Zhang and Sutton, 2017) makes sure that new transitions are used at once.
	if m.Fresh == 1 {
		m.given = m.added - 1
	}
	m.given = max(m.given, m.added-int64(m.held()))
	for n := min(int64(m.Fresh), m.added-m.given); n > 0; n-- {
		m.places[m.Batch-int(n)] = uint32(m.place(m.given))
		m.given++
	}
	m.body.agent.write(m.picks.ByLane(), m.places...)
}

// priority is what a transition with the given error deserves.
func (m *replay) priority(err graph.Float) graph.Float {
	return err.Abs().Plus(m.Epsilon).Log().Times(m.Alpha).Exp()
}

// noteError keeps a sample's error for prioritise.
func (m *replay) noteError(s sample, err graph.Float) {
	if m.Prioritised {
		s.note(m.deserved, m.priority(err))
	}
}

// prioritise gives the batch's transitions what their last errors deserve.
func (m *replay) prioritise() {
	if m.Prioritised {
		for i, priority := range m.read(m.deserved, m.Batch) {
			m.priorities.set(int(m.places[i]), float64(priority))
		}
	}
}

func (m *replay) archive(ar archive.Archive) {
	archive.Value(ar, "added", &m.added)
	archive.Value(ar, "given", &m.given)
	if m.added < 0 || m.given < 0 {
		ar.Fail(errors.New("its memory is damaged"))
		return
	}
	m.body.archiveTransitions(ar, m.held())
	if m.Prioritised {
		leaves := m.priorities.leaves()[:m.held()]
		ar.Doubles("priorities", &leaves, archive.Exactly(len(leaves)))
		for i := 0; ar.Loading() && i < len(leaves); i++ {
			m.priorities.set(i, leaves[i])
		}
	}
}

// sumTree is a complete binary tree in an array, whose node i is the sum of nodes 2i and 2i + 1.
type sumTree []float64

func newSumTree(leaves int) sumTree {
	size := 1
	for size < leaves {
		size *= 2
	}
	return make(sumTree, 2*size)
}

func (t sumTree) leaves() []float64 { return t[len(t)/2:] }

// set adds up the nodes above afresh, so the tree depends on its leaves and not on their history.
func (t sumTree) set(leaf int, value float64) {
	t.leaves()[leaf] = value
	for i := (len(t)/2 + leaf) / 2; i > 0; i /= 2 {
		t[i] = t[2*i] + t[2*i+1]
	}
}

// find returns the leaf in which the given share of the total falls. Rounding never leads it to a leaf of 0.
func (t sumTree) find(share float64) int {
	i, left := 1, float64(share*t[1])
	for i < len(t)/2 {
		if i *= 2; left >= t[i] && t[i+1] > 0 {
			left -= t[i]
			i++
		}
	}
	return i - len(t)/2
}

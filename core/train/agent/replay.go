package agent

import (
	"math/rand/v2"

	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// unseenError stands for the error of a transition that has not been trained on, and makes it all but sure to be drawn soon.
const unseenError = 100_000

// replay keeps the latest transitions (Lin, 1992). It draws them uniformly or, if Prioritised, in proportion to a power of
// their last error (Schaul, Quan, Antonoglou and Silver, 2016). Like SLM Lab's, it has no importance weights.
type replay struct {
	Memory
	width int
	data  []float32 // a ring of transitions
	added int64
	given int64 // the first so many transitions are no longer Fresh
	due   bool

	priorities sumTree
	unseen     float64 // the priority of a new transition
}

func newReplay(b *Body) *replay {
	m := &replay{Memory: b.agent.settings.Memory, width: b.width}
	if m.Prioritised {
		m.priorities, m.unseen = newSumTree(m.Capacity), nn.Constant(m.priority(graph.Const(unseenError)))
	}
	b.memory = m
	return m
}

func (m *replay) size() int { return len(m.data) / m.width }

func (m *replay) transition(i int) transition { return m.data[i*m.width:][:m.width] }

func (m *replay) add(transitions []transition) {
	m.due = false
	for _, r := range transitions {
		i := int(m.added % int64(m.Capacity))
		if i == m.size() {
			m.data = append(m.data, r...)
		}
		copy(m.transition(i), r)
		m.prioritise(i, m.unseen)
		m.added++
		m.due = m.due || m.added > m.Start && i%m.Every == 0
	}
}

// draw returns a batch, with replacement, and the place of each of its transitions.
func (m *replay) draw(random *rand.Rand) (transitions []transition, places []int) {
	transitions, places = make([]transition, m.Batch), make([]int, m.Batch)
	for i := range places {
		if m.Prioritised {
			places[i] = m.priorities.find(random.Float64())
		} else {
			places[i] = random.IntN(m.size())
		}
	}
	// Combined experience replay (Zhang and Sutton, 2017) makes sure that new transitions are used at once.
	if m.Fresh == 1 {
		m.given = m.added - 1
	}
	m.given = max(m.given, m.added-int64(m.size()))
	for n := min(int64(m.Fresh), m.added-m.given); n > 0; n-- {
		places[m.Batch-int(n)] = int(m.given % int64(m.Capacity))
		m.given++
	}
	for i, place := range places {
		transitions[i] = m.transition(place)
	}
	return transitions, places
}

// priority is what a transition with the given error deserves.
func (m *replay) priority(err graph.Float) graph.Float {
	if !m.Prioritised {
		return graph.Const(0)
	}
	return err.Abs().Plus(m.Epsilon).Log().Times(m.Alpha).Exp()
}

func (m *replay) prioritise(place int, priority float64) {
	if m.Prioritised {
		m.priorities.set(place, priority)
	}
}

func (m *replay) archive(ar archive.Archive) {
	archive.Value(ar, "added", &m.added)
	archive.Value(ar, "given", &m.given)
	ar.Floats("rows", &m.data, archive.Exactly(m.width*int(min(m.added, int64(m.Capacity)))))
	if m.Prioritised {
		leaves := m.priorities.leaves()[:m.size()]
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

package agent

import (
	"fmt"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/format/archive"
)

// memory says where in Body.transitions a body's experience goes, and when there is enough to train on.
type memory interface {
	// next is the record of the coming step's first transition, and whether that step is the last before training.
	next() (record int, cut bool)
	// add takes in that step, and reports whether training is due.
	add() (due bool)
	// interrupt is told that no copy will go on from its last transition.
	interrupt()
	archive(archive.Archive)
}

// onPolicy is experience that is used once and then forgotten. It is made of runs: transitions that one copy made in a row.
type onPolicy struct {
	*batch
	runs    sheet // the last record and the length of each
	count   int   // of the runs
	stride  int   // how many records apart a run's transitions are
	longest int
}

func newOnPolicy(b *Body) *onPolicy {
	settings, n := b.agent.settings.Memory, b.world.NumEnvs
	if settings.Episodic {
		count := settings.Every + n - 1
		most := min(count*b.world.MaxSteps, int(b.agent.info.Memory/16)/b.width()/b.agent.bodies, MaxTransitions)
		count = min(count, most)
		m := &onPolicy{batch: b.newBatch(most), runs: b.agent.sheet("runs", count, 2), stride: 1, longest: b.world.MaxSteps}
		b.remember(&episodes{onPolicy: m, every: settings.Every, unfinished: make([][]float32, n)}, most+n, count)
		return m
	}
	m := &onPolicy{batch: b.newBatch(settings.Every * n), runs: b.agent.sheet("runs", n, 2), count: n, stride: n, longest: settings.Every}
	b.remember(&horizon{onPolicy: m}, m.most, n)
	for lane := range n {
		m.runs.set(lane, 0, float32(m.most-n+lane), float32(m.longest))
	}
	b.agent.starts = append(b.agent.starts, m.runs.upload)
	return m
}

// horizon gathers the same number of steps of each copy, as [step][copy].
type horizon struct {
	*onPolicy
	steps int
}

func (m *horizon) next() (record int, cut bool) { return m.steps * m.stride, m.steps+1 == m.longest }

func (m *horizon) add() (due bool) {
	m.steps = (m.steps + 1) % m.longest
	return m.steps == 0
}

func (m *horizon) interrupt() {
	b := m.body
	for record := max(0, m.steps-1) * m.stride; record < m.steps*m.stride; record++ {
		b.agent.fail(b.agent.machine.Write(b.transitions.Buffer, record*b.width()+ended, ir.Words([]float32{1})))
	}
}

func (m *horizon) archive(ar archive.Archive) {
	b, width := m.body, m.body.width()
	if archive.Value(ar, "count", &m.steps); m.steps < 0 || m.steps >= m.longest {
		ar.Fail(fmt.Errorf("its memory has %d steps, which does not fit the spec", m.steps))
		return
	}
	if !ar.Lacks("rows") {
		b.archiveTransitions(ar, m.steps*m.stride)
		return
	}
	for lane := range m.stride { // version 1 kept each copy's apart
		var track []float32
		ar.Floats(fmt.Sprint("track", lane), &track, archive.Exactly(m.steps*width))
		for step := range len(track) / width {
			b.upload(step*m.stride+lane, track[step*width:][:width])
		}
	}
}

// episodes gathers whole episodes, one after another. When those end cannot be known in advance, so the host sorts them.
type episodes struct {
	*onPolicy
	every      int
	unfinished [][]float32 // of each copy
	ready      []float32
	finished   int
}

func (m *episodes) next() (record int, cut bool) { return m.most, false }

func (m *episodes) add() (due bool) {
	b, width := m.body, m.body.width()
	step := b.agent.read(b.transitions.Buffer, m.most*width, len(m.unfinished)*width)
	for lane, episode := range m.unfinished {
		episode = append(episode, step[lane*width:][:width]...)
		if step[lane*width+ended] == 1 {
			m.ready, episode, m.finished = append(m.ready, episode...), episode[:0], m.finished+1
		}
		m.unfinished[lane] = episode
	}
	if m.size = len(m.ready) / width; m.size > m.most {
		b.agent.fail(fmt.Errorf("the episodes of one batch have over %d steps, which is all that a memory holds: "+
			"lower agent.algorithm.training_frequency or env.max_t", m.most))
	}
	if m.finished < m.every || b.agent.err != nil {
		return false
	}
	clear(m.runs.words)
	m.count = 0
	for first, last := 0, 0; last < m.size && m.count < len(m.runs.words)/2; last++ {
		if m.ready[last*width+ended] == 1 {
			m.runs.set(m.count, 0, float32(last), float32(last+1-first))
			first, m.count = last+1, m.count+1
		}
	}
	m.runs.upload()
	b.upload(0, m.ready)
	m.ready, m.finished = m.ready[:0], 0
	return true
}

func (m *episodes) interrupt() { clear(m.unfinished) }

func (m *episodes) archive(ar archive.Archive) {
	archive.Value(ar, "count", &m.finished)
	ar.Floats("ready", &m.ready, archive.Rows(m.body.width()))
	for lane := range m.unfinished {
		ar.Floats(fmt.Sprint("track", lane), &m.unfinished[lane], archive.Rows(m.body.width()))
	}
}

// remember gives the body its memory, and a table with a ring of records. Those after it take what the spare lanes of a kernel write.
func (b *Body) remember(m memory, ring, lanes int) {
	b.memory, b.ring = m, ring
	b.transitions = b.agent.builder.Table("transitions", ring+ir.Blocks(lanes)*ir.Lanes, b.width())
}

func (b *Body) upload(record int, transitions []float32) {
	b.agent.fail(b.agent.machine.Write(b.transitions.Buffer, record*b.width(), ir.Words(transitions)))
}

// archiveTransitions lists the first records.
func (b *Body) archiveTransitions(ar archive.Archive, records int) {
	ar.Buffer("rows", b.agent.machine, b.transitions.Buffer, records*b.width())
}

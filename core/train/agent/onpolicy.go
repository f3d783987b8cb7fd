package agent

import (
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/format/archive"
)

// memory keeps a body's experience.
type memory interface {
	// add takes one step's rows, one for each copy.
	add(rows []row)
	archive(archive.Archive)
}

// onPolicy keeps experience until it has been used once.
type onPolicy struct {
	Memory
	width  int
	tracks [][]float32 // each copy's rows that are not ready yet
	ready  []float32
	count  int // episodes or steps since the last trigger
}

// trainOnPolicy gives b a memory that passes its rows to train whenever enough have gathered, and then forgets them.
// The rows of each copy are together and in order.
func (b *Body) trainOnPolicy(train func(rows []row)) {
	m := &onPolicy{Memory: b.agent.settings.Memory, width: b.width, tracks: make([][]float32, b.world.Copies)}
	b.memory = m
	b.learn = func() {
		if m.count < m.Every {
			return
		}
		var rows []row
		for r := range slices.Chunk(m.ready, m.width) {
			rows = append(rows, r)
		}
		train(rows)
		m.ready, m.count = m.ready[:0], 0
		b.triggers++
	}
}

// onPolicyLanes is how many rows a pass over the memory should take at a time.
func (b *Body) onPolicyLanes() int {
	if m := b.agent.settings.Memory; !m.Episodic {
		return m.Every * b.world.Copies
	}
	return 64
}

func (m *onPolicy) add(rows []row) {
	if !m.Episodic {
		m.count++
	}
	for lane, r := range rows {
		track := append(m.tracks[lane], r...) //nolint:gocritic // it is stored below
		if m.Episodic && r[ended] == 1 {
			m.count++
		}
		if m.Episodic && r[ended] == 1 || !m.Episodic && m.count == m.Every {
			track[len(track)-m.width+ended] = 1
			m.ready, track = append(m.ready, track...), track[:0]
		}
		m.tracks[lane] = track
	}
}

func (m *onPolicy) archive(ar archive.Archive) {
	archive.Value(ar, "count", &m.count)
	ar.Floats("ready", &m.ready, archive.Rows(m.width))
	for lane := range m.tracks {
		ar.Floats(fmt.Sprint("track", lane), &m.tracks[lane], archive.Rows(m.width))
	}
}

// estimateAdvantages sets each row's advantage and target by generalised advantage estimation (Schulman, Moritz, Levine,
// Jordan and Abbeel, 2016, equation 16), given the value of each row's state and next state.
//
// A terminal state is worth nothing. Where a run of rows ends in any other way (a time limit, the end of the batch) the next
// state's value stands for the rest. With λ = 1 the target is the n-step return, and with values of 0 the plain return.
func estimateAdvantages(rows []row, values, next []float32, gamma, lambda float64) {
	later := 0.0
	for i, r := range slices.Backward(rows) {
		delta := float64(r[reward]) + float64(gamma*float64(next[i]*(1-r[terminated]))) - float64(values[i])
		later = delta + float64(gamma*lambda*later*float64(1-r[ended]))
		r[advantage], r[target] = float32(later), float32(later+float64(values[i]))
	}
}

// standardise subtracts the mean from the advantages and divides them by their sample deviation, as far as settings ask.
func standardise(rows []row, settings Settings) {
	if len(rows) < 2 {
		return
	}
	var mean, squares float64
	for _, r := range rows {
		mean += float64(r[advantage])
	}
	mean /= float64(len(rows))
	for _, r := range rows {
		squares += float64((float64(r[advantage]) - mean) * (float64(r[advantage]) - mean))
	}
	std := math.Sqrt(squares/float64(len(rows)-1)) + 1e-8
	if !settings.Centre {
		mean = 0
	}
	if !settings.Scale {
		std = 1
	}
	for _, r := range rows {
		r[advantage] = float32((float64(r[advantage]) - mean) / std)
	}
}

package agent

import (
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/format/archive"
)

// memory keeps a body's experience.
type memory interface {
	// add takes one step's transitions, one for each instance.
	add(transitions []transition)
	archive(archive.Archive)
}

// onPolicy keeps experience until it has been used once.
type onPolicy struct {
	Memory
	width        int
	trajectories [][]float32 // each instance's transitions that are not ready yet
	ready        []float32
	count        int // episodes or steps since the last trigger
}

// trainOnPolicy gives b a memory that passes its transitions to train whenever enough have gathered, and then forgets them.
// The transitions of each instance are together and in order.
func (b *Body) trainOnPolicy(train func(transitions []transition)) {
	m := &onPolicy{Memory: b.agent.settings.Memory, width: b.width, trajectories: make([][]float32, b.world.NumEnvs)}
	b.memory = m
	b.learn = func() {
		if m.count < m.Every {
			return
		}
		var transitions []transition
		for r := range slices.Chunk(m.ready, m.width) {
			transitions = append(transitions, r)
		}
		train(transitions)
		m.ready, m.count = m.ready[:0], 0
		b.triggers++
	}
}

// onPolicyLanes is how many transitions a pass over the memory should take at a time.
func (b *Body) onPolicyLanes() int {
	if m := b.agent.settings.Memory; !m.Episodic {
		return m.Every * b.world.NumEnvs
	}
	return 64
}

func (m *onPolicy) add(transitions []transition) {
	if !m.Episodic {
		m.count++
	}
	for lane, r := range transitions {
		trajectory := append(m.trajectories[lane], r...) //nolint:gocritic // it is stored below
		if m.Episodic && r[ended] == 1 {
			m.count++
		}
		if m.Episodic && r[ended] == 1 || !m.Episodic && m.count == m.Every {
			trajectory[len(trajectory)-m.width+ended] = 1
			m.ready, trajectory = append(m.ready, trajectory...), trajectory[:0]
		}
		m.trajectories[lane] = trajectory
	}
}

func (m *onPolicy) archive(ar archive.Archive) {
	archive.Value(ar, "count", &m.count)
	ar.Floats("ready", &m.ready, archive.Rows(m.width))
	for lane := range m.trajectories {
		ar.Floats(fmt.Sprint("track", lane), &m.trajectories[lane], archive.Rows(m.width))
	}
}

// estimateAdvantages sets each transition's advantage and target by generalised advantage estimation (Schulman, Moritz, Levine,
// Jordan and Abbeel, 2016, equation 16), given the value of each transition's state and next state.
//
// A terminal state is worth nothing. Where a run of transitions ends in any other way (a time limit, the end of the batch) the next
// state's value stands for the rest. With λ = 1 the target is the n-step return, and with values of 0 the plain return.
func estimateAdvantages(transitions []transition, values, next []float32, gamma, lambda float64) {
	later := 0.0
	for i, r := range slices.Backward(transitions) {
		delta := float64(r[reward]) + float64(gamma*float64(next[i]*(1-r[terminated]))) - float64(values[i])
		later = delta + float64(gamma*lambda*later*float64(1-r[ended]))
		r[advantage], r[target] = float32(later), float32(later+float64(values[i]))
	}
}

// standardise subtracts the mean from the advantages and divides them by their sample deviation, as far as settings ask.
func standardise(transitions []transition, settings Settings) {
	if len(transitions) < 2 {
		return
	}
	var mean, squares float64
	for _, r := range transitions {
		mean += float64(r[advantage])
	}
	mean /= float64(len(transitions))
	for _, r := range transitions {
		squares += float64((float64(r[advantage]) - mean) * (float64(r[advantage]) - mean))
	}
	std := math.Sqrt(squares/float64(len(transitions)-1)) + 1e-8
	if !settings.Centre {
		mean = 0
	}
	if !settings.Scale {
		std = 1
	}
	for _, r := range transitions {
		r[advantage] = float32((float64(r[advantage]) - mean) / std)
	}
}

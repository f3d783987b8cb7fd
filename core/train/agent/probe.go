package agent

import (
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/policy"
)

// Probe holds what a lesson measures inside an algorithm. Measuring leaves the training's bits as they are, and is not saved.
type Probe struct {
	// Wanted asks the next update for the figures that follow, and is cleared by it. It needs Settings.Probed.
	Wanted bool
	// Variance and BaselineVariance are REINFORCE's: of one episode's gradient, summed over the weights. Both are of the same
	// episodes, with the raw returns and with the returns less their mean.
	Variance, BaselineVariance float64
	// Shift is PPO's: the mean of |ratio − 1| over a batch, once all its epochs are over.
	Shift float64

	// Terminations counts the episodes that ended before their time limit, as of the last Report or Policy.
	Terminations int64
}

// probe calls measure if that is wanted now, and then gives back the random numbers' clock.
func (b *Body) probe(measure func()) {
	if b.Probe.Wanted && b.agent.settings.Probed {
		ticks := b.counters[tickCounter]
		measure()
		b.counters[tickCounter], b.Probe.Wanted = ticks, false
	}
}

// probeVariance takes whole episodes whose advantages are their returns.
func (m *onPolicy) probeVariance(policy *learner, standard standardiser) {
	b := m.body
	b.probe(func() {
		standard.measure()
		mean := b.agent.read(standard.words.Buffer, meanWord, 1)[0]
		variance := func(baseline float32) float64 {
			b.agent.write(standard.words, ir.Words([]float32{shiftWord: baseline, scaleWord: 1})...)
			return m.episodeVariance(policy)
		}
		b.Probe.Variance, b.Probe.BaselineVariance = variance(0), variance(mean)
	})
}

// episodeVariance is the sample variance of the gradient of an episode's summed loss, added up over the weights.
func (m *onPolicy) episodeVariance(policy *learner) float64 {
	a, sum, size := m.body.agent, policy.network.optimiser.Gradient.View, m.size
	defer func() { m.first, m.size = 0, size }()
	nothing, totals := make([]uint32, sum.Len), make([]float64, sum.Len)
	episodes, squares := float64(m.count), 0.0
	for episode := range m.count {
		run := m.runs.get(nil, episode)
		m.first, m.size = int(run[0]+1-run[1]), int(run[1])
		policy.gather()
		for i, mean := range a.read(sum.Buffer, 0, sum.Len) {
			g := float64(float64(mean) * float64(m.size))
			totals[i], squares = totals[i]+g, squares+float64(g*g)
		}
		a.write(sum, nothing...)
	}
	for _, total := range totals {
		squares -= total * total / episodes
	}
	return squares / (episodes - 1)
}

// shiftProbe compiles the measure of how far an update has moved the policy.
func (m *onPolicy) shiftProbe() func() {
	b := m.body
	if !b.agent.settings.Probed {
		return func() {}
	}
	ratios := m.list("ratios")
	setRatios := m.pass("shift", func(k *program.Body, s sample) {
		s.note(ratios, probabilityRatio(b.distribution(b.actor.online(k, b, s.observation())), s))
	})
	return func() {
		b.probe(func() {
			setRatios()
			sum := 0.0
			for _, ratio := range m.read(ratios, m.size) {
				sum += math.Abs(float64(ratio) - 1)
			}
			b.Probe.Shift = sum / float64(m.size)
		})
	}
}

// State is that of the body's first copy of the environment.
func (b *Body) State() []float32 {
	b.envs.state.download()
	state := b.envs.state.get(nil, 0)
	return state[:len(state)-1]
}

// Action is what the first copy did in the last step, before a continuous action is scaled and bounded.
func (b *Body) Action() float32 {
	return b.agent.read(b.transitions.Buffer, int(b.counters[recordCounter])*b.width()+b.actionField(), 1)[0]
}

// Gamma is the agent's discount.
func (b *Body) Gamma() float64 { return b.agent.settings.Gamma }

// Critic is the network that gives a state's value, or nil if the algorithm has none of its own.
func (b *Body) Critic() []policy.Layer {
	for _, n := range b.agent.networks {
		if algorithm := b.agent.settings.Algorithm; n.name == "critic" && algorithm != SAC {
			return n.export(b, 1)
		}
	}
	return nil
}

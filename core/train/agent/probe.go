package agent

import (
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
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

	// Terminations counts the episodes that ended before their time limit.
	Terminations int64
}

// probing reports whether to measure now. If so, restore must be called afterwards, which gives back the random numbers' clock.
func (b *Body) probing() (restore func(), ok bool) {
	if !b.Probe.Wanted || !b.agent.settings.Probed {
		return nil, false
	}
	ticks := b.ticks
	return func() { b.ticks, b.Probe.Wanted = ticks, false }, true
}

// probeVariance takes whole episodes whose advantages are still their returns.
func (b *Body) probeVariance(policy learner, transitions []transition) {
	restore, ok := b.probing()
	if !ok {
		return
	}
	defer restore()
	transitions = cloneTransitions(transitions)
	b.Probe.Variance = policy.episodeVariance(transitions)
	standardise(transitions, Settings{Centre: true})
	b.Probe.BaselineVariance = policy.episodeVariance(transitions)
}

// episodeVariance is the sample variance of the gradient of an episode's summed loss, added up over the weights.
func (l learner) episodeVariance(transitions []transition) float64 {
	a, sum := l.body.agent, l.network.optimiser.Gradient.View
	words, totals := make([]uint32, sum.Len), make([]float64, sum.Len)
	var episodes, squares float64
	for first, last := 0, 0; last < len(transitions); last++ {
		if transitions[last][ended] == 0 {
			continue
		}
		l.run(transitions[first:last+1], func(int, []float32) {})
		a.fail(a.machine.Read(sum.Buffer, 0, words))
		for i, mean := range ir.Floats(words) {
			g := float64(float64(mean) * float64(last+1-first))
			totals[i], squares = totals[i]+g, squares+float64(g*g)
		}
		clear(words)
		a.write(sum, words...)
		first, episodes = last+1, episodes+1
	}
	for _, total := range totals {
		squares -= total * total / episodes
	}
	return squares / (episodes - 1)
}

// shiftProbe compiles the measure of how far an update has moved the policy.
func (b *Body) shiftProbe() func(transitions []transition) {
	if !b.agent.settings.Probed {
		return func([]transition) {}
	}
	ratios := b.pass("shift", b.onPolicyLanes(), 1, func(k *program.Body, s sample) []graph.Float {
		return []graph.Float{probabilityRatio(b.distribution(b.actor.online(k, b, s.observation)), s)}
	})
	return func(transitions []transition) {
		if restore, ok := b.probing(); ok {
			defer restore()
			sum := 0.0
			ratios.run(transitions, func(_ int, results []float32) { sum += math.Abs(float64(results[0]) - 1) })
			b.Probe.Shift = sum / float64(len(transitions))
		}
	}
}

// State is that of the body's first instance of the environment.
func (b *Body) State() []float32 {
	b.envs.state.download()
	state := b.envs.state.get(nil, 0)
	return state[:len(state)-1]
}

// Action is what the first instance did in the last step, before a continuous action is scaled and bounded.
func (b *Body) Action() float32 { return b.envs.transitions[0][fields+2*b.observations] }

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

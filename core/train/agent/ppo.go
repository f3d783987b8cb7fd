package agent

import (
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// attachPPO makes b learn by proximal policy optimisation (Schulman, Wolski, Dhariwal, Radford and Klimov, 2017). It takes
// many steps on each batch, and stops rewarding a change in an action's probability once that is more than a fraction ε.
func attachPPO(b *Body) {
	settings, epsilon := b.agent.settings, b.variable(clipVariable)
	memory := newOnPolicy(b)
	minibatches := newShuffle(memory.batch, settings.Minibatch)
	scope := memory.batch
	if settings.StandardiseEachMinibatch {
		scope = minibatches.batch
	}
	standard := scope.standardiser()

	policyLoss := func(pi nn.Distribution, s sample) graph.Float { // equation 7 and the entropy bonus of equation 9
		ratio, advantage := probabilityRatio(pi, s), standard.advantage(s)
		clipped := ratio.Clamp(epsilon.Neg().Plus(1), epsilon.Plus(1))
		surrogate := graph.Min(clipped.Mul(advantage), ratio.Mul(advantage))
		return surrogate.Add(pi.Entropy().Mul(b.variable(entropyVariable))).Neg()
	}
	valueLoss := b.valueLoss
	if settings.ClipValue {
		valueLoss = func(value graph.Float, s sample) graph.Float {
			old, goal := s.field(oldValue), s.field(target)
			clipped := old.Add(value.Sub(old).Clamp(epsilon.Neg(), epsilon))
			return graph.Max(clipped.Sub(goal).Square(), value.Sub(goal).Square()).Times(settings.ValueWeight / 2)
		}
	}
	ac := newActorCritic(memory, minibatches.batch, policyLoss, valueLoss)
	probeShift := memory.shiftProbe()

	b.train = func() {
		ac.estimate()
		if !settings.StandardiseEachMinibatch {
			standard.measure()
		}
		for range settings.Epochs {
			for range minibatches.epoch {
				if settings.StandardiseEachMinibatch {
					standard.measure()
				}
				ac.step()
			}
		}
		probeShift()
	}
}

// probabilityRatio says how much likelier a sample's action is now than when it was taken.
func probabilityRatio(pi nn.Distribution, s sample) graph.Float {
	return pi.LogProbability(s.action()).Sub(s.field(logProbability)).Clamp(graph.Const(-20), graph.Const(20)).Exp()
}

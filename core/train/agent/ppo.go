package agent

import (
	"slices"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// attachPPO makes b learn by proximal policy optimisation (Schulman, Wolski, Dhariwal, Radford and Klimov, 2017). It takes
// many steps on each batch, and stops rewarding a change in an action's probability once that is more than a fraction ε.
func attachPPO(b *Body) {
	settings, epsilon := b.agent.settings, b.variable(clipVariable)

	policyLoss := func(pi nn.Distribution, s sample) graph.Float { // equation 7 and the entropy bonus of equation 9
		ratio := probabilityRatio(pi, s)
		clipped := ratio.Clamp(epsilon.Neg().Plus(1), epsilon.Plus(1))
		surrogate := graph.Min(clipped.Mul(s.Float(advantage)), ratio.Mul(s.Float(advantage)))
		return surrogate.Add(pi.Entropy().Mul(b.variable(entropyVariable))).Neg()
	}
	valueLoss := b.valueLoss
	if settings.ClipValue {
		valueLoss = func(value graph.Float, s sample) graph.Float {
			old, goal := s.Float(oldValue), s.Float(target)
			clipped := old.Add(value.Sub(old).Clamp(epsilon.Neg(), epsilon))
			return graph.Max(clipped.Sub(goal).Square(), value.Sub(goal).Square()).Times(settings.ValueWeight / 2)
		}
	}
	minibatch := min(roundUp(settings.Minibatch, b.world.NumEnvs), b.onPolicyLanes())
	ac := newActorCritic(b, minibatch, policyLoss, valueLoss)
	probeShift := b.shiftProbe()

	b.trainOnPolicy(func(transitions []transition) {
		ac.estimate(transitions)
		standardise(transitions, settings)
		var loss, entropy, steps float64
		for range settings.Epochs {
			b.hostRandom().Shuffle(len(transitions), func(i, j int) { transitions[i], transitions[j] = transitions[j], transitions[i] })
			for part := range slices.Chunk(transitions, minibatch) {
				if settings.StandardiseEachMinibatch && len(part) < len(transitions) {
					part = cloneTransitions(part)
					standardise(part, settings)
				}
				l, e := ac.step(part)
				loss, entropy, steps = loss+l, entropy+e, steps+1
			}
		}
		b.Status.Loss, b.Status.Entropy = loss/steps, entropy/steps
		probeShift(transitions)
	})
}

// probabilityRatio says how much likelier a sample's action is now than when it was taken.
func probabilityRatio(pi nn.Distribution, s sample) graph.Float {
	return pi.LogProbability(s.action.Floats()).Sub(s.Float(logProbability)).Clamp(graph.Const(-20), graph.Const(20)).Exp()
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func cloneTransitions(transitions []transition) []transition {
	return slices.Collect(slices.Chunk(slices.Concat(transitions...), len(transitions[0])))
}

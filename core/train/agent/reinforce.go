package agent

import (
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// attachReinforce makes b learn by REINFORCE (Williams, 1992): each action becomes likelier in proportion to the return that
// followed it. The baseline, if there is one, is the mean return of the batch.
func attachReinforce(b *Body) {
	settings := b.agent.settings
	b.actor = b.agent.network("policy", settings.Actor, actionEnds(0))
	policy := b.learner(b.actor, b.onPolicyLanes(), 2, func(k *program.Body, s sample) []graph.Float {
		pi := b.distribution(b.actor.online(k, b, s.observation))
		return []graph.Float{b.policyGradientLoss(pi, s), pi.Entropy()}
	})

	b.trainOnPolicy(func(transitions []transition) {
		noValues := make([]float32, len(transitions))
		estimateAdvantages(transitions, noValues, noValues, settings.Gamma, 1)
		b.probeVariance(policy, transitions)
		standardise(transitions, settings)
		means := policy.step(transitions, nil)
		b.Status.Loss, b.Status.Entropy = means[0], means[1]
	})
}

// policyGradientLoss is −A·ln π(a|s), less a bonus for entropy.
func (b *Body) policyGradientLoss(pi nn.Distribution, s sample) graph.Float {
	gain := pi.LogProbability(s.action.Floats()).Mul(s.Float(advantage)).Times(b.agent.settings.PolicyWeight)
	return gain.Add(pi.Entropy().Mul(b.variable(entropyVariable))).Neg()
}

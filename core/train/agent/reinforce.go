package agent

import (
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// attachReinforce makes b learn by REINFORCE (Williams, 1992): each action becomes likelier in proportion to the return that
// followed it. The baseline, if there is one, is the mean return of the batch.
func attachReinforce(b *Body) {
	settings, memory := b.agent.settings, newOnPolicy(b)
	returns, standard := memory.estimator(settings.Gamma, 1), memory.standardiser()
	b.actor = b.agent.network("policy", settings.Actor, actionEnds(0))
	policy := memory.learner(b.actor, func(k *program.Body, s sample) []graph.Float {
		pi := b.distribution(b.actor.online(k, b, s.observation()))
		return []graph.Float{standard.policyGradientLoss(pi, s), pi.Entropy()}
	})

	b.train = func() {
		returns()
		memory.probeVariance(policy, standard)
		standard.measure()
		policy.restart()
		policy.step()
	}
	b.report = func(s *Status) {
		means := policy.means()
		s.Loss, s.Entropy = means[0], means[1]
	}
}

// policyGradientLoss is −A·ln π(a|s), less a bonus for entropy.
func (z standardiser) policyGradientLoss(pi nn.Distribution, s sample) graph.Float {
	gain := pi.LogProbability(s.action()).Mul(z.advantage(s)).Times(s.body.agent.settings.PolicyWeight)
	return gain.Add(pi.Entropy().Mul(s.body.variable(entropyVariable))).Neg()
}

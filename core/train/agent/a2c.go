package agent

import (
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// attachActorCritic makes b learn by advantage actor-critic (Mnih et al., 2016). It is REINFORCE with a critic, whose values
// are both the baseline and a stand-in for the returns that lie beyond the batch.
func attachActorCritic(b *Body) {
	ac := newActorCritic(b, b.onPolicyLanes(), b.policyGradientLoss, b.valueLoss)
	b.trainOnPolicy(func(transitions []transition) {
		ac.estimate(transitions)
		standardise(transitions, b.agent.settings)
		b.Status.Loss, b.Status.Entropy = ac.step(transitions)
	})
}

// oldValue is the field that keeps the critic's value of a state from before the update.
const oldValue = extra

// valueLoss is the critic's distance from its target.
func (b *Body) valueLoss(value graph.Float, s sample) graph.Float {
	settings, goal := b.agent.settings, s.Float(target)
	if settings.NormaliseTargets {
		scale, bound := b.variable(targetScaleVariable), graph.Const(10)
		value, goal = value.Div(scale).Clamp(bound.Neg(), bound), goal.Div(scale).Clamp(bound.Neg(), bound)
	}
	return settings.Critic.Loss.of(value, goal).Times(settings.ValueWeight)
}

// actorCritic is a policy and a value function, as two networks or as one with two heads.
type actorCritic struct {
	body     *Body
	values   *pass
	learners []learner // the actor's first, whose second result is the entropy
}

func newActorCritic(
	b *Body, lanes int, policyLoss func(nn.Distribution, sample) graph.Float, valueLoss func(graph.Float, sample) graph.Float,
) actorCritic {
	settings, ac := b.agent.settings, actorCritic{body: b}
	last := func(outputs []graph.Float) graph.Float { return outputs[len(outputs)-1] }
	var critic *network
	if settings.Shared {
		b.actor = b.agent.network("network", settings.Actor, actionEnds(1))
		critic = b.actor
	} else {
		b.actor = b.agent.network("actor", settings.Actor, actionEnds(0))
		critic = b.agent.network("critic", settings.Critic, func(e *envs.Environment) (inputs, outputs, logStds int) {
			return e.Observations, 1, 0
		})
	}

	ac.values = b.pass("values", b.onPolicyLanes(), 2, func(k *program.Body, s sample) []graph.Float {
		var next graph.Float
		if settings.Bootstrap {
			next = last(critic.online(k, b, s.next))
		}
		return []graph.Float{last(critic.online(k, b, s.observation)), next}
	})
	ac.learners = append(ac.learners, b.learner(b.actor, lanes, 2, func(k *program.Body, s sample) []graph.Float {
		outputs := b.actor.online(k, b, s.observation)
		pi := b.distribution(outputs)
		loss := policyLoss(pi, s)
		if settings.Shared {
			loss = loss.Add(valueLoss(last(outputs), s))
		}
		return []graph.Float{loss, pi.Entropy()}
	}))
	if !settings.Shared {
		ac.learners = append(ac.learners, b.learner(critic, lanes, 1, func(k *program.Body, s sample) []graph.Float {
			return []graph.Float{valueLoss(last(critic.online(k, b, s.observation)), s)}
		}))
	}
	return ac
}

// estimate sets each transition's advantage, target and oldValue.
func (ac actorCritic) estimate(transitions []transition) {
	values, next := make([]float32, len(transitions)), make([]float32, len(transitions))
	ac.values.run(transitions, func(i int, results []float32) {
		values[i], next[i], transitions[i][oldValue] = results[0], results[1], results[0]
	})
	estimateAdvantages(transitions, values, next, ac.body.agent.settings.Gamma, ac.body.agent.settings.Lambda)
}

// step updates the actor and the critic once.
func (ac actorCritic) step(transitions []transition) (loss, entropy float64) {
	if b := ac.body; b.agent.settings.NormaliseTargets {
		for _, r := range transitions {
			b.targets.add(r[target])
		}
		b.variables[targetScaleVariable] = float32(max(b.targets.std(0), 1))
	}
	means := ac.learners[0].step(transitions, nil)
	for _, critic := range ac.learners[1:] {
		means[0] += critic.step(transitions, nil)[0]
	}
	return means[0], means[1]
}

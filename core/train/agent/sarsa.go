package agent

import (
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// attachSARSA makes b learn by semi-gradient SARSA (Rummery and Niranjan, 1994): Q(s, a) moves towards r + γ·Q(s′, a′), where
// a′ is the action that the exploring policy really took next.
func attachSARSA(b *Body) {
	const nextAction = extra
	settings := b.agent.settings
	q := b.actionValues()
	targets := b.pass("targets", b.onPolicyLanes(), 1, func(k *program.Body, s sample) []graph.Float {
		next := q.online(k, b, s.next)
		// Where the transitions end without terminating no next action was recorded, so one is drawn as it would have been.
		action := graph.Where(s.Float(ended).Equal(graph.Const(0)), s.Float(nextAction), b.explore(next, b.random(useLoss))[0])
		return []graph.Float{s.backup(settings.Gamma, nn.Pick(next, action))}
	})
	fit := b.learner(q, b.onPolicyLanes(), 1, func(k *program.Body, s sample) []graph.Float {
		return []graph.Float{q.Loss.of(nn.Pick(q.online(k, b, s.observation), s.action.Float(0)), s.Float(target))}
	})

	b.trainOnPolicy(func(transitions []transition) {
		for i, next := range transitions[1:] {
			transitions[i][nextAction] = next[b.width-1]
		}
		targets.run(transitions, func(i int, results []float32) { transitions[i][target] = results[0] })
		b.Status.Loss = fit.step(transitions, nil)[0]
	})
}

// actionValues makes b act by a network that gives the value of each action.
func (b *Body) actionValues() *network {
	stateValues := 0
	if b.agent.settings.Actor.Dueling {
		stateValues = 1
	}
	b.actor, b.head = b.agent.network("Q-network", b.agent.settings.Actor, actionEnds(stateValues)), policy.Argmax
	return b.actor
}

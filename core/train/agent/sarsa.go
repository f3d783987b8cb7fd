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
	settings, memory := b.agent.settings, newOnPolicy(b)
	q, targets := b.actionValues(), memory.list("targets")
	setTargets := memory.pass("targets", func(k *program.Body, s sample) {
		next, taken := q.online(k, b, s.next()), b.transitions.Float(s.record.Add(graph.ConstUint(uint32(memory.stride))), b.actionField())
		// Where the transitions end without terminating no next action was recorded, so one is drawn as it would have been.
		action := graph.Where(s.field(ended).Equal(graph.Const(0)), taken, b.explore(next, s.random(useLoss))[0])
		s.note(targets, s.backup(settings.Gamma, nn.Pick(next, action)))
	})
	fit := memory.learner(q, func(k *program.Body, s sample) []graph.Float {
		return []graph.Float{q.Loss.of(nn.Pick(q.online(k, b, s.observation()), s.action()[0]), s.noted(targets))}
	})

	b.train = func() {
		setTargets()
		fit.restart()
		fit.step()
	}
	b.report = func(s *Status) { s.Loss = fit.means()[0] }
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

package agent

import (
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// attachDQN makes b learn by deep Q-learning: on transitions replayed from memory, Q(s, a) moves towards r + γ·v(s′).
// The variants differ in v.
func attachDQN(b *Body) {
	settings, memory := b.agent.settings, newReplay(b)
	q := b.actionValues()
	if settings.Algorithm != VanillaDQN {
		q.withTarget()
	}
	targets := memory.list("targets")
	setTargets := memory.pass("targets", func(k *program.Body, s sample) {
		var value graph.Float
		switch next := s.next(); settings.Algorithm {
		case VanillaDQN: // Mnih et al., 2013
			_, value = nn.Argmax(q.online(k, b, next))
		case DQN: // Mnih et al., 2015: a target network holds the target still
			_, value = nn.Argmax(q.targetNetwork(k, b, next))
		default: // van Hasselt, Guez and Silver, 2016: one network chooses and the other values, so errors are not maximised
			action, _ := nn.Argmax(q.online(k, b, next))
			value = nn.Pick(q.targetNetwork(k, b, next), action)
		}
		s.note(targets, s.backup(settings.Gamma, value))
	})
	fit := memory.learner(q, func(k *program.Body, s sample) []graph.Float {
		value := nn.Pick(q.online(k, b, s.observation()), s.action()[0])
		memory.noteError(s, value.Sub(s.noted(targets)))
		return []graph.Float{q.Loss.of(value, s.noted(targets))}
	})

	b.train = func() {
		fit.restart()
		for range settings.Batches {
			memory.draw()
			for step := range settings.StepsPerBatch {
				if step == 0 || settings.Algorithm != DQN { // only the online network changes between steps
					setTargets()
				}
				fit.step()
			}
			memory.prioritise()
		}
	}
	b.report = func(s *Status) { s.Loss = fit.means()[0] }
	if q.blend != nil {
		b.blends = program.Routine{q.blend}
	}
}

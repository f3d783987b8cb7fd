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
	targets := b.pass("targets", memory.Batch, 1, func(k *program.Body, s sample) []graph.Float {
		var value graph.Float
		switch settings.Algorithm {
		case VanillaDQN: // Mnih et al., 2013
			_, value = nn.Argmax(q.online(k, b, s.next))
		case DQN: // Mnih et al., 2015: a target network holds the target still
			_, value = nn.Argmax(q.targetNetwork(k, b, s.next))
		default: // van Hasselt, Guez and Silver, 2016: one network chooses and the other values, so errors are not maximised
			action, _ := nn.Argmax(q.online(k, b, s.next))
			value = nn.Pick(q.targetNetwork(k, b, s.next), action)
		}
		return []graph.Float{s.backup(settings.Gamma, value)}
	})
	fit := b.learner(q, memory.Batch, 2, func(k *program.Body, s sample) []graph.Float {
		value := nn.Pick(q.online(k, b, s.observation), s.action.Float(0))
		return []graph.Float{q.Loss.of(value, s.Float(target)), memory.priority(value.Sub(s.Float(target)))}
	})

	train := func() {
		loss := 0.0
		for range settings.Batches {
			transitions, places := memory.draw(b.hostRandom())
			for step := range settings.StepsPerBatch {
				if step == 0 || settings.Algorithm != DQN { // only the online network changes between steps
					targets.run(transitions, func(i int, results []float32) { transitions[i][target] = results[0] })
				}
				loss += fit.step(transitions, func(i int, results []float32) { memory.prioritise(places[i], float64(results[1])) })[0]
			}
		}
		b.Status.Loss = loss / float64(settings.Batches*settings.StepsPerBatch)
		b.triggers++
	}
	b.learn = func() {
		if memory.due {
			train()
		}
		if q.blend != nil && b.Due(settings.BlendEvery) {
			b.agent.run(q.blend)
		}
	}
}

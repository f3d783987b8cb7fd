package agent

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// attachSAC makes b learn by soft actor-critic (Haarnoja et al., "Soft actor-critic algorithms and applications", 2018).
// The actor maximises value plus α times entropy; two critics learn that value from replayed transitions; and α is tuned to hold
// the entropy at a target. With discrete actions (Christodoulou, 2019) the expectations over actions are exact.
func attachSAC(b *Body) {
	settings, memory := b.agent.settings, newReplay(b)
	s := &sac{Body: b, discrete: b.world.Env.Actions.Discrete > 0}
	b.actor = b.agent.network("actor", settings.Actor, actionEnds(0))
	if !s.discrete {
		b.head = policy.TanhNormal
	}
	for i := range s.critics {
		s.critics[i] = b.agent.network(fmt.Sprint("critic ", i+1), settings.Critic, criticEnds).withTarget()
	}
	alpha := newTemperature(b)

	targets := b.pass("targets", memory.Batch, 1, func(k *program.Body, in sample) []graph.Float { // equations 3 and 5
		value, _ := s.softValue(k, in.next, (*network).targetNetwork)
		return []graph.Float{in.backup(settings.Gamma, value)}
	})
	var critics []learner
	for _, q := range s.critics {
		critics = append(critics, b.learner(q, memory.Batch, 2, func(k *program.Body, in sample) []graph.Float {
			value := s.actionValue(k, q, in)
			return []graph.Float{q.Loss.of(value, in.Float(target)), memory.priority(value.Sub(in.Float(target)))}
		}))
	}
	actor := b.learner(b.actor, memory.Batch, 2, func(k *program.Body, in sample) []graph.Float { // equation 9
		value, entropy := s.softValue(k, in.observation, (*network).online)
		return []graph.Float{value.Neg(), entropy}
	})

	train := func() {
		for i := range int64(settings.Batches) {
			alpha.publish()
			transitions, places := memory.draw(b.hostRandom())
			targets.run(transitions, func(i int, results []float32) { transitions[i][target] = results[0] })
			b.Status.Loss = critics[0].step(transitions, func(i int, results []float32) { memory.prioritise(places[i], float64(results[1])) })[0]
			b.Status.Loss += critics[1].step(transitions, nil)[0]
			if (b.triggers*int64(settings.Batches)+i)%settings.PolicyDelay != 0 {
				continue
			}
			means := actor.step(transitions, nil)
			b.Status.Loss, b.Status.Entropy = b.Status.Loss+means[0], means[1]
			alpha.tune(b.Status.Entropy)
			if settings.BlendEvery == 1 {
				b.agent.run(s.critics[0].blend, s.critics[1].blend)
			}
		}
		b.triggers++
	}
	b.learn = func() {
		if memory.due {
			train()
		}
		if settings.BlendEvery > 1 && b.Due(settings.BlendEvery) {
			b.agent.run(s.critics[0].blend, s.critics[1].blend)
		}
	}
}

type sac struct {
	*Body
	discrete bool
	critics  [2]*network
}

// criticEnds map an observation to each discrete action's value, or an observation and a continuous action to one value.
func criticEnds(e *envs.Environment) (inputs, outputs, logStds int) {
	return e.Observations + len(e.Actions.Low), max(1, e.Actions.Discrete), 0
}

// join lays out a critic's input.
func (s *sac) join(k *program.Body, observation program.View, action []graph.Float) program.View {
	in := s.agent.builder.Scratch("observation and action", ir.Float, observation.Len+len(action))
	k.Stage(func(stage *program.Stage) { stage.Set(in, slices.Concat(observation.Floats(), action)...) })
	return in
}

func (s *sac) actionValue(k *program.Body, q *network, in sample) graph.Float {
	if s.discrete {
		return nn.Pick(q.online(k, s.Body, in.observation), in.action.Float(0))
	}
	return q.online(k, s.Body, s.join(k, in.observation, in.action.Floats()))[0]
}

// softValue estimates E[Q(s, a) − α·ln π(a|s)] over the policy's actions, and the policy's entropy.
func (s *sac) softValue(
	k *program.Body, observation program.View, apply func(*network, *program.Body, *Body, program.View) []graph.Float,
) (value, entropy graph.Float) {
	switch pi := s.distribution(s.actor.online(k, s.Body, observation)).(type) {
	case nn.Categorical: // the mean of the critics, since their minimum undervalues actions that are seldom tried
		first, second := apply(s.critics[0], k, s.Body, observation), apply(s.critics[1], k, s.Body, observation)
		for a, log := range pi.Logs() {
			value = value.Add(log.Exp().Mul(first[a].Add(second[a]).Times(0.5)))
		}
		entropy = pi.Entropy()
	case nn.Normal: // one action, drawn so that gradients pass through it
		action, logDensity := pi.Squash(s.random(useLoss))
		in := s.join(k, observation, action)
		value, entropy = graph.Min(apply(s.critics[0], k, s.Body, in)[0], apply(s.critics[1], k, s.Body, in)[0]), logDensity.Neg()
	}
	return value.Add(entropy.Mul(s.variable(entropyVariable))), entropy
}

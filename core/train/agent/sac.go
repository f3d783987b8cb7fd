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
	s.alpha = newTemperature(b)

	targets := memory.list("targets")
	setTargets := memory.pass("targets", func(k *program.Body, in sample) { // equations 3 and 5
		value, _ := s.softValue(k, in, in.next(), (*network).targetNetwork)
		in.note(targets, in.backup(settings.Gamma, value))
	})
	var critics []*learner
	for i, q := range s.critics {
		critics = append(critics, memory.learner(q, func(k *program.Body, in sample) []graph.Float {
			value := s.actionValue(k, q, in)
			if i == 0 {
				memory.noteError(in, value.Sub(in.noted(targets)))
			}
			return []graph.Float{q.Loss.of(value, in.noted(targets))}
		}))
	}
	actor := memory.learner(b.actor, func(k *program.Body, in sample) []graph.Float { // equation 9
		value, entropy := s.softValue(k, in, in.observation(), (*network).online)
		return []graph.Float{value.Neg(), entropy}
	})
	tuneAlpha := s.alpha.tuner(memory.batch, actor.sums[1])
	blends, actorStepped := program.Routine{s.critics[0].blend, s.critics[1].blend}, false

	b.train = func() {
		for i := range int64(settings.Batches) {
			memory.draw()
			setTargets()
			for _, critic := range critics {
				critic.restart()
				critic.step()
			}
			memory.prioritise()
			if actorStepped = (b.triggers*int64(settings.Batches)+i)%settings.PolicyDelay == 0; !actorStepped {
				continue
			}
			actor.restart()
			actor.step()
			tuneAlpha()
			if settings.BlendEvery == 1 {
				b.agent.run(blends...)
			}
		}
	}
	b.report = func(status *Status) {
		status.Loss, status.Alpha = critics[0].means()[0]+critics[1].means()[0], s.alpha.read()
		if actor.steps > 0 {
			means := actor.means()
			if status.Entropy = means[1]; actorStepped {
				status.Loss += means[0]
			}
		}
	}
	if settings.BlendEvery > 1 {
		b.blends = blends
	}
}

type sac struct {
	*Body
	discrete bool
	critics  [2]*network
	alpha    *temperature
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
		return nn.Pick(q.online(k, s.Body, in.observation()), in.action()[0])
	}
	return q.online(k, s.Body, s.join(k, in.observation(), in.action()))[0]
}

// softValue estimates E[Q(s, a) − α·ln π(a|s)] over the policy's actions, and the policy's entropy.
func (s *sac) softValue(
	k *program.Body, at sample, observation program.View, apply func(*network, *program.Body, *Body, program.View) []graph.Float,
) (value, entropy graph.Float) {
	switch pi := s.distribution(s.actor.online(k, s.Body, observation)).(type) {
	case nn.Categorical: // the mean of the critics, since their minimum undervalues actions that are seldom tried
		first, second := apply(s.critics[0], k, s.Body, observation), apply(s.critics[1], k, s.Body, observation)
		for a, log := range pi.Logs() {
			value = value.Add(log.Exp().Mul(first[a].Add(second[a]).Times(0.5)))
		}
		entropy = pi.Entropy()
	case nn.Normal: // one action, drawn so that gradients pass through it
		action, logDensity := pi.Squash(at.random(useLoss))
		in := s.join(k, observation, action)
		value, entropy = graph.Min(apply(s.critics[0], k, s.Body, in)[0], apply(s.critics[1], k, s.Body, in)[0]), logDensity.Neg()
	}
	return value.Add(entropy.Mul(s.alpha.value())), entropy
}

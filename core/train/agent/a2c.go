package agent

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// attachActorCritic makes b learn by advantage actor-critic (Mnih et al., 2016). It is REINFORCE with a critic, whose values
// are both the baseline and a stand-in for the returns that lie beyond the batch.
func attachActorCritic(b *Body) {
	memory := newOnPolicy(b)
	standard := memory.standardiser()
	ac := newActorCritic(memory, memory.batch, standard.policyGradientLoss, b.valueLoss)
	b.train = func() {
		ac.estimate()
		standard.measure()
		ac.step()
	}
}

// valueLoss is the critic's distance from its target.
func (b *Body) valueLoss(value graph.Float, s sample) graph.Float {
	settings, goal := b.agent.settings, s.field(target)
	if settings.NormaliseTargets {
		scale, bound := graph.Max(b.targets.std.Float(0), graph.Const(1)), graph.Const(10)
		value, goal = value.Div(scale).Clamp(bound.Neg(), bound), goal.Div(scale).Clamp(bound.Neg(), bound)
	}
	return settings.Critic.Loss.of(value, goal).Times(settings.ValueWeight)
}

// actorCritic is a policy and a value function, as two networks or as one with two heads.
type actorCritic struct {
	*batch
	values, advantages, seeTargets func()
	learners                       []*learner // the actor's first, whose second result is the entropy
}

// newActorCritic learns from a batch of a memory's transitions.
func newActorCritic(
	memory *onPolicy, batch *batch, policyLoss func(nn.Distribution, sample) graph.Float, valueLoss func(graph.Float, sample) graph.Float,
) actorCritic {
	b, settings, ac := memory.body, memory.body.agent.settings, actorCritic{batch: batch}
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
	ac.values, ac.advantages = memory.valuer(critic), memory.estimator(settings.Gamma, settings.Lambda)
	if settings.NormaliseTargets {
		b.targets = b.agent.newMoments("targets", batch.most, 1)
		ac.seeTargets = batch.pass("targets", func(k *program.Body, s sample) {
			k.Stage(func(stage *program.Stage) { b.targets.see(stage, s.field(target)) })
		})
	}

	ac.learners = append(ac.learners, batch.learner(b.actor, func(k *program.Body, s sample) []graph.Float {
		outputs := b.actor.online(k, b, s.observation())
		pi := b.distribution(outputs)
		loss := policyLoss(pi, s)
		if settings.Shared {
			loss = loss.Add(valueLoss(last(outputs), s))
		}
		return []graph.Float{loss, pi.Entropy()}
	}))
	if !settings.Shared {
		ac.learners = append(ac.learners, batch.learner(critic, func(k *program.Body, s sample) []graph.Float {
			return []graph.Float{valueLoss(last(critic.online(k, b, s.observation())), s)}
		}))
	}
	b.report = ac.report
	return ac
}

func last(outputs []graph.Float) graph.Float { return outputs[len(outputs)-1] }

// cutChance is about how often a block has a transition that ends without terminating.
const cutChance = 0.1

// valuer compiles what gives the estimator its values. A terminal state is worth nothing. Where a run ends in any other way (a
// time limit, the end of the batch) the next state's value stands for the rest.
func (m *onPolicy) valuer(critic *network) func() {
	b := m.body
	return m.pass("values", func(k *program.Body, s sample) {
		cut, beyond := b.agent.builder.Scratch("cut", ir.Uint, 1), b.agent.builder.Scratch("beyond", ir.Float, 1)
		k.Fill(beyond, 0)
		if b.agent.settings.Bootstrap {
			k.Stage(func(stage *program.Stage) { stage.SetBool(cut, s.field(ended).Greater(s.field(terminated))) })
			k.If(cut, cutChance, func(k *program.Body) {
				value := last(critic.online(k, b, s.in(k).next()))
				k.Stage(func(stage *program.Stage) { stage.Set(beyond, masked(cut.Bool(0), value)...) })
			})
		}
		value := last(critic.online(k, b, s.observation()))
		record := graph.Where(s.live, s.record, s.position.Sub(m.window.Uint(endWord)).Add(graph.ConstUint(uint32(b.ring))))
		k.Stage(func(stage *program.Stage) {
			stage.Put(b.transitions, record, target, beyond.Float(0))
			stage.Put(b.transitions, record, oldValue, value)
		})
	})
}

// estimate starts on a full memory: it sets each transition's advantage, target and oldValue.
func (ac actorCritic) estimate() {
	ac.values()
	ac.advantages()
	for _, l := range ac.learners {
		l.restart()
	}
}

// step updates the actor and the critic once.
func (ac actorCritic) step() {
	if ac.seeTargets != nil {
		ac.seeTargets()
		ac.body.targets.merge(ac.size)
	}
	for _, l := range ac.learners {
		l.step()
	}
}

func (ac actorCritic) report(s *Status) {
	means := ac.learners[0].means()
	s.Loss, s.Entropy = means[0], means[1]
	for _, critic := range ac.learners[1:] {
		s.Loss += critic.means()[0]
	}
}

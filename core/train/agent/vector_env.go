package agent

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// resetChance is about how often an episode of a block ends in a step.
const resetChance = 0.25

// vectorEnv steps many copies of a body's environment at once, and writes their transitions into its memory. Each copy starts a
// new episode as soon as one ends.
type vectorEnv struct {
	World
	body          *Body
	dynamics      envs.Dynamics
	state         sheet // the environment's, then the steps of the episode so far
	reset, acting *ir.Kernel
	journal       *journal

	// These are nil unless the world asks for them. Each step uses those of the steps before it.
	observed, discountedSeen *moments
	discounted               sheet // the return of each copy's episode so far
}

// outcome is what a step gave.
type outcome struct {
	reward                   graph.Float
	terminated, blewUp, ends graph.Bool
	metrics                  []graph.Float
}

func newVectorEnv(b *Body) *vectorEnv {
	a, w := b.agent, b.world
	size, n := w.Env.Simulator.StateSize(), w.NumEnvs
	v := &vectorEnv{
		World: w, body: b, dynamics: w.Env.Simulator.Place(&a.builder, envs.Use{MaxSteps: w.MaxSteps, Training: true}),
		state: a.sheet("state", n, size+1), journal: newJournal(b),
	}
	if w.NormaliseObservations {
		v.observed = a.newMoments("observed", n, b.observations)
	}
	if w.NormaliseRewards {
		v.discountedSeen, v.discounted = a.newMoments("discounted", n, 1), a.sheet("discounted", n, 1)
	}
	v.reset = a.builder.Kernel("reset", ir.Blocks(n), func(k *program.Body) {
		envs.BeforeReset(v.dynamics, k, envs.Start{Needed: program.LaneNumber().Less(graph.ConstUint(uint32(n))), Seed: b.random(useStart).Uint()})
		k.Stage(func(s *program.Stage) {
			s.Set(v.state.Slice(0, size), v.dynamics.Reset(graph.Uint{}, b.random(useStart))...)
		})
		for _, count := range []program.View{v.state.At(size), v.journal.returns.View, v.discounted.View} {
			k.Fill(count, 0)
		}
	})
	v.acting = a.builder.Kernel("act", ir.Blocks(n), v.act)
	return v
}

// act traces one step of every copy.
func (v *vectorEnv) act(k *program.Body) {
	b, builder := v.body, &v.body.agent.builder
	state, steps := v.state.Slice(0, v.state.Len-1), v.state.At(v.state.Len-1)
	out := builder.Scratch("transition", ir.Float, b.transitions.Fields)
	observation, taken := out.Slice(fields, b.observations), out.Slice(b.actionField(), v.Env.Actions.Size())
	action, live := builder.Scratch("action", ir.Float, taken.Len), builder.Scratch("live", ir.Uint, 1)
	k.Fill(out.Slice(0, fields), 0)
	k.Stage(func(s *program.Stage) {
		seen := v.dynamics.Observe(state.Floats())
		s.Set(observation, v.normalise(seen)...)
		if v.observed != nil {
			v.observed.see(s, seen...)
		}
	})
	outputs := b.actor.online(k, b, observation)
	k.Stage(func(s *program.Stage) {
		chosen := b.explore(outputs, b.random(useAction))
		s.Set(taken, chosen...)
		if b.agent.settings.Algorithm == PPO {
			s.Set(out.At(logProbability), b.distribution(outputs).LogProbability(chosen))
		}
		s.Set(action, nn.Bound(chosen, v.Env.Actions, b.agent.settings.Rescale)...)
		s.SetBool(live, program.LaneNumber().Less(graph.ConstUint(uint32(v.NumEnvs))))
	})

	t, over := v.dynamics.Step(k, state, action, live, b.random(useStep)), builder.Scratch("over", ir.Uint, 1)
	k.Stage(func(s *program.Stage) {
		// A step that blows up is undone and truncates its episode, so that an agent learns nothing from it but to go on.
		kept, count := live.Bool(0).And(t.BlewUp.Not()), steps.Float(0).Plus(1)
		o := outcome{reward: masked(kept, t.Reward)[0], terminated: t.Terminated.And(kept), blewUp: t.BlewUp.And(live.Bool(0)), metrics: t.Metrics}
		o.ends = t.Terminated.Or(t.Truncated).Or(o.blewUp).Or(graph.Const(float64(v.MaxSteps)).LessEq(count)).And(live.Bool(0))
		for i, x := range t.State {
			s.Set(state.At(i), graph.Where(kept, x, state.Float(i)))
		}
		s.Set(out.At(reward), v.shape(s, o))
		s.Set(out.At(terminated), o.terminated.Float())
		s.Set(out.At(ended), graph.Max(o.ends.Float(), b.buffers.counters.Uint(cutCounter).Float()))
		s.Set(steps, graph.Where(o.ends, graph.Const(0), count))
		s.SetBool(over, o.ends)
		v.journal.write(s, o)
	})
	k.Stage(func(s *program.Stage) {
		s.Set(out.Slice(b.nextField(), b.observations), v.normalise(v.dynamics.Observe(state.Floats()))...)
	})
	k.Put(b.transitions, v.record(), 0, out)
	k.If(over, resetChance, func(k *program.Body) {
		envs.BeforeReset(v.dynamics, k, envs.Start{Needed: over.Bool(0), Seed: b.random(useReset).Uint()})
		k.Stage(func(s *program.Stage) {
			for i, fresh := range v.dynamics.Reset(graph.Uint{}, b.random(useReset)) {
				s.Set(state.At(i), graph.Where(over.Bool(0), fresh, state.Float(i)))
			}
		})
	})
}

// record is where a lane's transition goes.
func (v *vectorEnv) record() graph.Uint {
	lane, copies, ring := program.LaneNumber(), graph.ConstUint(uint32(v.NumEnvs)), graph.ConstUint(uint32(v.body.ring))
	record := v.body.buffers.counters.Uint(recordCounter).Add(lane)
	return graph.Where(lane.Less(copies), record.Min(record.Sub(ring)), ring.Add(lane).Sub(copies))
}

func (v *vectorEnv) normalise(seen []graph.Float) (normalised []graph.Float) {
	for i, x := range seen {
		if v.observed != nil {
			x = x.Sub(v.observed.mean.Float(i)).Div(v.observed.std.Float(i))
		}
		if v.ClipObservations > 0 {
			x = x.Clamp(graph.Const(-v.ClipObservations), graph.Const(v.ClipObservations))
		}
		normalised = append(normalised, x)
	}
	return normalised
}

// shape is the reward that the agent learns from.
func (v *vectorEnv) shape(s *program.Stage, o outcome) graph.Float {
	x, zero := o.reward.Times(v.RewardScale), graph.Const(0)
	if v.RewardSign {
		x = x.Greater(zero).Float().Sub(x.Less(zero).Float())
	}
	if v.NormaliseRewards { // by the deviation of the discounted return
		discounted := v.discounted.Float(0).Times(v.body.agent.settings.Gamma).Add(x)
		v.discountedSeen.see(s, discounted)
		s.Set(v.discounted.View, graph.Where(o.ends, zero, discounted))
		x = x.Div(v.discountedSeen.std.Float(0))
	}
	return x.Clamp(graph.Const(v.LowReward), graph.Const(v.HighReward))
}

func (v *vectorEnv) start() {
	v.body.agent.fail(v.dynamics.Upload(v.body.agent.machine))
	v.restart()
}

// restart has each copy begin an episode.
func (v *vectorEnv) restart() {
	v.body.tick()
	v.body.agent.run(v.reset)
}

// step writes the copies' transitions from a record on. If cut is set, they are the last of their runs.
func (v *vectorEnv) step(record int, cut bool) {
	b := v.body
	b.counters[recordCounter], b.counters[journalCounter], b.counters[cutCounter] = uint32(record), uint32(v.journal.steps), 0
	if cut {
		b.counters[cutCounter] = 1
	}
	b.tick()
	b.agent.run(v.acting)
	v.journal.steps++
	for _, m := range []*moments{v.observed, v.discountedSeen} {
		if m != nil {
			m.merge(v.NumEnvs)
		}
	}
}

// normaliser is what observations pass through now, if anything.
func (v *vectorEnv) normaliser() *policy.Normaliser {
	switch m := v.observed; {
	case m != nil:
		return &policy.Normaliser{Mean: m.download(m.mean), Std: m.download(m.std), Clip: float32(v.ClipObservations)}
	case v.ClipObservations > 0:
		return new(newRunning(v.body.observations)).normaliser(v.body.observations, 0, v.ClipObservations)
	}
	return nil
}

func (v *vectorEnv) archive(ar archive.Archive) {
	v.state.archive(ar, "states", v.NumEnvs)
	v.journal.archive(ar)
	if v.NormaliseObservations {
		v.observed.archive(ar.In("observed"))
	}
	if v.NormaliseRewards {
		v.discounted.archive(ar, "discounted", v.NumEnvs)
		v.discountedSeen.archive(ar.In("discounted_seen"))
	}
}

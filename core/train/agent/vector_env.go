package agent

import (
	"cmp"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

const (
	// recentEpisodes is how many returns a log averages when there are several instances.
	recentEpisodes = 100
	// resetChance is about how often an episode of a block ends in a step.
	resetChance = 0.25
)

// vectorEnv steps many instances of a body's environment at once. Each starts a new episode as soon as one ends.
type vectorEnv struct {
	World
	body          *Body
	dynamics      envs.Dynamics
	state         sheet // the environment's, then the steps of the episode so far
	out           sheet // a transition, the observation before it was normalised, whether it blew up, and the metrics
	reset, acting *ir.Kernel
	normalising   nn.Normaliser

	observed, discountedSeen running
	returns, discounted      []float32 // of each instance's episode so far
	recent                   []float32
	transitions              []transition
}

func newVectorEnv(b *Body) *vectorEnv {
	a, w := b.agent, b.world
	size, n := w.Env.Simulator.StateSize(), w.NumEnvs
	v := &vectorEnv{
		World: w, body: b, dynamics: w.Env.Simulator.Place(&a.builder, envs.Use{MaxSteps: w.MaxSteps, Training: true}),
		state: a.sheet("state", n, size+1), out: a.sheet("transition", n, b.width+b.observations+1+len(w.Env.Metrics)),
		observed: newRunning(b.observations), discountedSeen: newRunning(1),
		returns: make([]float32, n), discounted: make([]float32, n), transitions: make([]transition, n),
	}
	if v.normaliser() != nil {
		v.normalising = nn.NewNormaliser(&a.builder, b.observations)
	}
	v.reset = a.builder.Kernel("reset", ir.Blocks(n), func(k *program.Body) {
		envs.BeforeReset(v.dynamics, k, envs.Start{Needed: program.LaneNumber().Less(graph.ConstUint(uint32(n))), Seed: b.random(useStart).Uint()})
		k.Stage(func(s *program.Stage) {
			s.Set(v.state.Slice(0, size), v.dynamics.Reset(graph.Uint{}, b.random(useStart))...)
		})
	})
	v.acting = a.builder.Kernel("act", ir.Blocks(n), v.act)
	return v
}

// act traces one step of every instance.
func (v *vectorEnv) act(k *program.Body) {
	b, builder, out := v.body, &v.body.agent.builder, v.body.sample(v.out.View)
	state, steps := v.state.Slice(0, v.state.Len-1), v.state.At(v.state.Len-1)
	action, live := builder.Scratch("action", ir.Float, out.action.Len), builder.Scratch("live", ir.Uint, 1)
	k.Stage(func(s *program.Stage) {
		seen := v.dynamics.Observe(state.Floats())
		s.Set(v.out.Slice(b.width, len(seen)), seen...)
		s.Set(out.observation, v.normalising.Apply(seen)...)
	})
	outputs := b.actor.online(k, b, out.observation)
	k.Stage(func(s *program.Stage) {
		chosen := b.explore(outputs, b.random(useAction))
		s.Set(out.action, chosen...)
		if b.agent.settings.Algorithm == PPO {
			s.Set(out.At(logProbability), b.distribution(outputs).LogProbability(chosen))
		}
		s.Set(action, nn.Bound(chosen, v.Env.Actions, b.agent.settings.Rescale)...)
		s.SetBool(live, program.LaneNumber().Less(graph.ConstUint(uint32(v.NumEnvs))))
	})

	t, over := v.dynamics.Step(k, state, action, live, b.random(useStep)), builder.Scratch("over", ir.Uint, 1)
	k.Stage(func(s *program.Stage) {
		// A step that blows up is undone and truncates its episode, so that an agent learns nothing from it but to go on.
		blewUp, taken := t.BlewUp.And(live.Bool(0)), steps.Float(0).Plus(1)
		kept := live.Bool(0).And(t.BlewUp.Not())
		ends := t.Terminated.Or(t.Truncated).Or(blewUp).Or(graph.Const(float64(v.MaxSteps)).LessEq(taken)).And(live.Bool(0))
		for i, x := range t.State {
			s.Set(state.At(i), graph.Where(kept, x, state.Float(i)))
		}
		s.Set(out.At(reward), graph.Where(kept, t.Reward, graph.Const(0)))
		s.Set(out.At(terminated), t.Terminated.And(kept).Float())
		s.Set(out.At(ended), ends.Float())
		s.Set(v.out.Slice(b.width+b.observations, 1+len(t.Metrics)), append([]graph.Float{blewUp.Float()}, t.Metrics...)...)
		s.Set(steps, graph.Where(ends, graph.Const(0), taken))
		s.SetBool(over, ends)
	})
	k.Stage(func(s *program.Stage) { s.Set(out.next, v.normalising.Apply(v.dynamics.Observe(state.Floats()))...) })
	k.If(over, resetChance, func(k *program.Body) {
		envs.BeforeReset(v.dynamics, k, envs.Start{Needed: over.Bool(0), Seed: b.random(useReset).Uint()})
		k.Stage(func(s *program.Stage) {
			for i, fresh := range v.dynamics.Reset(graph.Uint{}, b.random(useReset)) {
				s.Set(state.At(i), graph.Where(over.Bool(0), fresh, state.Float(i)))
			}
		})
	})
}

func (v *vectorEnv) start() {
	v.body.agent.fail(v.dynamics.Upload(v.body.agent.machine))
	v.body.tick()
	v.body.agent.run(v.reset)
}

// step returns each instance's transition. They last until the next call.
func (v *vectorEnv) step() []transition {
	b := v.body
	if n := v.normaliser(); n != nil {
		b.agent.fail(v.normalising.Upload(b.agent.machine, n))
	}
	b.tick()
	b.agent.run(v.acting)
	v.out.download()
	b.Status.Steps++
	sums, stable := make([]float64, len(v.Env.Metrics)), 0.0
	for lane := range v.transitions {
		all := v.out.get(v.transitions[lane][:0], lane)
		r, seen, rest := transition(all[:b.width]), all[b.width:][:b.observations], all[b.width+b.observations:]
		if v.NormaliseObservations {
			v.observed.add(seen...)
		}
		if blewUp, metrics := rest[0] != 0, rest[1:]; blewUp {
			b.Status.BlewUp++
		} else {
			stable++
			for i, x := range metrics {
				sums[i] += float64(x)
			}
		}
		v.count(lane, r)
		r[reward] = v.shape(lane, r)
		v.transitions[lane] = r
	}
	for i, metric := range v.Env.Metrics {
		b.Status.SetMetric(metric.Name, sums[i]/stable)
	}
	return v.transitions
}

// count keeps the score, which is never scaled.
func (v *vectorEnv) count(lane int, r transition) {
	v.returns[lane] += r[reward]
	if r[ended] == 0 {
		return
	}
	v.body.Probe.Terminations += int64(r[terminated])
	kept := recentEpisodes - 1
	if v.NumEnvs == 1 {
		kept = 0
	}
	v.recent = append(v.recent[max(0, len(v.recent)-kept):], v.returns[lane])
	v.returns[lane] = 0
	status, sum := &v.body.Status, 0.0
	for _, x := range v.recent {
		sum += float64(x)
	}
	status.Episodes, status.Return = status.Episodes+1, sum/float64(len(v.recent))
	if lane == 0 {
		status.Steps = 0
	}
}

// shape is the reward that the agent learns from.
func (v *vectorEnv) shape(lane int, r transition) float32 {
	x := float64(float64(r[reward]) * v.RewardScale)
	if v.RewardSign {
		x = float64(cmp.Compare(x, 0))
	}
	if v.NormaliseRewards { // by the deviation of the discounted return
		v.discounted[lane] = float32(float64(v.body.agent.settings.Gamma*float64(v.discounted[lane])) + x)
		v.discountedSeen.add(v.discounted[lane])
		v.discounted[lane] *= 1 - r[ended]
		x /= v.discountedSeen.std(0)
	}
	return float32(min(max(x, v.LowReward), v.HighReward))
}

// normaliser is what observations pass through now, if anything.
func (v *vectorEnv) normaliser() *policy.Normaliser {
	if !v.NormaliseObservations && v.ClipObservations == 0 {
		return nil
	}
	return v.observed.normaliser(v.body.observations, 0, v.ClipObservations)
}

func (v *vectorEnv) archive(ar archive.Archive) {
	v.state.archive(ar, "states", v.NumEnvs)
	ar.Floats("returns", &v.returns, archive.Exactly(v.NumEnvs))
	ar.Floats("discounted", &v.discounted, archive.Exactly(v.NumEnvs))
	ar.Floats("recent", &v.recent, archive.Rows(1))
	v.observed.archive(ar.In("observed"))
	v.discountedSeen.archive(ar.In("discounted_seen"))
}

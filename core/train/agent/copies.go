package agent

import (
	"cmp"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// recentEpisodes is how many returns a log averages when there are several copies.
const recentEpisodes = 100

// copies are a body's copies of its environment. Each starts a new episode as soon as one ends.
type copies struct {
	World
	body          *Body
	state         sheet // the environment's, then the steps of the episode so far
	out           sheet // a row, then the observation before it was normalised
	reset, acting *ir.Kernel
	normalising   nn.Normaliser

	observed, discountedSeen running
	returns, discounted      []float32 // of each copy's episode so far
	recent                   []float32
	rows                     []row
}

func newCopies(b *Body) *copies {
	a, w := b.agent, b.world
	size, _ := w.Env.Sizes()
	c := &copies{
		World: w, body: b, state: a.sheet("state", w.Copies, size+1), out: a.sheet("transition", w.Copies, b.width+b.observations),
		observed: newRunning(b.observations), discountedSeen: newRunning(1),
		returns: make([]float32, w.Copies), discounted: make([]float32, w.Copies), rows: make([]row, w.Copies),
	}
	if c.normaliser() != nil {
		c.normalising = nn.NewNormaliser(&a.builder, b.observations)
	}
	c.reset = a.builder.Kernel("reset", ir.Blocks(w.Copies), func(k *program.Body) {
		k.Stage(func(s *program.Stage) { s.Set(c.state.Slice(0, size), w.Env.Reset(b.random(useStart))...) })
	})
	c.acting = a.builder.Kernel("act", ir.Blocks(w.Copies), c.act)
	return c
}

func (c *copies) act(k *program.Body) {
	b, e, out := c.body, c.Env, c.body.sample(c.out.View)
	state, steps := c.state.Slice(0, c.state.Len-1), c.state.At(c.state.Len-1)
	k.Stage(func(s *program.Stage) {
		seen := e.Observation(state.Floats())
		s.Set(c.out.Slice(b.width, len(seen)), seen...)
		s.Set(out.observation, c.normalising.Apply(seen)...)
	})
	outputs := b.actor.online(k, b, out.observation)
	k.Stage(func(s *program.Stage) {
		action := b.explore(outputs, b.random(useAction))
		s.Set(out.action, action...)
		if b.agent.settings.Algorithm == PPO {
			s.Set(out.At(logProbability), b.distribution(outputs).LogProbability(action))
		}
		t := e.Step(state.Floats(), nn.Bound(action, e.Actions, b.agent.settings.Rescale), b.random(useStep))
		taken := steps.Float(0).Plus(1)
		over := t.Terminated.Or(graph.Const(float64(c.MaxSteps)).LessEq(taken))
		s.Set(out.At(reward), t.Reward)
		s.Set(out.At(terminated), t.Terminated.Float())
		s.Set(out.At(ended), over.Float())
		s.Set(out.next, c.normalising.Apply(e.Observation(t.State))...)
		s.Set(steps, graph.Where(over, graph.Const(0), taken))
		for i, fresh := range e.Reset(b.random(useReset)) {
			s.Set(state.At(i), graph.Where(over, fresh, t.State[i]))
		}
	})
}

func (c *copies) start() {
	c.body.tick()
	c.body.agent.run(c.reset)
}

// step returns each copy's transition. The rows last until the next call.
func (c *copies) step() []row {
	b := c.body
	if n := c.normaliser(); n != nil {
		b.agent.fail(c.normalising.Upload(b.agent.machine, n))
	}
	b.tick()
	b.agent.run(c.acting)
	c.out.download()
	b.Status.Steps++
	for lane := range c.rows {
		all := c.out.get(c.rows[lane][:0], lane)
		r := row(all[:b.width])
		if c.NormaliseObservations {
			c.observed.add(all[b.width:]...)
		}
		c.count(lane, r)
		r[reward] = c.shape(lane, r)
		c.rows[lane] = r
	}
	return c.rows
}

// count keeps the score, which is never scaled.
func (c *copies) count(lane int, r row) {
	c.returns[lane] += r[reward]
	if r[ended] == 0 {
		return
	}
	c.body.Probe.Terminations += int64(r[terminated])
	kept := recentEpisodes - 1
	if c.Copies == 1 {
		kept = 0
	}
	c.recent = append(c.recent[max(0, len(c.recent)-kept):], c.returns[lane])
	c.returns[lane] = 0
	status, sum := &c.body.Status, 0.0
	for _, x := range c.recent {
		sum += float64(x)
	}
	status.Episodes, status.Return = status.Episodes+1, sum/float64(len(c.recent))
	if lane == 0 {
		status.Steps = 0
	}
}

// shape is the reward that the agent learns from.
func (c *copies) shape(lane int, r row) float32 {
	x := float64(float64(r[reward]) * c.RewardScale)
	if c.RewardSign {
		x = float64(cmp.Compare(x, 0))
	}
	if c.NormaliseRewards { // by the deviation of the discounted return
		c.discounted[lane] = float32(float64(c.body.agent.settings.Gamma*float64(c.discounted[lane])) + x)
		c.discountedSeen.add(c.discounted[lane])
		c.discounted[lane] *= 1 - r[ended]
		x /= c.discountedSeen.std(0)
	}
	return float32(min(max(x, c.LowReward), c.HighReward))
}

// normaliser is what observations pass through now, if anything.
func (c *copies) normaliser() *policy.Normaliser {
	if !c.NormaliseObservations && c.ClipObservations == 0 {
		return nil
	}
	return c.observed.normaliser(c.body.observations, 0, c.ClipObservations)
}

func (c *copies) archive(ar archive.Archive) {
	c.state.archive(ar, "states", c.Copies)
	ar.Floats("returns", &c.returns, archive.Exactly(c.Copies))
	ar.Floats("discounted", &c.discounted, archive.Exactly(c.Copies))
	ar.Floats("recent", &c.recent, archive.Rows(1))
	c.observed.archive(ar.In("observed"))
	c.discountedSeen.archive(ar.In("discounted_seen"))
}

package rollout

import (
	"cmp"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// The uses of an episode's random numbers. Training has others, so it never sees an evaluation's episodes.
const (
	UseReset = iota
	UseAction
	UseStep
)

// The words of unroll.job.
const (
	jobSeed      = iota
	jobDecisions // the limit on an episode
	jobPasses    // the most decisions that a lane takes in this run
	jobWords
)

// The rows of unroll.status.
const (
	episodeRow  = iota
	startingRow // whether the next run starts by resetting the lane
	liveRow     // whether the episode goes on
	stepsRow    // the decisions taken
	blewUpRow
	statusRows
)

// unroll is the program that plays an episode in each lane.
type unroll struct {
	program.Builder
	dynamics envs.Dynamics
	actor    *nn.Actor
	advance  *ir.Kernel

	job, status, state program.View
	sums               program.View // of each of MetricsOf
	// last has no rows unless the unroll is recording. It holds what the last decision added to the sums, its action and its latent.
	last program.View

	action, running program.View // scratch
}

// newUnroll places the environment and the policy, which take the same memory for any number of lanes.
func newUnroll(p *policy.Policy, e *envs.Environment, use envs.Use) *unroll {
	u := &unroll{}
	u.dynamics = e.Simulator.Place(&u.Builder, use)
	u.actor = nn.NewActor(&u.Builder, p)
	return u
}

func (u *unroll) upload(m ir.Machine, p *policy.Policy) error {
	return cmp.Or(u.dynamics.Upload(m), u.actor.Upload(m, p))
}

// trace makes the kernel, which resets the lanes that are starting and then takes up to jobPasses decisions.
func (u *unroll) trace(p *policy.Policy, e *envs.Environment, settings Settings, blocks int) {
	b := &u.Builder
	u.job, u.status = b.Shared("job", ir.Uint, jobWords), b.PerLane("status", ir.Uint, blocks, statusRows)
	u.state, u.sums = b.PerLane("state", ir.Float, blocks, e.Simulator.StateSize()), b.PerLane("totals", ir.Float, blocks, len(MetricsOf(p, e)))
	u.action, u.running = b.Scratch("action", ir.Float, e.Actions.Size()), b.Scratch("running", ir.Uint, 1)
	if settings.Record {
		u.last = b.PerLane("last", ir.Float, blocks, u.sums.Len+u.action.Len+p.Latents())
	}
	u.advance = b.Kernel("advance", blocks, func(k *program.Body) {
		k.If(u.status.At(startingRow), 1, func(k *program.Body) {
			envs.BeforeReset(u.dynamics, k, envs.Start{Needed: u.status.Bool(startingRow), Seed: u.job.Uint(jobSeed), Episode: u.status.Uint(episodeRow)})
			k.Stage(u.reset)
		})
		k.Stage(func(s *program.Stage) {
			s.SetBool(u.running, u.status.Bool(liveRow).And(graph.Uint{}.Less(u.job.Uint(jobPasses))))
		})
		k.LoopWhile(settings.decisions(), u.running, func(k *program.Body, pass program.Counter) {
			ofActor := u.decide(k, p, e, settings.Stochastic || p.Head == policy.Uniform)
			ended := u.apply(k, settings.ActionRepeat, ofActor)
			k.Stage(func(s *program.Stage) { u.count(s, ended, pass.Uint()) })
		})
	})
}

func (u *unroll) random(step graph.Uint, use uint8) *graph.Random {
	return graph.NewRandom(u.job.Uint(jobSeed), u.status.Uint(episodeRow), step, use)
}

// setWhere sets the rows of v in the lanes where p holds.
func setWhere(s *program.Stage, p graph.Bool, v program.View, values []graph.Float) {
	for i, x := range values {
		s.Set(v.At(i), graph.Where(p, x, v.Float(i)))
	}
}

func (u *unroll) reset(s *program.Stage) {
	starting := u.status.Bool(startingRow)
	state, sums := u.dynamics.Reset(u.status.Uint(episodeRow), u.random(graph.Uint{}, UseReset)), make([]graph.Float, u.sums.Len)
	if randomised, ok := envs.Part[envs.Randomised](u.dynamics); ok { // no step adds to these
		factors := randomised.Factors(state)
		copy(sums[len(sums)-len(factors):], factors)
	}
	setWhere(s, starting, u.state, state)
	setWhere(s, starting, u.sums, sums)
	setWhere(s, starting, u.last, make([]graph.Float, u.last.Len))
	s.SetBool(u.status.At(startingRow), graph.Bool{})
}

// decide sets the action, and returns the actor's own metrics.
func (u *unroll) decide(k *program.Body, p *policy.Policy, e *envs.Environment, stochastic bool) []graph.Float {
	var noise *graph.Random
	if stochastic {
		noise = u.random(u.status.Uint(stepsRow), UseAction)
	}
	d := u.actor.Act(&u.Builder, k, u.dynamics.Observe(u.state.Floats()), noise)
	action := nn.Bound(d.Action, e.Actions, p.Rescale)
	k.Stage(func(s *program.Stage) {
		s.Set(u.action, action...)
		if u.last.Len > 0 {
			setWhere(s, u.running.Bool(0), u.last, slices.Concat(make([]graph.Float, u.sums.Len), action, d.Latent))
		}
	})
	if d.Latent == nil {
		return nil
	}
	return []graph.Float{d.Divergence}
}

// apply repeats the action in the lanes that are running. As in Brax, an episode terminates only after all the repeats.
func (u *unroll) apply(k *program.Body, repeats int, ofActor []graph.Float) (ended graph.Bool) {
	over, moving := u.Scratch("ended", ir.Uint, 1), u.Scratch("moving", ir.Uint, 1)
	k.Stage(func(s *program.Stage) {
		s.SetBool(over, graph.Bool{})
		s.SetBool(moving, u.running.Bool(0))
	})
	k.Loop(repeats, func(k *program.Body, repeat program.Counter) {
		clock := u.status.Uint(stepsRow).Mul(graph.ConstUint(uint32(repeats))).Add(repeat.Uint())
		t := u.dynamics.Step(k, u.state, u.action, moving, u.random(clock, UseStep))
		k.Stage(func(s *program.Stage) {
			blewUp, kept := moving.Bool(0).And(t.BlewUp), moving.Bool(0).And(t.BlewUp.Not())
			setWhere(s, kept, u.state, t.State)
			gains := slices.Concat([]graph.Float{t.Reward}, t.Metrics, ofActor)
			setWhere(s, kept, u.sums, added(u.sums, gains))
			if u.last.Len > 0 {
				setWhere(s, kept, u.last, added(u.last, gains))
			}
			s.SetBool(moving, kept)
			s.SetBool(over, over.Bool(0).Or(t.Terminated).Or(t.Truncated).Or(blewUp))
			s.SetBool(u.status.At(blewUpRow), u.status.Bool(blewUpRow).Or(blewUp))
		})
	})
	return over.Bool(0)
}

// added is the first rows of v, each plus its gain.
func added(v program.View, gains []graph.Float) (sums []graph.Float) {
	for i, gain := range gains {
		sums = append(sums, v.Float(i).Add(gain))
	}
	return sums
}

// count closes a decision.
func (u *unroll) count(s *program.Stage, ended graph.Bool, pass graph.Uint) {
	one, running, steps := graph.ConstUint(1), u.running.Bool(0), u.status.Uint(stepsRow)
	taken := graph.Where(running, steps.Add(one), steps)
	stops := running.And(ended.Or(taken.Equal(u.job.Uint(jobDecisions))))
	s.SetUint(u.status.At(stepsRow), taken)
	s.SetBool(u.status.At(liveRow), u.status.Bool(liveRow).And(stops.Not()))
	s.SetBool(u.running, running.And(stops.Not()).And(pass.Add(one).Less(u.job.Uint(jobPasses))))
}

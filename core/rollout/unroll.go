package rollout

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/policy"
)

// The uses of an episode's random numbers. Training has others, so it never sees an evaluation's episodes.
const (
	useReset = iota
	useAction
	useStep
)

// The words of unroll.job.
const (
	jobSeed      = iota
	jobFirst     // the number of the episode in lane 0
	jobCount     // how many lanes hold an episode
	jobDecisions // the limit on each
	jobWords
)

// unroll is the program that plays one episode in each lane.
type unroll struct {
	program.Builder
	world          world
	reset, advance *ir.Kernel

	job    program.View
	state  program.View
	live   program.View // whether the episode goes on
	steps  program.View // the decisions taken
	sums   program.View // of the reward, then of each metric
	action program.View
	// last holds what the last decision added to the sums and, in a recording, then its action and its latent.
	// Only in a recording can the host read it.
	last program.View
}

// unrollShape is what an unroll is compiled for, besides its policy and environment.
type unrollShape struct {
	blocks    int
	passes    int // decisions in one run of advance
	recording bool
}

func newUnroll(policy *policy.Policy, e *env.Env, settings Settings, shape unrollShape) *unroll {
	u := &unroll{}
	b, blocks := &u.Builder, shape.blocks
	u.world = newWorld(b, policy, e, settings.EpisodeLength)
	u.job = b.Shared("job", ir.Uint, jobWords)
	u.state = b.PerLane("state", ir.Float, blocks, u.world.stateRows())
	u.live, u.steps = b.PerLane("live", ir.Uint, blocks, 1), b.PerLane("steps", ir.Uint, blocks, 1)
	u.sums = b.PerLane("totals", ir.Float, blocks, 1+len(e.Metrics))
	u.action = b.Scratch("action", ir.Float, e.Actions.Size())
	if shape.recording {
		u.last = b.PerLane("last", ir.Float, blocks, u.sums.Len+u.action.Len+mimic.Latents(policy))
	} else {
		u.last = b.Scratch("last", ir.Float, u.sums.Len)
	}

	u.reset = b.Kernel("reset", blocks, func(k *program.Body) {
		k.Stage(func(s *program.Stage) {
			s.Set(u.state, u.world.reset(u.episode(), u.random(graph.Uint{}, useReset))...)
			s.SetBool(u.live, program.LaneNumber().Less(u.job.Uint(jobCount)))
			s.SetUint(u.steps, graph.Uint{})
			s.Set(u.sums, make([]graph.Float, u.sums.Len)...)
			if shape.recording {
				s.Set(u.last, make([]graph.Float, u.last.Len)...)
			}
		})
	})
	u.advance = b.Kernel("advance", blocks, func(k *program.Body) {
		k.LoopWhile(shape.passes, u.live, func(k *program.Body, _ program.Counter) {
			var noise *graph.Random
			if settings.Stochastic {
				noise = u.random(u.steps.Uint(0), useAction)
			}
			latent := u.world.act(k, u.action, u.state, noise)
			if shape.recording {
				k.Stage(func(s *program.Stage) {
					s.Set(u.last.Slice(u.sums.Len, u.last.Len-u.sums.Len), append(u.action.Floats(), latent...)...)
				})
			}
			u.apply(k, settings.ActionRepeat)
		})
	})
	return u
}

func (u *unroll) episode() graph.Uint { return u.job.Uint(jobFirst).Add(program.LaneNumber()) }

func (u *unroll) random(step graph.Uint, use uint8) *graph.Random {
	return graph.NewRandom(u.job.Uint(jobSeed), u.episode(), step, use)
}

// apply repeats the action in the lanes that are live. As in Brax, an episode ends only after all the repeats.
func (u *unroll) apply(k *program.Body, repeats int) {
	live, steps, ended := u.live.Bool(0), u.steps.Uint(0), u.Scratch("ended", ir.Uint, 1)
	k.Fill(ended, 0)
	k.Fill(u.last.Slice(0, u.sums.Len), 0)
	k.Loop(repeats, func(k *program.Body, repeat program.Counter) {
		clock := steps.Mul(graph.ConstUint(uint32(repeats))).Add(repeat.Uint())
		t := u.world.step(k, u.state, u.action, u.random(clock, useStep))
		k.Stage(func(s *program.Stage) {
			for i, x := range t.State {
				s.Set(u.state.At(i), graph.Where(live, x, u.state.Float(i)))
			}
			for i, x := range append([]graph.Float{t.Reward}, t.Metrics...) {
				s.Set(u.sums.At(i), graph.Where(live, u.sums.Float(i).Add(x), u.sums.Float(i)))
				s.Set(u.last.At(i), u.last.Float(i).Add(x))
			}
			s.SetBool(ended, ended.Bool(0).Or(t.Terminated))
		})
	})
	k.Stage(func(s *program.Stage) {
		taken := graph.Where(live, steps.Add(graph.ConstUint(1)), steps)
		s.SetUint(u.steps, taken)
		s.SetBool(u.live, live.And(ended.Bool(0).Not()).And(taken.Less(u.job.Uint(jobDecisions))))
	})
}

// start resets count lanes to the episodes from first on.
func (u *unroll) start(m ir.Machine, s Settings, first int64, count int) error {
	job := [jobWords]uint32{jobSeed: s.Seed, jobFirst: uint32(first), jobCount: uint32(count), jobDecisions: uint32(s.decisions())}
	if err := m.Write(u.job.Buffer, 0, job[:]); err != nil {
		return err
	}
	return m.Run(u.reset, ir.Blocks(count))
}

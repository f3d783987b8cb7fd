package vector

import (
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy/nn"
	"github.com/rollscope/rollscope/core/rollout"
)

// The rows of stepper.status.
const (
	seedRow = iota
	nextEpisodeRow
	stepsRow
	overRow     // the episode has ended
	startingRow // this run starts the next one
	statusRows
)

// The rows of stepper.gains. The metrics follow them.
const (
	terminatedRow = iota
	truncatedRow
	steppedRow
	blewUpRow
	rewardRow
)

// startChance is about how often an episode of a block starts in a step.
const startChance = 0.25

// stepper is the program of the copies, one in each lane. One kernel serves for steps and resets, so it is compiled once.
type stepper struct {
	program.Builder
	env      *envs.Environment
	options  Options
	dynamics envs.Dynamics
	kernel   *ir.Kernel

	stepping                     program.View // a Bool, which is false in a reset
	status, state, gains         program.View
	actions, observations, final program.View
}

func newStepper(e *envs.Environment, options Options) *stepper {
	p, blocks := &stepper{env: e, options: options}, ir.Blocks(options.Copies)
	p.dynamics = e.Simulator.Place(&p.Builder, envs.Use{MaxSteps: e.MaxSteps, Training: options.Training})
	p.stepping, p.status = p.Shared("stepping", ir.Uint, 1), p.PerLane("status", ir.Uint, blocks, statusRows)
	p.state = p.PerLane("state", ir.Float, blocks, e.Simulator.StateSize())
	p.gains = p.PerLane("gains", ir.Float, blocks, rewardRow+1+len(e.Metrics))
	p.actions, p.observations = p.Records("actions", blocks, e.Actions.Size()), p.Records("observations", blocks, e.Observations)
	if options.Autoreset == SameStep {
		p.final = p.Records("final", blocks, e.Observations)
	}
	p.kernel = p.Kernel("step", blocks, func(k *program.Body) {
		p.step(k)
		k.If(p.status.At(startingRow), startChance, func(k *program.Body) { k.Stage(p.start) })
		k.Stage(func(s *program.Stage) { s.Set(p.observations, p.dynamics.Observe(p.state.Floats())...) })
	})
	return p
}

// step moves the lanes whose episodes go on, and marks those that start one.
func (p *stepper) step(k *program.Body) {
	action, moving := p.Scratch("action", ir.Float, p.actions.Len), p.Scratch("moving", ir.Uint, 1)
	stepping, over, steps := p.stepping.Bool(0), p.status.Bool(overRow), p.status.Uint(stepsRow)
	k.Stage(func(s *program.Stage) {
		inUse := program.LaneNumber().Less(graph.ConstUint(uint32(p.options.Copies)))
		s.SetBool(moving, stepping.And(inUse).And(over.Not()))
		s.Set(action, nn.Bound(p.actions.Floats(), p.env.Actions, false)...)
	})
	episode := p.status.Uint(nextEpisodeRow).Add(graph.ConstUint(math.MaxUint32))
	t := p.dynamics.Step(k, p.state, action, moving, graph.NewRandom(p.status.Uint(seedRow), episode, steps, rollout.UseStep))
	k.Stage(func(s *program.Stage) {
		moved, taken := moving.Bool(0), steps.Add(graph.ConstUint(1))
		kept, blewUp := moved.And(t.BlewUp.Not()), moved.And(t.BlewUp)
		terminated := kept.And(t.Terminated)
		truncated := blewUp.Or(moved.And(t.Truncated.Or(taken.Equal(graph.ConstUint(uint32(p.env.MaxSteps))))))
		ends := terminated.Or(truncated)

		p.setState(s, kept, t.State)
		s.Set(p.gains.Slice(0, rewardRow), terminated.Float(), truncated.Float(), kept.Float(), blewUp.Float())
		for i, x := range append([]graph.Float{t.Reward}, t.Metrics...) {
			s.Set(p.gains.At(rewardRow+i), graph.Where(kept, x, graph.Const(0)))
		}
		s.SetUint(p.status.At(stepsRow), graph.Where(moved, taken, steps))
		s.SetBool(p.status.At(overRow), over.Or(ends))
		restarts := map[Autoreset]graph.Bool{NextStep: stepping.And(over), SameStep: ends}[p.options.Autoreset]
		s.SetBool(p.status.At(startingRow), p.status.Bool(startingRow).Or(restarts))
	})
}

// start begins the next episode in the lanes that are marked.
func (p *stepper) start(s *program.Stage) {
	starting, episode := p.status.Bool(startingRow), p.status.Uint(nextEpisodeRow)
	if p.final.Len > 0 {
		s.Set(p.final, p.dynamics.Observe(p.state.Floats())...)
	}
	p.setState(s, starting, p.dynamics.Reset(episode, graph.NewRandom(p.status.Uint(seedRow), episode, graph.Uint{}, rollout.UseReset)))
	s.SetUint(p.status.At(nextEpisodeRow), graph.Where(starting, episode.Add(graph.ConstUint(1)), episode))
	s.SetUint(p.status.At(stepsRow), graph.Where(starting, graph.Uint{}, p.status.Uint(stepsRow)))
	s.SetBool(p.status.At(overRow), p.status.Bool(overRow).And(starting.Not()))
	s.SetBool(p.status.At(startingRow), graph.Bool{})
}

func (p *stepper) setState(s *program.Stage, where graph.Bool, state []graph.Float) {
	for i, x := range state {
		s.Set(p.state.At(i), graph.Where(where, x, p.state.Float(i)))
	}
}

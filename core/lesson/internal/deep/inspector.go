package deep

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/policy/nn"
	"github.com/rollscope/rollscope/core/rollout"
)

// mapSide is how many cells the picture of a policy has each way.
const mapSide = 24

// The rows of inspector.decisions. Each action's value or probability follows them.
const (
	takenRow = iota
	preferredRow
	valueRow
	outputRows
)

// inspector shows what a snapshot makes of any state, and steps the environment by any action. An evaluator can do neither, but
// both have the same actor, dynamics and random numbers. It keeps its first error, and then does nothing.
type inspector struct {
	actions   env.Actions
	rescale   bool
	kind      demo.OutputKind
	stateSize int
	machine   ir.Machine
	err       error

	actor  *nn.Actor
	critic nn.Parameters
	loaded *snapshot

	clock             program.View // episode and step
	states, decisions program.View
	// transition is a state, then the action that goes in and the reward that comes out, then whether it terminated.
	transition program.View
	kernels    struct{ reset, decide, step *ir.Kernel }
}

// newInspector compiles for snapshots like first, and the episodes that an evaluation with these settings plays.
func newInspector(backend ir.Backend, e *envs.Environment, first *snapshot, settings rollout.Settings) (*inspector, error) {
	b, blocks, size := &program.Builder{}, ir.Blocks(mapSide*mapSide), e.Simulator.StateSize()
	in := &inspector{
		actions: e.Actions, rescale: first.policy.Rescale, kind: outputKind(first.policy), stateSize: size,
		actor:      nn.NewActor(b, first.policy),
		clock:      b.Shared("clock", ir.Uint, 2),
		transition: b.PerLane("transition", ir.Float, 1, size+2),
		states:     b.PerLane("states", ir.Float, blocks, size),
		decisions:  b.PerLane("decisions", ir.Float, blocks, outputRows+e.Actions.Discrete),
	}
	if first.critic != nil {
		in.critic = nn.Allocate(b, "critic", nn.Shapes(first.critic))
	}
	dynamics := e.Simulator.Place(b, envs.Use{MaxSteps: settings.EpisodeLength})
	random := func(use uint8) *graph.Random {
		return graph.NewRandom(graph.ConstUint(settings.Seed), in.clock.Uint(0), in.clock.Uint(1), use)
	}
	state, action, live := in.transition.Slice(0, size), in.transition.Slice(size, 1), b.Scratch("live", ir.Uint, 1)
	in.kernels.reset = b.Kernel("reset", 1, func(k *program.Body) {
		k.Stage(func(s *program.Stage) { s.Set(state, dynamics.Reset(in.clock.Uint(0), random(rollout.UseReset))...) })
	})
	in.kernels.step = b.Kernel("step", 1, func(k *program.Body) {
		k.Stage(func(s *program.Stage) { s.SetBool(live, graph.Uint{}.Less(graph.ConstUint(1))) })
		t := dynamics.Step(k, state, action, live, random(rollout.UseStep))
		k.Stage(func(s *program.Stage) { s.Set(in.transition, append(t.State, t.Reward, t.Terminated.Float())...) })
	})
	in.kernels.decide = b.Kernel("decide", blocks, func(k *program.Body) {
		var noise *graph.Random
		if settings.Stochastic {
			noise = random(rollout.UseAction)
		}
		d := in.actor.Act(b, k, dynamics.Observe(in.states.Floats()), noise)
		value := graph.Const(math.NaN())
		if first.critic != nil {
			hidden, _ := nn.FindActivation(first.policy.Activation) // the agent has used it
			value = nn.Network{Layers: in.critic.Layers, Hidden: hidden}.Apply(b, k, d.Input).Float(0)
		}
		k.Stage(func(s *program.Stage) { s.Set(in.decisions, in.rows(d, value)...) })
	})
	var err error
	if in.machine, err = backend.Load(b.Program()); err != nil {
		return nil, err
	}
	in.fail(dynamics.Upload(in.machine))
	return in, nil
}

// rows lays a decision out as inspector.decisions holds it.
func (in *inspector) rows(d nn.Decision, value graph.Float) []graph.Float {
	taken := nn.Bound(d.Action, in.actions, in.rescale)[0]
	preferred := taken
	var outputs []graph.Float
	switch in.kind {
	case demo.Value:
		_, value = nn.Argmax(d.Outputs)
		outputs = d.Outputs
	case demo.Probability:
		preferred = nn.Categorical(d.Outputs).Mode()[0]
		for _, log := range nn.Categorical(d.Outputs).Logs() {
			outputs = append(outputs, log.Exp())
		}
	case demo.None:
	}
	return append([]graph.Float{takenRow: taken, preferredRow: preferred, valueRow: value}, outputs...)
}

func (in *inspector) fail(err error) { in.err = cmp.Or(in.err, err) }

// run gives each lane of input its numbers, runs a kernel, and returns each lane of output.
func (in *inspector) run(k *ir.Kernel, episode uint32, step int, input program.View, lanes []demo.Numbers, output program.View) []demo.Numbers {
	blocks := ir.Blocks(len(lanes))
	given, taken := make([]uint32, blocks*ir.Lanes*input.Len), make([]uint32, blocks*ir.Lanes*output.Len)
	for lane, numbers := range lanes {
		for row, x := range numbers {
			given[input.Word(lane, row)] = math.Float32bits(x)
		}
	}
	if in.err == nil {
		in.fail(errors.Join(
			in.machine.Write(in.clock.Buffer, 0, []uint32{episode, uint32(step)}),
			in.machine.Write(input.Buffer, 0, given),
			in.machine.Run(k, blocks),
			in.machine.Read(output.Buffer, 0, taken)))
	}
	results := make([]demo.Numbers, len(lanes))
	for lane := range results {
		results[lane] = make(demo.Numbers, output.Len)
		for row := range output.Len {
			results[lane][row] = math.Float32frombits(taken[output.Word(lane, row)])
		}
	}
	return results
}

// reset gives an episode's first state.
func (in *inspector) reset(episode uint32) demo.Numbers {
	return in.run(in.kernels.reset, episode, 0, in.transition, []demo.Numbers{nil}, in.transition)[0][:in.stateSize]
}

// decide returns the rows of decisions for each state.
func (in *inspector) decide(s *snapshot, episode uint32, step int, states ...demo.Numbers) []demo.Numbers {
	if s != in.loaded {
		in.loaded = s
		in.fail(in.actor.Upload(in.machine, s.policy))
		if s.critic != nil {
			in.fail(in.critic.Upload(in.machine, s.critic))
		}
	}
	return in.run(in.kernels.decide, episode, step, in.states, states, in.decisions)
}

// bound brings an action as the agent chose it into the environment's space.
func (in *inspector) bound(action float32) float32 {
	bounded := nn.Bound([]graph.Float{graph.Const(float64(action))}, in.actions, in.rescale)
	return float32(fold.Value(bounded[0]))
}

func (in *inspector) step(episode uint32, step int, state demo.Numbers, action float32) (_ demo.Transition, terminated bool) {
	given := append(slices.Clip(state), action)
	out := in.run(in.kernels.step, episode, step, in.transition, []demo.Numbers{given}, in.transition)[0]
	next, reward := out[:in.stateSize], out[in.stateSize]
	return demo.Transition{State: state, Action: action, Reward: reward, Next: next}, out[in.stateSize+1] == 1
}

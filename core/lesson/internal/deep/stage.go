package deep

import (
	"cmp"
	"errors"
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// mapSide is how many cells the picture of a policy has each way.
const mapSide = 24

// The uses of random numbers are package rollout's, so that an episode here is the one that an evaluation plays.
const (
	useReset = iota
	useAction
	useStep
)

// The rows of stage.thoughts. The network's outputs follow them.
const (
	takenRow = iota
	preferredRow
	valueRow
	outputRows
)

// stage is a program that shows what a snapshot thinks of any state, and moves the environment by any action.
// An evaluation can do neither. Like an agent's engine it keeps its first error, and then does nothing.
type stage struct {
	env     *env.Env
	kind    string // of the outputs
	size    int    // of a state
	machine ir.Machine
	err     error

	actor, critic nn.Parameters
	normaliser    nn.Normaliser
	loaded        *brain

	clock              program.View // episode and step
	states, thoughts   program.View
	moves              program.View // a state, then the action that goes in and the reward that comes out, then whether it terminated
	reset, think, move *ir.Kernel
}

// newStage compiles for brains like first. Their actions are sampled, unless their outputs are values.
func newStage(backend ir.Backend, id string, first *brain, kind string, seed uint32) (*stage, error) {
	e, err := env.Lookup(id)
	if err != nil {
		return nil, err
	}
	s, b, p := &stage{env: e, kind: kind}, &program.Builder{}, first.policy
	s.size, _ = e.Sizes()
	blocks := ir.Blocks(mapSide * mapSide)
	s.clock, s.moves = b.Shared("clock", ir.Uint, 2), b.PerLane("moves", ir.Float, 1, s.size+2)
	s.states, s.thoughts = b.PerLane("states", ir.Float, blocks, s.size), b.PerLane("thoughts", ir.Float, blocks, outputRows+e.Actions.Discrete)
	if s.actor = nn.Allocate(b, "actor", nn.Shapes(p.Layers)); first.critic != nil {
		s.critic = nn.Allocate(b, "critic", nn.Shapes(first.critic))
	}
	if p.Normaliser != nil {
		s.normaliser = nn.NewNormaliser(b, p.Layers[0].In)
	}
	random := func(use uint8) *graph.Random {
		return graph.NewRandom(graph.ConstUint(seed), s.clock.Uint(0), s.clock.Uint(1), use)
	}
	state := s.moves.Slice(0, s.size)
	s.reset = b.Kernel("reset", 1, func(k *program.Body) {
		k.Stage(func(stage *program.Stage) { stage.Set(state, e.Reset(random(useReset))...) })
	})
	s.move = b.Kernel("move", 1, func(k *program.Body) {
		k.Stage(func(stage *program.Stage) {
			t := e.Step(state.Floats(), s.moves.Slice(s.size, 1).Floats(), random(useStep))
			stage.Set(s.moves, append(t.State, t.Reward, t.Terminated.Float())...)
		})
	})
	s.think = b.Kernel("think", blocks, func(k *program.Body) { s.trace(b, k, p, random(useAction)) })
	s.machine, err = backend.Load(b.Program())
	return s, err
}

func (s *stage) trace(b *program.Builder, k *program.Body, p *policy.Policy, random *graph.Random) {
	seen := b.Scratch("observation", ir.Float, p.Layers[0].In)
	k.Stage(func(stage *program.Stage) {
		stage.Set(seen, s.normaliser.Apply(s.env.Observation(s.states.Floats()))...)
	})
	hidden, _ := nn.FindActivation(p.Activation) // the agent has used it
	outputs := nn.Network{Layers: s.actor.Layers, Hidden: hidden}.Apply(b, k, seen).Floats()
	value := graph.Const(math.NaN())
	if s.critic.Layers != nil {
		value = nn.Network{Layers: s.critic.Layers, Hidden: hidden}.Apply(b, k, seen).Float(0)
	}

	var d nn.Distribution = nn.Categorical(outputs)
	shown := make([]graph.Float, s.env.Actions.Discrete)
	switch s.kind {
	case demo.Value:
		_, value = nn.Argmax(outputs)
		shown = outputs
	case demo.Probability:
		for i, log := range nn.Categorical(outputs).Logs() {
			shown[i] = log.Exp()
		}
	default:
		d = nn.NewNormal(outputs, nn.LogStdFloor)
	}
	act := func(action []graph.Float) graph.Float {
		if p.Head == policy.TanhNormal {
			action = []graph.Float{action[0].Tanh()}
		}
		return nn.Bound(action, s.env.Actions, p.Rescale)[0]
	}
	preferred := act(d.Mode())
	taken := preferred
	if s.kind == demo.Probability {
		taken = act(d.Sample(random))
	}
	k.Stage(func(stage *program.Stage) {
		stage.Set(s.thoughts, append([]graph.Float{takenRow: taken, preferredRow: preferred, valueRow: value}, shown...)...)
	})
}

func (s *stage) fail(err error) { s.err = cmp.Or(s.err, err) }

// run gives each lane of in its numbers, runs a kernel, and returns each lane of out.
func (s *stage) run(k *ir.Kernel, episode uint32, step int, in program.View, lanes []demo.Numbers, out program.View) []demo.Numbers {
	blocks := ir.Blocks(len(lanes))
	words := make([]uint32, blocks*ir.Lanes*max(in.Len, out.Len))
	for lane, numbers := range lanes {
		for row, x := range numbers {
			words[in.Word(lane, row)] = math.Float32bits(x)
		}
	}
	if s.err == nil {
		s.fail(errors.Join(
			s.machine.Write(s.clock.Buffer, 0, []uint32{episode, uint32(step)}), s.machine.Write(in.Buffer, 0, words[:blocks*ir.Lanes*in.Len]),
			s.machine.Run(k, blocks), s.machine.Read(out.Buffer, 0, words[:blocks*ir.Lanes*out.Len])))
	}
	results := make([]demo.Numbers, len(lanes))
	for lane := range results {
		results[lane] = make(demo.Numbers, out.Len)
		for row := range out.Len {
			results[lane][row] = math.Float32frombits(words[out.Word(lane, row)])
		}
	}
	return results
}

// start is an episode's first state.
func (s *stage) start(episode uint32) demo.Numbers {
	return s.run(s.reset, episode, 0, s.moves, []demo.Numbers{nil}, s.moves)[0][:s.size]
}

// consider returns the rows of thoughts for each state.
func (s *stage) consider(who *brain, episode uint32, step int, states ...demo.Numbers) []demo.Numbers {
	if who != s.loaded {
		s.loaded = who
		s.fail(s.actor.Upload(s.machine, who.policy.Layers))
		if who.critic != nil {
			s.fail(s.critic.Upload(s.machine, who.critic))
		}
		if who.policy.Normaliser != nil {
			s.fail(s.normaliser.Upload(s.machine, who.policy.Normaliser))
		}
	}
	return s.run(s.think, episode, step, s.states, states, s.thoughts)
}

func (s *stage) apply(episode uint32, step int, state demo.Numbers, action float32) (m demo.Move, terminated bool) {
	out := s.run(s.move, episode, step, s.moves, []demo.Numbers{append(state[:s.size:s.size], action)}, s.moves)[0]
	return demo.Move{State: state, Action: action, Reward: out[s.size], Next: out[:s.size]}, out[s.size+1] == 1
}

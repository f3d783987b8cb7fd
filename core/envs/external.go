package envs

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
)

// EpisodeSeed is what an evaluation's episode is reset with, if a host plays it. It fits every library's 32 bits, and seed 0 gives
// the episode's own number. The factor is 2³² over the golden ratio, which keeps the episodes of small seeds far apart.
func EpisodeSeed(seed, episode uint32) uint32 { return 2654435761*seed + episode }

// Start says which lanes begin an episode, and which episode that is. In training, Seed is a random number and Episode is 0.
type Start struct {
	Needed        graph.Bool
	Seed, Episode graph.Uint
}

// BeforeReset comes before each stage that uses d.Reset.
func BeforeReset(d Dynamics, k *program.Body, start Start) {
	if d, ok := Part[*externalDynamics](d); ok {
		d.beforeReset(k, start)
	}
}

// external is the Simulator of an environment whose steps a host takes. A lane's state is its observation, and then the number of
// its copy of the environment, which is that of the lane in which the episode began.
type external struct {
	Description
	host       Host
	definition policy.Definition
}

func (e *external) StateSize() int { return e.Observations + 1 }

func (e *external) StepCost() int { return int(min(e.StepSeconds*OperationsPerSecond, 1e9)) }

func (e *external) Record(state []float32) []float32 { return state[:e.Observations] }

func (e *external) Place(b *program.Builder, use Use) Dynamics {
	return &externalDynamics{external: e, builder: b, use: use}
}

type externalDynamics struct {
	*external
	builder *program.Builder
	use     Use
	copies  Copies       // nil until the first reset
	ended   []bool       // by copy
	first   program.View // the observations of the latest beforeReset
}

func (d *externalDynamics) Upload(ir.Machine) error { return nil }

func (d *externalDynamics) close() {
	if d.copies != nil {
		d.copies.Close()
		d.copies = nil
	}
}

func (d *externalDynamics) Observe(state []graph.Float) []graph.Float { return state[:d.Observations] }

func (d *externalDynamics) Reset(graph.Uint, *graph.Random) []graph.Float {
	return append(d.first.Floats(), program.LaneNumber().Float())
}

// The rows in which a kernel asks for a reset.
const (
	neededRow = iota
	seedRow
	episodeRow
	startRows
)

func (d *externalDynamics) beforeReset(k *program.Body, start Start) {
	asks := d.builder.PerLane("episodes to start", ir.Uint, k.Blocks(), startRows)
	first := d.builder.Records("first observations", k.Blocks(), d.Observations)
	d.first = first
	k.Stage(func(s *program.Stage) {
		s.SetBool(asks.At(neededRow), start.Needed)
		s.SetUint(asks.At(seedRow), start.Seed)
		s.SetUint(asks.At(episodeRow), start.Episode)
	})
	words := make([]uint32, asks.Buffer.Words)
	k.Call(&ir.Call{Close: d.close, Do: func(m ir.Machine, blocks int) error {
		if err := m.Read(asks.Buffer, 0, words); err != nil {
			return err
		}
		var episodes []Episode
		for lane := range blocks * ir.Lanes {
			if row := func(i int) uint32 { return words[asks.Word(lane, i)] }; row(neededRow) != 0 {
				episodes = append(episodes, Episode{Copy: lane, Number: row(episodeRow), Seed: EpisodeSeed(row(seedRow), row(episodeRow))})
			}
		}
		return d.reset(m, first, episodes)
	}})
}

func (d *externalDynamics) reset(m ir.Machine, first program.View, episodes []Episode) (err error) {
	if len(episodes) == 0 {
		return nil
	}
	if d.copies == nil {
		if d.copies, err = d.host.Open(d.definition, d.use); err != nil {
			return err
		}
	}
	observations, err := d.copies.Reset(episodes)
	for i := 0; err == nil && i < len(episodes); i++ {
		lane := episodes[i].Copy
		d.ended = append(d.ended, make([]bool, max(0, lane+1-len(d.ended)))...)
		d.ended[lane] = false
		err = m.Write(first.Buffer, lane*first.Len, ir.Words(observations[i*first.Len:][:first.Len]))
	}
	return err
}

func (d *externalDynamics) Step(k *program.Body, state, action, live program.View, _ *graph.Random) Transition {
	asks := d.builder.Records("actions", k.Blocks(), 1+action.Len) // the copy, or −1 in a lane that rests
	outcomes := d.builder.Records("outcomes", k.Blocks(), OutcomeFields+d.Observations)
	number := state.Float(d.Observations)
	k.Stage(func(s *program.Stage) {
		s.Set(asks, append([]graph.Float{graph.Where(live.Bool(0), number, graph.Const(-1))}, action.Floats()...)...)
	})
	x := &exchange{
		externalDynamics: d, asks: asks, outcomes: outcomes,
		asked: make([]float32, asks.Buffer.Words), answered: make([]float32, outcomes.Buffer.Words),
	}
	k.Call(&ir.Call{Cost: d.StepCost(), Close: d.close, Do: x.step})
	holds := func(field int) graph.Bool { return graph.Const(0).Less(outcomes.Float(field)) }
	t := Transition{Truncated: holds(TruncatedField)}
	t.State = append(outcomes.Slice(OutcomeFields, d.Observations).Floats(), number)
	t.Reward, t.Terminated = outcomes.Float(RewardField), holds(TerminatedField)
	return t
}

// An exchange carries a kernel's actions to the copies, and their outcomes back.
type exchange struct {
	*externalDynamics
	asks, outcomes  program.View
	asked, answered []float32 // the host's side of those

	lanes, numbers []int // that take this step, and their copies
	actions        []float32
}

func (x *exchange) step(m ir.Machine, blocks int) error {
	asked, width := x.asked[:blocks*ir.Lanes*x.asks.Len], x.outcomes.Len
	if err := m.Read(x.asks.Buffer, 0, ir.Words(asked)); err != nil {
		return err
	}
	x.lanes, x.numbers, x.actions = x.lanes[:0], x.numbers[:0], x.actions[:0]
	for lane := range blocks * ir.Lanes {
		ask := asked[lane*x.asks.Len:][:x.asks.Len]
		switch number := int(ask[0]); {
		case number < 0:
		case number >= len(x.ended):
			return fmt.Errorf("copy %d of %s was never reset", number, x.definition.ID)
		case x.ended[number]: // an action is being repeated past the end, so the last outcome stands and pays no more
			x.answered[lane*width+RewardField] = 0
		default:
			x.lanes, x.numbers, x.actions = append(x.lanes, lane), append(x.numbers, number), append(x.actions, ask[1:]...)
		}
	}
	if len(x.lanes) > 0 {
		outcomes, err := x.copies.Step(x.numbers, x.actions)
		if err != nil {
			return err
		}
		for i, lane := range x.lanes {
			outcome := outcomes[i*width:][:width]
			copy(x.answered[lane*width:], outcome)
			x.ended[x.numbers[i]] = slices.Max(outcome[TerminatedField:OutcomeFields]) > 0
		}
	}
	return m.Write(x.outcomes.Buffer, 0, ir.Words(x.answered[:blocks*ir.Lanes*width]))
}

package agent

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// A transition is one step of experience: the fields below, then the observation, the next observation and the action.
// Those from target on are an algorithm's to fill.
const (
	reward         = iota
	terminated     // 1 if the next state is terminal, and so has no value
	ended          // 1 if the next transition does not go on from this one, for whatever reason
	logProbability // of the action, when it was taken
	target
	advantage
	oldValue // the critic's, from before the update
	fields
)

// batch is some of a body's transitions, each at a position from 0.
type batch struct {
	body        *Body
	most        int
	first, size int           // the positions that are in use
	picks       program.Table // the record at each position. Without it, that is the position itself
	window      program.View
}

// The words of batch.window.
const (
	firstWord = iota // the position of a kernel's lane 0
	endWord
	sizeWord
	freshWord // not 0 if a learner's sums start again
	windowWords
)

// newBatch has the first records, in their order.
func (b *Body) newBatch(most int) *batch {
	return &batch{body: b, most: most, size: most, window: b.agent.builder.Shared("window", ir.Uint, windowWords)}
}

// newPickedBatch has the records that its picks name.
func (b *Body) newPickedBatch(most int) *batch {
	t := b.newBatch(most)
	t.picks = b.agent.builder.List("picks", ir.Uint, ir.Blocks(most))
	return t
}

// list makes room for a number at each position, and at those that the spare lanes of a last turn reach.
func (t *batch) list(name string) program.Table {
	blocks := ir.Blocks(t.most)
	return t.body.agent.builder.List(name, ir.Float, program.Summable(blocks)+min(blocks, maxChunks*chunkBlocks)+maxChunks*chunkBlocks)
}

// read downloads a list's first numbers.
func (t *batch) read(list program.Table, n int) []float32 {
	return t.body.agent.read(list.Buffer, 0, n)
}

// sum adds up the terms that f makes of a list's numbers.
func (t *batch) sum(list program.Table, f func(x graph.Float) []graph.Float) program.Sums {
	return t.body.agent.builder.Sum(list.Buffer.Name, list.ByLane(), ir.Blocks(t.most), func(x graph.Float, position graph.Uint) []graph.Float {
		return masked(position.Less(t.window.Uint(endWord)), f(x)...)
	})
}

func masked(live graph.Bool, terms ...graph.Float) []graph.Float {
	for i, term := range terms {
		terms[i] = graph.Where(live, term, graph.Const(0))
	}
	return terms
}

// aim has the next kernel start at a position.
func (t *batch) aim(position int, fresh uint32) {
	t.body.agent.write(t.window, uint32(position), uint32(t.first+t.size), uint32(t.size), fresh)
}

// sample is the transition of a lane. A lane past the batch's end has its last one, and is not live.
type sample struct {
	body             *Body
	k                *program.Body
	position, record graph.Uint
	live             graph.Bool
}

func (t *batch) sample(k *program.Body) sample {
	position, end := t.window.Uint(firstWord).Add(program.LaneNumber()), t.window.Uint(endWord)
	record, kept := position.Min(end.Sub(graph.ConstUint(1))), t.body.agent.builder.Scratch("record", ir.Uint, 1)
	if t.picks.Buffer != nil {
		record = t.picks.Uint(record)
	}
	k.Stage(func(s *program.Stage) { s.SetUint(kept, record) })
	return sample{t.body, k, position, kept.Uint(0), position.Less(end)}
}

func (s sample) field(i int) graph.Float { return s.body.transitions.Float(s.record, i) }

// rows copies some fields to the form that layers need.
func (s sample) rows(first, n int) program.View {
	rows := s.body.agent.builder.Scratch("sample", ir.Float, n)
	s.k.Get(rows, s.body.transitions, s.record, first)
	return rows
}

func (s sample) observation() program.View { return s.rows(fields, s.body.observations) }
func (s sample) next() program.View        { return s.rows(s.body.nextField(), s.body.observations) }

func (s sample) action() []graph.Float {
	return s.rows(s.body.actionField(), s.body.world.Env.Actions.Size()).Floats()
}

// note puts x at the sample's position in a list, from which noted takes it.
func (s sample) note(list program.Table, x graph.Float) {
	s.k.Stage(func(stage *program.Stage) { stage.Put(list, s.position, 0, x) })
}

func (s sample) noted(list program.Table) graph.Float { return list.Float(s.position, 0) }

func (s sample) random(use uint8) *graph.Random {
	return s.body.randomAt(s.position, s.body.buffers.counters.Uint(tickCounter), use)
}

// backup is the reward plus the discounted value of the next state.
func (s sample) backup(gamma float64, next graph.Float) graph.Float {
	return s.field(reward).Add(graph.Const(1).Sub(s.field(terminated)).Mul(next.Times(gamma)))
}

// pass compiles f for a sample, and returns what runs it for each of the batch.
func (t *batch) pass(name string, f func(k *program.Body, s sample)) func() {
	a := t.body.agent
	kernel := a.builder.Kernel(name, ir.Blocks(t.most), func(k *program.Body) { f(k, t.sample(k)) })
	return func() {
		t.body.tick()
		t.aim(t.first, 0)
		a.runBlocks(kernel, ir.Blocks(t.size))
	}
}

// in is the sample for use inside a branch.
func (s sample) in(k *program.Body) sample {
	s.k = k
	return s
}

package agent

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// A gradient is summed within each chunk of a batch, and then over the chunks in their order. A turn takes as many chunks as the
// back end can work on at once, which therefore changes no result.
const (
	chunkBlocks = 16 // few enough for a chunk's records to stay in a core's cache
	maxChunks   = 128
	// lanesPerChunk of a back end's lanes in flight (those of one core) earn it a chunk in each turn.
	lanesPerChunk = 1024
)

// learner lowers a loss on a batch by changing one network.
type learner struct {
	*batch
	network *network
	turn    program.Routine
	lanes   int // in a turn

	// For each of the loss and the other results, the positions' shares of its mean, added up over the steps since restart.
	sums          []program.Table
	steps, summed int
}

// learner compiles f, which gives a sample's loss and then whatever else is to be logged.
func (t *batch) learner(n *network, f func(k *program.Body, s sample) []graph.Float) *learner {
	a := t.body.agent
	blocks := min(ir.Blocks(t.most), chunkBlocks)
	room := int(a.info.Memory / 32 / int64(n.parameters.View.Len))
	chunks := ceilDiv(ir.Blocks(t.most), blocks)
	chunks = ceilDiv(chunks, ceilDiv(chunks, max(1, min(a.info.Lanes/lanesPerChunk, maxChunks, room))))

	l, loss := &learner{batch: t, network: n, lanes: chunks * blocks * ir.Lanes}, a.builder.Scratch("loss", ir.Float, 1)
	gradient := a.builder.Gradient(program.Objective{
		Name: n.name + " loss", Blocks: chunks * blocks, Chunks: chunks, Loss: loss, Parameters: []program.View{n.parameters.View},
		Forward: func(k *program.Body) {
			in := t.sample(k)
			results := f(k, in)
			share, goesOn := in.live.Float().Div(t.window.Uint(sizeWord).Float()), t.window.Uint(freshWord).Equal(graph.Uint{})
			k.Stage(func(s *program.Stage) {
				s.Set(loss, results[0].Mul(share))
				for i, x := range results {
					l.sums = append(l.sums, t.list("mean"))
					s.Put(l.sums[i], in.position, 0, graph.Where(goesOn, in.noted(l.sums[i]), graph.Const(0)).Add(x.Mul(share)))
				}
			})
		},
	})
	l.turn = slices.Concat(gradient.Routine, program.Routine{n.optimiser.Collect(&a.builder, gradient.Parameters[0])})
	return l
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }

// restart has means forget the steps so far. No later batch may be larger than the next.
func (l *learner) restart() { l.steps = 0 }

// gather adds the gradient of the batch's mean loss to the optimiser's sum.
func (l *learner) gather() {
	var fresh uint32
	if l.steps == 0 {
		fresh, l.summed = 1, l.size
	}
	l.body.tick()
	for done := 0; done < l.size; done += l.lanes {
		l.aim(l.first+done, fresh)
		l.body.agent.run(l.turn...)
	}
}

// step takes one step of the optimiser down the batch's mean loss.
func (l *learner) step() {
	b := l.body
	l.gather()
	rate := l.network.Rate.at(b.Status.Frames, b.triggers)
	b.agent.fail(l.network.optimiser.Descend(b.agent.machine, rate))
	l.steps, b.Status.Updates = l.steps+1, b.Status.Updates+1
	if l.network == b.actor {
		b.Status.Rate = rate
	}
}

// means reads back each result's mean over the steps since restart, and checks that training has not diverged.
func (l *learner) means() []float64 {
	b, means := l.body, make([]float64, len(l.sums))
	for i, list := range l.sums {
		for _, share := range l.read(list, l.summed) {
			means[i] += float64(share)
		}
		means[i] /= float64(l.steps)
	}
	norm, err := l.network.optimiser.Norm(b.agent.machine)
	b.agent.fail(err)
	b.requireFinite(means[0], "the "+l.network.name+"'s loss")
	b.requireFinite(norm, "the "+l.network.name+"'s gradient")
	if l.network == b.actor {
		b.Status.GradientNorm = norm
	}
	return means
}

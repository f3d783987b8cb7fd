package agent

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// A transition is one step of experience: the fields below, then the observation, the next observation and the action.
type transition []float32

// The fields of a transition. Those from target on are an algorithm's to fill.
const (
	reward         = iota
	terminated     // 1 if the next state is terminal, and so has no value
	ended          // 1 if the next transition does not go on from this one, for whatever reason
	logProbability // of the action, when it was taken
	target
	advantage
	extra
	fields
)

// sample is a transition as a program sees it.
type sample struct {
	program.View
	observation, next, action program.View
}

func (b *Body) sample(v program.View) sample {
	n := b.observations
	return sample{v, v.Slice(fields, n), v.Slice(fields+n, n), v.Slice(fields+2*n, b.world.Env.Actions.Size())}
}

// backup is the reward plus the discounted value of the next state.
func (s sample) backup(gamma float64, next graph.Float) graph.Float {
	return s.Float(reward).Add(graph.Const(1).Sub(s.Float(terminated)).Mul(next.Times(gamma)))
}

// maxLanes is the most transitions in one run of a pass. More are taken in turns, which keeps a gradient's records in the cache.
const maxLanes = 256

// pass computes some results for each of any number of transitions.
type pass struct {
	body                 *Body
	lanes                int
	in, out              program.View // records; in holds a transition and its share of a mean
	transitions, results []float32    // the host's copies of them
	routine              program.Routine
}

// trace gives the results for one sample.
type trace func(k *program.Body, s sample) []graph.Float

func (b *Body) newPass(lanes, results int) *pass {
	blocks, builder := ir.Blocks(min(lanes, maxLanes)), &b.agent.builder
	in, out := builder.Records("transitions", blocks, b.width+1), builder.Records("results", blocks, results)
	return &pass{body: b, lanes: blocks * ir.Lanes, in: in, out: out, transitions: make([]float32, in.Buffer.Words), results: make([]float32, out.Buffer.Words)}
}

// sample turns the block's records into rows, which layers need.
func (p *pass) sample(k *program.Body) sample {
	rows := p.body.agent.builder.Scratch("sample", ir.Float, p.in.Len)
	k.Copy(rows, p.in)
	return p.body.sample(rows)
}

// pass compiles f, for about the given number of transitions at a time.
func (b *Body) pass(name string, lanes, results int, f trace) *pass {
	p := b.newPass(lanes, results)
	p.routine = program.Routine{b.agent.builder.Kernel(name, ir.Blocks(p.lanes), func(k *program.Body) {
		values := f(k, p.sample(k))
		k.Stage(func(s *program.Stage) { s.Set(p.out, values...) })
	})}
	return p
}

// run calls each with every transition's place among transitions and its results, which last until the next call.
func (p *pass) run(transitions []transition, each func(i int, results []float32)) {
	agent, done, share := p.body.agent, 0, 1/float32(len(transitions))
	for turn := range slices.Chunk(transitions, p.lanes) {
		rest := p.transitions
		for _, r := range turn {
			rest[copy(rest, r)], rest = share, rest[p.in.Len:]
		}
		clear(rest)
		agent.write(p.in, ir.Words(p.transitions)...)
		p.body.tick()
		agent.run(p.routine...)
		agent.fail(agent.machine.Read(p.out.Buffer, 0, ir.Words(p.results)))
		for lane := range turn {
			each(done+lane, p.results[lane*p.out.Len:][:p.out.Len])
		}
		done += len(turn)
	}
}

// learner is a pass whose first result is a loss, which it lowers by changing one network.
type learner struct {
	*pass
	network *network
}

func (b *Body) learner(n *network, lanes, results int, f trace) learner {
	p, builder := b.newPass(lanes, results), &b.agent.builder
	loss := builder.Scratch("loss", ir.Float, 1)
	gradient := builder.Gradient(program.Objective{
		Name: n.name + " loss", Blocks: ir.Blocks(p.lanes), Loss: loss, Parameters: []program.View{n.parameters.View},
		Forward: func(k *program.Body) {
			in := p.sample(k)
			values := f(k, in)
			k.Stage(func(s *program.Stage) {
				s.Set(loss, values[0].Mul(in.Float(b.width)))
				for i, x := range values {
					s.Set(p.out.At(i), x.Detach())
				}
			})
		},
	})
	p.routine = slices.Concat(gradient.Routine, program.Routine{n.optimiser.Collect(builder, gradient.Parameters[0])})
	return learner{p, n}
}

// step takes one step of the optimiser down the mean loss of transitions, and returns the mean of each result. each may be nil.
func (l learner) step(transitions []transition, each func(i int, results []float32)) (means []float64) {
	b := l.body
	means = make([]float64, l.out.Len)
	l.run(transitions, func(i int, results []float32) {
		for j, x := range results {
			means[j] += float64(x)
		}
		if each != nil {
			each(i, results)
		}
	})
	for j := range means {
		means[j] /= float64(len(transitions))
	}
	rate := l.network.Rate.at(b.Status.Frames, b.triggers)
	norm, err := l.network.optimiser.Step(b.agent.machine, rate)
	b.agent.fail(err)
	b.requireFinite(means[0], "the "+l.network.name+"'s loss")
	b.requireFinite(norm, "the "+l.network.name+"'s gradient")
	b.Status.Updates++
	if l.network == b.actor {
		b.Status.Rate, b.Status.GradientNorm = rate, norm
	}
	return means
}

package conform

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// Random is a program of stages, layers and nested loops, drawn from seed.
func Random(seed uint64) Case {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), inputs: map[*ir.Buffer][]uint32{}}
	b := &g.builder
	blocks := 1 + g.IntN(3)
	for i := range 3 {
		g.floats = append(g.floats, b.PerLane(fmt.Sprint("floats ", i), ir.Float, blocks, 8+g.IntN(20)))
		g.fill(g.floats[i].Buffer)
	}
	scratch := b.Scratch("scratch", ir.Float, 8+g.IntN(20))
	g.floats = append(g.floats, scratch)
	g.uints, g.shared = b.PerLane("uints", ir.Uint, blocks, 8), b.Shared("shared", ir.Float, 8)
	g.source, g.target = b.Table("source", 1+g.IntN(40), 3), b.Table("target", blocks*ir.Lanes, 3)
	for _, buffer := range []*ir.Buffer{g.uints.Buffer, g.shared.Buffer, g.source.Buffer} {
		g.fill(buffer)
	}
	g.countdown = newCountdown(b, blocks)
	result := b.PerLane("scratch at the end", ir.Float, blocks, scratch.Len)
	kernel := b.Kernel("random", blocks, func(k *program.Body) {
		k.Fill(scratch, 0.5)
		g.steps(k, nil)
		k.Copy(result, scratch)
	})
	sums := b.Sum("sums", result.Slice(0, 2), blocks, func(x graph.Float, _ graph.Uint) []graph.Float { return []graph.Float{x} })
	return Case{fmt.Sprint("random program ", seed), b.Program(), g.inputs, append(program.Routine{kernel}, sums.Routine...)}
}

// maxPasses bounds a loop, so that a window of two rows stays within the smallest buffer.
const maxPasses = 4

type generator struct {
	*rand.Rand
	builder        program.Builder
	inputs         map[*ir.Buffer][]uint32
	floats         []program.View
	uints, shared  program.View
	source, target program.Table
	countdown      countdown
}

func pick[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }

// fill keeps awkward values rare, since a NaN hides the faults in all that follows from it.
func (g *generator) fill(b *ir.Buffer) {
	words := uniformWords(g.Rand, b.Words, 4)
	for i := range words {
		switch {
		case b.Type == ir.Uint && g.IntN(2) == 0:
			words[i] = pick(g, awkwardUints[:])
		case b.Type == ir.Float && g.IntN(100) == 0:
			words[i] = ir.Words(awkwardFloats[:])[g.IntN(len(awkwardFloats))]
		}
	}
	g.inputs[b] = words
}

func (g *generator) steps(k *program.Body, counters []program.Counter) {
	for range 1 + g.IntN(4) {
		body := func(k *program.Body, c program.Counter) { g.steps(k, append(slices.Clip(counters), c)) }
		switch kind := g.IntN(10); {
		case kind == 0 && len(counters) < 3:
			k.Loop(1+g.IntN(maxPasses), body)
		case kind == 1 && len(counters) < 3:
			k.LoopBack(1+g.IntN(maxPasses), body)
		case kind == 2:
			g.countdown.run(k, shift(ir.Shr, g.row(g.uints, counters).Uint(0), 28+uint(g.IntN(4))), g.row(g.shared, counters).Float(0))
		case kind < 5:
			g.layer(k)
		default:
			k.Stage(func(s *program.Stage) { g.stage(s, counters) })
		}
	}
}

// row is a row of v, which may move with a loop.
func (g *generator) row(v program.View, counters []program.Counter) program.View {
	if len(counters) > 0 && g.IntN(2) == 0 {
		v = v.Window(pick(g, counters), 2)
	}
	return v.At(g.IntN(v.Len))
}

func (g *generator) layer(k *program.Body) {
	order := g.Perm(len(g.floats))
	in, out := g.floats[order[0]], g.floats[order[1]]
	in, out = in.Slice(0, 1+g.IntN(in.Len)), out.Slice(0, 1+g.IntN(out.Len))
	weights := g.builder.Shared("weights", ir.Float, program.LayerWords(in.Len, out.Len))
	g.inputs[weights.Buffer] = uniformWords(g.Rand, weights.Buffer.Words, 0.5)
	k.Dense(out, in, program.NewLayer(weights, in.Len, out.Len))
	if g.IntN(2) == 0 {
		k.Map(out, out, pick(g, elementary))
	}
}

var elementary = []func(graph.Float) graph.Float{
	graph.Float.Tanh,
	func(x graph.Float) graph.Float { return x.Neg().Exp() },
	func(x graph.Float) graph.Float { return x.Abs().Log() },
	func(x graph.Float) graph.Float { return graph.Atan2(x.SinCos()) },
}

func (g *generator) stage(s *program.Stage, counters []program.Counter) {
	uints := []graph.Uint{program.LaneNumber(), graph.ConstUint(pick(g, awkwardUints[:]))}
	for _, c := range counters {
		uints = append(uints, c.Uint())
	}
	floats := []graph.Float{graph.Const(float64(g.IntN(9)-4) / 2), g.row(g.shared, counters).Float(0)}
	for range 6 {
		floats = append(floats, g.row(pick(g, g.floats), counters).Float(0))
		uints = append(uints, g.row(g.uints, counters).Uint(0))
	}
	bools := []graph.Bool{floats[2].Less(floats[3])}

	for range g.IntN(120) {
		in := operands{pick(g, floats), pick(g, floats), pick(g, uints), pick(g, uints), pick(g, bools), pick(g, bools)}
		var result any
		switch g.IntN(30) {
		case 0:
			result = pick(g, elementary)(in.x)
		case 1:
			result = graph.NewRandom(in.u, in.v, uints[0], 0).Normal()
		case 2:
			result = pick(g, g.source.Record(shift(ir.Shr, in.u, uint(g.IntN(32)))))
		default:
			result = pick(g, operations)(in)
		}
		switch result := result.(type) {
		case graph.Float:
			floats = append(floats, result)
		case graph.Uint:
			uints = append(uints, result)
		case graph.Bool:
			bools = append(bools, result)
		}
	}

	// Summing the same values forward and then backward keeps them all alive at once, which exhausts any set of registers.
	tamed := make([]graph.Float, len(floats))
	for i, x := range floats {
		tamed[i] = graph.Min(graph.Max(x, graph.Const(-8)), graph.Const(8))
	}
	forward := graph.Sum(tamed...)
	slices.Reverse(tamed)
	// Two writes to one buffer must not meet, so a stage sees each buffer through one window.
	out := g.row(pick(g, g.floats), counters)
	s.Set(out, forward.Sub(graph.Sum(tamed...).Times(0.875)))
	for _, v := range g.floats {
		if v.Buffer != out.Buffer {
			s.Set(v.At(g.IntN(v.Len)), pick(g, floats))
		}
	}
	s.SetUint(g.uints.At(g.IntN(4)), pick(g, uints).Add(uints[len(uints)-1]))
	s.SetBool(g.uints.At(4+g.IntN(4)), pick(g, bools))
	if g.IntN(3) == 0 {
		reversed := graph.ConstUint(uint32(g.target.Records - 1)).Sub(program.LaneNumber())
		s.Put(g.target, reversed, g.IntN(2), pick(g, floats), forward)
	}
}

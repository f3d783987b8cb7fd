package conform

import (
	"fmt"
	"math/rand/v2"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// Operations applies each operation to every pair of 16 awkward values, and ends with a loop that stops early.
func Operations() Case {
	const n = ir.Lanes
	var b program.Builder
	floats, uints := b.Shared("floats", ir.Float, n), b.Shared("uints", ir.Uint, n)
	mine, mineUint := b.PerLane("own floats", ir.Float, 1, 1), b.PerLane("own uints", ir.Uint, 1, 1)
	source, target := b.Table("source", n, 1), b.Table("target", n*n, 1)
	out := [2]program.View{
		ir.Float: b.PerLane("float results", ir.Float, 1, n*len(operations)),
		ir.Uint:  b.PerLane("uint results", ir.Uint, 1, n*len(operations)),
	}
	countdown := newCountdown(&b, 1)
	kernel := b.Kernel("operations", 1, func(k *program.Body) {
		k.Loop(n, func(k *program.Body, i program.Counter) {
			k.Stage(func(s *program.Stage) {
				x, y := mine.Float(0), floats.Window(i, 1).Float(0)
				u, v := mineUint.Uint(0), uints.Window(i, 1).Uint(0)
				in := operands{x, y, u, v, x.Less(y), u.Less(v)}
				for row, operation := range operations {
					switch result := operation(in).(type) {
					case graph.Float:
						s.Set(out[ir.Float].Window(i, len(operations)).At(row), result)
					case graph.Uint:
						s.SetUint(out[ir.Uint].Window(i, len(operations)).At(row), result)
					case graph.Bool:
						s.SetBool(out[ir.Uint].Window(i, len(operations)).At(row), result)
					}
				}
				s.Put(target, program.LaneNumber().Mul(graph.ConstUint(n)).Add(i.Uint()), 0, source.Record(u.Add(v))...)
			})
		})
		countdown.run(k, program.LaneNumber(), mine.Float(0))
	})
	floatWords := ir.Words(awkwardFloats[:])
	return Case{"every operation", b.Program(), map[*ir.Buffer][]uint32{
		floats.Buffer: floatWords, mine.Buffer: floatWords, source.Buffer: floatWords,
		uints.Buffer: awkwardUints[:], mineUint.Buffer: awkwardUints[:],
	}, program.Routine{kernel}}
}

// countdown is a loop that each lane leaves at a pass of its own.
type countdown struct{ live, left, value program.View }

func newCountdown(b *program.Builder, blocks int) countdown {
	return countdown{b.Scratch("live", ir.Uint, 1), b.Scratch("passes left", ir.Uint, 1), b.PerLane("countdown", ir.Float, blocks, 1)}
}

func (c countdown) run(k *program.Body, passes graph.Uint, start graph.Float) {
	var zero graph.Uint
	k.Stage(func(s *program.Stage) {
		s.SetUint(c.left, passes)
		s.SetBool(c.live, zero.Less(passes))
		s.Set(c.value, start)
	})
	k.LoopWhile(20, c.live, func(k *program.Body, i program.Counter) {
		k.Stage(func(s *program.Stage) {
			live, left, value := c.live.Bool(0), c.left.Uint(0).Sub(graph.ConstUint(1)), c.value.Float(0)
			s.SetUint(c.left, left)
			s.SetBool(c.live, live.And(zero.Less(left)))
			s.Set(c.value, graph.Where(live, value.Times(0.75).Add(i.Uint().Float()), value))
		})
		k.If(c.live, 1, func(k *program.Body) {
			k.If(c.live, 1, func(k *program.Body) {
				k.Stage(func(s *program.Stage) {
					value := c.value.Float(0)
					s.Set(c.value, graph.Where(c.live.Bool(0), value.Sub(i.Uint().Float().Sqrt()), value))
				})
			})
		})
	})
}

// Network runs a tanh network with the given layer sizes twice, feeding its output back, and differentiates the result by the
// weights and the input.
func Network(sizes []int, blocks int) Case {
	var b program.Builder
	words := 0
	for i := range sizes[1:] {
		words += program.LayerWords(sizes[i], sizes[i+1])
	}
	weights := b.Shared("weights", ir.Float, words)
	in, loss := b.PerLane("input", ir.Float, blocks, sizes[0]), b.PerLane("loss", ir.Float, blocks, 1)
	state := b.Scratch("state", ir.Float, sizes[0])
	gradient := b.Gradient(program.Objective{
		Name: "network", Blocks: blocks, Loss: loss, Parameters: []program.View{weights}, Inputs: []program.View{in},
		Forward: func(k *program.Body) {
			k.Copy(state, in)
			k.LoopCarrying(2, []program.View{state}, func(k *program.Body, _ program.Counter) {
				x, rest := state, weights
				for _, size := range sizes[1:] {
					y, taken := b.Scratch("sums", ir.Float, size), program.LayerWords(x.Len, size)
					k.Dense(y, x, program.NewLayer(rest, x.Len, size))
					x, rest = b.Scratch("activations", ir.Float, size), rest.Slice(taken, rest.Len-taken)
					k.Map(x, y, graph.Float.Tanh)
				}
				k.Stage(func(s *program.Stage) { s.Set(state.At(0), state.Float(0).Add(x.Float(0).Mul(x.Float(x.Len-1)))) })
			})
			k.Stage(func(s *program.Stage) { s.Set(loss, state.Float(0).Square()) })
		},
	})
	random := rand.New(rand.NewPCG(uint64(words), uint64(blocks)))
	return Case{fmt.Sprintf("network %v with its gradient", sizes), b.Program(), map[*ir.Buffer][]uint32{
		weights.Buffer: uniformWords(random, weights.Buffer.Words, 0.25), in.Buffer: uniformWords(random, in.Buffer.Words, 1),
	}, gradient.Routine}
}

// uniformWords draws floats within ±scale, a power of two, by arithmetic that is exact on every processor.
func uniformWords(random *rand.Rand, n int, scale float32) []uint32 {
	floats := make([]float32, n)
	for i := range floats {
		floats[i] = float32(random.IntN(1<<24)-1<<23) / (1 << 23) * scale
	}
	return ir.Words(floats)
}

// Records copies records of several lengths out of one table and into another.
func Records() Case {
	const blocks, fields, longest = 3, 43, 40
	var b program.Builder
	source, picks := b.Table("source", 29, fields), b.List("picks", ir.Uint, blocks)
	var routine program.Routine
	for _, n := range []int{1, 4, 7, 16, 21, longest} {
		rows, target := b.Scratch("rows", ir.Float, n), b.Table("target", blocks*ir.Lanes, fields)
		routine = append(routine, b.Kernel("records", blocks, func(k *program.Body) {
			k.Get(rows, source, picks.ByLane().Uint(0), n%3)
			k.Put(target, graph.ConstUint(blocks*ir.Lanes-1).Sub(program.LaneNumber()), n%4, rows)
		}))
	}
	random, numbers := rand.New(rand.NewPCG(1, 1)), make([]uint32, picks.Records)
	for i := range numbers {
		numbers[i] = random.Uint32N(32)
	}
	return Case{"records", b.Program(), map[*ir.Buffer][]uint32{
		source.Buffer: uniformWords(random, source.Buffer.Words, 1), picks.Buffer: numbers,
	}, routine}
}

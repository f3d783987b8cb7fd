package program_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/graph"
)

// smooth are differentiable almost everywhere, and keep their results moderate.
var smooth = []func(x, y graph.Float) graph.Float{
	graph.Float.Add, graph.Float.Sub,
	func(x, y graph.Float) graph.Float { return x.Tanh().Mul(y) },
	func(x, y graph.Float) graph.Float { return x.Div(y.Square().Plus(1)) },
	func(x, y graph.Float) graph.Float { return x.Square().Plus(0.5).Sqrt().Sub(y.Abs()) },
	func(x, y graph.Float) graph.Float { return x.Square().Neg().Exp().Add(y.Square().Plus(0.5).Log()) },
	func(x, y graph.Float) graph.Float { sin, cos := x.SinCos(); return sin.Add(cos.Mul(y)) },
	func(x, y graph.Float) graph.Float { return graph.Atan2(x, y.Square().Plus(1)) },
	func(x, y graph.Float) graph.Float { return graph.Min(x, y.Plus(0.3)) },
	func(x, y graph.Float) graph.Float { return graph.Max(x, y.Plus(0.3)) },
	func(x, y graph.Float) graph.Float {
		return graph.Where(x.Less(y), y.Sub(x).Tanh().Square(), x.Sub(y).Times(0.1))
	},
}

// model draws a forward pass over three buffers, which it overwrites freely, and two layers, which it may use many times.
type model struct {
	*rand.Rand
	buffers []program.View
	layers  []program.Layer
}

const width = 5

func (m model) steps(k *program.Body, depth int, counter *program.Counter) {
	for range 1 + m.IntN(3) {
		order, f := m.Perm(len(m.buffers)), smooth[m.IntN(len(smooth))]
		out, in := m.buffers[order[0]], m.buffers[order[m.IntN(3)]]
		body := func(k *program.Body, c program.Counter) { m.steps(k, depth+1, &c) }
		switch kind := m.IntN(9); {
		case kind == 0 && depth < 2:
			k.Loop(1+m.IntN(3), body)
		case kind == 1 && depth < 2:
			k.LoopBack(1+m.IntN(3), body)
		case kind == 2 && depth < 2:
			k.LoopCarrying(1+m.IntN(3), m.buffers, body)
		case kind == 3:
			k.Dense(out, m.buffers[order[1]], m.layers[m.IntN(2)])
		case kind == 4:
			k.Map(out, in, graph.Float.Tanh)
		default:
			if counter != nil && in.Buffer != out.Buffer && m.IntN(2) == 0 {
				in = in.Window(*counter, 1)
			}
			k.Stage(func(s *program.Stage) {
				for range 1 + m.IntN(3) {
					s.Set(out.At(m.IntN(width)), f(in.Float(m.IntN(in.Len)), out.Float(m.IntN(width))))
				}
			})
		}
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const blocks = 2
		var b program.Builder
		m, words := model{Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))}, program.LayerWords(width, width)
		weights, input := b.Shared("weights", ir.Float, 2*words), b.PerLane("input", ir.Float, blocks, width)
		m.layers = []program.Layer{program.NewLayer(weights, width, width), program.NewLayer(weights.Slice(words, words), width, width)}
		m.buffers = []program.View{input, b.Scratch("a", ir.Float, width), b.PerLane("b", ir.Float, blocks, width)}
		loss := b.PerLane("loss", ir.Float, blocks, 3)
		gradient := b.Gradient(program.Objective{
			Name: "model", Blocks: blocks, Loss: loss, Parameters: []program.View{weights}, Inputs: []program.View{input},
			Forward: func(k *program.Body) {
				k.Dense(m.buffers[1], input, m.layers[0])
				k.Map(m.buffers[2], input, graph.Float.Tanh)
				m.steps(k, 0, nil)
				m.steps(k, 0, nil)
				k.Stage(func(s *program.Stage) {
					for i, v := range m.buffers {
						s.Set(loss.At(i), graph.Sum(v.Floats()...).Times(float64(i+1)))
					}
				})
			},
		})

		machine := reference.Float64(b.Program())
		point, direction := make([]float64, weights.Len+input.Buffer.Words), make([]float64, weights.Len+input.Buffer.Words)
		for i := range point {
			point[i], direction[i] = m.NormFloat64()/2, m.NormFloat64()
		}
		total := func(step float64) (sum float64) {
			moved := slices.Clone(point)
			for i := range moved {
				moved[i] += step * direction[i]
			}
			copy(machine.Values(weights.Buffer), moved)
			copy(machine.Values(input.Buffer), moved[weights.Len:])
			if err := gradient.Routine.Run(machine); err != nil {
				t.Fatal(err)
			}
			for _, x := range machine.Values(loss.Buffer) {
				sum += x
			}
			return sum
		}
		total(0)
		var got, size float64
		for i, g := range slices.Concat(machine.Values(gradient.Parameters[0].Buffer), machine.Values(gradient.Inputs[0].Buffer)) {
			got, size = got+g*direction[i], size+math.Abs(g*direction[i])
		}
		// A step may cross a kink, or a seam between two pieces of a polynomial. Steps of three lengths do not all do so.
		var wants []float64
		for _, step := range []float64{1e-5, 1e-7, 1e-9} {
			wants = append(wants, fd.Derivative(total, 0, &fd.Settings{Formula: fd.Central, Step: step}))
		}
		if !slices.ContainsFunc(wants, func(want float64) bool { return math.Abs(got-want) <= 2e-6*size }) {
			t.Fatalf("the derivative along a random direction is %v, and finite differences give %v", got, wants)
		}
	})
}

func TestDetachStopsAGradient(t *testing.T) {
	var b program.Builder
	x, loss := b.PerLane("x", ir.Float, 1, 1), b.Scratch("loss", ir.Float, 1)
	gradient := b.Gradient(program.Objective{Name: "x·x", Blocks: 1, Loss: loss, Inputs: []program.View{x}, Forward: func(k *program.Body) {
		k.Stage(func(s *program.Stage) { s.Set(loss, x.Float(0).Mul(x.Float(0).Detach())) })
	}})
	m := reference.Float32(b.Program())
	m.Values(x.Buffer)[0] = 3
	if err := gradient.Routine.Run(m); err != nil || lane(m, gradient.Inputs[0], 0)[0] != 3 {
		t.Errorf("got %v, %v; want 3", lane(m, gradient.Inputs[0], 0), err)
	}
}

// Package reference runs programs with a plain interpreter. Its results define those of every other back end.
package reference

import (
	"fmt"
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// Backend is the interpreter, in float32.
type Backend struct{}

// Info implements ir.Backend.
func (Backend) Info() ir.Info {
	return ir.Info{Backend: "reference", Device: "Go interpreter, 1 thread", Lanes: ir.Lanes, Burst: 2_000_000, Memory: 2 << 30}
}

// Load implements ir.Backend.
func (Backend) Load(p *ir.Program) (ir.Machine, error) { return Float32(p), nil }

// Float32 loads p.
func Float32(p *ir.Program) *Machine { return load(p, false) }

// Float64 loads p to run in float64, which finite differences need.
func Float64(p *ir.Program) *Machine { return load(p, true) }

// Machine is a program being interpreted.
type Machine struct {
	wide     bool
	memory   map[*ir.Buffer][]float64
	counters [ir.Counters]int
	values   []block
}

type block [ir.Lanes]float64

func load(p *ir.Program, wide bool) *Machine {
	m := &Machine{wide: wide, memory: map[*ir.Buffer][]float64{}}
	for _, b := range p.Buffers {
		m.memory[b] = make([]float64, b.Words)
	}
	return m
}

// Values is the buffer's memory, at full precision.
func (m *Machine) Values(b *ir.Buffer) []float64 { return m.memory[b] }

// Write implements ir.Machine.
func (m *Machine) Write(b *ir.Buffer, offset int, words []uint32) error {
	values := m.memory[b][offset:]
	for i, word := range words {
		values[i] = b.Type.Value(word)
	}
	return nil
}

// Read implements ir.Machine.
func (m *Machine) Read(b *ir.Buffer, offset int, words []uint32) error {
	values := m.memory[b][offset:]
	for i := range words {
		words[i] = b.Type.Word(values[i])
	}
	return nil
}

// Close implements ir.Machine.
func (m *Machine) Close() error { return nil }

// Run implements ir.Machine.
func (m *Machine) Run(k *ir.Kernel, blocks int) error {
	for cell := range blocks * k.Copies {
		m.counters[ir.BlockCounter], m.counters[ir.CopyCounter] = cell/k.Copies, cell%k.Copies
		m.spoilLocals()
		m.steps(k.Body)
	}
	return nil
}

// spoilLocals makes a program that reads scratch space before writing it give wrong results here, and not only on some GPU.
func (m *Machine) spoilLocals() {
	for b, values := range m.memory {
		if b.Local {
			junk := b.Type.Value(math.MaxUint32)
			for i := range values {
				values[i] = junk
			}
		}
	}
}

func (m *Machine) steps(steps []ir.Step) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.Stage:
			m.stage(step)
		case *ir.Dense:
			m.dense(step)
		case *ir.Loop:
			m.loop(step)
		default:
			panic(fmt.Sprintf("reference: unknown step %T", step))
		}
	}
}

// from returns the memory that starts at ref's word for lane 0.
func (m *Machine) from(ref ir.Ref) []float64 {
	at := ref.Offset
	for i, stride := range ref.Strides {
		at += stride * m.counters[i]
	}
	return m.memory[ref.Buffer][at:]
}

func (m *Machine) read(ref ir.Ref) (b block) {
	words := m.from(ref)
	for lane := range b {
		b[lane] = words[lane*ref.Lane]
	}
	return b
}

// round is a conversion even in float64, which keeps the compiler from fusing a product with a sum.
func (m *Machine) round(x float64) float64 {
	if m.wide {
		return float64(x)
	}
	return float64(float32(x))
}

func (m *Machine) loop(l *ir.Loop) {
	for i := range l.Count {
		if l.Reverse {
			m.counters[l.Counter] = l.Count - 1 - i
		} else if l.Counter != ir.Uncounted {
			m.counters[l.Counter] = i
		}
		if l.While.Buffer != nil && m.read(l.While) == (block{}) {
			return
		}
		m.steps(l.Body)
	}
}

func (m *Machine) dense(d *ir.Dense) {
	for row := range d.M {
		var sum block
		if d.Start.Buffer != nil {
			sum = m.read(d.Start.Row(row))
		}
		weights, in := m.from(d.Weights.Row(row)), m.from(d.In.Ref)
		for k := range d.K {
			w := weights[k*d.Column]
			for lane, x := range (*block)(in[k*d.In.Stride:]) {
				sum[lane] = m.round(sum[lane] + m.round(w*x))
			}
		}
		copy(m.from(d.Out.Row(row)), sum[:])
	}
}

func (m *Machine) stage(s *ir.Stage) {
	if len(m.values) < len(s.Code) {
		m.values = make([]block, len(s.Code))
	}
	for i := range s.Code {
		in := &s.Code[i]
		out, a, b, c := &m.values[i], &m.values[in.Args[0]], &m.values[in.Args[1]], &m.values[in.Args[2]]
		var words []float64
		if in.Ref.Buffer != nil {
			words = m.from(in.Ref)
		}
		for lane := range ir.Lanes {
			at := lane * in.Ref.Lane
			switch in.Op {
			case ir.Const:
				out[lane] = in.Type.Value(in.Imm)
			case ir.Lane:
				out[lane] = float64(lane)
			case ir.Counter:
				out[lane] = float64(m.counters[in.Imm])
			case ir.Load:
				out[lane] = words[at]
			case ir.Gather:
				out[lane] = words[at+int(a[lane])]
			case ir.Store:
				words[at] = a[lane]
			case ir.Scatter:
				words[at+int(b[lane])] = a[lane]
			default:
				out[lane] = ir.Eval(in.Op, in.Imm, a[lane], b[lane], c[lane])
				if in.Type == ir.Float {
					out[lane] = m.round(out[lane])
				}
			}
		}
	}
}

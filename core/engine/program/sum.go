package program

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/graph"
)

// Sums holds totals over all lanes.
type Sums struct {
	Routine Routine
	partial View // [term][lane]
}

// Sum adds up, over all lanes of the given blocks, the terms that f makes of one lane's rows of in. The order is fixed: each
// of the 16 lanes runs through the blocks, and then Total adds the 16 results from the left.
func (b *Builder) Sum(name string, in View, blocks int, f func(rows []graph.Float) []graph.Float) Sums {
	partial := b.PerLane(name, ir.Float, 1, len(f(in.Floats())))
	kernel := b.Kernel(name, 1, func(k *Body) {
		k.Fill(partial, 0)
		k.Loop(blocks, func(k *Body, block Counter) {
			in.Strides[block], in.Strides[ir.BlockCounter] = in.Strides[ir.BlockCounter], 0
			k.Stage(func(s *Stage) {
				for i, term := range f(in.Floats()) {
					s.Set(partial.At(i), partial.Float(i).Add(term))
				}
			})
		})
	})
	return Sums{Routine{kernel}, partial}
}

// Total is the sum of term i, for use in any kernel that runs after the routine.
func (s Sums) Total(i int) graph.Float {
	lanes := View{ir.Rows{Ref: ir.Ref{Buffer: s.partial.Buffer, Offset: i * ir.Lanes}, Stride: 1}, ir.Lanes}
	return graph.Sum(lanes.Floats()...)
}

// Read downloads every total.
func (s Sums) Read(m ir.Machine) ([]float32, error) {
	words := make([]uint32, s.partial.Buffer.Words)
	if err := m.Read(s.partial.Buffer, 0, words); err != nil {
		return nil, err
	}
	totals := make([]float32, s.partial.Len)
	for i, x := range ir.Floats(words) {
		totals[i/ir.Lanes] += x
	}
	return totals, nil
}

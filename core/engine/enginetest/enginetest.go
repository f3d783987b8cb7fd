// Package enginetest runs traced functions for tests.
package enginetest

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/graph"
)

// Apply evaluates f on each row of inputs, in float32, on the reference back end.
func Apply(inputs [][]float64, f func([]graph.Float) []graph.Float) [][]float64 {
	var b program.Builder
	blocks := ir.Blocks(len(inputs))
	in := b.PerLane("in", ir.Float, blocks, len(inputs[0]))
	results := f(in.Floats())
	out := b.PerLane("out", ir.Float, blocks, len(results))
	kernel := b.Kernel("apply", blocks, func(k *program.Body) { k.Stage(func(s *program.Stage) { s.Set(out, results...) }) })

	m := reference.Float32(b.Program())
	for lane, row := range inputs {
		for i, x := range row {
			m.Values(in.Buffer)[in.Word(lane, i)] = float64(float32(x))
		}
	}
	_ = m.Run(kernel, blocks) // the interpreter has no errors
	outputs := make([][]float64, len(inputs))
	for lane := range outputs {
		for i := range results {
			outputs[lane] = append(outputs[lane], m.Values(out.Buffer)[out.Word(lane, i)])
		}
	}
	return outputs
}

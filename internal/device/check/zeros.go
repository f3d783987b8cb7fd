package check

import (
	"math"

	"github.com/rollscope/rollscope/core/engine/conform"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// zeros compares with constant zeros of both signs, which tempts a C compiler to use an instruction that picks the other one.
func zeros() conform.Case {
	negative := math.Copysign(0, -1)
	var b program.Builder
	in := b.PerLane("numbers", ir.Float, 1, 1)
	var results []graph.Float
	for _, zero := range []graph.Float{graph.Const(0), graph.Const(negative)} {
		x := in.Float(0)
		for _, pair := range [][2]graph.Float{{x, zero}, {zero, x}} {
			a, b := pair[0], pair[1]
			results = append(results, graph.Min(a, b), graph.Max(a, b), a.Sub(b))
			for _, p := range []graph.Bool{a.Less(b), a.LessEq(b), a.Equal(b)} {
				results = append(results, graph.Where(p, a, b), graph.Where(p, b, a), graph.Where(p, x.Neg(), x))
			}
		}
	}
	out := b.PerLane("results", ir.Float, 1, len(results))
	kernel := b.Kernel("zeros", 1, func(k *program.Body) { k.Stage(func(s *program.Stage) { s.Set(out, results...) }) })
	numbers := ir.Words([]float32{0, float32(negative), 1, -1, 1e-45, -1e-45, float32(math.NaN())})
	return conform.Case{
		Name: "zeros of both signs", Program: b.Program(), Inputs: map[*ir.Buffer][]uint32{in.Buffer: numbers}, Routine: program.Routine{kernel},
	}
}

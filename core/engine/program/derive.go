package program

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/graph"
)

func asFloat(e *ir.Expr) graph.Float { return graph.Float(ir.Wrap(e)) }

// pullBack passes g, the adjoint of e, to each argument that e depends on smoothly.
func pullBack(e *ir.Expr, g graph.Float, pass func(arg int, adjoint graph.Float)) {
	y, a, b, c := asFloat(e), asFloat(e.Args[0]), asFloat(e.Args[1]), asFloat(e.Args[2])
	var zero graph.Float
	split := func(first graph.Bool, i, j int) {
		pass(i, graph.Where(first, g, zero))
		pass(j, graph.Where(first, zero, g))
	}
	switch e.Op {
	case ir.Add:
		pass(0, g)
		pass(1, g)
	case ir.Sub:
		pass(0, g)
		pass(1, g.Neg())
	case ir.Mul:
		pass(0, g.Mul(b))
		pass(1, g.Mul(a))
	case ir.Div:
		pass(0, g.Div(b))
		pass(1, g.Div(b).Mul(y).Neg())
	case ir.Sqrt:
		pass(0, g.Times(0.5).Div(y))
	case ir.Neg:
		pass(0, g.Neg())
	case ir.Abs:
		pass(0, graph.Where(a.Less(zero), g.Neg(), g))
	case ir.Min:
		split(a.Less(b), 0, 1)
	case ir.Max:
		split(a.Greater(b), 0, 1)
	case ir.Select:
		split(graph.Bool(a), 1, 2)
	case ir.Derive:
		pass(0, g)
		pass(1, g.Mul(c))
	default: // constant, or constant between jumps
	}
}

// adjoint is the stage that undoes s: it takes the adjoints of what s wrote, clears them, and adds to the adjoints of what s
// read. It computes s's values again, which is cheaper than keeping them. adjoints maps each buffer that has one to its adjoint.
func (s *Stage) adjoint(adjoints map[*ir.Buffer]*ir.Buffer) *Stage {
	back := &Stage{interleave: s.interleave}
	seen := map[*ir.Buffer]ir.Ref{}
	mirror := func(ref ir.Ref) ir.Ref {
		// Two views that move differently may meet, and one of two simultaneous additions would then be lost.
		if other, ok := seen[ref.Buffer]; ref.Lane != 1 || ok && other.Strides != ref.Strides {
			panic(fmt.Sprintf("program: cannot differentiate a stage that shares or sees %s in two ways", ref.Buffer.Name))
		}
		seen[ref.Buffer] = ref
		ref.Buffer = adjoints[ref.Buffer]
		return ref
	}

	var graphs ir.Rewriter
	sums := map[*ir.Expr]graph.Float{}
	cleared := map[ir.Ref]bool{}
	for _, a := range s.assignments {
		if adjoints[a.Ref.Buffer] != nil {
			value, ref := graphs.Copy(a.Value), mirror(a.Ref)
			sums[value] = sums[value].Add(asFloat(ir.Read(ref)))
			back.assign(ref, ir.Constant(ir.Float, 0))
			cleared[ref] = true
		}
	}
	for _, e := range slices.Backward(graphs.Nodes) {
		g, reached := sums[e]
		switch {
		case !reached:
		case e.Op == ir.Load && adjoints[e.Ref.Buffer] != nil:
			ref := mirror(e.Ref)
			if !cleared[ref] {
				g = g.Add(asFloat(ir.Read(ref)))
			}
			back.assign(ref, floatExpr(g))
		default:
			pullBack(e, g, func(arg int, adjoint graph.Float) { sums[e.Args[arg]] = sums[e.Args[arg]].Add(adjoint) })
		}
	}
	return back
}

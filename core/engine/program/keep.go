package program

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/graph"
)

// Keeper is a stage that computes whatever later stages ask it for, and keeps it in scratch space. So a large record of traced
// values can pass between stages with nothing stored that is not used, and its constants stay constants.
type Keeper struct {
	*Stage
	buffer *ir.Buffer
	kept   map[*ir.Expr]*ir.Expr
}

// Keeper adds a stage to k. It can be asked for values until the kernel's trace ends.
func (b *Builder) Keeper(k *Body, name string) *Keeper {
	keeper := &Keeper{Stage: &Stage{}, buffer: b.buffer(name, ir.Float, 0, true), kept: map[*ir.Expr]*ir.Expr{}}
	k.steps = append(k.steps, keeper.Stage)
	return keeper
}

// Keep returns, for later stages, the value that x has in this one.
func (k *Keeper) Keep(x graph.Float) graph.Float {
	e := floatExpr(x)
	switch {
	case e.Op == ir.Const:
		return x
	case e.Op == ir.Neg:
		return k.Keep(x.Neg()).Neg()
	case k.kept[e] == nil:
		k.kept[e] = ir.Read(k.Variable(x).Ref)
	}
	return graph.Float(ir.Wrap(k.kept[e]))
}

// Variable returns a new row, which this stage sets to x and later ones may overwrite.
func (k *Keeper) Variable(x graph.Float) View {
	ref := ir.Ref{Buffer: k.buffer, Offset: k.buffer.Words, Lane: 1}
	k.buffer.Words += ir.Lanes
	k.assignments = append(k.assignments, ir.Assignment{Ref: ref, Value: floatExpr(x)})
	return View{ir.Rows{Ref: ref, Stride: ir.Lanes}, 1}
}

// KeepAll is Keep for each of values.
func (k *Keeper) KeepAll(values []graph.Float) []graph.Float {
	kept := make([]graph.Float, len(values))
	for i, x := range values {
		kept[i] = k.Keep(x)
	}
	return kept
}

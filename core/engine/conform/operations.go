package conform

import (
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/graph"
)

// awkwardFloats tell apart zeros of both signs, flushed subnormals, fused products, and approximate quotients and roots.
var awkwardFloats = [ir.Lanes]float32{
	0, math.Float32frombits(1 << 31), 1, -1.5, 0.1, 3, -7.7, 1 + 0x1p-23, 16777216, 3e9, 1e-20, -1e-41, math.MaxFloat32,
	float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN()),
}

var awkwardUints = [ir.Lanes]uint32{
	0, 1, 2, 3, 7, 15, 16, 255, 65537, 1<<24 + 1, 0x3f800000, 1<<31 - 1, 1 << 31, 0x9e3779b9, 1<<32 - 2, 1<<32 - 1,
}

type operands struct {
	x, y graph.Float
	u, v graph.Uint
	p, q graph.Bool
}

// operations reach every arithmetic ir.Op. Each gives a graph.Float, a graph.Uint or a graph.Bool.
var operations = []func(operands) any{
	func(o operands) any { return o.x.Add(o.y) },
	func(o operands) any { return o.x.Sub(o.y) },
	func(o operands) any { return o.x.Mul(o.y) },
	func(o operands) any { return o.x.Div(o.y) },
	func(o operands) any { return o.x.Mul(o.y).Plus(-1) },
	func(o operands) any { return graph.Const(0.3).Div(o.x) },
	func(o operands) any { return graph.Min(o.x, o.y) },
	func(o operands) any { return graph.Max(o.x, o.y) },
	func(o operands) any { return o.x.Abs().Sqrt() },
	func(o operands) any { return o.y.Sqrt() },
	func(o operands) any { return o.x.Neg() },
	func(o operands) any { return o.x.Floor() },
	func(o operands) any { return graph.Where(o.p, o.x, o.y) },
	func(o operands) any { return o.p.Float() },
	func(o operands) any { return graph.Float(apply(ir.ToFloat, o.u)) },
	func(o operands) any { return graph.Float(apply(ir.FromBits, o.u)) },

	func(o operands) any { return o.x.Less(o.y) },
	func(o operands) any { return o.x.LessEq(o.y) },
	func(o operands) any { return o.x.Equal(o.y) },
	func(o operands) any { return o.u.Equal(o.v) },
	func(o operands) any { return o.p.And(o.q) },
	func(o operands) any { return o.p.Or(o.q.Not()) },

	func(o operands) any { return o.u.Add(o.v) },
	func(o operands) any { return o.u.Sub(o.v) },
	func(o operands) any { return o.u.Mul(o.v) },
	func(o operands) any { return o.u.Min(o.v) },
	func(o operands) any { return graph.Where(o.q, o.u, o.v) },
	func(o operands) any { return graph.Uint(apply(ir.Xor, o.u, o.v)) },
	func(o operands) any { return shift(ir.Shl, o.u, 5) },
	func(o operands) any { return shift(ir.Shr, o.u, 27) },
	func(o operands) any { return o.x.Uint() },
	func(o operands) any {
		return graph.Uint(apply(ir.ToInt, graph.Min(graph.Max(o.x, graph.Const(-1e9)), graph.Const(1e9))))
	},
	func(o operands) any {
		return graph.Uint(apply(ir.Bits, graph.Max(o.x, graph.Const(-8))))
	}, // never of a NaN
}

// apply reaches the operations that package graph keeps to itself.
func apply[T graph.Float | graph.Uint](op ir.Op, args ...T) ir.Value {
	t := ir.Uint
	if _, isFloat := any(args[0]).(graph.Float); isFloat {
		t = ir.Float
	}
	exprs := make([]*ir.Expr, len(args))
	for i, arg := range args {
		exprs[i] = ir.Value(arg).Unwrap(t)
	}
	return ir.Wrap(ir.New(op, exprs...))
}

func shift(op ir.Op, u graph.Uint, bits uint) graph.Uint {
	return graph.Uint(ir.Wrap(ir.Shift(op, ir.Value(u).Unwrap(ir.Uint), bits)))
}

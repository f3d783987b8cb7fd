package graph

import "github.com/rollscope/rollscope/core/engine/ir"

// Uint is a uint32. Its arithmetic wraps around.
type Uint ir.Value

// ConstUint is value.
func ConstUint(value uint32) Uint { return Uint(ir.Wrap(ir.Constant(ir.Uint, float64(value)))) }

func (u Uint) expr() *ir.Expr { return ir.Value(u).Unwrap(ir.Uint) }

func unsigned(op ir.Op, args ...*ir.Expr) Uint { return Uint(ir.Wrap(ir.New(op, args...))) }

// Add is u + v.
func (u Uint) Add(v Uint) Uint { return unsigned(ir.UAdd, u.expr(), v.expr()) }

// Sub is u − v.
func (u Uint) Sub(v Uint) Uint { return unsigned(ir.USub, u.expr(), v.expr()) }

// Mul is u·v.
func (u Uint) Mul(v Uint) Uint { return unsigned(ir.UMul, u.expr(), v.expr()) }

// Min is the smaller of u and v.
func (u Uint) Min(v Uint) Uint { return unsigned(ir.UMin, u.expr(), v.expr()) }

// Equal is u = v.
func (u Uint) Equal(v Uint) Bool { return boolean(ir.UEqual, u.expr(), v.expr()) }

// Less is u < v.
func (u Uint) Less(v Uint) Bool { return u.Min(v).Equal(v).Not() }

// Float is the float32 nearest to u, which must be below 2³¹.
func (u Uint) Float() Float { return float(ir.ToFloat, u.expr()) }

func (u Uint) and(mask uint32) Uint { return unsigned(ir.And, u.expr(), ConstUint(mask).expr()) }
func (u Uint) or(v Uint) Uint       { return unsigned(ir.Or, u.expr(), v.expr()) }
func (u Uint) xor(v Uint) Uint      { return unsigned(ir.Xor, u.expr(), v.expr()) }
func (u Uint) shl(bits uint) Uint   { return Uint(ir.Wrap(ir.Shift(ir.Shl, u.expr(), bits))) }
func (u Uint) shr(bits uint) Uint   { return Uint(ir.Wrap(ir.Shift(ir.Shr, u.expr(), bits))) }

// Bool is a truth value.
type Bool ir.Value

func (p Bool) expr() *ir.Expr { return ir.Value(p).Unwrap(ir.Uint) }

func boolean(op ir.Op, args ...*ir.Expr) Bool { return Bool(ir.Wrap(ir.New(op, args...))) }

// And is p ∧ q.
func (p Bool) And(q Bool) Bool { return boolean(ir.And, p.expr(), q.expr()) }

// Or is p ∨ q.
func (p Bool) Or(q Bool) Bool { return boolean(ir.Or, p.expr(), q.expr()) }

// Not is ¬p.
func (p Bool) Not() Bool { return boolean(ir.Xor, p.expr(), ConstUint(1<<32-1).expr()) }

// Float is 1 where p holds and 0 elsewhere.
func (p Bool) Float() Float { return Where(p, Const(1), Const(0)) }

// Where is a where p holds and b elsewhere. Both are computed.
func Where[T Float | Uint](p Bool, a, b T) T {
	t := ir.Uint
	if _, isFloat := any(a).(Float); isFloat {
		t = ir.Float
	}
	return T(ir.Wrap(ir.New(ir.Select, p.expr(), ir.Value(a).Unwrap(t), ir.Value(b).Unwrap(t))))
}

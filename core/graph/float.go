// Package graph traces arithmetic. A function written with these types computes nothing when it is called: it records what
// one lane (one environment, one sample) would compute. Rollscope differentiates that record and compiles it for each back
// end, all of which give the same bits.
//
// Values are immutable, and the zero value of each type is the constant zero. Operations on constants are folded, equal
// subexpressions are computed once, and unused ones not at all. There are no branches: choose between values with Where.
package graph

import "github.com/rollscope/rollscope/core/engine/ir"

// Float is a float32.
type Float ir.Value

// Const is the float32 nearest to value.
func Const(value float64) Float { return Float(ir.Wrap(ir.Constant(ir.Float, value))) }

func (x Float) expr() *ir.Expr { return ir.Value(x).Unwrap(ir.Float) }

func float(op ir.Op, args ...*ir.Expr) Float { return Float(ir.Wrap(ir.New(op, args...))) }

// Add is x + y.
func (x Float) Add(y Float) Float { return float(ir.Add, x.expr(), y.expr()) }

// Sub is x − y.
func (x Float) Sub(y Float) Float { return float(ir.Sub, x.expr(), y.expr()) }

// Mul is x·y. A product with the constant 0 is 0, even if the other factor is not finite.
func (x Float) Mul(y Float) Float { return float(ir.Mul, x.expr(), y.expr()) }

// Div is x / y.
func (x Float) Div(y Float) Float { return float(ir.Div, x.expr(), y.expr()) }

// Plus is x + c.
func (x Float) Plus(c float64) Float { return x.Add(Const(c)) }

// Times is c·x.
func (x Float) Times(c float64) Float { return x.Mul(Const(c)) }

// Square is x².
func (x Float) Square() Float { return x.Mul(x) }

// Sqrt is √x.
func (x Float) Sqrt() Float { return float(ir.Sqrt, x.expr()) }

// Neg is −x.
func (x Float) Neg() Float { return float(ir.Neg, x.expr()) }

// Abs is |x|.
func (x Float) Abs() Float { return float(ir.Abs, x.expr()) }

// Floor is the greatest whole number not above x.
func (x Float) Floor() Float { return float(ir.Floor, x.expr()) }

// Min is x where x < y, and y otherwise (so also where either is NaN).
func Min(x, y Float) Float { return float(ir.Min, x.expr(), y.expr()) }

// Max is x where x > y, and y otherwise (so also where either is NaN).
func Max(x, y Float) Float { return float(ir.Max, x.expr(), y.expr()) }

// Clamp holds x between low and high. NaN stays NaN.
func (x Float) Clamp(low, high Float) Float { return Min(high, Max(low, x)) }

// Less is x < y. Like every comparison it is false for NaN.
func (x Float) Less(y Float) Bool { return boolean(ir.Less, x.expr(), y.expr()) }

// LessEq is x ≤ y.
func (x Float) LessEq(y Float) Bool { return boolean(ir.LessEq, x.expr(), y.expr()) }

// Greater is x > y.
func (x Float) Greater(y Float) Bool { return y.Less(x) }

// Equal is x = y.
func (x Float) Equal(y Float) Bool { return boolean(ir.Equal, x.expr(), y.expr()) }

// Uint is x rounded toward zero and held between 0 and 2³¹ − 128. NaN gives 0.
func (x Float) Uint() Uint { return Min(Max(x, Const(0)), Const(1<<31-128)).truncate() }

func (x Float) truncate() Uint { return unsigned(ir.ToInt, x.expr()) }

// Detach has the value of x and no derivative.
func (x Float) Detach() Float { return float(ir.Stop, x.expr()) }

// WithSlope has the value of x, with slope added to its derivative with respect to of.
// So x.Detach().WithSlope(of, slope) replaces the derivative that tracing would find.
func (x Float) WithSlope(of, slope Float) Float {
	return float(ir.Derive, x.expr(), of.expr(), slope.expr())
}

// Sum adds terms from the left.
func Sum(terms ...Float) Float {
	var sum Float
	for _, term := range terms {
		sum = sum.Add(term)
	}
	return sum
}

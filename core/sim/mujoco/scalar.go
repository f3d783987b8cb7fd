package mujoco

import (
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/graph"
)

// Every number of a model is a constant of the trace, so its zeros and ones fold away and a planar model becomes planar code.
// These functions fold signs too: they carry a negation outward until a sum absorbs it.

type scalar = graph.Float

var zero, one = graph.Const(0), graph.Const(1)

func expr(x scalar) *ir.Expr { return ir.Value(x).Unwrap(ir.Float) }

func isZero(x scalar) bool { return expr(x).Is(0) }

// unsigned returns x without a leading minus, and whether it had one.
func unsigned(x scalar) (scalar, bool) {
	if e := expr(x); e.Op == ir.Neg || e.Is(-1) {
		return x.Neg(), true
	}
	return x, false
}

func neg(x scalar) scalar {
	if isZero(x) {
		return zero
	}
	return x.Neg()
}

func add(x, y scalar) scalar {
	if isZero(x) || isZero(y) {
		return x.Add(y)
	}
	a, minusA := unsigned(x)
	b, minusB := unsigned(y)
	switch {
	case minusA && minusB:
		return a.Add(b).Neg()
	case minusA:
		return b.Sub(a)
	case minusB:
		return a.Sub(b)
	}
	return a.Add(b)
}

func sub(x, y scalar) scalar { return add(x, neg(y)) }

func mul(x, y scalar) scalar {
	a, minusA := unsigned(x)
	b, minusB := unsigned(y)
	if minusA != minusB {
		return neg(a.Mul(b))
	}
	return a.Mul(b)
}

func times(x scalar, c float64) scalar { return mul(x, graph.Const(c)) }

// dot is Σ xᵢyᵢ.
func dot(x, y []scalar) scalar {
	sum := zero
	for i := range x {
		sum = add(sum, mul(x[i], y[i]))
	}
	return sum
}

// choose is graph.Where, but stays a constant where both choices are the same one.
func choose(p graph.Bool, x, y scalar) scalar {
	if a, b := expr(x), expr(y); a.Op == ir.Const && b.Is(ir.Float.Value(a.Imm)) {
		return x
	}
	return graph.Where(p, x, y)
}

// sign is −1 below zero, and 1 otherwise.
func sign(x scalar) scalar { return graph.Where(x.Less(zero), graph.Const(-1), one) }

func clamp(x scalar, low, high float64) scalar { return x.Clamp(graph.Const(low), graph.Const(high)) }

// power is xᵖ, for x from 0 to 1.
func power(x scalar, p float64) scalar {
	if p > 8 || p != math.Floor(p) {
		return x.Log().Times(p).Exp()
	}
	product := one
	for range int(p) {
		product = product.Mul(x)
	}
	return product
}

// positiveZero turns −0 into 0. A stage that runs for another lane's sake adds zeros, which can change nothing else.
func positiveZero(x scalar) scalar { return graph.Where(x.Equal(zero), zero, x) }

// addScaled is x + c·y.
func addScaled(x []scalar, c scalar, y []scalar) []scalar {
	sum := make([]scalar, len(x))
	for i := range x {
		sum[i] = add(x[i], mul(c, y[i]))
	}
	return sum
}

func chooseAll(p graph.Bool, x, y []scalar) []scalar {
	chosen := make([]scalar, len(x))
	for i := range x {
		chosen[i] = choose(p, x[i], y[i])
	}
	return chosen
}

package physics

import "github.com/rollscope/rollscope/core/graph"

// epsilon keeps quotients finite. It has Brax's value, on which the results depend slightly.
const epsilon = 1e-6

var zero = graph.Const(0)

// Vec is a traced vector.
type Vec [3]graph.Float

func constant(v [3]float64) Vec { return Vec{graph.Const(v[0]), graph.Const(v[1]), graph.Const(v[2])} }

// Add is a + b.
func (a Vec) Add(b Vec) Vec { return Vec{a[0].Add(b[0]), a[1].Add(b[1]), a[2].Add(b[2])} }

// Sub is a − b.
func (a Vec) Sub(b Vec) Vec { return Vec{a[0].Sub(b[0]), a[1].Sub(b[1]), a[2].Sub(b[2])} }

func (a Vec) scale(s graph.Float) Vec { return Vec{a[0].Mul(s), a[1].Mul(s), a[2].Mul(s)} }
func (a Vec) times(s float64) Vec     { return a.scale(graph.Const(s)) }
func (a Vec) neg() Vec                { return Vec{a[0].Neg(), a[1].Neg(), a[2].Neg()} }

// Dot is a·b.
func (a Vec) Dot(b Vec) graph.Float { return graph.Sum(a[0].Mul(b[0]), a[1].Mul(b[1]), a[2].Mul(b[2])) }

func (a Vec) cross(b Vec) Vec {
	return Vec{a[1].Mul(b[2]).Sub(a[2].Mul(b[1])), a[2].Mul(b[0]).Sub(a[0].Mul(b[2])), a[0].Mul(b[1]).Sub(a[1].Mul(b[0]))}
}

// Root is √x, but with a derivative of 0 at 0.
func Root(x graph.Float) graph.Float { return graph.Max(graph.Const(1e-24), x).Sqrt() }

// Length is |a|.
func (a Vec) Length() graph.Float { return Root(a.Dot(a)) }

// split gives a's direction, which shrinks to 0 with a, and its length.
func (a Vec) split() (Vec, graph.Float) {
	length := a.Length()
	return a.scale(graph.Const(1).Div(length.Plus(epsilon))), length
}

// across is the part of a that is perpendicular to the unit vector n.
func (a Vec) across(n Vec) Vec {
	if n == up {
		return Vec{a[0], a[1], zero}
	}
	return a.Sub(n.scale(a.Dot(n)))
}

func (a Vec) isZero() graph.Bool { return graph.Sum(a[0].Abs(), a[1].Abs(), a[2].Abs()).Equal(zero) }

var up = constant([3]float64{0, 0, 1})

// Quat is a traced quaternion.
type Quat struct {
	W graph.Float
	V Vec
}

// Mul is the product that turns by r and then by q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{q.W.Mul(r.W).Sub(q.V.Dot(r.V)), r.V.scale(q.W).Add(q.V.scale(r.W)).Add(q.V.cross(r.V))}
}

// Conjugate is the inverse of a unit quaternion.
func (q Quat) Conjugate() Quat { return Quat{q.W, q.V.neg()} }

// turned is q after a small turn, to first order.
func (q Quat) turned(angle Vec) Quat {
	change := Quat{V: angle.times(0.5)}.Mul(q)
	return Quat{q.W.Add(change.W), q.V.Add(change.V)}
}

// Unit is q scaled to length 1.
func (q Quat) Unit() Quat {
	factor := graph.Const(1).Div(Root(q.W.Square().Add(q.V.Dot(q.V))))
	return Quat{q.W.Mul(factor), q.V.scale(factor)}
}

// Matrix holds the rows of a rotation.
type Matrix [3]Vec

// Matrix is q's rotation, scaled by the square of q's length.
func (q Quat) Matrix() Matrix {
	w, x, y, z := q.W, q.V[0], q.V[1], q.V[2]
	twice, diagonal := q.V.Add(q.V), w.Square().Sub(q.V.Dot(q.V))
	xy, xz, yz, wx, wy, wz := twice[0].Mul(y), twice[0].Mul(z), twice[1].Mul(z), twice[0].Mul(w), twice[1].Mul(w), twice[2].Mul(w)
	return Matrix{
		{twice[0].Mul(x).Add(diagonal), xy.Sub(wz), xz.Add(wy)},
		{xy.Add(wz), twice[1].Mul(y).Add(diagonal), yz.Sub(wx)},
		{xz.Sub(wy), yz.Add(wx), twice[2].Mul(z).Add(diagonal)},
	}
}

// Apply rotates a.
func (m Matrix) Apply(a Vec) Vec { return Vec{m[0].Dot(a), m[1].Dot(a), m[2].Dot(a)} }

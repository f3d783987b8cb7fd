package mujoco

import (
	"math"

	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
)

// Vec is a traced vector.
type Vec [3]graph.Float

func fixed(v [3]float64) Vec { return Vec(fold.Constants(v[:])) }

var identity = rotation{{one, zero, zero}, {zero, one, zero}, {zero, zero, one}}

func (a Vec) add(b Vec) Vec { return Vec{add(a[0], b[0]), add(a[1], b[1]), add(a[2], b[2])} }

// Sub is a − b.
func (a Vec) Sub(b Vec) Vec { return a.add(b.neg()) }

func (a Vec) neg() Vec                   { return Vec{neg(a[0]), neg(a[1]), neg(a[2])} }
func (a Vec) scale(s scalar) Vec         { return Vec{mul(a[0], s), mul(a[1], s), mul(a[2], s)} }
func (a Vec) times(c float64) Vec        { return a.scale(graph.Const(c)) }
func (a Vec) dot(b Vec) scalar           { return dot(a[:], b[:]) }
func (a Vec) across(unit Vec) Vec        { return a.Sub(unit.scale(a.dot(unit))) }
func (a Vec) stretch(by Vec) Vec         { return Vec{mul(a[0], by[0]), mul(a[1], by[1]), mul(a[2], by[2])} }
func (a Vec) kept(k *program.Keeper) Vec { return Vec(k.KeepAll(a[:])) }

func (a Vec) cross(b Vec) Vec {
	return Vec{
		sub(mul(a[1], b[2]), mul(a[2], b[1])),
		sub(mul(a[2], b[0]), mul(a[0], b[2])),
		sub(mul(a[0], b[1]), mul(a[1], b[0])),
	}
}

// Length is |a|.
func (a Vec) Length() graph.Float { return a.dot(a).Sqrt() }

// tiny is the length below which a vector has no direction.
const tiny = 1e-12

// direction is a/|a|, or otherwise where a has none.
func (a Vec) direction(otherwise Vec) Vec {
	length := a.Length()
	return chooseVec(length.Less(graph.Const(tiny)), otherwise, a.scale(one.Div(length)))
}

func chooseVec(p graph.Bool, a, b Vec) Vec { return Vec(chooseAll(p, a[:], b[:])) }

// rotation holds the x, y and z axes of a frame, which are the columns of its matrix.
type rotation [3]Vec

func (r rotation) apply(a Vec) Vec {
	return r[0].scale(a[0]).add(r[1].scale(a[1])).add(r[2].scale(a[2]))
}
func (r rotation) inverse(a Vec) Vec { return Vec{r[0].dot(a), r[1].dot(a), r[2].dot(a)} }

func (r rotation) mul(s rotation) rotation {
	return rotation{r.apply(s[0]), r.apply(s[1]), r.apply(s[2])}
}

// about turns by an angle about a fixed unit axis a: R = aaᵀ + cos·(1 − aaᵀ) + sin·[a]×.
func about(a Vec, angle scalar) (r rotation) {
	sin, cos := angle.SinCos()
	for i, e := range identity {
		along := a.scale(a[i])
		r[i] = along.add(e.Sub(along).scale(cos)).add(a.cross(e).scale(sin))
	}
	return r
}

// fixedRotation is the rotation of a constant quaternion. It is worked out in float64, so that a right angle gives exact zeros.
func fixedRotation(q [4]float64) (r rotation) {
	product := func(i, j int) float64 { return float64(2 * q[i] * q[j]) }
	entry := func(x float64) scalar { return graph.Const(math.Round(x*0x1p30) / 0x1p30) }
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		r[i][i] = entry(1 - product(j+1, j+1) - product(k+1, k+1))
		r[i][j] = entry(product(i+1, j+1) + product(0, k+1))
		r[i][k] = entry(product(i+1, k+1) - product(0, j+1))
	}
	return r
}

type quaternion struct {
	w scalar
	v Vec
}

// unitQuaternion reads w, x, y and z, and scales them to length 1.
func unitQuaternion(q []scalar) quaternion {
	factor := one.Div(dot(q[:4], q[:4]).Sqrt())
	return quaternion{mul(q[0], factor), Vec(q[1:4]).scale(factor)}
}

func (q quaternion) floats() []scalar { return []scalar{q.w, q.v[0], q.v[1], q.v[2]} }

func (q quaternion) mul(r quaternion) quaternion {
	return quaternion{sub(mul(q.w, r.w), q.v.dot(r.v)), r.v.scale(q.w).add(q.v.scale(r.w)).add(q.v.cross(r.v))}
}

func (q quaternion) rotation() (r rotation) {
	twice := q.v.add(q.v)
	product := func(i, j int) scalar { return mul(twice[min(i, j)], q.v[max(i, j)]) }
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		r[i][i] = sub(sub(one, product(j, j)), product(k, k))
		r[i][j] = add(product(i, j), mul(twice[k], q.w))
		r[i][k] = sub(product(i, k), mul(twice[j], q.w))
	}
	return r
}

// exponential turns by |a| about a.
func exponential(a Vec) quaternion {
	sin, cos := a.Length().Times(0.5).SinCos()
	return quaternion{cos, a.direction(identity[0]).scale(sin)}
}

// logarithm is the shortest turn that gives q, as its axis times its angle.
func (q quaternion) logarithm() Vec {
	angle := graph.Atan2(q.v.Length(), q.w.Abs()).Times(2)
	return q.v.direction(identity[0]).scale(mul(angle, sign(q.w)))
}

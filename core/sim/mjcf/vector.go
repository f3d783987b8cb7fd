package mjcf

import "math"

// mul keeps a product from being fused with a sum, which would give other bits on arm64.
func mul(a, b float64) float64 { return float64(a * b) }

// tiny is MuJoCo's mjMINVAL, the least that counts as more than nothing.
const tiny = 1e-15

type vec [3]float64

var xAxis, yAxis, zAxis = vec{1, 0, 0}, vec{0, 1, 0}, vec{0, 0, 1}

var axes = mat{xAxis, yAxis, zAxis}

func (a vec) add(b vec) vec       { return vec{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }
func (a vec) sub(b vec) vec       { return vec{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }
func (a vec) scale(s float64) vec { return vec{mul(a[0], s), mul(a[1], s), mul(a[2], s)} }
func (a vec) dot(b vec) float64   { return mul(a[0], b[0]) + mul(a[1], b[1]) + mul(a[2], b[2]) }
func (a vec) norm() float64       { return math.Sqrt(a.dot(a)) }

func (a vec) cross(b vec) vec {
	return vec{mul(a[1], b[2]) - mul(a[2], b[1]), mul(a[2], b[0]) - mul(a[0], b[2]), mul(a[0], b[1]) - mul(a[1], b[0])}
}

// mat is a matrix, by rows.
type mat [3]vec

func (m mat) apply(v vec) vec { return vec{m[0].dot(v), m[1].dot(v), m[2].dot(v)} }
func (m mat) add(n mat) mat   { return mat{m[0].add(n[0]), m[1].add(n[1]), m[2].add(n[2])} }

// outer returns s·vvᵀ.
func outer(v vec, s float64) mat {
	return mat{v.scale(v[0]).scale(s), v.scale(v[1]).scale(s), v.scale(v[2]).scale(s)}
}

type quat [4]float64

var identity = quat{1, 0, 0, 0}

func quatOf(w float64, v vec) quat { return quat{w, v[0], v[1], v[2]} }

func (q quat) vector() vec   { return vec(q[1:]) }
func (q quat) norm() float64 { return math.Sqrt(mul(q[0], q[0]) + q.vector().dot(q.vector())) }

func (q quat) unit() quat {
	n := q.norm()
	return quat{q[0] / n, q[1] / n, q[2] / n, q[3] / n}
}

func (q quat) times(r quat) quat {
	u, v := q.vector(), r.vector()
	return quatOf(mul(q[0], r[0])-u.dot(v), v.scale(q[0]).add(u.scale(r[0])).add(u.cross(v)))
}

func (q quat) rotate(v vec) vec {
	t := q.vector().cross(v).scale(2)
	return v.add(t.scale(q[0])).add(q.vector().cross(t))
}

// turn returns the rotation about a unit axis.
func turn(axis vec, angle float64) quat {
	sin, cos := sincos(mul(angle, 0.5))
	return quatOf(cos, axis.scale(sin))
}

// sincos sums Taylor's series, because the bits of package math's functions depend on the processor.
func sincos(angle float64) (sin, cos float64) {
	x := math.Remainder(angle, 2*math.Pi) // which is exact
	sin, cos = 1, 1
	for n := 30.0; n > 0; n -= 2 {
		sin = 1 - mul(sin, x*x)/(n*(n+1))
		cos = 1 - mul(cos, x*x)/(n*(n-1))
	}
	return mul(sin, x), cos
}

// pose places one frame in another.
type pose struct {
	pos vec
	rot quat
}

var origin = pose{rot: identity}

func (p pose) point(v vec) vec      { return p.pos.add(p.rot.rotate(v)) }
func (p pose) then(inner pose) pose { return pose{p.point(inner.pos), p.rot.times(inner.rot)} }

// rounded returns the pose as the model has it.
func (p pose) rounded() ([3]float64, [4]float64) {
	return p.pos.rounded(), quatOf(round(p.rot[0]), p.rot.vector().rounded())
}

func (a vec) rounded() vec { return vec{round(a[0]), round(a[1]), round(a[2])} }

// round makes what is nearly 0 or ±1 exactly so, for the traced dynamics to fold it away.
func round(x float64) float64 {
	for _, exact := range [...]float64{0, 1, -1} {
		if math.Abs(x-exact) < 1e-9 {
			return exact
		}
	}
	return x
}

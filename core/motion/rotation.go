package motion

import "math"

// The package calls only those functions of math that are the same Go code natively and in WebAssembly. That rules out
// Hypot, and with it gonum's vectors and quaternions.

type vec [3]float64

func (a vec) plus(b vec) vec      { return vec{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }
func (a vec) minus(b vec) vec     { return vec{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }
func (a vec) times(k float64) vec { return vec{k * a[0], k * a[1], k * a[2]} }
func (a vec) dot(b vec) float64   { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a vec) length() float64     { return math.Sqrt(a.dot(a)) }

func (a vec) cross(b vec) vec {
	return vec{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// unit leaves the zero vector as it is.
func (a vec) unit() vec {
	if n := a.length(); n > 0 {
		return a.times(1 / n)
	}
	return a
}

// quat is a rotation (w, x, y, z).
type quat [4]float64

var identity = quat{1, 0, 0, 0}

// turn is the rotation by an angle about a unit axis.
func turn(axis vec, angle float64) quat {
	sin, cos := math.Sincos(angle / 2)
	return quat{cos, sin * axis[0], sin * axis[1], sin * axis[2]}
}

func (q quat) axis() vec            { return vec{q[1], q[2], q[3]} }
func (q quat) inverse() quat        { return quat{q[0], -q[1], -q[2], -q[3]} }
func (q quat) times(k float64) quat { return quat{k * q[0], k * q[1], k * q[2], k * q[3]} }
func (q quat) dot(p quat) float64   { return q[0]*p[0] + q.axis().dot(p.axis()) }
func (q quat) length() float64      { return math.Sqrt(q.dot(q)) }
func (q quat) unit() quat           { return q.times(1 / q.length()) }

// mul is the rotation p followed by q.
func (q quat) mul(p quat) quat {
	v := p.axis().times(q[0]).plus(q.axis().times(p[0])).plus(q.axis().cross(p.axis()))
	return quat{q[0]*p[0] - q.axis().dot(p.axis()), v[0], v[1], v[2]}
}

func (q quat) rotate(a vec) vec {
	t := q.axis().cross(a).times(2)
	return a.plus(t.times(q[0])).plus(q.axis().cross(t))
}

// vector is the axis times the angle, the shorter way round.
func (q quat) vector() vec {
	if q[0] < 0 {
		q = q.times(-1)
	}
	return q.axis().unit().times(2 * math.Atan2(q.axis().length(), q[0]))
}

// towards goes a share of the way from q to p at a steady rate (slerp).
func (q quat) towards(p quat, share float64) quat {
	v := q.inverse().mul(p).vector()
	return q.mul(turn(v.unit(), share*v.length()))
}

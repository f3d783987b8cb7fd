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

var axisX, axisY, axisZ = vec{1, 0, 0}, vec{0, 1, 0}, vec{0, 0, 1}

// arc is the shortest rotation that takes the direction of a to that of b.
func arc(a, b vec) quat {
	a, b = a.unit(), b.unit()
	normal := a.cross(b)
	switch {
	case normal.length() > 1e-9:
		return turn(normal.unit(), math.Atan2(normal.length(), a.dot(b)))
	case a.dot(b) >= 0:
		return identity
	case math.Abs(a[0]) > 0.9:
		return turn(a.cross(axisY).unit(), math.Pi)
	}
	return turn(axisX.minus(a.times(a[0])).unit(), math.Pi)
}

// angleAbout is the angle from a to b, as seen along a unit axis.
func angleAbout(axis, a, b vec) float64 {
	return math.Atan2(a.cross(b).dot(axis), a.dot(b)-a.dot(axis)*b.dot(axis))
}

// twist is the angle by which q turns about a unit axis, leaving aside how it tilts that axis.
func (q quat) twist(axis vec) float64 { return 2 * math.Atan2(q.axis().dot(axis), q[0]) }

// basis is the rotation that takes z to up, and y as near to left as it can.
func basis(left, up vec) quat {
	q := arc(axisZ, up)
	return q.mul(turn(axisZ, angleAbout(axisZ, axisY, q.inverse().rotate(left))))
}

// fromEuler turns about x, then about the new y, then about the new z.
func fromEuler(angles vec) quat {
	return turn(axisX, angles[0]).mul(turn(axisY, angles[1])).mul(turn(axisZ, angles[2]))
}

// euler returns, of all the angles from which fromEuler makes q, those nearest to the given ones.
func (q quat) euler(near vec) vec {
	z := q.rotate(axisZ)
	a := vec{math.Atan2(-z[1], z[2]), math.Atan2(z[0], math.Sqrt(z[1]*z[1]+z[2]*z[2]))}
	a[2] = fromEuler(a).inverse().mul(q).twist(axisZ) // what is left over, so that gimbal lock loses nothing
	b := vec{a[0] + math.Pi, math.Pi - a[1], a[2] + math.Pi}
	for i := range near {
		a[i], b[i] = unwrap(a[i], near[i]), unwrap(b[i], near[i])
	}
	if b.minus(near).length() < a.minus(near).length() {
		return b
	}
	return a
}

// unwrap adds the whole turns that bring an angle nearest to another.
func unwrap(angle, near float64) float64 {
	return angle + 2*math.Pi*math.Round((near-angle)/(2*math.Pi))
}

const degree = math.Pi / 180

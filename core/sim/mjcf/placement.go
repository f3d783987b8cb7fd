package mjcf

import "strings"

// placement is a position and an orientation, as they were written.
type placement struct {
	pos  vec
	quat quat
	// form names another way to give the orientation. It overrides quat, even if it comes from a class.
	form      string
	values    [6]float64
	fromTo    [6]float64
	hasFromTo bool
}

var unplaced = placement{quat: identity}

var orientations = []string{"quat", "axisangle", "xyaxes", "zaxis", "euler"}

func (p *placement) read(e *element) {
	e.numbers("pos", p.pos[:])
	form := e.oneOf(orientations...)
	count := 3
	switch form {
	case "", "quat":
		e.numbers("quat", p.quat[:])
		return
	case "axisangle":
		count = 4
	case "xyaxes":
		count = 6
	}
	if e.numbers(form, p.values[:count]) {
		p.form = form
	}
}

// readSpan reads the placement of a geom or a site, which may be given by its two ends.
func (p *placement) readSpan(e *element) {
	p.read(e)
	if e.numbers("fromto", p.fromTo[:]) {
		p.hasFromTo = true
	}
}

// span returns the way from the second end to the first, which is where the z axis points.
func (p *placement) span() vec { return vec(p.fromTo[:3]).sub(vec(p.fromTo[3:])) }

// readPose reads the pose of an element that has no class.
func (s *settings) readPose(e *element) pose {
	p := unplaced
	p.read(e)
	return s.resolve(e.Source, p)
}

func (s *settings) resolve(at Source, p placement) pose {
	if !p.hasFromTo {
		return pose{p.pos, s.orientation(at, p)}
	}
	if p.pos != (vec{}) {
		at.refuse("pos and fromto cannot both be given")
	}
	middle := vec(p.fromTo[:3]).add(vec(p.fromTo[3:])).scale(0.5)
	return pose{middle, fromZAxis(direction(at, "fromto", p.span()))}
}

func (s *settings) orientation(at Source, p placement) quat {
	first, second := vec(p.values[:3]), vec(p.values[3:])
	switch p.form {
	case "axisangle":
		return turn(direction(at, "the axis of axisangle", first), s.radians(p.values[3]))
	case "zaxis":
		return fromZAxis(direction(at, "zaxis", first))
	case "xyaxes":
		x := direction(at, "the x axis", first)
		y := direction(at, "the part of the y axis that is across the x axis", second.sub(x.scale(x.dot(second))))
		return fromAxes(mat{x, y, x.cross(y)})
	case "euler":
		return s.fromEuler(first)
	}
	return unitQuat(at, p.quat)
}

// direction returns a vector's unit vector, and refuses one too short to have any.
func direction(at Source, what string, v vec) vec {
	n := v.norm()
	if n < 1e-7 {
		at.refuse("%s has no length", what)
	}
	return vec{v[0] / n, v[1] / n, v[2] / n}
}

func unitQuat(at Source, q quat) quat {
	if q.norm() < 1e-7 {
		at.refuse("a quaternion cannot be zero")
	}
	return q.unit()
}

// fromEuler turns about axes that move with the frame for small letters of eulerseq, and about fixed ones for capitals.
func (s *settings) fromEuler(angles vec) quat {
	q := identity
	for i, letter := range s.eulerSeq {
		n := strings.IndexRune("xyzXYZ", letter)
		step := turn(axes[n%3], s.radians(angles[i]))
		if n < 3 {
			q = q.times(step)
		} else {
			q = step.times(q)
		}
	}
	return q
}

// fromZAxis returns the least rotation that takes the z axis to z. Its half angle has the tangent sin/(1 + cos) = (1 − cos)/sin.
func fromZAxis(z vec) quat {
	across := zAxis.cross(z)
	sin, cos := across.norm(), z[2]
	switch {
	case cos >= 0:
		return quatOf(1+cos, across).unit()
	case sin < 1e-7:
		return quatOf(0, xAxis)
	}
	return quatOf(sin, across.scale((1-cos)/sin)).unit()
}

// fromAxes returns the rotation that takes the coordinate axes to the rows of a. Each row of 4qqᵀ is a multiple of q, and one with
// a large diagonal entry is accurate. The choice sets the sign, which shows in a free joint's position, so it is made as in MuJoCo.
func fromAxes(a mat) quat {
	x, y, z := a[0], a[1], a[2]
	rows := [4]quat{
		{1 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]},
		{y[2] - z[1], 1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2]},
		{z[0] - x[2], x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1]},
		{x[1] - y[0], z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2]},
	}
	if rows[0][0] > 1 {
		return rows[0].unit()
	}
	best := 3
	for _, i := range []int{2, 1} {
		if rows[i][i] > rows[best][best] {
			best = i
		}
	}
	return rows[best].unit()
}

package mjcf

import (
	"cmp"
	"math"
	"slices"
)

// inertia is a mass with its principal moments, about the axes of a pose.
type inertia struct {
	pose
	mass    float64
	moments vec
}

// tensor returns the inertia about the centre of mass, in the frame that the pose is given in.
func (in inertia) tensor() mat {
	var sum mat
	for i, axis := range axes {
		sum = sum.add(outer(in.rot.rotate(axis), in.moments[i]))
	}
	return sum
}

// setInertia gives a body the inertia of its <inertial> or of its geoms. With neither, MuJoCo has the body's own placement stand in
// for that of its centre of mass.
func (c *compiler) setInertia(id int, parts []part, geoms []geomSpec, placed pose) {
	in, explicit := inertia{pose: placed}, false
	for _, p := range parts {
		if p.Element != "inertial" {
			continue
		}
		if explicit {
			p.refuse("a body can have only one")
		}
		in, explicit = c.readInertial(p), true
	}
	if c.inertiaFromGeom == "true" || c.inertiaFromGeom == "auto" && !explicit {
		if solids := c.solids(geoms); len(solids) > 0 {
			in = combine(solids)
		}
	}

	m := in.moments
	m = vec{max(m[0], c.boundInertia), max(m[1], c.boundInertia), max(m[2], c.boundInertia)}
	if sum := m[0] + m[1] + m[2]; mul(slices.Max(m[:]), 2-1e-12) > sum {
		if !c.balanceInertia {
			c.bodies[id].refuse("no body has a moment of inertia that exceeds the sum of the other two; the compiler's balanceinertia evens them out")
		}
		m = vec{sum / 3, sum / 3, sum / 3}
	}
	body := &c.Bodies[id]
	body.Mass, body.Inertia = max(in.mass, c.boundMass), m
	body.Ipos, body.Iquat = in.rounded()
}

// readInertial takes no account of a frame around the element, and nor does MuJoCo.
func (c *compiler) readInertial(p part) inertia {
	p.require("pos", "mass")
	if p.has("fullinertia") {
		p.oneOf(append([]string{"fullinertia", "diaginertia"}, orientations...)...)
	}
	in := inertia{pose: c.readPose(p.element)}
	p.amount("mass", &in.mass)
	p.numbers("diaginertia", in.moments[:])
	var f [6]float64
	if p.numbers("fullinertia", f[:]) {
		in.moments, in.rot = principal(mat{{f[0], f[3], f[4]}, {f[3], f[1], f[5]}, {f[4], f[5], f[2]}})
	}
	p.finish()
	if slices.Min(in.moments[:]) < 0 {
		p.refuse("the principal moments of inertia cannot be negative")
	}
	return in
}

// solids returns the inertias of the geoms that count towards their body's.
func (c *compiler) solids(geoms []geomSpec) []inertia {
	var solids []inertia
	for _, g := range geoms {
		weightless := g.hasMass && g.mass == 0 || !g.hasMass && g.density == 0
		if group := float64(g.group); weightless || g.shape == Plane || group < c.inertiaGroups[0] || group > c.inertiaGroups[1] {
			continue
		}
		if g.shape == Mesh {
			g.source.refuse(`inertia from a mesh is not supported: give the body an <inertial>, or the geom mass="0"`)
		}
		volume, gyration := measure(g.shape, g.size)
		mass := mul(g.density, volume)
		if g.hasMass {
			mass = g.mass
		}
		if min(mass, volume) > 1e-14 {
			solids = append(solids, inertia{g.pose, mass, gyration.scale(mass)})
		}
	}
	return solids
}

// measure returns the volume of a solid shape, and its principal moments for a unit mass.
func measure(shape Shape, size vec) (volume float64, moments vec) {
	r, h := size[0], size[1]
	rr, hh, zz := mul(r, r), mul(h, h), mul(size[2], size[2])
	ball, tube := mul(4*math.Pi/3*r, rr), mul(2*math.Pi*h, rr)
	ballMoment := mul(rr, 0.4)
	tubeMoments := vec{mul(rr, 0.25) + hh/3, mul(rr, 0.25) + hh/3, mul(rr, 0.5)}
	squares := vec{hh + zz, rr + zz, rr + hh}
	switch shape {
	case Sphere:
		return ball, vec{ballMoment, ballMoment, ballMoment}
	case Cylinder:
		return tube, tubeMoments
	case Capsule: // each cap has its centre of mass 3r/8 beyond the cylinder's end
		across := ballMoment + hh + mul(0.75*r, h)
		volume = ball + tube
		return volume, tubeMoments.scale(tube / volume).add(vec{across, across, ballMoment}.scale(ball / volume))
	case Ellipsoid:
		return mul(4*math.Pi/3*r*h, size[2]), squares.scale(1.0 / 5)
	}
	return mul(8*r*h, size[2]), squares.scale(1.0 / 3)
}

// combine adds inertias by the parallel axis theorem.
func combine(solids []inertia) inertia {
	if len(solids) == 1 {
		return solids[0]
	}
	var whole inertia
	for _, s := range solids {
		whole.mass += s.mass
		whole.pos = whole.pos.add(s.pos.scale(s.mass))
	}
	whole.pos = whole.pos.scale(1 / whole.mass)
	var tensor mat
	for _, s := range solids {
		offset := s.pos.sub(whole.pos)
		tensor = tensor.add(s.tensor())
		for _, axis := range axes {
			tensor = tensor.add(outer(offset.cross(axis), s.mass))
		}
	}
	whole.moments, whole.rot = principal(tensor)
	return whole
}

// principal returns a symmetric tensor's eigenvalues, largest first, and the rotation to their axes, by Jacobi's method.
func principal(tensor mat) (moments vec, rot quat) {
	frame := axes
	entry := func(i, j int) float64 { return frame[i].dot(tensor.apply(frame[j])) }
	negligible := mul(1e-14, math.Abs(entry(0, 0)+entry(1, 1)+entry(2, 2)))
	const sweeps = 10 // it converges quadratically, in about four
	for step := range 3 * sweeps {
		i, j := step%3, (step+1)%3
		off := entry(i, j)
		if math.Abs(off) <= negligible {
			continue
		}
		cot := (entry(j, j) - entry(i, i)) / mul(2, off) // of twice the angle
		tan := math.Copysign(1, cot) / (math.Abs(cot) + math.Sqrt(1+mul(cot, cot)))
		cos := 1 / math.Sqrt(1+mul(tan, tan))
		frame[i], frame[j] = frame[i].sub(frame[j].scale(tan)).scale(cos), frame[j].add(frame[i].scale(tan)).scale(cos)
	}
	slices.SortStableFunc(frame[:], func(a, b vec) int { return cmp.Compare(b.dot(tensor.apply(b)), a.dot(tensor.apply(a))) })
	frame[2] = frame[0].cross(frame[1])
	return vec{entry(0, 0), entry(1, 1), entry(2, 2)}, fromAxes(frame)
}

// checkMasses refuses a body that has a joint and no inertia, unless a body that is welded to it has some.
func (c *compiler) checkMasses() {
	massive := make([]bool, len(c.Bodies))
	for id, body := range c.Bodies {
		if min(body.Mass, slices.Min(body.Inertia[:])) >= tiny {
			massive[c.bodies[id].weld] = true
		}
	}
	for id, body := range c.Bodies {
		if len(body.Joints) > 0 && !massive[id] {
			c.bodies[id].refuse("a body that moves needs a mass and an inertia above zero")
		}
	}
}

// scaleMass applies settotalmass.
func (c *compiler) scaleMass() {
	if c.totalMass <= 0 {
		return
	}
	var total float64
	for _, body := range c.Bodies {
		total += body.Mass
	}
	factor := max(tiny, c.totalMass/max(tiny, total))
	for i := range c.Bodies {
		body := &c.Bodies[i]
		body.Mass, body.Inertia = mul(body.Mass, factor), vec(body.Inertia).scale(factor)
	}
}

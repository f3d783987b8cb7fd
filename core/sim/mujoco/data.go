package mujoco

import (
	"slices"

	"github.com/rollscope/rollscope/core/graph"
)

// Data is a state of the simulation, and what follows from it. It has only what its simulator Keeps.
type Data struct {
	Qpos, Qvel []graph.Float
	// Moved is the change of Qpos in the step that gave this state. It is more precise than the difference of two positions.
	Moved []graph.Float

	ContactForces                    []graph.Float // cfrc_ext: for each body a torque and a force
	ActuatorForces, ConstraintForces []graph.Float

	simulator *Simulator
	// The last evaluation was at the position start + seenMoved.
	start, seenMoved, seenQvel []scalar
	seen                       *kinematics
}

// Reset returns the data of a new state, with no control and before any force has been worked out.
func (s *Simulator) Reset(qpos, qvel []graph.Float) *Data {
	d := s.Load(make([]graph.Float, s.StateSize()))
	d.Qpos, d.Qvel, d.start = qpos, qvel, qpos
	if d.seenQvel != nil {
		d.seenQvel = qvel
	}
	if s.keeps.ActuatorForces {
		d.ActuatorForces = newKinematics(s.Model, qpos, d.Moved, qvel).actuation(make([]scalar, len(s.Model.Actuators)))
	}
	return d
}

// part is some of the numbers that are stored of a state.
type part struct {
	values *[]scalar
	size   int
}

func (d *Data) parts() []part {
	m, keeps := d.simulator.Model, d.simulator.keeps
	nq, nv := len(m.Qpos0), len(m.Dofs)
	parts := []part{{&d.Qpos, nq}, {&d.Qvel, nv}}
	if keeps.Bodies || keeps.ContactForces {
		parts = append(parts, part{&d.seenMoved, nq}, part{&d.seenQvel, nv})
	}
	if keeps.ContactForces {
		parts = append(parts, part{&d.ContactForces, 6 * len(m.Bodies)})
	}
	if keeps.ActuatorForces {
		parts = append(parts, part{&d.ActuatorForces, nv})
	}
	if keeps.ConstraintForces {
		parts = append(parts, part{&d.ConstraintForces, nv})
	}
	return parts
}

// StateSize is the length of a stored state.
func (s *Simulator) StateSize() (size int) {
	for _, p := range (&Data{simulator: s}).parts() {
		size += p.size
	}
	return size
}

// State is d as it is stored. It starts with qpos and qvel.
func (d *Data) State() (state []graph.Float) {
	stored := *d
	stored.seenMoved = addScaled(d.seenMoved, neg(one), d.Moved)
	for _, p := range stored.parts() {
		state = append(state, *p.values...)
	}
	return state
}

// Load reads what State stored.
func (s *Simulator) Load(state []graph.Float) *Data {
	d := &Data{simulator: s, Moved: make([]scalar, len(s.Model.Qpos0))}
	for _, p := range d.parts() {
		*p.values, state = slices.Clone(state[:p.size]), state[p.size:]
	}
	d.start = d.Qpos
	return d
}

func (d *Data) kinematics() *kinematics {
	if d.seen == nil {
		d.seen = newKinematics(d.simulator.Model, d.start, d.seenMoved, d.seenQvel)
	}
	return d.seen
}

// Point is a place in the world.
type Point struct{ base, shift Vec }

// Pos gives its coordinates.
func (p Point) Pos() Vec { return p.base.add(p.shift) }

// Since is how far a point moved in a step, given where it was in the data that the step began from.
func (p Point) Since(before Point) Vec { return p.shift.Sub(before.shift) }

func (d *Data) point(body int, local [3]float64) Point {
	f := d.kinematics().bodies[body]
	return Point{f.tree.base, f.tree.shift.add(f.point(fixed(local)))}
}

// Body is xpos: the origin of a body's frame.
func (d *Data) Body(id int) Point { return d.point(id, [3]float64{}) }

// Site is site_xpos.
func (d *Data) Site(id int) Point {
	site := d.simulator.Model.Sites[id]
	return d.point(site.Body, site.Pos)
}

// MassCenter is that of the whole model.
func (d *Data) MassCenter() (center Point) {
	total := zero
	for id, body := range d.simulator.Model.Bodies {
		p := d.point(id, body.Ipos)
		center, total = Point{center.base.add(p.base.times(body.Mass)), center.shift.add(p.shift.times(body.Mass))}, total.Plus(body.Mass)
	}
	return Point{center.base.scale(one.Div(total)), center.shift.scale(one.Div(total))}
}

// massCenters are the points about which mjData gives each body's quantities: the centre of mass of all that hangs from the same
// child of the world. Each is relative to its body's tree.
func (k *kinematics) massCenters() []Vec {
	bodies := k.model.Bodies
	roots, masses, moments := make([]int, len(bodies)), make([]scalar, len(bodies)), make([]Vec, len(bodies))
	for id, body := range bodies {
		root := id
		if body.Parent != 0 {
			root = roots[body.Parent]
		}
		center := k.bodies[id].point(fixed(body.Ipos)).add(k.bodies[root].tree.offset(k.bodies[id].tree))
		roots[id], masses[root], moments[root] = root, masses[root].Plus(body.Mass), moments[root].add(center.times(body.Mass))
	}
	centers := make([]Vec, len(bodies))
	for id, root := range roots {
		if !isZero(masses[root]) {
			centers[id] = moments[root].scale(one.Div(masses[root])).add(k.bodies[id].tree.offset(k.bodies[root].tree))
		}
	}
	return centers
}

// Inertias is cinert: for each body its rotational inertia (xx, yy, zz, xy, xz, yz), its mass times its centre, and its mass.
func (d *Data) Inertias() (all []graph.Float) {
	for id, center := range d.kinematics().massCenters() {
		i := d.seen.inertiaAbout(id, center)
		all = slices.Concat(all, i.diagonal[:], i.products[:], i.moment[:], []scalar{i.mass})
	}
	return all
}

// Velocities is cvel: for each body an angular and a linear velocity.
func (d *Data) Velocities() (all []graph.Float) {
	for id, center := range d.kinematics().massCenters() {
		f := d.seen.bodies[id]
		all = append(all, spatial{f.velocity.angular, f.velocity.at(center).add(f.tree.drift)}.floats()...)
	}
	return all
}

func (d *Data) aboutMassCenters(wrenches []spatial) (all []scalar) {
	for id, center := range d.kinematics().massCenters() {
		all = append(all, wrench(wrenches[id].angular, wrenches[id].linear, center.neg()).floats()...)
	}
	return all
}

// current is the kinematics of qpos and qvel themselves.
func (d *Data) current() *kinematics {
	return newKinematics(d.simulator.Model, d.Qpos, make([]scalar, len(d.Qpos)), d.Qvel)
}

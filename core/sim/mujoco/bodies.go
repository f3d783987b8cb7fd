package mujoco

import (
	"slices"

	"github.com/rollscope/rollscope/core/graph"
)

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

package mujoco

import "github.com/rollscope/rollscope/core/engine/program"

// spatial is a velocity, an acceleration or a force of a rigid body, in the world's axes and about the origin of the body's tree.
// See Featherstone, "Rigid Body Dynamics Algorithms", chapter 2.
type spatial struct{ angular, linear Vec }

func (a spatial) add(b spatial) spatial {
	return spatial{a.angular.add(b.angular), a.linear.add(b.linear)}
}
func (a spatial) scale(s scalar) spatial { return spatial{a.angular.scale(s), a.linear.scale(s)} }
func (a spatial) dot(force spatial) scalar {
	return add(a.angular.dot(force.angular), a.linear.dot(force.linear))
}
func (a spatial) floats() []scalar { return append(a.angular[:], a.linear[:]...) }

func (a spatial) kept(k *program.Keeper) spatial { return spatial{a.angular.kept(k), a.linear.kept(k)} }

// at is the velocity of a point that moves with a.
func (a spatial) at(point Vec) Vec { return a.linear.add(a.angular.cross(point)) }

// crossMotion is a × m: how fast a motion changes when a carries it along.
func (a spatial) crossMotion(m spatial) spatial {
	return spatial{a.angular.cross(m.angular), a.angular.cross(m.linear).add(a.linear.cross(m.angular))}
}

// crossForce is a ×* f, the same for a force or a momentum.
func (a spatial) crossForce(f spatial) spatial {
	return spatial{a.angular.cross(f.angular).add(a.linear.cross(f.linear)), a.angular.cross(f.linear)}
}

// wrench is a torque, and a force that acts at a point.
func wrench(torque, force, point Vec) spatial { return spatial{torque.add(point.cross(force)), force} }

// inertia is that of a rigid body about some origin.
type inertia struct {
	diagonal, products Vec // of the rotational inertia: xx, yy, zz and xy, xz, yz
	moment             Vec // mass times centre of mass
	mass               scalar
}

func (a inertia) add(b inertia) inertia {
	return inertia{a.diagonal.add(b.diagonal), a.products.add(b.products), a.moment.add(b.moment), add(a.mass, b.mass)}
}

func (a inertia) scale(s scalar) inertia {
	return inertia{a.diagonal.scale(s), a.products.scale(s), a.moment.scale(s), mul(a.mass, s)}
}

// addOuter adds u·vᵀ, which must be symmetric, to the rotational inertia.
func (a inertia) addOuter(u, v Vec) inertia {
	a.diagonal = a.diagonal.add(u.stretch(v))
	a.products = a.products.add(Vec{mul(u[0], v[1]), mul(u[0], v[2]), mul(u[1], v[2])})
	return a
}

// times is the momentum of a velocity, or the force for an acceleration.
func (a inertia) times(m spatial) spatial {
	d, p := a.diagonal, a.products
	tensor := rotation{{d[0], p[0], p[1]}, {p[0], d[1], p[2]}, {p[1], p[2], d[2]}}
	return spatial{tensor.apply(m.angular).add(a.moment.cross(m.linear)), m.linear.scale(a.mass).Sub(a.moment.cross(m.angular))}
}

package mujoco

import (
	"slices"

	"github.com/rollscope/rollscope/core/graph"
)

// inertiaAbout is a body's inertia about a point of its tree: R·diag(I)·Rᵀ + m·(|c|² − ccᵀ), for its centre of mass c.
func (k *kinematics) inertiaAbout(id int, point Vec) inertia {
	body, f := k.model.Bodies[id], k.bodies[id]
	center := f.point(fixed(body.Ipos)).Sub(point)
	moment := center.times(body.Mass)
	squares := moment.stretch(center)

	// The middle moment is the same about every axis, which leaves a capsule one axis to rotate and a sphere none.
	middle := slices.Sorted(slices.Values(body.Inertia[:]))[1]
	total := inertia{
		diagonal: Vec{add(squares[1], squares[2]), add(squares[0], squares[2]), add(squares[0], squares[1])},
		products: inertia{}.addOuter(moment, center).products.neg(),
		moment:   moment,
		mass:     graph.Const(body.Mass),
	}
	total.diagonal = total.diagonal.add(fixed([3]float64{middle, middle, middle}))
	for i, axis := range f.rot.mul(fixedRotation(body.Iquat)) {
		if float32(body.Inertia[i]) != float32(middle) {
			total = total.addOuter(axis.times(body.Inertia[i]-middle), axis)
		}
	}
	return total.scale(k.scales.Mass)
}

// inertias are those of all bodies, each about its tree's origin.
func (k *kinematics) inertias() []inertia {
	all := make([]inertia, len(k.bodies))
	for id := range all {
		all[id] = k.inertiaAbout(id, Vec{})
	}
	return all
}

// subtreeSums replaces each body's value by the sum over it and all that hangs from it.
func subtreeSums[T any](k *kinematics, values []T, add func(T, T) T) []T {
	values = slices.Clone(values)
	for id := len(values) - 1; id > 0; id-- {
		parent := k.model.Bodies[id].Parent
		values[parent] = add(values[parent], values[id])
	}
	return values
}

// massMatrix is M, by the composite rigid body algorithm: Mᵢⱼ = Sⱼ·(Iᵢ Sᵢ), where Iᵢ is the inertia of all that i moves, and
// j is i or one of its ancestors.
func (k *kinematics) massMatrix(inertias []inertia) symmetric {
	composite, mass := subtreeSums(k, inertias, inertia.add), newSymmetric(len(k.axes))
	for i, dof := range k.model.Dofs {
		momentum := composite[dof.Body].times(k.axes[i])
		for j := i; j >= 0; j = k.model.Dofs[j].Parent {
			mass[i][j] = k.axes[j].dot(momentum)
		}
		mass[i][i] = mass[i][i].Plus(dof.Armature)
	}
	return mass
}

package mujoco

import (
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// smoothForce is τ − c in M·v̇ + c = τ + Jᵀf: every force but the constraints'.
func (k *kinematics) smoothForce(inertias []inertia, actuation []scalar) []scalar {
	// Recursive Newton–Euler: a body needs I·a + v ×* I·v, and a joint carries all that hangs from it.
	needed := make([]spatial, len(k.bodies))
	for id, f := range k.bodies {
		needed[id] = inertias[id].times(f.bias).add(f.velocity.crossForce(inertias[id].times(f.velocity))).add(k.drag(id)).add(k.compensated(id))
	}
	needed = subtreeSums(k, needed, spatial.add)

	force := addScaled(actuation, one, k.springs())
	for i, dof := range k.model.Dofs {
		force[i] = sub(sub(force[i], times(k.qvel[i], dof.Damping)), k.axes[i].dot(needed[dof.Body]))
	}
	return force
}

// compensated is the part of a body's weight that gravcomp takes off the joints.
func (k *kinematics) compensated(id int) spatial {
	body := k.model.Bodies[id]
	weight := fixed(k.model.Option.Gravity).scale(times(k.scales.Mass, body.Mass*body.Gravcomp))
	return wrench(Vec{}, weight, k.bodies[id].point(fixed(body.Ipos)))
}

// springs pull each joint toward its rest position, and each tendon into its slack range. Tendons' damping is here too.
func (k *kinematics) springs() []scalar {
	force, rest := make([]scalar, len(k.axes)), fold.Constants(k.model.QposSpring)
	for _, j := range k.model.Joints {
		for i := range plainDofs(j) {
			force[j.DofAdr+i] = times(sub(rest[j.QposAdr+i], k.qpos[j.QposAdr+i]), j.Stiffness)
		}
		if dof, adr, ok := spinAdr(j); ok {
			back := unitQuaternion(rest[adr:])
			back.v = back.v.neg()
			torque := k.bodies[j.Body].rot.apply(back.mul(unitQuaternion(k.qpos[adr:])).logarithm()).times(-j.Stiffness)
			copy(force[dof:], torque[:])
		}
	}
	for _, t := range k.model.Tendons {
		length, gradient := k.length(t.Terms)
		stretch := sub(length, within(length, &t.SpringLength))
		force = addScaled(force, add(times(stretch, -t.Stiffness), times(dot(gradient, k.qvel), -t.Damping)), gradient)
	}
	return force
}

// length is a weighted sum of joints' positions, and its gradient.
func (k *kinematics) length(terms []mjcf.Term) (length scalar, gradient []scalar) {
	gradient = make([]scalar, len(k.axes))
	for _, term := range terms {
		j := k.model.Joints[term.Joint]
		length = add(length, times(k.qpos[j.QposAdr], term.Coef))
		gradient[j.DofAdr] = add(gradient[j.DofAdr], graph.Const(term.Coef))
	}
	return length, gradient
}

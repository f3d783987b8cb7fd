package mujoco

import (
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// smoothForce is τ − c in M·v̇ + c = τ + Jᵀf: every force but the constraints'.
func (k *kinematics) smoothForce(inertias []inertia, actuation []scalar) []scalar {
	// Recursive Newton–Euler: a body needs I·a + v ×* I·v, and a joint carries all that hangs from it.
	needed := make([]spatial, len(k.bodies))
	for id, f := range k.bodies {
		needed[id] = inertias[id].times(f.bias).add(f.velocity.crossForce(inertias[id].times(f.velocity))).add(k.drag(id))
	}
	needed = subtreeSums(k, needed)

	force := addScaled(actuation, one, k.springs())
	for i, dof := range k.model.Dofs {
		force[i] = sub(sub(force[i], times(k.qvel[i], dof.Damping)), k.axes[i].dot(needed[dof.Body]))
	}
	return force
}

// springs pull each joint toward its rest position.
func (k *kinematics) springs() []scalar {
	force, rest := make([]scalar, len(k.axes)), constants(k.model.QposSpring)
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
	return force
}

// actuation is the actuators' force on each degree of freedom. One gives p = gain·u + b₀ + b₁·l + b₂·l̇, along ∇l.
func (k *kinematics) actuation(ctrl []scalar) []scalar {
	force := make([]scalar, len(k.axes))
	for i, a := range k.model.Actuators {
		length, gradient := k.length(a.Transmission)
		bias := dot(constants(a.Bias[:]), []scalar{one, length, dot(gradient, k.qvel)})
		pull := add(times(within(ctrl[i], a.CtrlRange), a.Gain), bias)
		force = addScaled(force, within(pull, a.ForceRange), gradient)
	}
	for _, j := range k.model.Joints {
		force[j.DofAdr] = within(force[j.DofAdr], j.ActuatorForce)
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

func within(x scalar, bounds *[2]float64) scalar {
	if bounds == nil {
		return x
	}
	return clamp(x, bounds[0], bounds[1])
}

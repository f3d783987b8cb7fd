package mujoco

import (
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// pull is an actuator's force before it is held within its range: p = gain·u + b₀ + b₁·l + b₂·l̇. It acts along ∇l.
func (k *kinematics) pull(a mjcf.Actuator, ctrl scalar) (force scalar, gradient []scalar) {
	length, gradient := k.length(a.Transmission)
	bias := dot(fold.Constants(a.Bias[:]), []scalar{one, length, dot(gradient, k.qvel)})
	return add(times(within(ctrl, a.CtrlRange), a.Gain), bias), gradient
}

// actuation is the actuators' force on each degree of freedom.
func (k *kinematics) actuation(ctrl []scalar) []scalar {
	force := make([]scalar, len(k.axes))
	for i, a := range k.model.Actuators {
		pull, gradient := k.pull(a, ctrl[i])
		force = addScaled(force, within(pull, a.ForceRange), gradient)
	}
	for _, j := range k.model.Joints {
		force[j.DofAdr] = within(force[j.DofAdr], j.ActuatorForce)
	}
	return addScaled(make([]scalar, len(force)), k.scales.Motor, force)
}

// implicitDamping is the part of −∂τ/∂v that the integrator treats implicitly. Euler takes the joints' own, unless told not to.
// implicitfast adds that of tendons, and of actuators that are within their range, wherever M has an entry.
func (k *kinematics) implicitDamping(ctrl []scalar) symmetric {
	m, damping := k.model, newSymmetric(len(k.axes))
	fast := m.Option.Integrator == mjcf.ImplicitFast
	if fast || m.Option.EulerDamp {
		for i, dof := range m.Dofs {
			damping[i][i] = graph.Const(dof.Damping)
		}
	}
	if !fast {
		return damping
	}
	along := func(gradient []scalar, coefficient scalar) {
		for i := range m.Dofs {
			for j := i; j >= 0; j = m.Dofs[j].Parent {
				damping[i][j] = add(damping[i][j], mul(coefficient, mul(gradient[i], gradient[j])))
			}
		}
	}
	for _, t := range m.Tendons {
		_, gradient := k.length(t.Terms)
		along(gradient, graph.Const(t.Damping))
	}
	for i, a := range m.Actuators {
		pull, gradient := k.pull(a, ctrl[i])
		coefficient := times(k.scales.Motor, -a.Bias[2])
		if a.ForceRange != nil {
			coefficient = choose(within(pull, a.ForceRange).Equal(pull), coefficient, zero)
		}
		along(gradient, coefficient)
	}
	return damping
}

func within(x scalar, bounds *[2]float64) scalar {
	if bounds == nil {
		return x
	}
	return clamp(x, bounds[0], bounds[1])
}

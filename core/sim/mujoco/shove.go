package mujoco

import "github.com/rollscope/rollscope/core/graph"

// Shove returns qvel after an impulse p at a body's centre of mass, in newton seconds: qvel + M⁻¹Jᵀp.
func (d *Data) Shove(body int, impulse Vec) []graph.Float {
	m, k := d.simulator.Model, d.current()
	push := wrench(Vec{}, impulse, k.bodies[body].point(fixed(m.Bodies[body].Ipos)))
	force := make([]scalar, len(m.Dofs))
	for dof := lastDof(m, body); dof >= 0; dof = m.Dofs[dof].Parent {
		force[dof] = k.axes[dof].dot(push)
	}
	change := k.massMatrix(k.inertias()).solve(force)
	return addScaled(d.Qvel, one, k.inBodyAxes(change, func(v Vec) Vec { return v }))
}

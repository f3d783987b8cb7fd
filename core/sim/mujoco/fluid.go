package mujoco

import (
	"math"

	"github.com/rollscope/rollscope/core/graph"
)

// drag is the force that a body exerts on the fluid around it, in MuJoCo's inertia-based model. The body stands for the box of
// the same mass and inertia. With sides s, mean side d, density ρ and viscosity β, along each axis i of that box:
//
//	force  = 3πβd·vᵢ + ρ·sⱼsₖ/2·|vᵢ|vᵢ
//	torque = πβd³·ωᵢ + ρ·sᵢ(sⱼ⁴ + sₖ⁴)/64·|ωᵢ|ωᵢ
func (k *kinematics) drag(id int) spatial {
	option, body, f := k.model.Option, k.model.Bodies[id], k.bodies[id]
	if body.Mass == 0 || option.Density == 0 && option.Viscosity == 0 {
		return spatial{}
	}
	var sides Vec
	for i, own := range body.Inertia {
		others := body.Inertia[(i+1)%3] + body.Inertia[(i+2)%3]
		sides[i] = graph.Const(math.Sqrt(6 * max(others-own, 1e-15) / body.Mass))
	}
	diameter := graph.Sum(sides[:]...).Times(1.0 / 3)
	viscous := diameter.Times(math.Pi).Times(option.Viscosity)

	center, axes := f.point(fixed(body.Ipos)), f.rot.mul(fixedRotation(body.Iquat))
	velocity := axes.inverse(f.velocity.at(center).add(f.tree.drift).Sub(fixed(option.Wind)))
	spin := axes.inverse(f.velocity.angular)
	var force, torque Vec
	for i, side := range sides {
		a, b := sides[(i+1)%3], sides[(i+2)%3]
		area := a.Mul(b).Times(option.Density / 2)
		swept := side.Mul(power(a, 4).Add(power(b, 4))).Times(option.Density / 64)
		force[i] = mul(velocity[i], viscous.Times(3).Add(area.Mul(velocity[i].Abs())))
		torque[i] = mul(spin[i], viscous.Mul(diameter.Square()).Add(swept.Mul(spin[i].Abs())))
	}
	return wrench(axes.apply(torque), axes.apply(force), center)
}

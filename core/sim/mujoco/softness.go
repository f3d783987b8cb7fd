package mujoco

import (
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// MuJoCo holds impedances, and the midpoint of their curve, within these bounds.
const leastImpedance, mostImpedance = 0.0001, 0.9999

// impedance is d, from 0 to 1: how much of its reference acceleration a constraint enforces at a distance from its margin.
// Over solimp's width it goes from the first value to the second, along two power curves that meet at the midpoint.
func impedance(s mjcf.Softness, violation scalar) scalar {
	held := func(x float64) float64 { return min(max(x, leastImpedance), mostImpedance) }
	first, last, width, mid, p := held(s.Solimp[0]), held(s.Solimp[1]), s.Solimp[2], held(s.Solimp[3]), max(s.Solimp[4], 1)
	if first == last || width <= 1e-15 {
		return graph.Const((first + last) / 2)
	}
	x := graph.Min(violation.Abs().Times(1/width), one)
	rising := power(x, p).Mul(one.Div(power(graph.Const(mid), p-1)))
	settling := one.Sub(power(one.Sub(x), p).Mul(one.Div(power(graph.Const(1-mid), p-1))))
	return graph.Where(x.LessEq(graph.Const(mid)), rising, settling).Times(last - first).Plus(first)
}

// spring gives k and b of the reference acceleration −b·Jv − k·d·r. solref is a time constant and a damping ratio or, if negative,
// the stiffness and the damping themselves.
func spring(s mjcf.Softness, option mjcf.Option) (stiffness, damping float64) {
	most := min(max(s.Solimp[1], leastImpedance), mostImpedance)
	time, ratio := s.Solref[0], s.Solref[1]
	if time <= 0 {
		return -time / (most * most), -ratio / most
	}
	if option.RefSafe {
		time = max(time, 2*option.Timestep)
	}
	return 1 / (most * most * time * time * ratio * ratio), 2 / (most * time)
}

// firmness is D = 1/R, for the regulariser R = (1 − d)/d times the inverse inertia that the constraint meets at qpos0.
func firmness(impedance scalar, invweight scalar) scalar {
	return impedance.Div(one.Sub(impedance).Mul(graph.Max(invweight, graph.Const(1e-15))))
}

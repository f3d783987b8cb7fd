package mujoco

import (
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// jointConstraints are the limits of joints and tendons, and dry friction. They are so cheap that no lane skips them.
func (f *forward) jointConstraints() (all []constraint) {
	m := f.model
	for id, j := range m.Joints {
		switch {
		case j.Limit == nil:
		case j.Type == mjcf.Ball:
			all = append(all, f.ballLimit(j))
		default:
			all = append(all, f.lengthLimits([]mjcf.Term{{Joint: id, Coef: 1}}, j.Limit, m.Dofs[j.DofAdr].Invweight0)...)
		}
	}
	for _, t := range m.Tendons {
		if t.Limit != nil {
			all = append(all, f.lengthLimits(t.Terms, t.Limit, t.Invweight0)...)
		}
	}
	for id, dof := range m.Dofs {
		if dof.FrictionLoss > 0 {
			all = append(all, f.dryFriction(id))
		}
	}
	return all
}

// lengthLimits keep a length within its range. One row serves whichever end is nearer, unless the two margins overlap.
func (f *forward) lengthLimits(terms []mjcf.Term, l *mjcf.Limit, invweight float64) []constraint {
	length, gradient := f.length(terms)
	overLow, underHigh := length.Plus(-l.Range[0]), graph.Const(l.Range[1]).Sub(length)
	toward := func(side scalar) []scalar { return addScaled(make([]scalar, len(gradient)), side, gradient) }
	if l.Range[1]-l.Range[0] < l.Margin+l.Margin {
		return []constraint{f.limit(overLow, gradient, l, invweight), f.limit(underHigh, toward(neg(one)), l, invweight)}
	}
	return []constraint{f.limit(graph.Min(overLow, underHigh), toward(sign(sub(underHigh, overLow))), l, invweight)}
}

// ballLimit bounds the angle by which a ball joint has turned, about whatever axis.
func (f *forward) ballLimit(j mjcf.Joint) constraint {
	turn := unitQuaternion(f.qpos[j.QposAdr:]).logarithm()
	back := f.bodies[j.Body].rot.apply(turn.direction(identity[0])).neg()
	gradient := make([]scalar, len(f.axes))
	copy(gradient[j.DofAdr:], back[:])
	distance := graph.Const(max(j.Limit.Range[0], j.Limit.Range[1])).Sub(turn.Length())
	return f.limit(distance, gradient, j.Limit, f.model.Dofs[j.DofAdr].Invweight0)
}

func (f *forward) limit(distance scalar, gradient []scalar, l *mjcf.Limit, invweight float64) constraint {
	violation := distance.Plus(-l.Margin)
	u := newUnilateral(f.kinematics, f.qvel, [][]scalar{gradient}, violation, violation.Less(zero), l.Softness, graph.Const(invweight))
	u.rows = []row{{combination: []scalar{one}, count: 1, pushes: f.guesses.Variable(one)}}
	u.keep(f.smooth)
	return u
}

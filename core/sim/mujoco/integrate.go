package mujoco

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// phase is a position and a velocity in scratch space. The position is how far qpos has moved since the step began.
type phase struct{ moved, qvel program.View }

// integrator advances a state through the time steps of one control.
type integrator struct {
	model   *mjcf.Model
	builder *program.Builder
	opening *program.Keeper
	start   []scalar // qpos
	ctrl    []scalar
	scales  Scales
	live    graph.Bool

	now     phase
	forward *forward // the last evaluation
}

func (n *integrator) newPhase(name string, moved, qvel []scalar) phase {
	p := phase{n.builder.Scratch(name, ir.Float, len(moved)), n.builder.Scratch(name, ir.Float, len(qvel))}
	p.set(n.opening.Stage, moved, qvel)
	return p
}

func (p phase) set(s *program.Stage, moved, qvel []scalar) {
	s.Set(p.moved, moved...)
	s.Set(p.qvel, qvel...)
}

func (n *integrator) evaluate(k *program.Body) {
	at := newKinematics(n.model, n.scales, n.start, n.now.moved.Floats(), n.now.qvel.Floats())
	n.forward = newForward(n.builder, k, n.opening, at, n.ctrl, n.live)
}

// euler is the semi-implicit Euler method: the new velocity moves the position. Some damping B = −∂τ/∂v is implicit, which makes
// the acceleration (M + hB)⁻¹M·qacc, or qacc − (M + hB)⁻¹hB·qacc.
func (n *integrator) euler(k *program.Body) {
	n.evaluate(k)
	f, h := n.forward, graph.Const(n.model.Option.Timestep)
	damped, resisted := f.mass.clone(), make([]scalar, len(f.qacc))
	for i, row := range f.implicitDamping(n.ctrl) {
		for j, damping := range row {
			damping = f.smooth.Keep(mul(h, damping))
			damped[i][j], resisted[i] = add(damped[i][j], damping), add(resisted[i], mul(damping, f.qacc[j]))
			if j != i {
				resisted[j] = add(resisted[j], mul(damping, f.qacc[i]))
			}
		}
	}
	qacc := addScaled(f.qacc, neg(one), damped.solve(resisted))
	k.Stage(func(s *program.Stage) {
		qvel := addScaled(n.now.qvel.Floats(), h, f.inBodyAxes(qacc, f.later))
		n.now.set(s, n.move(n.now.moved.Floats(), h, qvel), qvel)
	})
}

// rungeKutta is the classical method of order 4. Each of its evaluations is made from the time step's start, along the slope of
// the one before; the step then follows their weighted mean.
func (n *integrator) rungeKutta(k *program.Body) {
	none := make([]scalar, len(n.model.Dofs))
	from := n.builder.Keeper(k, "time step")
	fromMoved, fromQvel := from.KeepAll(n.now.moved.Floats()), from.KeepAll(n.now.qvel.Floats())
	mean := n.builder.Scratch("mean slope", ir.Float, 2*len(none))
	from.Set(mean, slices.Concat(none, none)...)

	k.Loop(4, func(k *program.Body, i program.Counter) {
		n.evaluate(k)
		is := func(value uint32) graph.Bool { return i.Uint().Equal(graph.ConstUint(value)) }
		weight := graph.Where(is(0).Or(is(3)), graph.Const(1.0/6), graph.Const(1.0/3))
		h := graph.Where(is(0).Or(is(1)), graph.Const(0.5), one).Times(n.model.Option.Timestep)
		k.Stage(func(s *program.Stage) {
			slope := slices.Concat(n.now.qvel.Floats(), n.forward.inBodyAxes(n.forward.qacc, n.forward.later))
			sum := addScaled(mean.Floats(), weight, slope)
			s.Set(mean, sum...)
			slope = chooseAll(is(3), sum, slope)
			n.now.set(s, n.move(fromMoved, h, slope[:len(none)]), addScaled(fromQvel, h, slope[len(none):]))
		})
	})
}

// move follows a velocity for a time.
func (n *integrator) move(moved []scalar, time scalar, qvel []scalar) []scalar {
	moved = slices.Clone(moved)
	for _, j := range n.model.Joints {
		for i := range plainDofs(j) {
			moved[j.QposAdr+i] = add(moved[j.QposAdr+i], mul(time, qvel[j.DofAdr+i]))
		}
		if dof, adr, ok := spinAdr(j); ok {
			start := n.start[adr : adr+4]
			turned := unitQuaternion(addScaled(start, one, moved[adr:])).mul(exponential(Vec(qvel[dof:]).scale(time)))
			copy(moved[adr:], addScaled(turned.floats(), neg(one), start))
		}
	}
	return moved
}

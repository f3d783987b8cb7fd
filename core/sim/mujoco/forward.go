package mujoco

import (
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// forward is one evaluation of the dynamics, M·qacc + c = τ + Jᵀf. Its kinematics are values of the stage smooth; the rest can
// be read by any later stage.
type forward struct {
	*kinematics
	builder *program.Builder
	guesses *program.Keeper // makes the solver's first guesses, once for each step
	smooth  *program.Keeper

	mass   symmetric
	joints []constraint
	groups []group
	qacc   []scalar // in the world's axes
}

// newForward adds the stages of an evaluation to k.
func newForward(b *program.Builder, k *program.Body, guesses *program.Keeper, at *kinematics, ctrl []scalar, live graph.Bool) *forward {
	f := &forward{kinematics: at, builder: b, guesses: guesses, smooth: b.Keeper(k, "smooth dynamics")}
	inertias := at.inertias()
	f.detect(live)
	for _, row := range at.massMatrix(inertias) {
		f.mass = append(f.mass, f.smooth.KeepAll(row))
	}
	force := f.smooth.KeepAll(at.smoothForce(inertias, at.actuation(ctrl)))
	f.joints = f.jointConstraints()
	f.eachTouching(k, f.constrain)
	f.solve(k, force, live)
	return f
}

func (f *forward) later(v Vec) Vec { return v.kept(f.smooth) }

// contactWrenches adds the stages that total the contacts' forces on each body, about its tree's origin.
func (f *forward) contactWrenches(k *program.Body) []spatial {
	total, wrenches := newSums(f.builder.Keeper(k, "contact forces")), make([]spatial, len(f.bodies))
	f.eachTouching(k, func(k *program.Body, s *slot) {
		axes, sum := s.contact.axes(), spatial{}
		for i := range min(s.pair.Condim, 3) {
			axes[i] = axes[i].kept(s.stage)
		}
		forces := s.axisForces(f.qacc)
		for i, direction := range f.directions(s, axes) {
			sum = sum.add(direction.scale(forces[i]))
		}
		k.Stage(func(stage *program.Stage) {
			total.stage = stage
			for side, sign := range []scalar{neg(one), one} {
				body := f.model.Geoms[s.pair.Geoms[side]].Body
				if body == 0 {
					continue
				}
				point := s.contact.pos.kept(s.stage).add(f.later(f.bodies[body].tree.offset(s.tree)))
				w := wrench(sum.angular, sum.linear, point).scale(sign)
				for i := range 3 {
					total.add(&wrenches[body].angular[i], w.angular[i])
					total.add(&wrenches[body].linear[i], w.linear[i])
				}
			}
		})
	})
	return wrenches
}

// constraintForce adds the stages that total Jᵀf.
func (f *forward) constraintForce(k *program.Body) []scalar {
	total, force := newSums(f.builder.Keeper(k, "constraint force")), make([]scalar, len(f.qacc))
	include := func(c constraint) {
		for i, term := range c.force(f.qacc) {
			total.add(&force[i], term)
		}
	}
	for _, c := range f.joints {
		include(c)
	}
	f.eachTouching(k, func(k *program.Body, s *slot) {
		k.Stage(func(stage *program.Stage) {
			total.stage = stage
			include(s)
		})
	})
	return f.inBodyAxes(force, f.later)
}

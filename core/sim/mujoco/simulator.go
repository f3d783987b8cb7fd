// Package mujoco traces MuJoCo's dynamics for a model, in float32. It follows version 3.12 and the chapter "Computation" of its
// manual, with a file for each stage. Its names are not promised.
//
//	kinematics  where the bodies are, and how they move
//	inertia     M
//	forces      τ − c, with fluid
//	collision   which geoms touch, and where
//	constraint  J, aref and R, of limits, friction and contacts
//	solver      qacc
//	integrate   the next position and velocity
package mujoco

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// MaxContacts is the most possible contacts that a model may have. Each has code of its own.
const MaxContacts = 1200

// Simulator steps one model.
type Simulator struct {
	Model *mjcf.Model
	keeps Keeps
}

// Keeps says what a state holds besides qpos and qvel. As in mjData after mj_step, all of it is from the last evaluation of the
// dynamics, and so a little older than they are.
type Keeps struct {
	Bodies           bool // where they are and how they move
	ContactForces    bool // cfrc_ext
	ActuatorForces   bool // qfrc_actuator
	ConstraintForces bool // qfrc_constraint

	// Scales lets each episode have its own. Otherwise they are constants, and cost nothing.
	Scales bool
}

// New refuses a model that the dynamics do not cover.
func New(m *mjcf.Model, keeps Keeps) (*Simulator, error) {
	if len(m.Dofs) == 0 {
		return nil, fmt.Errorf("the model %q has no joint, so nothing in it moves", m.Name)
	}
	if m.Option.Integrator == mjcf.ImplicitFast && (m.Option.Density > 0 || m.Option.Viscosity > 0) {
		return nil, m.Option.Errorf("the integrator implicitfast is not supported in a fluid")
	}
	for _, dof := range m.Dofs {
		if j := m.Joints[dof.Joint]; dof.FrictionLoss > 0 && plainDofs(j) != 1 {
			return nil, j.Errorf("frictionloss is not supported on a %s joint", j.Type)
		}
	}
	contacts := 0
	for _, pair := range m.Pairs {
		a, b, collide := m.Geoms[pair.Geoms[0]], m.Geoms[pair.Geoms[1]], colliderOf(m, pair)
		if collide == nil {
			return nil, pair.Errorf("contact between the %s of line %d and the %s of line %d is not supported", a.Shape, a.Line, b.Shape, b.Line)
		}
		if contacts += len(collide(solid{}, solid{}, 0)); contacts > MaxContacts {
			return nil, pair.Errorf("the model has more than the limit of %d possible contacts: narrow them with contype and conaffinity", MaxContacts)
		}
	}
	return &Simulator{m, keeps}, nil
}

// Cost is a rough count of the operations in a time step.
func (s *Simulator) Cost() int {
	dofs := len(s.Model.Dofs)
	evaluation := 300*dofs + 2*dofs*dofs*dofs + 50*len(s.Model.Pairs)
	if s.Model.Option.Integrator == mjcf.RK4 {
		return 4 * evaluation
	}
	return evaluation
}

// Step adds the stages that hold a control for some time steps, as mj_step does. Its result can be read by the next stage. Lanes
// that are not live cost nothing, and their results mean nothing.
func (s *Simulator) Step(b *program.Builder, k *program.Body, from *Data, ctrl []graph.Float, timeSteps int, live graph.Bool) *Data {
	n := &integrator{model: s.Model, builder: b, opening: b.Keeper(k, "step"), live: live, scales: from.Scales()}
	n.start, n.ctrl = n.opening.KeepAll(from.Qpos), n.opening.KeepAll(ctrl)
	n.now = n.newPhase("state", make([]scalar, len(from.Qpos)), from.Qvel)
	if s.Model.Option.Integrator == mjcf.RK4 {
		k.Loop(timeSteps, func(k *program.Body, _ program.Counter) { n.rungeKutta(k) })
	} else {
		k.Loop(timeSteps, func(k *program.Body, _ program.Counter) { n.euler(k) })
	}

	f, moved := n.forward, n.now.moved.Floats()
	d := &Data{simulator: s, Qpos: addScaled(n.start, one, moved), Qvel: n.now.qvel.Floats(), Moved: moved, start: n.start, scales: from.scales}
	if s.keeps.Bodies || s.keeps.ContactForces {
		d.seenMoved, d.seenQvel = f.smooth.KeepAll(moved), f.smooth.KeepAll(d.Qvel)
	}
	if s.keeps.ContactForces {
		d.ContactForces = d.aboutMassCenters(f.contactWrenches(k))
	}
	if s.keeps.ActuatorForces {
		d.ActuatorForces = f.smooth.KeepAll(f.actuation(n.ctrl))
	}
	if s.keeps.ConstraintForces {
		d.ConstraintForces = f.constraintForce(k)
	}
	for _, forces := range [][]scalar{d.ContactForces, d.ConstraintForces} {
		for i, x := range forces {
			forces[i] = positiveZero(x)
		}
	}
	return d
}

// Unstable reports whether the state has blown up: whether a position or a velocity is NaN or, as MuJoCo has it, past 10¹⁰.
func (d *Data) Unstable() graph.Bool {
	size := zero
	for _, x := range slices.Concat(d.Qpos, d.Qvel) {
		size = size.Add(x.Abs())
	}
	return size.Less(graph.Const(1e10)).Not()
}

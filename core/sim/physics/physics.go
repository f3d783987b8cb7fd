// Package physics traces the motion of a character.
//
// The method is position-based rigid-body dynamics (Müller, Macklin, Chentanez, Jeschke and Kim, "Detailed rigid body simulation
// with extended position based dynamics", 2020), with no compliance and one Jacobi pass in each substep, as in Brax v1.
// Each joint and each body's contacts are a stage, which keeps the gradient's stages small enough for registers.
package physics

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/character"
)

// solver traces substeps.
type solver struct {
	*character.Character
	builder *program.Builder
	k       *program.Body
	h       float64 // the length of a substep
	action  program.View
}

// Step holds an action, whose numbers are between −1 and 1, for one control step. It changes rows, a state, in place.
func Step(b *program.Builder, k *program.Body, c *character.Character, rows, action program.View) {
	k.LoopCarrying(c.World.Substeps/2, []program.View{rows, action}, func(k *program.Body, _ program.Counter) {
		s := solver{c, b, k, c.World.Step / float64(c.World.Substeps), action}
		// Contacts are solved in every second substep. Each phase writes rows of its own, so none is recorded for the gradient.
		start, middle := newState(rows), s.newState()
		moved := s.predict(start)
		s.eachBody(s.hold(moved), func(stage *program.Stage, i int, d change) {
			middle.set(stage, i, s.settle(s.correct(moved.bodies[i], d), start.bodies[i]))
		})
		s.collide(middle, s.predict(middle), start)
	})
}

func (s solver) newState() state { return newState(s.builder.Scratch("bodies", ir.Float, s.Width())) }

func (s solver) newChanges() *changes { return &changes{s.builder, make([]change, len(s.Bodies))} }

func (s solver) eachBody(c *changes, f func(stage *program.Stage, i int, d change)) {
	for i, d := range c.sums {
		s.k.Stage(func(stage *program.Stage) { f(stage, i, d) })
	}
}

func (b Body) shifted(d change) Body {
	b.Position, b.Rotation = b.Position.Add(d.linear), b.Rotation.turned(d.angular)
	return b
}

// predict moves each body freely, under gravity and the motors.
func (s solver) predict(from state) state {
	decay := func(damping float64) graph.Float { return graph.Const(damping * s.h).Exp() }
	to := s.newState()
	s.eachBody(s.drive(from), func(stage *program.Stage, i int, torque change) {
		b := from.bodies[i]
		b.Velocity = b.Velocity.scale(decay(s.World.LinearDamping)).Add(constant(s.World.Gravity).times(s.h))
		b.Spin = b.Spin.scale(decay(s.World.AngularDamping)).Add(torque.angular.times(s.h / s.Bodies[i].Inertia[0]))
		b = b.shifted(change{b.Velocity.times(s.h), b.Spin.times(s.h)})
		b.Rotation = b.Rotation.Unit()
		to.set(stage, i, b)
	})
	return to
}

// correct shifts a body, and adds that to its velocity. A difference of positions would lose digits far from the origin.
func (s solver) correct(b Body, d change) Body {
	b.Velocity = b.Velocity.Add(d.linear.times(1 / s.h))
	return b.shifted(d)
}

// settle gives b the spin that takes it from start in one substep.
func (s solver) settle(b, start Body) Body {
	b.Rotation = b.Rotation.Unit()
	turn := b.Rotation.Mul(start.Rotation.Conjugate())
	b.Spin = turn.V.scale(graph.Where(turn.W.Less(zero), graph.Const(-2/s.h), graph.Const(2/s.h)))
	return b
}

// collide finishes a substep from start, which has been predicted as moved, with contacts.
func (s solver) collide(start, moved, end state) {
	joined, separated := s.newState(), s.newState()
	s.eachBody(s.hold(moved), func(stage *program.Stage, i int, d change) { joined.set(stage, i, s.correct(moved.bodies[i], d)) })
	groups, pushes := s.separate(joined, start)
	s.eachBody(pushes, func(stage *program.Stage, i int, d change) {
		separated.set(stage, i, s.settle(s.correct(joined.bodies[i], d), start.bodies[i]))
	})
	s.eachBody(s.brake(groups, separated, moved), func(stage *program.Stage, i int, d change) {
		b := separated.bodies[i]
		b.Velocity, b.Spin = b.Velocity.Add(d.linear), b.Spin.Add(d.angular)
		end.set(stage, i, b)
	})
}

// give is how far a unit push along n, at arm from a body's origin, moves that point along n.
func (s solver) give(body int, arm, n Vec) graph.Float {
	lever := arm.cross(n)
	return lever.Dot(lever).Times(1 / s.Bodies[body].Inertia[0]).Plus(1 / s.Bodies[body].Mass)
}

// push is what a push, or an impulse, at arm from a body's origin does to it.
func (s solver) push(body int, arm, p Vec) change {
	return change{p.times(1 / s.Bodies[body].Mass), arm.cross(p).times(1 / s.Bodies[body].Inertia[0])}
}

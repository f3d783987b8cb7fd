// Package mimic traces the task of following reference motions, as DiffMimic (Ren, Yu, Chen, Ma, Pan and Liu, 2023) and InsActor
// (Ren et al., 2023) pose it. Evaluation and training both build their programs from it.
package mimic

import (
	"slices"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/sim/physics"
)

// sixOf is the first two rows of a rotation's matrix, which unlike a quaternion are continuous in the rotation.
func sixOf(q physics.Quat) []graph.Float {
	m := q.Matrix()
	return slices.Concat(m[0][:], m[1][:])
}

// describe lists the positions, then the rotations, velocities and spins.
func describe(bodies []physics.Body) []graph.Float {
	var positions, rotations, velocities, spins []graph.Float
	for _, b := range bodies {
		positions, rotations = append(positions, b.Position[:]...), append(rotations, sixOf(b.Rotation)...)
		velocities, spins = append(velocities, b.Velocity[:]...), append(spins, b.Spin[:]...)
	}
	return slices.Concat(positions, rotations, velocities, spins)
}

// observe is DiffMimic's observation: the bodies on world axes and relative to the root, and the phase of the clip.
func observe(bodies []physics.Body, phase graph.Float) []graph.Float {
	relative := slices.Clone(bodies)
	for i := range relative {
		relative[i].Position = bodies[i].Position.Sub(bodies[0].Position)
	}
	return append(describe(relative)[3:], phase)
}

// seenFrom puts bodies in the heading frame of root: on the floor below it, and turned with it about the vertical.
func seenFrom(root physics.Body, bodies []physics.Body) []physics.Body {
	// The heading is undefined upside down, and its derivative grows without bound near there.
	back := physics.Quat{W: root.Rotation.W.Detach(), V: physics.Vec{2: root.Rotation.V[2].Detach().Neg()}}.Unit()
	turn, origin := back.Matrix(), physics.Vec{root.Position[0], root.Position[1]}
	turn[2][2] = graph.Const(1)
	seen := make([]physics.Body, len(bodies))
	for i, b := range bodies {
		seen[i] = physics.Body{
			Position: turn.Apply(b.Position.Sub(origin)), Rotation: back.Mul(b.Rotation), Velocity: turn.Apply(b.Velocity), Spin: turn.Apply(b.Spin),
		}
	}
	return seen
}

// observeWithGoal is InsActor's observation: the character and then its next reference frame, both in its heading frame.
func observeWithGoal(bodies, goal []physics.Body) []graph.Float {
	return append(describe(seenFrom(bodies[0], bodies)), describe(seenFrom(bodies[0], goal))...)
}

// Observations is how many numbers a policy observes, and how many its encoder does. The policy's are the first of the encoder's.
func Observations(t *policy.Task, encoder bool) (ofPolicy, ofEncoder int) {
	all := 15 * len(t.Character.Bodies)
	if encoder {
		return all, 2 * all
	}
	return all - 2, 0
}

// Observe gives what is seen of an episode's rows: the goal, or else the phase.
func (r *References) Observe(rows []graph.Float, goal bool) []graph.Float {
	bodies, cursor := physics.Bodies(rows[:len(rows)-1]), rows[len(rows)-1]
	if goal {
		return observeWithGoal(bodies, r.At(cursor.Plus(1)).Bodies)
	}
	return observe(bodies, r.At(cursor).phase)
}

// Errors are the mean squared differences between a state and a reference frame.
type Errors struct{ Position, Rotation, Velocity, Spin graph.Float }

func errorsOf(bodies, goal []physics.Body) Errors {
	n, ours, theirs := len(bodies), describe(bodies), describe(goal)
	mean := func(from, to int) (sum graph.Float) {
		for i := from * n; i < to*n; i++ {
			sum = sum.Add(ours[i].Sub(theirs[i]).Square())
		}
		return sum.Times(1 / float64(n))
	}
	return Errors{mean(0, 3), mean(3, 9), mean(9, 12), mean(12, 15)}
}

// Roots takes the square root of each.
func (e Errors) Roots() Errors {
	return Errors{physics.Root(e.Position), physics.Root(e.Rotation), physics.Root(e.Velocity), physics.Root(e.Spin)}
}

// Weighted adds them up.
func (e Errors) Weighted(position, rotation, velocity, spin float64) graph.Float {
	return graph.Sum(e.Position.Times(position), e.Rotation.Times(rotation), e.Velocity.Times(velocity), e.Spin.Times(spin))
}

// distance is the mean distance of the bodies from their places in goal, after moving them by shift.
func distance(bodies, goal []physics.Body, shift physics.Vec) (sum graph.Float) {
	for i, b := range bodies {
		sum = sum.Add(b.Position.Sub(goal[i].Position).Add(shift).Length())
	}
	return sum.Times(1 / float64(len(bodies)))
}

// poseError is that of the bodies but the root, relative to the root. So it is blind to the root's drift.
func poseError(bodies, goal []physics.Body) graph.Float {
	return distance(bodies[1:], goal[1:], goal[0].Position.Sub(bodies[0].Position))
}

package mimic

import (
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/core/sim/motion"
	"github.com/rollscope/rollscope/core/sim/physics"
)

// An episode's rows are the character's state, and then its cursor.

// Rows is how many an episode has.
func Rows(t *policy.Task) int { return t.Character.Width() + 1 }

func split(rows program.View) (state program.View, cursor graph.Float) {
	return rows.Slice(0, rows.Len-1), rows.Float(rows.Len - 1)
}

// Outcome compares the state after a step with the frame that it should have reached.
type Outcome struct {
	Errors
	// Distance is the bodies' mean distance from their places, and Drift the root's.
	PoseError, Distance, Drift graph.Float
	Fallen                     graph.Bool

	references   *References
	state        []graph.Float
	bodies, goal []physics.Body
	cursor       graph.Float // of goal
}

// Step moves the character in rows. The caller then sets rows to the outcome's Next.
func (r *References) Step(b *program.Builder, k *program.Body, rows, action program.View) Outcome {
	state, cursor := split(rows)
	physics.Step(b, k, r.Task.Character, state, action)

	o := Outcome{references: r, state: state.Floats(), cursor: cursor.Plus(1)}
	o.bodies, o.goal = physics.Bodies(o.state), r.At(o.cursor).Bodies
	root := o.bodies[0].Position
	o.Errors, o.PoseError = errorsOf(o.bodies, o.goal), poseError(o.bodies, o.goal)
	o.Distance, o.Drift = distance(o.bodies, o.goal, physics.Vec{}), root.Sub(o.goal[0].Position).Length()
	o.Fallen = fallen(r.Task.Character, o.bodies, o.goal)
	return o
}

// fallen holds if the root is outside the character's upright heights. It also holds if a body that stands above the root, such as
// the head, is below them and at under half the height of its reference, which may itself come low in a roll.
func fallen(c *character.Character, bodies, goal []physics.Body) graph.Bool {
	low, high, root := graph.Const(c.World.Upright[0]), graph.Const(c.World.Upright[1]), bodies[0].Position[2]
	down := low.LessEq(root).And(root.LessEq(high)).Not()
	atRest := make([]float64, len(bodies)) // heights above the root
	for _, j := range c.Joints {
		if atRest[j.Child] = atRest[j.Parent] + j.ParentOffset[2]; atRest[j.Child] > 0 {
			height := bodies[j.Child].Position[2]
			down = down.Or(height.Less(graph.Min(low, goal[j.Child].Position[2].Times(0.5))))
		}
	}
	return down
}

// Turn is the mean squared difference of the bodies' quaternions from the reference's. Both change continuously, so it grows until a
// body is a whole turn behind. An error between rotations fades after half a turn, and so can be lowered by giving up a flip.
func (o Outcome) Turn() (sum graph.Float) {
	for i, b := range o.bodies {
		w, v := b.Rotation.W.Sub(o.goal[i].Rotation.W), b.Rotation.V.Sub(o.goal[i].Rotation.V)
		sum = sum.Add(w.Square().Add(v.Dot(v)))
	}
	return sum.Times(1 / float64(len(o.bodies)))
}

// FootError is the mean squared difference of the feet's velocities from the reference's.
func (o Outcome) FootError() graph.Float {
	return footError(o.references.Task.Character, o.bodies, o.goal)
}

func footError(c *character.Character, bodies, goal []physics.Body) graph.Float {
	var ours, theirs []physics.Body
	for _, foot := range motion.Feet(c) {
		ours, theirs = append(ours, bodies[foot]), append(theirs, goal[foot])
	}
	return errorsOf(ours, theirs).Velocity
}

// Next gives the rows from which the episode goes on. Where replay holds, or the clip has ended and starts again, the character
// is put on its reference.
func (o Outcome) Next(replay graph.Bool) []graph.Float {
	resume := o.references.At(o.cursor).resume
	replace, next := replay.Or(resume.Less(o.cursor)), o.references.At(resume).State
	for i, x := range o.state {
		next[i] = graph.Where(replace, next[i], x)
	}
	return append(next[:len(o.state):len(o.state)], resume)
}

// Reward is InsActor's for a policy that sees its goal, and otherwise DiffMimic's.
func (o Outcome) Reward(goal bool) graph.Float {
	if goal {
		return o.Roots().Weighted(1, 0.25, 0.08, 0.02).Neg()
	}
	return o.Weighted(1, 0.5, 0.01, 0.01).Neg()
}

// metrics are those that an evaluation reports.
func metrics(goal bool) (all []env.Metric) {
	names := []string{"pose_error", "root_drift", "fall"}
	if goal {
		names = append(names, "loss_pos", "loss_rot", "loss_vel", "loss_ang", "loss_foot")
	}
	for _, name := range names {
		all = append(all, env.Metric{Name: name, Averaged: true})
	}
	return all
}

// metrics gives a value for each of the function metrics' names. The losses see each state in its own heading frame.
func (o Outcome) metrics(goal bool) []graph.Float {
	values := []graph.Float{o.PoseError, o.Drift, o.Fallen.Float()}
	if goal {
		ours, theirs := seenFrom(o.bodies[0], o.bodies), seenFrom(o.goal[0], o.goal)
		e := errorsOf(ours, theirs).Roots()
		values = append(values, e.Position, e.Rotation, e.Velocity, e.Spin, physics.Root(footError(o.references.Task.Character, ours, theirs)))
	}
	return values
}

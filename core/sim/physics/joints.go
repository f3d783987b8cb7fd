package physics

import (
	"math"

	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/character"
)

// frames are a joint's axes, as its parent and its child carry them.
type frames struct{ p, c [3]Vec }

func newFrames(j character.Joint, bodies []Body) (f frames) {
	parent, child := bodies[j.Parent].Rotation.Matrix(), bodies[j.Child].Rotation.Matrix()
	for i, axis := range j.Axes {
		f.p[i], f.c[i] = parent.Apply(constant(axis)), child.Apply(constant(axis))
	}
	return f
}

// angles are the intrinsic x-y′-z″ Euler angles from the parent's frame to the child's. The second is found by atan2 and not by
// acos, which in float32 loses half of its digits near 0, where every knee and elbow is.
func (f frames) angles() [3]graph.Float {
	x, y := f.p[0].Dot(f.c[0]), f.p[0].Dot(f.c[1])
	return [3]graph.Float{
		graph.Atan2(f.c[2].Dot(f.p[1]).Neg(), f.c[2].Dot(f.p[2])),
		graph.Atan2(f.p[0].Dot(f.c[2]), Root(x.Square().Add(y.Square()))),
		graph.Atan2(y.Neg(), x),
	}
}

// Angles gives the joint angle that each action drives.
func Angles(c *character.Character, bodies []Body) []graph.Float {
	angles := make([]graph.Float, c.Actions())
	for _, j := range c.Joints {
		all := newFrames(j, bodies).angles()
		for i, action := range j.Actions {
			angles[action] = all[i]
		}
	}
	return angles
}

// drive gives the torques of the motors, each of which pulls its angles towards their targets.
func (s solver) drive(now state) *changes {
	torques := s.newChanges()
	for _, j := range s.Joints {
		s.k.Stage(func(stage *program.Stage) {
			f, spin := newFrames(j, now.bodies), now.bodies[j.Child].Spin.Sub(now.bodies[j.Parent].Spin)
			torque, angles := spin.times(-j.Damping), f.angles()
			for i, axis := range []Vec{f.p[0], f.c[1], f.c[2]} {
				var target graph.Float
				if i < len(j.Actions) {
					target = s.action.Float(j.Actions[i]).Times(s.World.ActionScale)
				}
				torque = torque.Add(axis.scale(target.Sub(angles[i]).Times(j.Stiffness).Sub(spin.Dot(axis).Times(j.AxisDrag))))
			}
			torques.add(stage, j.Child, change{angular: torque})
			torques.add(stage, j.Parent, change{angular: torque.neg()})
		})
	}
	return torques
}

// hold gives the corrections that close each joint's gap and bring its angles back within their limits.
func (s solver) hold(now state) *changes {
	corrections := s.newChanges()
	for _, j := range s.Joints {
		s.k.Stage(func(stage *program.Stage) {
			parent, child := now.bodies[j.Parent], now.bodies[j.Child]
			arm := parent.Rotation.Matrix().Apply(constant(j.ParentOffset))
			n, gap := parent.Position.Sub(child.Position).Add(arm).split()
			pull := n.scale(gap.Times(s.World.JointScale).Div(s.give(j.Parent, arm, n).Plus(1/s.Bodies[j.Child].Mass + epsilon)))
			onParent, onChild := s.push(j.Parent, arm, pull.neg()), change{linear: pull.times(1 / s.Bodies[j.Child].Mass)}

			parentGive, childGive := 1/s.Bodies[j.Parent].Inertia[0], 1/s.Bodies[j.Child].Inertia[0]
			for _, excess := range excesses(j, newFrames(j, now.bodies)) {
				axis, size := excess.split()
				turn := axis.scale(size.Times(s.World.LimitScale).Div(axis.Dot(axis).Times(parentGive + childGive).Plus(epsilon)))
				onParent.angular, onChild.angular = onParent.angular.Add(turn.times(parentGive)), onChild.angular.Sub(turn.times(childGive))
			}
			corrections.add(stage, j.Parent, onParent)
			corrections.add(stage, j.Child, onChild)
		})
	}
	return corrections
}

// excesses gives, for each angle that has a limit, the axis about which it has gone past it, scaled by the sine of how far.
func excesses(j character.Joint, f frames) (all []Vec) {
	nodes, _ := f.c[2].cross(f.p[0]).split()
	flat, _ := f.c[0].scale(f.p[0].Dot(f.c[0])).Add(f.c[1].scale(f.p[0].Dot(f.c[1]))).split()
	// Each angle is the turn about an axis that takes one vector to another.
	turns := [3]struct{ axis, from, to Vec }{{f.p[0], f.p[1], nodes}, {nodes, f.p[0], flat}, {f.c[2], nodes, f.c[1]}}
	for i, t := range turns {
		low, high := j.Limits[i][0]*(math.Pi/180), j.Limits[i][1]*(math.Pi/180)
		switch {
		case j.Limits[i][0] <= -180 && j.Limits[i][1] >= 180:
		case low == 0 && high == 0:
			all = append(all, t.from.cross(t.to))
		default:
			angle := f.angles()[i]
			below, above := angle.Less(graph.Const(low)), angle.Greater(graph.Const(high))
			sinLow, cosLow := graph.Const(low).SinCos()
			sinHigh, cosHigh := graph.Const(high).SinCos()
			limit := t.from.scale(graph.Where(below, cosLow, cosHigh)).Add(t.axis.cross(t.from).scale(graph.Where(below, sinLow, sinHigh)))
			all = append(all, limit.cross(t.to).scale(below.Or(above).Float()))
		}
	}
	return all
}

package motion

import (
	"cmp"
	"slices"

	"github.com/rollscope/rollscope/core/sim/character"
)

func bodyNamed(c *character.Character, name string) int {
	return slices.IndexFunc(c.Bodies, func(b character.Body) bool { return b.Name == name })
}

// children are the joints that a body carries.
func children(c *character.Character, body int) (joints []character.Joint) {
	for _, j := range c.Joints {
		if j.Parent == body {
			joints = append(joints, j)
		}
	}
	return joints
}

// bone runs from a body's origin to its first child or, with none, to the farthest centre or end of its shapes.
func bone(c *character.Character, body int) (far vec) {
	if joints := children(c, body); len(joints) > 0 {
		return joints[0].ParentOffset
	}
	for _, shape := range c.Bodies[body].Shapes {
		for _, point := range []vec{shape.Centre, shape.A, shape.B} {
			if point.length() > far.length() {
				far = point
			}
		}
	}
	return far
}

// Feet are the bodies that the character stands on at rest.
func Feet(c *character.Character) (bodies []int) {
	s := restPose(c).state(c)
	floor := s.lowest(c)
	for i, body := range c.Bodies {
		if s.underside(i, body) < floor+10*slack {
			bodies = append(bodies, i)
		}
	}
	return bodies
}

// legs are the joints on the way from the root to the feet.
func legs(c *character.Character) (joints []character.Joint) {
	below := Feet(c)
	for _, j := range slices.Backward(c.Joints) {
		if slices.Contains(below, j.Child) {
			joints, below = append(joints, j), append(below, j.Parent)
		}
	}
	return joints
}

func isHinge(j character.Joint) bool { return len(j.Actions) == 1 }

// middle is the centre of the range of each of a joint's angles.
func middle(j character.Joint) (angles vec) {
	for i, limits := range j.Limits {
		angles[i] = (limits[0] + limits[1]) / 2 * degree
	}
	return angles
}

// folds gives, by body, an angle towards which its hinge folds. Where the limits do not tell, knees fold back and elbows forward.
func folds(c *character.Character) []float64 {
	angles, inLegs := make([]float64, len(c.Bodies)), legs(c)
	for _, j := range c.Joints {
		forward := vec(j.Axes[0]).cross(bone(c, j.Child))[0]
		if slices.ContainsFunc(inLegs, func(leg character.Joint) bool { return leg.Child == j.Child }) {
			forward = -forward
		}
		angles[j.Child] = cmp.Or(middle(j)[0], forward)
	}
	return angles
}

// allowed is a rotation near to local that the joint permits. A hinge turns the given bone as local does, as far as it can.
func allowed(j character.Joint, local quat, bone vec) quat {
	axes, mid := basis(j.Axes[1], j.Axes[2]), middle(j)
	var angles vec
	switch axis := vec(j.Axes[0]); {
	case !isHinge(j):
		angles = axes.inverse().mul(local).mul(axes).euler(mid)
	case axis.cross(bone.unit()).length() > 0.5:
		angles[0] = unwrap(angleAbout(axis, bone, local.rotate(bone)), mid[0])
	default:
		angles[0] = unwrap(local.twist(axis), mid[0])
	}
	for i, limits := range j.Limits {
		angles[i] = min(max(angles[i], limits[0]*degree), limits[1]*degree)
	}
	return axes.mul(fromEuler(angles)).mul(axes.inverse())
}

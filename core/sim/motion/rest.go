package motion

import (
	"math"
	"slices"
)

// A file's rest pose is seldom the character's. These functions find how the one lies in the other.

// pairs are the places of the mapped bodies at rest and of their joints, each about its own centre. The elbows and hands of a
// character in a T-pose are left out, since a figure stands just as well with its arms down.
func (t *retargeter) pairs(world []placement) (ours, theirs []vec) {
	outstretched := make([]bool, len(t.links))
	for _, j := range t.character.Joints {
		outstretched[j.Child] = t.links[j.Parent].tip >= 0 && math.Abs(vec(j.ParentOffset).unit()[1]) > 0.9
	}
	for body, placed := range restPose(t.character).world(t.character) {
		if joint := t.links[body].joint; joint >= 0 && !outstretched[body] {
			ours, theirs = append(ours, placed.at), append(theirs, world[joint].at)
		}
	}
	for _, points := range [][]vec{ours, theirs} {
		var sum vec
		for _, point := range points {
			sum = sum.plus(point)
		}
		for i := range points {
			points[i] = points[i].minus(sum.times(1 / float64(len(points))))
		}
	}
	return ours, theirs
}

// likeness is the correlation between a pose and the character at rest, turned by axes.
func (t *retargeter) likeness(world []placement, axes quat) float64 {
	ours, theirs := t.pairs(world)
	var both, a, b float64
	for i := range ours {
		both, a, b = both+axes.rotate(ours[i]).dot(theirs[i]), a+ours[i].dot(ours[i]), b+theirs[i].dot(theirs[i])
	}
	return both / math.Sqrt(a*b+math.SmallestNonzeroFloat64)
}

// restAxes tries the 24 ways in which a rest pose can stand along the file's axes. A skeleton that is a straight line
// fits several, and gets the commonest: its left is x.
func (t *retargeter) restAxes(world []placement) (best quat, likeness float64) {
	likeness = -2
	for _, up := range signedAxes {
		for _, left := range []vec{axisX, axisY, axisZ, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}} {
			if axes := basis(left, up); up.dot(left) == 0 && t.likeness(world, axes) > likeness+1e-9 {
				best, likeness = axes, t.likeness(world, axes)
			}
		}
	}
	return best, likeness
}

// fitAxes finds the directions in which a pose lays out the character's height and breadth.
func (t *retargeter) fitAxes(world []placement) quat {
	ours, theirs := t.pairs(world)
	var left, up vec
	for i := range ours {
		left, up = left.plus(theirs[i].times(ours[i][1])), up.plus(theirs[i].times(ours[i][2]))
	}
	return basis(left, up)
}

// grip puts the character into the reference pose, bone by bone, and fixes each body to its joint there.
// A body with no bone to match keeps its place on its parent, as a foot does on a leg that is spread. In a frame of the
// motion, where knees may be bent, the feet are taken to be flat instead.
func (t *retargeter) grip(reference []placement, axes quat, inMotion bool) []quat {
	grips, rotations := make([]quat, len(t.links)), make([]quat, len(t.links))
	fix := func(body int, rotation quat) {
		if l := t.links[body]; l.joint >= 0 {
			rotation = t.point(reference, body, rotation)
			grips[body] = reference[l.joint].turned.inverse().mul(rotation)
		}
		rotations[body] = rotation
	}
	fix(0, axes)
	for _, j := range t.character.Joints {
		if inMotion && slices.Contains(Feet(t.character), j.Child) {
			fix(j.Child, axes)
		} else {
			fix(j.Child, rotations[j.Parent])
		}
	}
	return grips
}

// gripInMotion averages the grips of the most upright frames. It serves exporters that lay every bone along one axis, and
// leave even the rest pose to the channels.
func (t *retargeter) gripInMotion(survey [][]placement) {
	likenesses := make([]float64, len(survey))
	for i, world := range survey {
		likenesses[i] = t.likeness(world, t.fitAxes(world))
	}
	best := slices.Max(likenesses)
	if best < standing {
		t.notice("neither its rest pose nor any frame looks like the character at rest: check the joint map and the result")
	} else {
		t.notice("its rest pose does not stand, so its most upright frames are taken for the character at rest")
	}
	t.grips = make([]quat, len(t.links))
	for i, world := range survey {
		if likenesses[i] < best-0.03 {
			continue
		}
		for body, q := range t.grip(world, t.fitAxes(world), true) {
			for k, v := range q.times(math.Copysign(1, q.dot(t.grips[body]))) {
				t.grips[body][k] += v
			}
		}
	}
	for body, l := range t.links {
		if l.joint >= 0 {
			t.grips[body] = t.grips[body].unit()
		}
	}
}

package motion

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

const (
	// surveyed is how many frames calibration looks at.
	surveyed = 240
	// standing is the least likeness of a T-pose or an A-pose to the character at rest.
	standing = 0.8
	// maxTilt is the most by which a foot is levelled.
	maxTilt = 30 * degree
)

// signedAxes has the commonest up axes first.
var signedAxes = []vec{axisY, axisZ, axisX, {0, -1, 0}, {0, 0, -1}, {-1, 0, 0}}

// calibrate finds what holds for the whole file. It drops a leading T-pose from b. up is zero unless it is known.
func (t *retargeter) calibrate(b *take, up vec) error {
	for body := range t.links {
		t.bones = append(t.bones, bone(t.character, body))
	}
	t.folds = folds(t.character)
	if err := t.measure(b.world(b.frames - 1)); err != nil {
		return err
	}
	if b.frames > 3 {
		if jump := t.moved(b, 0); jump > 0.05 && jump > 5*max(t.moved(b, 1), t.moved(b, 2)) {
			b.dropFirstFrame()
			t.notice("its first frame is left out: it is a T-pose, or another pose that is not part of the motion")
		}
	}
	survey := make([][]placement, min(b.frames, surveyed))
	for i := range survey {
		survey[i] = b.world(i * b.frames / len(survey))
	}
	var restUp vec
	if axes, likeness := t.restAxes(b.world(rest)); likeness >= standing {
		t.grips, restUp = t.grip(b.world(rest), axes, false), axes.rotate(axisZ)
	} else {
		t.gripInMotion(survey)
	}
	t.upright = arc(cmp.Or(up, t.findUp(survey, restUp)), axisZ)
	t.rollLimbs(survey)
	t.levelFeet(survey)
	return nil
}

// measure scales by the length of the legs or, where the map leaves none, of all bones.
func (t *retargeter) measure(world []placement) error {
	var ours, theirs float64
	add := func(parent, child int, offset vec) {
		if from, to := t.links[parent].joint, t.links[child].joint; from >= 0 && to >= 0 {
			ours, theirs = ours+offset.length(), theirs+world[to].at.minus(world[from].at).length()
		}
	}
	for _, j := range legs(t.character) {
		if j.Parent != 0 {
			add(j.Parent, j.Child, j.ParentOffset)
		} else if t.links[j.Child].joint >= 0 {
			t.hips = append(t.hips, j)
		}
	}
	if ours == 0 {
		for _, j := range t.character.Joints {
			add(j.Parent, j.Child, j.ParentOffset)
		}
	}
	if t.scale = ours / theirs; t.scale == 0 || !usable(t.scale) {
		return errors.New("wrong skeleton: the bones between its mapped joints have no length to scale it by")
	}
	return nil
}

// moved is the mean distance, in metres, that joints go from a frame to the next.
func (t *retargeter) moved(b *take, frame int) (mean float64) {
	before, after := b.world(frame), b.world(frame+1)
	for i := range before {
		mean += after[i].at.minus(before[i].at).length() * t.scale / float64(len(before))
	}
	return mean
}

// findUp takes the rest pose's up axis, unless the character mostly stands along another, on a floor nearer to 0.
// That is so where an exporter changes axes by turning the root.
func (t *retargeter) findUp(survey [][]placement, restUp vec) vec {
	var posture vec
	for _, world := range survey {
		posture = posture.plus(t.fitAxes(world).rotate(axisZ).times(1 / float64(len(survey))))
	}
	offFloor := func(up vec) (sum float64) {
		for _, world := range survey {
			lowest := slices.MinFunc(world[1:], func(a, b placement) int { return cmp.Compare(a.at.dot(up), b.at.dot(up)) })
			sum += math.Abs(lowest.at.dot(up))
		}
		return sum
	}
	up := slices.MaxFunc(signedAxes, func(a, b vec) int { return cmp.Compare(a.dot(posture), b.dot(posture)) })
	if restUp == (vec{}) || up.dot(posture) > 0.7 && offFloor(up) < offFloor(restUp) {
		return up
	}
	return restUp
}

// rollLimbs rolls each thigh and upper arm so that its hinge folds the way that the file's does on average.
func (t *retargeter) rollLimbs(survey [][]placement) {
	for _, j := range t.character.Joints {
		if t.links[j.Child].joint < 0 {
			continue
		}
		along, across := 0.001*float64(len(survey)), 0.0 // a limb that never bends keeps its roll
		for _, world := range survey {
			a, b := t.bend(world, j, t.aim(world, j.Child))
			weight := max(0, math.Sqrt(a*a+b*b)-0.25)
			along, across = along+weight*a, across+weight*b
		}
		t.grips[j.Child] = t.grips[j.Child].mul(turn(t.bones[j.Child].unit(), math.Atan2(across, along)))
	}
}

// levelFeet makes each sole flat, on average, in the frames where its ankle is lowest. Rest poses seldom have flat feet.
func (t *retargeter) levelFeet(survey [][]placement) {
	up := t.upright.inverse().rotate(axisZ)
	for _, foot := range Feet(t.character) {
		joint := t.links[foot].joint
		if foot == 0 || joint < 0 || t.links[foot].tip >= 0 {
			continue
		}
		byHeight := slices.Clone(survey)
		slices.SortStableFunc(byHeight, func(a, b []placement) int { return cmp.Compare(a[joint].at.dot(up), b[joint].at.dot(up)) })
		var normal vec
		for _, world := range byHeight[:len(survey)/4+1] {
			normal = normal.plus(t.aim(world, foot).inverse().rotate(up))
		}
		if level := arc(axisZ, normal); level.vector().length() < maxTilt {
			t.grips[foot] = t.grips[foot].mul(level)
		}
	}
}

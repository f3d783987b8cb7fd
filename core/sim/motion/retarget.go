package motion

import (
	"cmp"
	"math"

	"github.com/rollscope/rollscope/core/sim/character"
)

// retargeter poses a character as a take poses another skeleton.
type retargeter struct {
	*reader
	links []link
	bones []vec     // by body
	folds []float64 // by body: positive if its hinge folds towards larger angles, and negative if towards smaller

	// Calibration finds the rest.
	scale   float64 // metres to the file's unit
	upright quat    // turns the file's world so that z is up
	grips   []quat  // by body: its rotation in the frame of the joint that it follows
	hips    []character.Joint
}

// Retarget makes a clip of one character into a clip of another.
func Retarget(clip *Clip, from, to *character.Character) (*Clip, error) {
	return (&reader{character: to}).carryOver(clip.Name, clip.Frames, from)
}

// carryOver makes a clip from the states of a character, which may be another than the reader's.
func (r *reader) carryOver(name string, states [][]float32, from *character.Character) (*Clip, error) {
	if from == r.character {
		return r.clip(name, states), nil
	}
	return r.retarget(name, takeOf(states, from), nil, toBVH(axisZ))
}

// retarget makes a clip from a take. jointMap is the user's, if any, and up is zero unless the format says which axis it is.
func (r *reader) retarget(name string, source *take, jointMap []byte, up vec) (*Clip, error) {
	links, given, err := source.link(r.character, jointMap)
	if err != nil {
		return nil, err
	}
	t := &retargeter{reader: r, links: links}
	if err := t.calibrate(source, cmp.Or(given, up)); err != nil {
		return nil, err
	}
	frames, err := resample(source.times(), func(frame int) pose { return t.pose(source.world(frame)) }, r.character)
	if err != nil {
		return nil, err
	}
	centre(frames, r.character.World.Step)
	ground(frames, r.character)
	clip := r.clip(name, frames)
	for body, l := range links {
		if l.joint >= 0 {
			clip.Match = append(clip.Match, Pair{r.character.Bodies[body].Name, source.joints[l.joint].name})
		}
	}
	return clip, nil
}

// aim is the rotation of a body that follows its joint and points along its bone, on the file's axes.
func (t *retargeter) aim(world []placement, body int) quat {
	return t.point(world, body, world[t.links[body].joint].turned.mul(t.grips[body]))
}

// point swings a body's rotation until its bone, if it has one to match, lies along the file's.
func (t *retargeter) point(world []placement, body int, q quat) quat {
	l := t.links[body]
	if l.tip < 0 {
		return q
	}
	return arc(q.rotate(t.bones[body]), world[l.tip].at.minus(world[l.joint].at)).mul(q)
}

// bend is how the hinge at the end of a body is bent in the file: the next bone's direction across this one, along and
// across the way in which the hinge folds. It is zero if the body is not a thigh, an upper arm or the like.
func (t *retargeter) bend(world []placement, j character.Joint, rotation quat) (along, across float64) {
	joints, axis := children(t.character, j.Child), t.bones[j.Child].unit()
	if len(j.Actions) < 3 || t.links[j.Child].tip < 0 || len(joints) != 1 {
		return 0, 0
	}
	hinge, next := joints[0], t.links[joints[0].Child]
	fold := vec(hinge.Axes[0]).cross(axis).times(t.folds[hinge.Child]).unit()
	if !isHinge(hinge) || next.tip < 0 || axis.dot(t.bones[hinge.Child].unit()) < 0.9 {
		return 0, 0
	}
	direction := rotation.inverse().rotate(world[next.tip].at.minus(world[next.joint].at).unit())
	return direction.dot(fold), direction.dot(axis.cross(fold))
}

func (t *retargeter) pose(world []placement) pose {
	p := restPose(t.character)
	rotations := make([]quat, len(p))
	rotations[0] = t.aim(world, 0)
	for _, j := range t.character.Joints {
		wanted := rotations[j.Parent]
		if t.links[j.Child].joint >= 0 {
			// A hinge folds one way only, so the bone before it rolls into the plane of the two. A nearly straight limb has no
			// such plane, and keeps the roll of its joint.
			wanted = t.aim(world, j.Child)
			along, across := t.bend(world, j, wanted)
			straight := 2 * max(0, 0.4-math.Sqrt(along*along+across*across))
			wanted = wanted.mul(turn(t.bones[j.Child].unit(), math.Atan2(across, along+straight)))
		}
		var pointer vec
		if t.links[j.Child].tip >= 0 {
			pointer = t.bones[j.Child]
		}
		p[j.Child].turned = allowed(j, rotations[j.Parent].inverse().mul(wanted), pointer)
		rotations[j.Child] = rotations[j.Parent].mul(p[j.Child].turned)
	}
	// Skeletons differ in where their root is, so it is the hips that are made to agree.
	at := world[t.links[0].joint].at.times(t.scale)
	if len(t.hips) > 0 {
		at = vec{}
	}
	for _, hip := range t.hips {
		root := world[t.links[hip.Child].joint].at.times(t.scale).minus(rotations[0].rotate(hip.ParentOffset))
		at = at.plus(root.times(1 / float64(len(t.hips))))
	}
	p[0] = placement{turned: t.upright}.carry(placement{at, rotations[0]})
	return p
}

package motion

import (
	"slices"

	"github.com/rollscope/rollscope/core/sim/character"
)

// endSuffix names the end of a bone that no joint follows, such as a BVH file's End Site, after its joint.
const endSuffix = "_End"

// A take is a motion on a skeleton of its own, from which a clip is made by retargeting.
type take struct {
	joints    []joint // parents first
	frames    int
	frameTime float64
	// local places each joint in its parent's frame.
	local func(frame int) []placement
}

type joint struct {
	name   string
	parent int // -1 for the root
	offset vec
}

// atRest places each joint in its parent's frame, with none turned.
func (t *take) atRest() []placement {
	placed := make([]placement, len(t.joints))
	for i, j := range t.joints {
		placed[i] = placement{j.offset, identity}
	}
	return placed
}

// rest stands for the rest pose where a frame's number is asked for.
const rest = -1

// world places each joint on the take's own axes.
func (t *take) world(frame int) []placement {
	placed := t.atRest()
	if frame != rest {
		placed = t.local(frame)
	}
	for i, j := range t.joints[1:] {
		placed[i+1] = placed[j.parent].carry(placed[i+1])
	}
	return placed
}

func (t *take) times() []float64 {
	times := make([]float64, t.frames)
	for i := range times {
		times[i] = float64(i) * t.frameTime
	}
	return times
}

func (t *take) dropFirstFrame() {
	local := t.local
	t.frames, t.local = t.frames-1, func(frame int) []placement { return local(frame + 1) }
}

// path lists the joints from the root to the given one.
func (t *take) path(to int) (joints []int) {
	for ; to >= 0; to = t.joints[to].parent {
		joints = append(joints, to)
	}
	slices.Reverse(joints)
	return joints
}

// takeOf is a character's states as a take, on the axes of a written BVH file.
func takeOf(states [][]float32, c *character.Character) *take {
	t, own := &take{frames: len(states), frameTime: c.World.Step}, ownSkeleton(c)
	for _, j := range own {
		t.joints = append(t.joints, j.joint)
	}
	t.local = func(frame int) []placement {
		placed, p := t.atRest(), state(states[frame]).pose(c)
		for i, j := range own {
			if j.body >= 0 {
				q, axis := p[j.body].turned, toBVH(p[j.body].turned.axis())
				placed[i] = placement{toBVH(p[j.body].at), quat{q[0], axis[0], axis[1], axis[2]}}
			}
		}
		return placed
	}
	return t
}

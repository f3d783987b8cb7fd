package motion

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rollscope/rollscope/core/sim/character"
)

// Written files have y up and face +z, as most BVH files do. Their z, x and y are a character's x, y and z.
func toBVH(a vec) vec   { return vec{a[1], a[2], a[0]} }
func fromBVH(a vec) vec { return vec{a[2], a[0], a[1]} }

// ownJoint is a body as a joint of a written file.
type ownJoint struct {
	joint
	body, depth int // body is -1 for an End Site
}

// ownSkeleton lists a character's bodies depth first, with an End Site on each leaf.
func ownSkeleton(c *character.Character) (joints []ownJoint) {
	var add func(body, parent, depth int, offset vec)
	add = func(body, parent, depth int, offset vec) {
		index, name := len(joints), jointName(c, body)
		joints = append(joints, ownJoint{joint{name: name, parent: parent, offset: toBVH(offset)}, body, depth})
		for _, j := range children(c, body) {
			add(j.Child, index, depth+1, j.ParentOffset)
		}
		if len(joints) == index+1 {
			joints = append(joints, ownJoint{joint{name: name + endSuffix, parent: index, offset: toBVH(bone(c, body))}, -1, depth + 1})
		}
	}
	add(0, -1, 0, vec{})
	return joints
}

// jointName is a body's name as one word.
func jointName(c *character.Character, body int) string {
	if c.Bodies[body].Name == "" {
		return "body" + strconv.Itoa(body)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, c.Bodies[body].Name)
}

// BVH is the clip on the character's own skeleton: in metres, with y up, and a joint named after each body.
// A joint that the clip stretches, as a simulation does, has position channels too.
func (c *Clip) BVH(ch *character.Character) []byte {
	moves, atRest := make([]bool, len(ch.Bodies)), restPose(ch)
	moves[0] = true
	for _, frame := range c.Frames {
		for body, placed := range state(frame).pose(ch) {
			moves[body] = moves[body] || placed.at.minus(atRest[body].at).length() > slack/10
		}
	}
	joints := ownSkeleton(ch)
	text := fmt.Appendf(hierarchy(joints, moves), "MOTION\nFrames: %d\nFrame Time: %s\n", len(c.Frames), strconv.FormatFloat(ch.World.Step, 'f', -1, 64))
	angles := make([]vec, len(ch.Bodies)) // each frame's stay near the last's, so that other programs can interpolate them
	for _, frame := range c.Frames {
		p := state(frame).pose(ch)
		for _, j := range joints {
			if j.body < 0 {
				continue
			}
			if moves[j.body] {
				text = appendVec(text, toBVH(p[j.body].at), 7)
			}
			angles[j.body] = p[j.body].turned.euler(angles[j.body])
			text = appendVec(text, angles[j.body].times(1/degree), 5)
		}
		text[len(text)-1] = '\n'
	}
	return text
}

// markedOrigin is the root's offset. BVH has no comments, so a file's mark is how its three zeros are spelled.
const markedOrigin = "0.0000000 0.00000000 0.000000000\n"

// IsOwnBVH tells from a file's first bytes whether [Clip.BVH] wrote it.
func IsOwnBVH(head []byte) bool {
	_, rest, _ := bytes.Cut(head, []byte("OFFSET "))
	return bytes.HasPrefix(head, []byte("HIERARCHY\n")) && bytes.HasPrefix(rest, []byte(markedOrigin))
}

func hierarchy(joints []ownJoint, moves []bool) []byte {
	text := []byte("HIERARCHY\n")
	for i, j := range joints {
		indent, title, channels := strings.Repeat("\t", j.depth), "JOINT "+j.name, "3"
		switch {
		case j.body < 0:
			title = "End Site"
		case j.body == 0:
			title = "ROOT " + j.name
		}
		text = fmt.Appendf(text, "%s%s\n%[1]s{\n%[1]s\tOFFSET ", indent, title)
		if j.body == 0 {
			text = append(text, markedOrigin...)
		} else {
			text = appendVec(text, j.offset, 7)
			text[len(text)-1] = '\n'
		}
		if j.body >= 0 {
			if moves[j.body] {
				channels = "6 Xposition Yposition Zposition"
			}
			text = fmt.Appendf(text, "%s\tCHANNELS %s Zrotation Xrotation Yrotation\n", indent, channels)
		}
		next := 0
		if i+1 < len(joints) {
			next = joints[i+1].depth
		}
		for depth := j.depth; depth >= next; depth-- {
			text = append(text, indent[:depth]+"}\n"...)
		}
	}
	return text
}

func appendVec(text []byte, a vec, decimals int) []byte {
	for _, v := range a {
		text = append(strconv.AppendFloat(text, v, 'f', decimals, 64), ' ')
	}
	return text
}

// ownPoses reads a file on the character's own skeleton as it stands. It is nil for any other file.
func (b *bvh) ownPoses(c *character.Character) func(int) pose {
	joints := ownSkeleton(c)
	if !slices.EqualFunc(joints, b.joints, func(own ownJoint, j joint) bool {
		return own.name == j.name && own.parent == j.parent && (own.body <= 0 || own.offset.minus(j.offset).length() < slack/10)
	}) {
		return nil
	}
	return func(frame int) pose {
		p := make(pose, len(c.Bodies))
		for i, placed := range b.local(frame) {
			if q, axis := placed.turned, fromBVH(placed.turned.axis()); joints[i].body >= 0 {
				p[joints[i].body] = placement{fromBVH(placed.at), quat{q[0], axis[0], axis[1], axis[2]}}
			}
		}
		return p
	}
}

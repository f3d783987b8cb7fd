// Package motion reads and writes the reference motions that a character learns to follow.
package motion

import "slices"

// MaxFrames is the length of the longest clip.
const MaxFrames = 100_000

// Clip is a character's states, one control step apart.
type Clip struct {
	Name string
	// Frames are laid out as character.Character.Width describes. There are at least two.
	Frames [][]float32
	// Cycle, unless it is 0, is the number of frames after which the motion repeats, moved along the floor by Travel.
	// It is at most len(Frames).
	Cycle  int
	Travel [2]float32

	// Eased stands in for the first frames of each repeat, where the end of the clip does not quite meet them. It is shorter
	// than Cycle. Whoever stores a clip keeps it too.
	Eased [][]float32

	// HeldOut is set on a clip that is evaluated and never trained on.
	HeldOut bool
	// Match says how a clip that has just been retargeted was matched to the character. It is not stored.
	Match []Pair
}

// A Pair is a body of a character, and the joint of another skeleton that it follows.
type Pair struct {
	Body  string `json:"body"`
	Joint string `json:"joint"`
}

// Frame is frame t, which may lie beyond the end of a clip that has a cycle. From there on, frames a cycle apart differ
// only by Travel.
func (c *Clip) Frame(t int) []float32 {
	if t < len(c.Frames) {
		return c.Frames[t]
	}
	cycles := (t-len(c.Frames))/c.Cycle + 1
	frame := c.Frames[t-cycles*c.Cycle]
	if k := (t - len(c.Frames)) % c.Cycle; k < len(c.Eased) {
		frame = c.Eased[k]
	}
	frame = slices.Clone(frame)
	for body := range len(frame) / 13 {
		for axis, travel := range c.Travel {
			frame[3*body+axis] += float32(float32(cycles) * travel)
		}
	}
	return frame
}

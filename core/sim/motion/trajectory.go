package motion

import (
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/sim/character"
)

const (
	// minQuaternion is the length below which a quaternion has no direction worth normalising.
	minQuaternion = 1e-3
	// jointGap is how far, in metres and on average over a clip, a body may be from its joint. Simulated joints stretch,
	// and generated plans are looser still.
	jointGap = 0.05
)

// WithFloor is a state as a row of a trajectory file, which lists the floor as one more body after the last.
func WithFloor(state []float32) []float32 {
	b := len(state) / 13
	zero := []float32{0, 0, 0}
	return slices.Concat(state[:3*b], zero, state[3*b:7*b], []float32{1, 0, 0, 0}, state[7*b:10*b], zero, state[10*b:], zero)
}

// WithoutFloor is a row of a trajectory file as a state.
func WithoutFloor(row []float32) []float32 {
	b := len(row) / 13
	return slices.Concat(row[:3*b-3], row[3*b:7*b-4], row[7*b:10*b-3], row[10*b:13*b-3])
}

// NPY is the clip as a trajectory file, float32 [frames, 13 × (bodies + 1)].
func (c *Clip) NPY() []byte {
	width := len(c.Frames[0]) + 13
	values := make([]float32, 0, len(c.Frames)*width)
	for _, frame := range c.Frames {
		values = append(values, WithFloor(frame)...)
	}
	return npy.Trajectory.Encode([]int{len(c.Frames), width}, values)
}

// CharacterFor is the character for motions when none is chosen. It is the usual one, unless the first trajectory among them has
// the columns of a shipped character and not of that one. Files that cannot be read are left for Read to name.
func CharacterFor(usual *character.Character, names []string, open func(name string) ([]byte, error)) *character.Character {
	for _, name := range names {
		file, _ := open(name)
		if a, err := npy.Parse(file); err == nil {
			return ownerOf(a, usual)
		}
	}
	return usual
}

// ownerOf is the character that has a trajectory's columns: c if it has, or else a shipped one. With neither it is c again.
func ownerOf(a *npy.Array, c *character.Character) *character.Character {
	fits := func(c *character.Character) bool { return len(a.Shape) > 0 && a.Shape[len(a.Shape)-1] == c.Width()+13 }
	if fits(c) {
		return c
	}
	shipped := character.Shipped()
	if i := slices.IndexFunc(shipped, fits); i >= 0 {
		return shipped[i]
	}
	return c
}

func (r *reader) trajectories(file []byte) ([]*Clip, error) {
	a, err := npy.Parse(file)
	if err != nil {
		return nil, err
	}
	from := ownerOf(a, r.character)
	if err := checkShape(a, from); err != nil {
		return nil, err
	}
	batch := len(a.Shape) == 3
	if !batch {
		a = a.Repeated(1)
	}
	r.checkTime(a, from.World.Step)
	lengths, err := r.lengths(a)
	if err != nil {
		return nil, err
	}
	clips := make([]*Clip, len(lengths))
	for n, length := range lengths {
		name := r.name
		frames, err := trajectory(a, n, length, from)
		if batch {
			name = fmt.Sprintf("%s[%d]", name, n)
		}
		if err == nil {
			clips[n], err = r.carryOver(name, frames, from)
		}
		if err != nil && batch {
			err = fmt.Errorf("clip %d: %w", n, err)
		}
		if err != nil {
			return nil, err
		}
	}
	return clips, nil
}

// checkTime uses the root's stated velocities, which nothing else does, as evidence of what the file leaves unsaid:
// which axis of a batch is time, and how far apart the frames are.
func (r *reader) checkTime(a *npy.Array, step float64) {
	swapped := a.Swapped()
	seconds, ok := impliedStep(a)
	if other, fits := impliedStep(swapped); fits && !ok && len(r.Mask) == 0 {
		r.notice("it is read as [frames, clips, %d], as evaluations are saved, because its velocities follow its first axis", a.Shape[2])
		*a, seconds, ok = *swapped, other, true
	}
	if ok && math.Abs(seconds-step) > 0.15*step {
		r.notice("its velocities suggest a frame time of %.3g s, but a trajectory's frames are taken to be %g s apart: resample it if they are right", seconds, step)
	}
}

// impliedStep is the time in which the root's stated velocities make its moves, if they agree in direction with most.
func impliedStep(a *npy.Array) (seconds float64, ok bool) {
	var ratios []float64
	moves, velocities := 0, 7*a.Shape[2]/13
	for n := range min(a.Shape[0], 32) {
		read := func(t, column int) vec { return vec{a.At(n, t, column), a.At(n, t, column+1), a.At(n, t, column+2)} }
		for t := 1; t < min(a.Shape[1], 200); t++ {
			move, velocity := read(t, 0).minus(read(t-1, 0)), read(t, velocities).plus(read(t-1, velocities)).times(0.5)
			if move.length() > slack {
				moves++
			}
			if move.length() > slack && move.unit().dot(velocity.unit()) > 0.9 {
				ratios = append(ratios, move.length()/velocity.length())
			}
		}
	}
	if 3*len(ratios) <= 2*moves {
		return 0, false
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2], true
}

func checkShape(a *npy.Array, c *character.Character) error {
	width := c.Width() + 13
	if len(a.Shape) != 2 && len(a.Shape) != 3 {
		return fmt.Errorf("its shape is %s, but a trajectory is [frames, %d] or [clips, frames, %[2]d]", a, width)
	}
	switch columns := a.Shape[len(a.Shape)-1]; {
	case columns != width && columns%13 == 0:
		return fmt.Errorf("wrong skeleton: its shape %s is that of %d bodies and the floor, but %q has %d bodies, which need %d columns",
			a, columns/13-1, c.Name, len(c.Bodies), width)
	case columns != width:
		return fmt.Errorf("its shape is %s, but %q needs %d columns: 13 for each body and for the floor", a, c.Name, width)
	case !a.IsFloat():
		return fmt.Errorf("its elements are whole numbers, but a trajectory of shape %s is float32 or float64", a)
	}
	return nil
}

// lengths is how many frames of each clip come before its padding.
func (r *reader) lengths(a *npy.Array) ([]int, error) {
	clips, rows := a.Shape[0], a.Shape[1]
	lengths := slices.Repeat([]int{rows}, clips)
	if len(r.Mask) == 0 {
		for n := range lengths {
			for lengths[n] > 2 && blank(a, n, lengths[n]-1) {
				lengths[n]--
				r.notice("rows of zeros at the end of a clip are taken for padding and left out")
			}
		}
		return lengths, nil
	}
	mask, err := npy.Parse(r.Mask)
	if err != nil {
		return nil, fmt.Errorf("the mask: %w", err)
	}
	shape := mask.String()
	if len(mask.Shape) == 1 {
		mask = mask.Repeated(clips)
	}
	if !slices.Equal(mask.Shape, a.Shape[:2]) {
		return nil, fmt.Errorf("the mask's shape is %s, but it must be [%d] or [%d, %[2]d]", shape, rows, clips)
	}
	for n := range lengths {
		for t := 2; t < lengths[n]; t++ {
			switch v := mask.At(n, t); {
			case mask.IsFloat() && !usable(v):
				return nil, fmt.Errorf("the mask has %v at frame %d of clip %d", v, t, n)
			case v == 0:
				lengths[n] = t
			}
		}
	}
	return lengths, nil
}

func blank(a *npy.Array, clip, t int) bool {
	for column := range a.Shape[2] {
		if a.At(clip, t, column) != 0 {
			return false
		}
	}
	return true
}

// trajectory is the first frames of one clip of a batch.
func trajectory(a *npy.Array, clip, length int, c *character.Character) ([][]float32, error) {
	if length < 2 {
		return nil, fmt.Errorf("its shape %s leaves 1 frame, and a clip needs at least 2", a)
	}
	if length > MaxFrames {
		return nil, tooLong(length)
	}
	b := len(c.Bodies) + 1
	frames, row := make([][]float32, length), make(state, 13*b)
	for t := range frames {
		for column := range row {
			v := a.At(clip, t, column)
			if !usable(v) {
				return nil, fmt.Errorf("frame %d has %v in column %d, where a finite number belongs", t, v, column)
			}
			row[column] = float32(v)
		}
		for body := range c.Bodies {
			if row.rotation(body).length() < minQuaternion {
				return nil, fmt.Errorf("frame %d has no rotation for %s: its quaternion is zero", t, c.Bodies[body].Name)
			}
		}
		frames[t] = WithoutFloor(row)
	}
	return frames, checkSkeleton(frames, c)
}

// checkSkeleton finds out files of the right shape that hold another skeleton, order of bodies, unit or quaternion layout.
func checkSkeleton(frames [][]float32, c *character.Character) error {
	for _, j := range c.Joints {
		gap := 0.0
		for _, frame := range frames {
			s := state(frame)
			joint := s.position(j.Parent).plus(s.rotation(j.Parent).unit().rotate(j.ParentOffset))
			gap += s.position(j.Child).minus(joint).length() / float64(len(frames))
		}
		if gap > jointGap {
			return fmt.Errorf("wrong skeleton: %s is on average %.2f m from where %q joins it to %s; bodies must be in the character's order, "+
				"in metres, with quaternions as (w, x, y, z)", c.Bodies[j.Child].Name, gap, c.Name, c.Bodies[j.Parent].Name)
		}
	}
	return nil
}

package motion

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/sim/character"
)

const (
	// MaxBytes is the size of the largest motion file, mask or joint map.
	MaxBytes = 256 << 20

	// farthest bounds every number in a file, far above any real length or angle, so that no arithmetic overflows.
	farthest = 1e9
	// deepLift is a depth in the floor, in metres, that capture noise does not explain.
	deepLift = 0.15
)

// Options are the files that may go with a motion. docs/reference/motions.md gives their formats.
type Options struct {
	// JointMap is JSON that says which joint of a BVH file each body follows. Other formats do not use it.
	JointMap []byte
	// Mask is a .npy array, [T] or [N, T], for a .npy trajectory. A clip ends before its first 0 from index 2 on, and
	// has no cycle.
	Mask []byte
}

// reader holds what every format needs.
type reader struct {
	Options
	name      string // of the clip
	character *character.Character
	notices   []string
}

// Read makes clips for a character from a DeepMimic file, a .npy trajectory or batch of them, an AMASS file or a BVH file,
// which it tells apart by content. Clips are named after the file. The notices say what was changed or looks wrong; they and the
// error start with the name.
func Read(name string, file []byte, c *character.Character, options Options) (clips []*Clip, notices []string, err error) {
	base := path.Base(strings.ReplaceAll(name, `\`, "/"))
	r := &reader{Options: options, name: strings.TrimSuffix(base, path.Ext(base)), character: c}
	if clips, err = r.read(file); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, notice := range r.notices {
		notices = append(notices, name+": "+notice)
	}
	return clips, notices, nil
}

func (r *reader) read(file []byte) ([]*Clip, error) {
	switch {
	case max(len(file), len(r.Mask), len(r.JointMap)) > MaxBytes:
		return nil, fmt.Errorf("a motion file, mask or joint map may have at most %d MiB", MaxBytes>>20)
	case bytes.HasPrefix(file, []byte(npy.Magic)):
		return r.trajectories(file)
	case len(r.Mask) > 0:
		return nil, errors.New("a mask goes only with a .npy trajectory")
	}
	if bytes.HasPrefix(file, []byte(zipMagic)) {
		clip, err := r.amass(file)
		return []*Clip{clip}, err
	}
	text := decode(file)
	var read func([]byte) (*Clip, error)
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return nil, errors.New("it is empty")
	case start[0] == '{' || start[0] == '/':
		read = r.deepMimic
	case bytes.EqualFold(start[:min(len(start), 9)], []byte("HIERARCHY")):
		read = r.bvh
	default:
		return nil, errors.New("it is not a DeepMimic motion, a .npy trajectory, an AMASS .npz or a BVH file")
	}
	clip, err := read(text)
	return []*Clip{clip}, err
}

func decode(file []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file) // these decoders replace and never fail
	return text
}

func (r *reader) notice(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.notices, text) {
		r.notices = append(r.notices, text)
	}
}

// usable is false for NaN, the infinities and absurd magnitudes.
func usable(v float64) bool { return math.Abs(v) <= farthest }

// clip completes frames that have positions and rotations, in place.
func (r *reader) clip(name string, frames [][]float32) *Clip {
	deepest := 0.0
	for _, frame := range frames {
		deepest = max(deepest, state(frame).tidy(r.character))
	}
	if deepest > deepLift {
		r.notice("frames were lifted more than %g m out of the floor: check the file's up axis and floor height", deepLift)
	}
	differentiate(frames, r.character.World.Step)
	clip := &Clip{Name: name, Frames: frames}
	if len(r.Mask) > 0 {
		return clip
	}
	if cycle := clip.findCycle(); cycle > 0 {
		clip.loop(cycle, r.character)
	}
	return clip
}

// FromStates makes a clip of two or more finite states of a character, one control step apart. It is the clip that Read
// would make of them: out of the floor, with velocities and a cycle computed from the positions and rotations.
func FromStates(name string, states [][]float32, c *character.Character) *Clip {
	frames := make([][]float32, len(states))
	for t, s := range states {
		frames[t] = slices.Clone(s)
	}
	return (&reader{character: c}).clip(name, frames)
}

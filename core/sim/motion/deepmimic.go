package motion

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rollscope/rollscope/core/format/loosejson"
	"github.com/rollscope/rollscope/core/sim/character"
)

// A DeepMimic frame holds the seconds to the next frame, the root's position and then these rotations, with y up.
const deepMimicWidth = 44

var deepMimicJoints = []struct {
	body   string
	column int
	hinge  bool // one angle about z, not a quaternion
}{
	{"pelvis", 4, false}, {"torso", 8, false}, {"head", 12, false},
	{"right_thigh", 16, false}, {"right_shin", 20, true}, {"right_foot", 21, false},
	{"right_upper_arm", 25, false}, {"right_lower_arm", 29, true},
	{"left_thigh", 30, false}, {"left_shin", 34, true}, {"left_foot", 35, false},
	{"left_upper_arm", 39, false}, {"left_lower_arm", 43, true},
}

func (r *reader) deepMimic(text []byte) (*Clip, error) {
	var file struct {
		Loop   any
		Frames [][]any
	}
	if err := unmarshal(text, "a DeepMimic motion", &file); err != nil {
		return nil, err
	}
	if len(file.Frames) < 2 {
		return nil, errors.New(`a DeepMimic motion needs at least 2 rows in "Frames"`)
	}
	from := r.character
	if !takesDeepMimic(from) {
		from = character.Humanoid()
	}
	times, keys := make([]float64, len(file.Frames)), make([]pose, len(file.Frames))
	for i, row := range file.Frames {
		key, seconds, err := deepMimicPose(row, from)
		if err != nil {
			return nil, fmt.Errorf("frame %d %w", i, err)
		}
		if keys[i] = key; i+1 == len(keys) {
			break
		}
		if seconds < minFrameTime || seconds > maxFrameTime {
			return nil, fmt.Errorf("frame %d has the frame time %g, which must be from %g to %g seconds", i, seconds, minFrameTime, maxFrameTime)
		}
		times[i+1] = times[i] + seconds
	}
	frames, err := resample(times, func(i int) pose { return keys[i] }, from)
	if err != nil {
		return nil, err
	}
	clip, err := r.carryOver(r.name, frames, from)
	if err != nil {
		return nil, err
	}
	if loop, _ := file.Loop.(string); strings.EqualFold(loop, "wrap") && clip.Cycle == 0 {
		r.notice(`"Loop" is "wrap", but its end does not meet its start, so it does not repeat`)
	}
	return clip, nil
}

// takesDeepMimic holds for a character that has the humanoid's bodies, with its arms down at rest, whatever their sizes.
func takesDeepMimic(c *character.Character) bool {
	for _, j := range deepMimicJoints {
		body := bodyNamed(c, j.body)
		if body < 0 || strings.HasSuffix(j.body, "_arm") && bone(c, body).unit()[2] > -0.5 {
			return false
		}
	}
	return true
}

func deepMimicPose(cells []any, c *character.Character) (p pose, seconds float64, err error) {
	if len(cells) != deepMimicWidth {
		return nil, 0, fmt.Errorf("has %d numbers, and the humanoid's skeleton needs %d", len(cells), deepMimicWidth)
	}
	var row [deepMimicWidth]float64
	for column, cell := range cells {
		v, ok := cell.(float64)
		if !ok || !usable(v) {
			return nil, 0, fmt.Errorf("has %.20s in column %d, where a finite number belongs", spell(cell), column)
		}
		row[column] = v
	}
	p = restPose(c)
	p[0].at = vec{row[1], -row[3], row[2]}
	for _, j := range deepMimicJoints {
		v := row[j.column:]
		q := turn(axisY, -v[0])
		if !j.hinge {
			q = quat{v[0], v[1], -v[3], v[2]}
		}
		if q.length() < minQuaternion {
			return nil, 0, fmt.Errorf("has no rotation for %s: the quaternion at column %d is zero", j.body, j.column)
		}
		p[bodyNamed(c, j.body)].turned = q.unit()
	}
	return p, row[0], nil
}

func spell(cell any) string {
	if cell == nil {
		return "null"
	}
	return fmt.Sprintf("%#v", cell)
}

// unmarshal reads JSON, and names what was wanted if it is of another shape.
func unmarshal(text []byte, wanted string, into any) error {
	err := loosejson.Unmarshal(text, into)
	if syntax, ok := errors.AsType[*loosejson.SyntaxError](err); ok {
		return fmt.Errorf("line %d: the JSON is cut short or damaged: %w", syntax.Line, syntax.Err)
	}
	if err == nil || errors.Is(err, loosejson.ErrTooDeep) {
		return err
	}
	return fmt.Errorf("it is JSON, but not %s: %w", wanted, err)
}

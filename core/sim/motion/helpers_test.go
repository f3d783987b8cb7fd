package motion

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/sim/character"
)

var humanoid, smpl = character.Humanoid(), character.SMPL()

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func readWith(t failer, file []byte, c *character.Character, options Options) ([]*Clip, string) {
	t.Helper()
	clips, notices, err := Read("folder/clip.any", file, c, options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return clips, strings.Join(notices, "\n")
}

// read returns the humanoid's first clip in a file.
func read(t failer, file []byte) *Clip {
	t.Helper()
	clips, _ := readWith(t, file, humanoid, Options{})
	return clips[0]
}

func play(c *Clip, from, count int) (frames [][]float32) {
	for t := range count {
		frames = append(frames, c.Frame(from+t))
	}
	return frames
}

// stride is a made-up walk of the humanoid along x, at 0.04 m a frame, with soles that stay level.
func stride(period float64, count int) (frames [][]float32) {
	for t := range count {
		p, phase := restPose(humanoid), 2*math.Pi*float64(t)/period
		p[0].at = vec{0.04 * float64(t)}
		p[1].turned, p[2].turned = fromEuler(vec{0, 0.1, 0.2 * math.Sin(phase)}), fromEuler(vec{0.1 * math.Cos(phase), -0.1})
		for side, sign := range []float64{1, -1} {
			swing, knee := 0.5*sign*math.Sin(phase), 0.6-0.5*sign*math.Cos(phase)
			p[3+2*side].turned, p[4+2*side].turned = fromEuler(vec{-0.3 * sign, -swing, 0.4 * swing}), turn(axisY, -0.8-swing)
			p[7+3*side].turned, p[8+3*side].turned, p[9+3*side].turned = turn(axisY, swing), turn(axisY, knee), turn(axisY, -swing-knee)
		}
		s := p.state(humanoid)
		s.raise(-s.lowest(humanoid))
		frames = append(frames, s)
	}
	return frames
}

func walk() *Clip { return FromStates("clip", stride(30, 31), humanoid) }

// sameMotion compares positions, in metres, and rotations, in radians.
func sameMotion(t failer, got, want [][]float32, metres, radians float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d frames, want %d", len(got), len(want))
	}
	for i := range want {
		a, b := state(got[i]), state(want[i])
		for body := range b.bodies() {
			moved, turned := a.position(body).minus(b.position(body)).length(), a.rotation(body).mul(b.rotation(body).inverse()).vector().length()
			if !(moved <= metres && turned <= radians) {
				t.Fatalf("frame %d: body %d is off by %.3g m and %.3g rad", i, body, moved, turned)
			}
		}
	}
}

// checkPossible requires finite frames above the floor, whole joints, and hinges that are hinges within their limits.
func checkPossible(t failer, clip *Clip, c *character.Character) {
	t.Helper()
	for i, frame := range clip.Frames {
		if s := state(frame); s.lowest(c) < -2e-5 || slices.ContainsFunc(frame, func(v float32) bool { return !usable(float64(v)) }) {
			t.Fatalf("frame %d is in the floor or not finite: %v", i, frame)
		}
		p := state(frame).pose(c)
		for _, j := range c.Joints {
			turned := p[j.Child].turned.vector()
			angle := turned.dot(j.Axes[0]) / degree
			if p[j.Child].at.minus(j.ParentOffset).length() > 1e-4 ||
				isHinge(j) && (turned.cross(j.Axes[0]).length() > 1e-5 || angle < j.Limits[0][0]-1e-3 || angle > j.Limits[0][1]+1e-3) {
				t.Fatalf("frame %d: %s is at %.4f and turned by %.4f", i, j.Name, p[j.Child].at, turned)
			}
		}
	}
}

// npyOf writes a file as NumPy does. at gives the element at an index.
func npyOf(descr string, fortran bool, shape []int, at func(index []int) float64) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s,), }\n", descr, map[bool]string{true: "True", false: "False"}[fortran], strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", "))
	file := append(binary.LittleEndian.AppendUint32([]byte(npy.Magic+"\x02\x00"), uint32(len(header))), header...)
	total := 1
	for _, n := range shape {
		total *= n
	}
	index := make([]int, len(shape))
	for i := range total {
		for axis := range shape {
			if !fortran {
				axis = len(shape) - 1 - axis
			}
			index[axis], i = i%shape[axis], i/shape[axis]
		}
		v, order := at(index), binary.ByteOrder(binary.LittleEndian)
		if descr[0] == '>' {
			order = binary.BigEndian
		}
		file, _ = binary.Append(file, order, map[string]any{"f4": float32(v), "f8": v, "i8": int64(v), "b1": v != 0}[descr[1:]])
	}
	return file
}

func rowsOf(frames [][]float32) (rows [][]float32) {
	for _, frame := range frames {
		rows = append(rows, WithFloor(frame))
	}
	return rows
}

// deepMimicOf is the humanoid at rest, moving along x by 1 m a frame, after edit has changed the rows.
func deepMimicOf(count int, seconds float64, edit func(rows [][]any)) []byte {
	rows := make([][]any, count)
	for i := range rows {
		rows[i] = slices.Repeat([]any{0}, deepMimicWidth)
		rows[i][0], rows[i][1], rows[i][2] = seconds, i, 1
		for _, j := range deepMimicJoints {
			if !j.hinge {
				rows[i][j.column] = 1
			}
		}
	}
	if edit != nil {
		edit(rows)
	}
	file, _ := json.MarshalIndent(map[string]any{"Loop": "none", "Frames": rows}, "", "")
	return file
}

package motion

import (
	"archive/zip"
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/internal/fuzztest"
)

func npz(arrays map[string][]byte) []byte {
	files := map[string][]byte{}
	for name, array := range arrays {
		files[name+".npy"] = array
	}
	return fuzztest.Zip(files)
}

func scalar(v float64) []byte {
	return replaced(npyOf("<f8", false, []int{1}, func([]int) float64 { return v }), "(1,)", "()  ")
}

// amassArrays is a figure that stands on z, faces −y and moves that way at 1 m/s, with its other joints turned by axisAngle.
func amassArrays(frames, joints int, rate float64, axisAngle func(frame, joint int) vec) map[string][]byte {
	return map[string][]byte{
		"poses": npyOf("<f8", false, []int{frames, 3 * joints}, func(i []int) float64 {
			if i[1] < 3 {
				return vec{math.Pi / 2}[i[1]]
			}
			return axisAngle(i[0], i[1]/3)[i[1]%3]
		}),
		"trans":           npyOf("<f4", false, []int{frames, 3}, func(i []int) float64 { return vec{3, -float64(i[0]) / rate, 1.2}[i[1]] }),
		"mocap_framerate": scalar(rate),
		"gender":          []byte("never opened"),
	}
}

// kick has the left thigh forward and level with its shin hanging, the right arm down with its forearm forward, and the left arm out.
func kick(_, joint int) vec {
	const leftHip, leftKnee, rightShoulder, rightElbow, finger = 1, 4, 17, 19, 23
	return map[int]vec{
		leftHip: {-math.Pi / 2}, leftKnee: {math.Pi / 2}, rightShoulder: {0, 0, math.Pi / 2}, rightElbow: {0, math.Pi / 2}, finger: {1, 1, 1},
	}[joint]
}

func TestAMASSIsRetargetedToEitherCharacter(t *testing.T) {
	down := vec{0, 0, -1}
	directions := map[string]vec{
		"left_thigh": axisX, "left_shin": down, "right_thigh": down, "right_shin": down,
		"right_upper_arm": down, "right_lower_arm": axisX, "left_upper_arm": axisY, "left_lower_arm": axisY,
	}
	for _, c := range character.Shipped() {
		var first *Clip
		for _, joints := range []int{24, 52, 55} {
			arrays := amassArrays(121, joints, 120, kick)
			if joints == 55 {
				arrays["mocap_frame_rate"] = arrays["mocap_framerate"]
				delete(arrays, "mocap_framerate")
			}
			clips, notices := readWith(t, npz(arrays), c, Options{})
			if first == nil {
				first = clips[0]
			}
			sameMotion(t, clips[0].Frames, first.Frames, 0, 1e-12)
			if len(first.Frames) != 31 || notices != "" || !slices.Contains(first.Match, Pair{"torso", "spine3"}) {
				t.Fatalf("%s: %d frames, notices %q, match %v", c.Name, len(first.Frames), notices, first.Match)
			}
		}
		checkPossible(t, first, c)
		last := state(first.Frames[30])
		if at := last.position(0); at.minus(vec{1.03, 0, 0.88}).length() > 0.03 || last.lowest(c) > 1e-3 {
			t.Errorf("%s ends at %.3f, %.3f m above the floor", c.Name, at, last.lowest(c))
		}
		for name, want := range directions {
			body := bodyNamed(c, name)
			if got := last.rotation(body).rotate(bone(c, body)).unit(); got.dot(want) < math.Cos(9*degree) { // SMPL's own bones slant by up to 7°
				t.Errorf("%s: %s points along %.2f, want %v", c.Name, name, got, want)
			}
		}
	}
}

func TestAMASSFaultsAreNamed(t *testing.T) {
	with := func(name string, array []byte) []byte {
		arrays := amassArrays(4, 52, 30, kick)
		if arrays[name] = array; array == nil {
			delete(arrays, name)
		}
		return npz(arrays)
	}
	filled := func(v float64, shape ...int) []byte {
		return npyOf("<f4", false, shape, func([]int) float64 { return v })
	}
	var huge bytes.Buffer
	archive := zip.NewWriter(&huge)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "trans.npy", UncompressedSize64: MaxBytes + 1})
	_ = archive.Close()
	slow := amassArrays(3400, 22, 1, kick)
	delete(slow, "poses") // it is refused before they are read
	for want, file := range map[string][]byte{
		`lacks "trans"; it has "gender", "mocap_framerate", "poses"`: with("trans", nil),
		`lacks "mocap_framerate"`:                                    with("mocap_framerate", nil),
		`"poses" has the shape [4, 150]`:                             with("poses", filled(0, 4, 150)),
		`must have the 4 rows of "trans"`:                            with("poses", filled(0, 5, 156)),
		`"trans" has the shape [4]`:                                  with("trans", filled(0, 4)),
		`frame 0 has [NaN NaN NaN] in "trans"`:                       with("trans", filled(math.NaN(), 4, 3)),
		`for pelvis in "poses"`:                                      with("poses", filled(math.Inf(1), 4, 55, 3)),
		"its frame rate is 0,":                                       with("mocap_framerate", scalar(0)),
		"must be one number":                                         with("mocap_framerate", filled(30, 2)),
		`"poses": its elements are not plain`:                        with("poses", replaced(filled(0, 4, 72), "'<f4'", "'|O' ")),
		"not a whole .npz file":                                      with("", nil)[:200],
		"the limit is 256 MiB":                                       huge.Bytes(),
		"the limit is 100000":                                        npz(slow),
	} {
		if _, _, err := Read("take.npz", file, smpl, Options{}); err == nil || !strings.HasPrefix(err.Error(), "take.npz: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if _, notices := readWith(t, with("poses", filled(0, 4, 72)), smpl, Options{}); !strings.Contains(notices, "AMASS has z up") {
		t.Errorf("a figure with y up gave the notices %q", notices)
	}
}

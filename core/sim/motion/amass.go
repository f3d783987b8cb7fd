package motion

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/format/npy"
)

// zipMagic starts a .npz file.
const zipMagic = "PK"

// smplJoints are the first joints of SMPL, SMPL+H and SMPL-X alike (Loper et al., 2015), with y up and facing z. Their offsets are those
// of an average body to the centimetre, which is enough: retargeting takes only the directions of the bones and the length of the legs.
var smplJoints = []joint{
	{"pelvis", -1, vec{}},
	{"left_hip", 0, vec{0.06, -0.09, -0.02}}, {"right_hip", 0, vec{-0.06, -0.09, -0.02}}, {"spine1", 0, vec{0, 0.12, -0.04}},
	{"left_knee", 1, vec{0.04, -0.38, 0}}, {"right_knee", 2, vec{-0.04, -0.38, 0}}, {"spine2", 3, vec{0, 0.14, 0.03}},
	{"left_ankle", 4, vec{-0.02, -0.42, -0.04}}, {"right_ankle", 5, vec{0.02, -0.42, -0.04}}, {"spine3", 6, vec{0, 0.06, 0}},
	{"left_foot", 7, vec{0.04, -0.06, 0.12}}, {"right_foot", 8, vec{-0.04, -0.06, 0.12}}, {"neck", 9, vec{0, 0.21, -0.03}},
	{"left_collar", 9, vec{0.08, 0.11, -0.02}}, {"right_collar", 9, vec{-0.08, 0.11, -0.02}}, {"head", 12, vec{0, 0.09, 0.05}},
	{"left_shoulder", 13, vec{0.12, 0.05, -0.01}}, {"right_shoulder", 14, vec{-0.12, 0.05, -0.01}},
	{"left_elbow", 16, vec{0.26, -0.01, -0.03}}, {"right_elbow", 17, vec{-0.26, -0.01, -0.03}},
	{"left_wrist", 18, vec{0.27, 0.01, -0.01}}, {"right_wrist", 19, vec{-0.27, 0.01, -0.01}},
}

// smplCounts are the joints of a pose: the body alone, SMPL, SMPL+H and SMPL-X.
var smplCounts = []int{22, 24, 52, 55}

// amass reads a motion of the AMASS archive (Mahmood et al., 2019). Its other arrays, some of which are pickled, are never opened.
func (r *reader) amass(file []byte) (*Clip, error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, fmt.Errorf("it is not a whole .npz file: %w", err)
	}
	source := &take{joints: smplJoints}
	places, err := member(archive, "trans")
	if err != nil {
		return nil, err
	}
	if len(places.Shape) != 2 || places.Shape[1] != 3 {
		return nil, fmt.Errorf(`"trans" has the shape %s, and must be [frames, 3]`, places)
	}
	source.frames = places.Shape[0]
	if source.frameTime, err = frameTime(archive); err != nil {
		return nil, err
	}
	if _, err := steps(float64(source.frames-1)*source.frameTime, r.character); err != nil {
		return nil, err
	}
	turnOf, err := axisAngles(archive, source.frames)
	if err != nil {
		return nil, err
	}
	placeOf := func(frame int) vec { return vec{places.At(frame, 0), places.At(frame, 1), places.At(frame, 2)} }
	for frame := range source.frames {
		if !usable(placeOf(frame).length()) {
			return nil, fmt.Errorf(`frame %d has %v in "trans", where finite numbers belong`, frame, placeOf(frame))
		}
		for i, j := range smplJoints {
			if !usable(turnOf(frame, i).length()) {
				return nil, fmt.Errorf(`frame %d has %v for %s in "poses", where finite numbers belong`, frame, turnOf(frame, i), j.name)
			}
		}
	}
	source.local = func(frame int) []placement {
		placed := source.atRest()
		for i := range placed {
			axisAngle := turnOf(frame, i)
			placed[i].turned = turn(axisAngle.unit(), axisAngle.length())
		}
		placed[0].at = placeOf(frame)
		return placed
	}
	if standsAlongY(source) {
		r.notice("its figure lies along y throughout: AMASS has z up, so turn the root if the file has y up")
	}
	return r.retarget(r.name, source, nil, axisZ)
}

// member reads the first of the named arrays that an archive has.
func member(archive *zip.Reader, names ...string) (*npy.Array, error) {
	for _, name := range names {
		i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == name+".npy" })
		if i < 0 {
			continue
		}
		a, err := unpack(archive.File[i])
		if err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
		return a, nil
	}
	var has []string
	for _, f := range archive.File {
		has = append(has, strings.TrimSuffix(f.Name, ".npy"))
	}
	return nil, fmt.Errorf(`an AMASS motion needs "poses", "trans" and its frame rate, and this lacks %q; it has %s`, names[0], cmp.Or(listed(has), "nothing"))
}

func unpack(f *zip.File) (*npy.Array, error) {
	if f.UncompressedSize64 > MaxBytes { // package zip reads no more than this
		return nil, fmt.Errorf("it unpacks to %d bytes, and the limit is %d MiB", f.UncompressedSize64, MaxBytes>>20)
	}
	stream, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	file, err := io.ReadAll(stream)
	if err != nil {
		return nil, err
	}
	return npy.Parse(file)
}

func frameTime(archive *zip.Reader) (float64, error) {
	a, err := member(archive, "mocap_framerate", "mocap_frame_rate")
	if err != nil {
		return 0, err
	}
	if slices.ContainsFunc(a.Shape, func(n int) bool { return n != 1 }) {
		return 0, fmt.Errorf("its frame rate has the shape %s, and must be one number", a)
	}
	if rate := a.At(); !(rate >= 1/maxFrameTime && rate <= 1/minFrameTime) {
		return 0, fmt.Errorf("its frame rate is %g, and must be from %g to %g a second", rate, 1/maxFrameTime, 1/minFrameTime)
	}
	return 1 / a.At(), nil
}

// axisAngles gives the turn of each joint in each frame, as its axis times its angle.
func axisAngles(archive *zip.Reader, frames int) (func(frame, joint int) vec, error) {
	a, err := member(archive, "poses")
	switch {
	case err != nil:
		return nil, err
	case len(a.Shape) == 2 && a.Shape[0] == frames && a.Shape[1]%3 == 0 && slices.Contains(smplCounts, a.Shape[1]/3):
		return func(frame, i int) vec { return vec{a.At(frame, 3*i), a.At(frame, 3*i+1), a.At(frame, 3*i+2)} }, nil
	case len(a.Shape) == 3 && a.Shape[0] == frames && a.Shape[2] == 3 && slices.Contains(smplCounts, a.Shape[1]):
		return func(frame, i int) vec { return vec{a.At(frame, i, 0), a.At(frame, i, 1), a.At(frame, i, 2)} }, nil
	}
	return nil, fmt.Errorf(`"poses" has the shape %s, and must have the %d rows of "trans", each of 72 axis-angle numbers (SMPL), 156 (SMPL+H) or 165 (SMPL-X)`, a, frames)
}

// standsAlongY finds out the files that pose estimators write in AMASS's layout, but on their own axes.
func standsAlongY(t *take) bool {
	along := 0.0
	for frame := range t.frames {
		along += t.local(frame)[0].turned.rotate(axisY)[1]
	}
	return along > 0.9*float64(t.frames)
}

package motion

import (
	"math"
	"os"
	"testing"

	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/internal/fuzztest"
)

// FuzzMotions reads a motion, with a mask or a joint map, for a character or, if that cannot be read, for the humanoid.
func FuzzMotions(f *testing.F) {
	body, err := os.ReadFile("../character/testdata/hopper.json")
	if err != nil {
		f.Fatal(err)
	}
	hopper, err := character.Parse(body)
	if err != nil {
		f.Fatal(err)
	}
	rest := restPose(hopper).state(hopper)
	hop, step := FromStates("hop", [][]float32{rest, rest, rest}, hopper), FromStates("step", stride(30, 3), humanoid)
	mask, none := npyOf("|b1", false, []int{3}, func([]int) float64 { return 1 }), []byte{}
	f.Add(hop.NPY(), mask, hopper.JSON())
	f.Add(npyOf(">f8", true, []int{2, 2, 65}, func(i []int) float64 { return float64(WithFloor(rest)[i[2]]) }), none, body)
	f.Add(hop.BVH(hopper), []byte(`{"version": 1, "up": "y", "bodies": {"trunk": "trunk", "thigh": ["thigh", "shin"]}}`), hopper.JSON())
	f.Add(hop.BVH(hopper), none, hopper.JSON())
	f.Add(step.BVH(humanoid), none, none)
	f.Add(plainExport().file(step.Frames), none, smpl.JSON())
	f.Add(npz(amassArrays(2, 24, 30, func(int, int) vec { return vec{} })), none, none)
	f.Add(step.NPY(), none, smpl.JSON())
	f.Add(deepMimicOf(3, 0.05, nil), none, none)
	f.Fuzz(func(t *testing.T, file, beside, body []byte) {
		fuzztest.Bounded(t, 2e9, func() { // for a clip of the most frames
			c, err := character.Parse(body)
			if err != nil {
				c = humanoid
			}
			options := Options{JointMap: beside}
			if len(beside) > 0 && beside[0] == npy.Magic[0] {
				options = Options{Mask: beside}
			}
			clips, _, _ := Read("clip", file, c, options)
			for _, clip := range clips {
				checkFinite(t, clip)
			}
		}, file, beside, body)
	})
}

// FuzzAMASS fuzzes the arrays and not the archive, whose checksums would stop nearly every change. FuzzMotions has the archive.
func FuzzAMASS(f *testing.F) {
	for _, joints := range []int{24, 55} {
		arrays := amassArrays(3, joints, 30, func(int, int) vec { return vec{0.1, 0.2} })
		f.Add(arrays["poses"], arrays["trans"], arrays["mocap_framerate"], joints == 24)
	}
	f.Fuzz(func(t *testing.T, poses, trans, rate []byte, forSMPL bool) {
		file, c := npz(map[string][]byte{"poses": poses, "trans": trans, "mocap_framerate": rate}), humanoid
		if forSMPL {
			c = smpl
		}
		fuzztest.Bounded(t, 2e9, func() {
			clips, _, _ := Read("clip", file, c, Options{})
			for _, clip := range clips {
				checkFinite(t, clip)
			}
		}, file)
	})
}

func checkFinite(t *testing.T, clip *Clip) {
	for _, x := range clip.Frame(len(clip.Frames) - 1 + clip.Cycle) {
		if !(math.Abs(float64(x)) <= math.MaxFloat32) {
			t.Fatalf("a frame holds %v", x)
		}
	}
}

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
				for _, x := range clip.Frame(len(clip.Frames) - 1 + clip.Cycle) {
					if !(math.Abs(float64(x)) <= math.MaxFloat32) {
						t.Fatalf("a frame holds %v", x)
					}
				}
			}
		}, file, beside, body)
	})
}

package motion

import (
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func shared(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(sharedtest.Path(t, "mimic/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func deepMimic(t testing.TB, name string) *Clip {
	return read(t, shared(t, "deepmimic/humanoid3d_"+name+".txt"))
}

func TestDeepMimicGivesTheReferenceTrajectories(t *testing.T) {
	for _, name := range []string{"walk", "backflip"} {
		want, err := npy.Parse(shared(t, name+".npy"))
		if err != nil {
			t.Fatal(err)
		}
		for _, clip := range []*Clip{deepMimic(t, name), read(t, shared(t, name+".npy"))} {
			if len(clip.Frames) != want.Shape[0] {
				t.Fatalf("%s has %d frames, want %d", name, len(clip.Frames), want.Shape[0])
			}
			var worst [4]float64
			for i, frame := range clip.Frames {
				for column, v := range WithFloor(frame) {
					block, _ := slices.BinarySearch([]int{3 * 14, 7 * 14, 10 * 14}, column+1)
					worst[block] = max(worst[block], math.Abs(float64(v)-want.At(i, column)))
				}
			}
			if max(worst[0], worst[1]) > 1e-6 || max(worst[2], worst[3]) > 2e-5 {
				t.Errorf("%s: positions, rotations, velocities and angular velocities are off by %.2g", name, worst)
			}
		}
	}
}

func TestDeepMimicCycles(t *testing.T) {
	for name, want := range map[string]int{"walk": 38, "run": 24, "backflip": 53, "cartwheel": 81, "spinkick": 38} {
		clip := deepMimic(t, name)
		n := len(clip.Frames)
		if clip.Cycle != want {
			t.Errorf("%s has a cycle of %d, want %d", name, clip.Cycle, want)
			continue
		}
		if again := read(t, clip.NPY()); !reflect.DeepEqual(again, clip) {
			t.Errorf("%s changes when it is written and read", name)
		}
		var frames [][]float32
		for i := range 601 {
			frames = append(frames, clip.Frame(i+1))
		}
		played, inside, seam := &Clip{Frames: frames}, 0.0, 0.0
		for i := range n - 3 {
			inside = max(inside, played.swerve(i, i+1))
		}
		for _, i := range []int{n - 3, n - 2, n - 1, n - 3 + want, n - 2 + want} {
			seam = max(seam, played.swerve(i, i+1))
		}
		if seam > 1.25*inside {
			t.Errorf("%s swerves by %.3f m at its seam, and by at most %.3f m elsewhere", name, seam, inside)
		}
		long := read(t, FromStates(name, frames, humanoid).NPY())
		if long.Cycle != want || math.Abs(float64(long.Travel[0]-clip.Travel[0])) > 1e-4 {
			t.Errorf("%s repeated has a cycle of %d and travels %v, want %d and %v", name, long.Cycle, long.Travel, want, clip.Travel)
		}
		if part := FromStates(name, clip.Frames[:n*2/3], humanoid); part.Cycle != 0 {
			t.Errorf("two thirds of %s have a cycle of %d", name, part.Cycle)
		}
	}
}

func TestOneCycleTrajectoriesRepeat(t *testing.T) {
	for name, want := range map[string]int{"walk": 38, "backflip": 53} {
		if clip := read(t, shared(t, name+".npy")); clip.Cycle != want {
			t.Errorf("%s.npy has a cycle of %d, want %d", name, clip.Cycle, want)
		}
	}
}

// DiffMimic's own files repeat a cycle with its jump left in.
func TestRepeatsWithAJump(t *testing.T) {
	for _, name := range []string{"walk", "run", "backflip", "cartwheel", "spinkick"} {
		clip := deepMimic(t, name)
		clip.Eased = nil
		if long := FromStates(name, play(clip, 1, 601), humanoid); long.Cycle != clip.Cycle || long.Eased != nil {
			t.Errorf("%s has a cycle of %d with %d eased frames, want %d and none", name, long.Cycle, len(long.Eased), clip.Cycle)
		}
	}
}

func parse(t failer, file []byte) *bvh {
	t.Helper()
	b, err := (&reader{character: humanoid}).parseBVH(file)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return b
}

func TestCMUWorldPositions(t *testing.T) {
	for name, want := range map[string][4]vec{
		"01_01_first300": {{9.4705, 17.8549, -18.2081}, {9.7026, 25.2445, -16.5013}, {11.5164, 1.9388, -19.0090}, {5.5708, 17.8882, -14.6039}},
		"02_01":          {{10.0440, 18.2019, -13.8152}, {9.9543, 25.7594, -14.3840}, {10.9376, 4.4628, -17.3407}, {6.3370, 14.4082, -14.1506}},
	} {
		b := parse(t, shared(t, "cmu/"+name+".bvh"))
		for i, joint := range []string{"Hips", "Head", "LeftFoot", "RightHand"} {
			if got := b.world(100)[b.jointNamed(joint)].at; got.minus(want[i]).length() > 1e-4 {
				t.Errorf("%s: %s is at %.4f, want %.4f", name, joint, got, want[i])
			}
		}
	}
}

func TestCMURetargeted(t *testing.T) {
	for _, test := range []struct {
		name                   string
		dropped, frames, cycle int
		distance               float64 // of the hips in the file, in legs
	}{{"02_01", 0, 86, 33, 4.3}, {"01_01_first300", 1, 75, 0, 0.8}} {
		file := shared(t, "cmu/"+test.name+".bvh")
		clips, notices, err := Read(test.name, file, humanoid, Options{})
		if err != nil {
			t.Fatal(err)
		}
		clip, source := clips[0], parse(t, file)
		if len(clip.Frames) != test.frames || clip.Cycle != test.cycle || len(notices) != test.dropped || strings.Count(strings.Join(notices, ""), "T-pose") != test.dropped {
			t.Fatalf("%s: %d frames, a cycle of %d, notices %q", test.name, len(clip.Frames), clip.Cycle, notices)
		}
		checkPossible(t, clip, humanoid)
		if end := state(clip.Frames[test.frames-1]).position(0); math.Abs(end[0]/0.831-test.distance) > 0.1 || math.Abs(end[1]) > 0.3 {
			t.Errorf("%s ends at %.2f m, want %g legs along x", test.name, end, test.distance)
		}
		bones := map[string][2]string{
			"left_thigh": {"LeftUpLeg", "LeftLeg"}, "left_shin": {"LeftLeg", "LeftFoot"}, "right_thigh": {"RightUpLeg", "RightLeg"},
			"right_shin": {"RightLeg", "RightFoot"}, "left_upper_arm": {"LeftArm", "LeftForeArm"}, "left_lower_arm": {"LeftForeArm", "LeftHand"},
			"right_upper_arm": {"RightArm", "RightForeArm"}, "right_lower_arm": {"RightForeArm", "RightHand"},
		}
		var ours, theirs []vec
		var agreement vec // its direction is the heading that best takes the file to the clip
		touching := 0
		for i, frame := range clip.Frames {
			s, world := state(frame), source.world(test.dropped+int(math.Round(float64(i)*0.0333/source.frameTime)))
			for body, ends := range bones {
				a := fromBVH(world[source.jointNamed(ends[1])].at.minus(world[source.jointNamed(ends[0])].at)).unit()
				b := s.rotation(bodyNamed(humanoid, body)).rotate(vec{0, 0, -1})
				ours, theirs, agreement = append(ours, b), append(theirs, a), agreement.plus(vec{a[0]*b[0] + a[1]*b[1], a.cross(b)[2]})
			}
			if s.lowest(humanoid) < 0.015 {
				touching++
			}
		}
		mean, worst := 0.0, 0.0
		for i := range ours {
			off := arc(ours[i], turn(axisZ, math.Atan2(agreement[1], agreement[0])).rotate(theirs[i])).vector().length() / degree
			mean, worst = mean+off/float64(len(ours)), max(worst, off)
		}
		if t.Logf("%s: bones point %.2f° from the file's on average, and %.2f° at worst", test.name, mean, worst); mean > 1.5 || worst > 8 {
			t.Error("that is too far")
		}
		if touching < test.frames*3/4 {
			t.Errorf("%s is on the floor in only %d frames", test.name, touching)
		}
	}
}

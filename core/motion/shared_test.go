package motion

import (
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/rollscope/rollscope/core/character"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

var humanoid = character.Humanoid()

func shared(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(sharedtest.Path(t, "mimic/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(string, ...any)
}

// read returns the humanoid's one clip in a file.
func read(t failer, file []byte) *Clip {
	t.Helper()
	clips, _, err := Read("clip", file, humanoid, Options{})
	if err != nil || len(clips) != 1 {
		t.Fatalf("%d clips, error %v", len(clips), err)
	}
	return clips[0]
}

func deepMimic(t testing.TB, name string) *Clip {
	return read(t, shared(t, "deepmimic/humanoid3d_"+name+".txt"))
}

func TestDeepMimicGivesTheReferenceTrajectories(t *testing.T) {
	for _, name := range []string{"walk", "backflip"} {
		want, err := parseNPY(shared(t, name+".npy"))
		if err != nil {
			t.Fatal(err)
		}
		for _, clip := range []*Clip{deepMimic(t, name), read(t, shared(t, name+".npy"))} {
			if len(clip.Frames) != want.shape[0] {
				t.Fatalf("%s has %d frames, want %d", name, len(clip.Frames), want.shape[0])
			}
			var worst [4]float64
			for i, frame := range clip.Frames {
				for column, v := range WithFloor(frame) {
					block, _ := slices.BinarySearch([]int{3 * 14, 7 * 14, 10 * 14}, column+1)
					worst[block] = max(worst[block], math.Abs(float64(v)-want.at(i, column)))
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
		t.Log(name, seam, inside)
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

package motion

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// anyFrames draws poses with no regard for limits, gimbal lock included, and joints that gape by up to so many metres.
func anyFrames(t *rapid.T, gape float64) (frames [][]float32) {
	angle := rapid.OneOf(rapid.Float64Range(-math.Pi, math.Pi), rapid.SampledFrom([]float64{0, math.Pi / 2, -math.Pi / 2, math.Pi}))
	draw := func(g *rapid.Generator[float64]) vec { return vec(rapid.SliceOfN(g, 3, 3).Draw(t, "vector")) }
	for range rapid.IntRange(2, 6).Draw(t, "frames") {
		p := restPose(humanoid)
		for body := range p {
			p[body] = placement{p[body].at.plus(draw(rapid.SampledFrom([]float64{0, -gape, gape}))), fromEuler(draw(angle))}
		}
		p[0].at = draw(rapid.Float64Range(-5, 5))
		frames = append(frames, p.state(humanoid))
	}
	return frames
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		clip := FromStates("clip", anyFrames(t, rapid.SampledFrom([]float64{0, 0.01}).Draw(t, "gape")), humanoid)
		if again := read(t, clip.NPY()); !reflect.DeepEqual(again, clip) {
			t.Fatalf("the .npy file gives another clip")
		}
		sameMotion(t, read(t, clip.BVH(humanoid)).Frames, clip.Frames, 1e-5, 1e-5)
	})
}

func TestWrittenBVHIsUprightAndSmooth(t *testing.T) {
	frames := stride(30, 61)
	for i, frame := range frames {
		p := state(frame).pose(humanoid)
		p[0].turned = turn(axisY, -0.2*float64(i)) // two backflips
		copy(frame, p.state(humanoid))
	}
	b := parse(t, FromStates("flips", frames, humanoid).BVH(humanoid))
	world := b.world(rest)
	if head, left := world[b.jointNamed("head")].at, world[b.jointNamed("left_thigh")].at; head[1] < 0.4 || left[0] < 0.08 || b.channels != 3+3*13 {
		t.Errorf("the head is at %v and the left hip at %v, with %d channels", head, left, b.channels)
	}
	for i, line := range b.rows {
		if pitch := number(strings.Fields(string(line))[4]); math.Abs(pitch*degree+0.2*float64(i)) > 1e-4 {
			t.Fatalf("the root's Xrotation is %g in frame %d", pitch, i)
		}
	}
}

func TestEveryLayoutOfATrajectory(t *testing.T) {
	want := walk()
	rows := rowsOf(want.Frames)
	for _, descr := range []string{"<f4", ">f4", "<f8", ">f8"} {
		for _, fortran := range []bool{false, true} {
			file := npyOf(descr, fortran, []int{len(rows), 182}, func(i []int) float64 {
				if i[1] >= 7*14 {
					return 7 // velocities are not believed
				}
				return float64(rows[i[0]][i[1]])
			})
			if !reflect.DeepEqual(read(t, file), want) {
				t.Errorf("%s, Fortran order %v: another clip", descr, fortran)
			}
		}
	}
}

func TestBatchesAndMasks(t *testing.T) {
	frames, lengths := stride(10, 40), []int{30, 12, 3}
	rows := rowsOf(FromStates("", frames, humanoid).Frames)
	padded := func(n, frame, column int) float64 {
		if frame >= lengths[n] {
			return 0
		}
		return float64(rows[3*n+frame][column])
	}
	batch := npyOf("<f4", true, []int{3, 30, 182}, func(i []int) float64 { return padded(i[0], i[1], i[2]) })
	mask := func(i []int) float64 { // as InsActor makes it
		if n := i[0]; lengths[n] < 30 && i[1] >= lengths[n]-1 {
			return 0
		}
		return 1
	}
	for _, test := range []struct {
		name       string
		file, mask []byte
		lengths    []int
		cycle      int
		notice     string
	}{
		{"no mask", batch, nil, lengths, 10, "padding"},
		{"floats", batch, npyOf("<f8", false, []int{3, 30}, mask), []int{30, 11, 2}, 0, ""},
		{"booleans", batch, npyOf("|b1", true, []int{3, 30}, mask), []int{30, 11, 2}, 0, ""},
		{"one for all", batch, npyOf(">i8", false, []int{30}, func(i []int) float64 { return float64(i[0] / 2 % 2 * (3 - i[0])) }), []int{3, 3, 3}, 0, ""},
		{"time first", npyOf("<f4", false, []int{30, 3, 182}, func(i []int) float64 { return float64(rows[i[0]][i[2]]) }), nil, []int{30, 30, 30}, 10, "first axis"},
	} {
		t.Run(test.name, func(t *testing.T) {
			clips, notices := readWith(t, test.file, humanoid, Options{Mask: test.mask})
			if len(clips) != 3 || clips[2].Name != "clip[2]" || clips[0].Cycle != test.cycle || !strings.Contains(notices, test.notice) || test.notice == "" && notices != "" {
				t.Fatalf("%d clips, the first with a cycle of %d; notices %q", len(clips), clips[0].Cycle, notices)
			}
			for n, clip := range clips {
				first := 3 * n
				if test.name == "time first" {
					first = 0
				}
				sameMotion(t, clip.Frames, frames[first:first+test.lengths[n]], 0, 1e-12)
			}
		})
	}
}

func TestVelocitiesAreThoseOfTheMotion(t *testing.T) {
	clip := read(t, deepMimicOf(3, 0.5, func(rows [][]any) {
		for i, row := range rows { // one radian a frame about y, which is up
			row[4], row[6] = math.Cos(float64(i)/2), math.Sin(float64(i)/2)
		}
	}))
	if len(clip.Frames) != 31 {
		t.Fatalf("%d frames", len(clip.Frames))
	}
	for i, frame := range clip.Frames {
		got := slices.Concat(frame[7*13:7*13+3], frame[10*13:10*13+3])
		if !slices.EqualFunc(got, []float32{2, 0, 0, 0, 0, 2}, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
			t.Fatalf("frame %d: the root's velocities are %v", i, got)
		}
	}
}

func TestCycleOfAnyStride(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		period := rapid.IntRange(12, 60).Draw(t, "period")
		count := rapid.OneOf(rapid.IntRange(period, period+2), rapid.IntRange(period, 4*period)).Draw(t, "frames")
		frames := stride(float64(period), count+2*period)
		clip := FromStates("", frames[:count], humanoid)
		if clip.Cycle != period {
			t.Fatalf("a cycle of %d", clip.Cycle)
		}
		metres, radians := 1e-5, 1e-5
		if count == period { // the frame before the first is extrapolated
			metres, radians = 10/float64(period*period), 40/float64(period*period)
		}
		sameMotion(t, play(clip, 0, len(frames)), frames, metres, radians)
	})
}

func TestCycles(t *testing.T) {
	limping := stride(20, 130)
	for i, frame := range limping {
		p := state(frame).pose(humanoid)
		p[2].turned = turn(axisY, 0.5*math.Sin(math.Pi*float64(i)/20))
		copy(frame, p.state(humanoid))
	}
	back := stride(80, 21)
	slices.Reverse(back)
	for name, test := range map[string]struct {
		frames [][]float32
		want   int
	}{
		"between frames":      {stride(38.4, 601), 38},
		"strides that differ": {limping, 40},
		"half a stride":       {stride(30, 16), 0},
		"most of a stride":    {stride(30, 25), 0},
		"a quarter":           {back, 0},
		"standing still":      {slices.Repeat(stride(30, 1), 50), 49},
		"walking, then still": {append(stride(30, 98), slices.Repeat(stride(30, 98)[97:], 60)...), 0},
	} {
		if got := FromStates(name, test.frames, humanoid).Cycle; got != test.want {
			t.Errorf("%s: a cycle of %d, want %d", name, got, test.want)
		}
	}
}

package mujoco

import (
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/enginetest"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/engine/wasm"
	"github.com/rollscope/rollscope/core/engine/x86"
	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/sim/mjcf"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// recording is MuJoCo's transitions on one model, each as a sequence of one step.
type recording struct {
	simulator *Simulator
	rollout   Rollout
	next      []float32
}

func load(t testing.TB, name string, rows *npy.Array) recording {
	var folder fs.FS
	switch dir := path.Dir(name); dir {
	case "own":
		folder = os.DirFS("testdata")
	case "gymnasium":
		folder = mjcf.Builtin
	default:
		folder = os.DirFS(sharedtest.Path(t, "mujoco/"+dir))
	}
	r := recording{simulator: must(New(must(mjcf.Load(folder, path.Base(name)+".xml")), Keeps{}))}
	width, last := r.simulator.StateSize(), rows.Shape[2]-1
	r.rollout.Steps, r.rollout.TimeSteps = 1, int(rows.At(0, 0, last))
	for step := range rows.Shape[1] - 1 {
		for sequence := range rows.Shape[0] {
			for i := range last {
				if x := float32(rows.At(sequence, step, i)); i < width {
					r.rollout.States, r.next = append(r.rollout.States, x), append(r.next, float32(rows.At(sequence, step+1, i)))
				} else {
					r.rollout.Controls = append(r.rollout.Controls, x)
				}
			}
		}
	}
	return r
}

func TestOneStepIsMuJoCos(t *testing.T) {
	recorded := sharedtest.Arrays(t, "testdata/transitions.npz")
	for _, name := range slices.Sorted(maps.Keys(recorded)) {
		t.Run(name, func(t *testing.T) {
			r := load(t, name, recorded[name])
			got, width := must(r.simulator.Rollout(t.Context(), enginetest.Fastest(), r.rollout)), r.simulator.StateSize()
			errors := make([]float64, len(got)/width)
			for i, want := range r.next {
				errors[i/width] = max(errors[i/width], math.Abs(float64(got[i]-want))/(1+math.Abs(float64(want))))
			}
			slices.Sort(errors) // NaN comes first
			median, high, usual, bound := errors[len(errors)/2], errors[len(errors)*99/100], 1e-4, 1e-2
			if name == "own/pebbles" || name == "own/drums" { // both sides find nearly every contact by iteration
				usual = 1e-3
			}
			if strings.Contains(name, "pusher") { // MuJoCo finds the contacts of its cylinder by iteration
				bound = 0.1
			}
			t.Logf("%s: median %.1g, 99th percentile %.1g", name, median, high)
			if math.IsNaN(errors[0]) || median > usual || high > bound {
				t.Fail()
			}
		})
	}
}

// some is the chosen transitions, with each control held for some steps.
func (r recording) some(steps int, chosen ...int) Rollout {
	width, nu := r.simulator.StateSize(), len(r.simulator.Model.Actuators)
	rollout := Rollout{Steps: steps, TimeSteps: r.rollout.TimeSteps}
	for _, i := range chosen {
		rollout.States = append(rollout.States, r.rollout.States[i*width:][:width]...)
		rollout.Controls = append(rollout.Controls, slices.Repeat(r.rollout.Controls[i*nu:][:nu], steps)...)
	}
	return rollout
}

func every(stride, count int) (chosen []int) {
	for i := range count {
		chosen = append(chosen, i*stride)
	}
	return chosen
}

func TestEveryBackEndGivesTheSameBits(t *testing.T) {
	recorded := sharedtest.Arrays(t, "testdata/transitions.npz")
	backends := []ir.Backend{wasm.Native{Threads: 2}}
	for _, width := range x86.Widths() {
		backends = append(backends, x86.Backend{Width: width, Threads: 2})
	}
	for _, name := range []string{"gymnasium/half_cheetah", "gymnasium/ant", "gymnasium/pusher_v5", "own/arm", "own/tumbling"} {
		r := load(t, name, recorded[name])
		rollout := r.some(2, every(9, 20)...)
		want := must(r.simulator.Rollout(t.Context(), reference.Backend{}, rollout))
		for _, backend := range backends {
			if got := must(r.simulator.Rollout(t.Context(), backend, rollout)); !slices.Equal(ir.Words(got), ir.Words(want)) {
				t.Errorf("%s differs on %v", name, backend.Info().Device)
			}
		}
	}
}

func TestASequenceDoesNotDependOnItsNeighbours(t *testing.T) {
	const name, steps = "gymnasium/humanoid", 20
	r := load(t, name, sharedtest.Arrays(t, "testdata/transitions.npz")[name])
	width := r.simulator.StateSize()
	inOrder := every(3, 320)
	want := must(r.simulator.Rollout(t.Context(), enginetest.Fastest(), r.some(steps, inOrder...)))

	// Shuffled, among lanes that have blown up, and with some alone in their block.
	order := rapid.Permutation(inOrder).Example(1)
	mixed := r.some(steps, order...)
	spoiled := func(lane int) bool { return lane%7 == 3 || lane < 64 && lane%ir.Lanes != 0 }
	for lane := range order {
		if spoiled(lane) {
			mixed.States[lane*width+width-1] = []float32{1e9, float32(math.NaN())}[lane%2]
		}
	}
	got := must(r.simulator.Rollout(t.Context(), enginetest.Fastest(), mixed))
	for lane, i := range order {
		sequence := got[lane*steps*width:][:steps*width]
		switch {
		case spoiled(lane) && !math.IsNaN(float64(sequence[len(sequence)-1])):
			t.Fatalf("lane %d did not blow up", lane)
		case !spoiled(lane) && !slices.Equal(ir.Words(sequence), ir.Words(want[i/3*steps*width:][:steps*width])):
			t.Fatalf("lane %d depends on others", lane)
		}
	}
}

func TestAStepIsTheSameAKilometreAway(t *testing.T) {
	const name = "gymnasium/ant"
	r := load(t, name, sharedtest.Arrays(t, "testdata/transitions.npz")[name])
	rollout, width := r.some(3, every(31, 32)...), r.simulator.StateSize()
	near := must(r.simulator.Rollout(t.Context(), enginetest.Fastest(), rollout))
	for i := 0; i < len(rollout.States); i += width {
		rollout.States[i] += 1000
	}
	for i, x := range must(r.simulator.Rollout(t.Context(), enginetest.Fastest(), rollout)) {
		if i%width != 0 && x != near[i] {
			t.Fatalf("number %d is %v, not %v", i%width, x, near[i])
		}
	}
}

func TestWhatTheDynamicsLackIsRefusedByLine(t *testing.T) {
	ball := func(geom string) string { return `<body><joint type="slide"/>` + geom + `</body>` }
	for bodies, want := range map[string]string{
		"<geom type='cylinder' size='1 1'/>\n" + ball("<geom type='box' size='1 1 1'/>"): "line 2: <geom>: contact between the cylinder of line 1 and the box of line 2",
		"\n\n<body><joint type='ball' frictionloss='1'/><geom size='1'/></body>":         "line 3: <joint>: frictionloss",
		"<geom size='1'/>":                           "no joint",
		strings.Repeat(ball("<geom size='1'/>"), 50): "limit of 1200 possible contacts",
		ball("<geom size='1'/>") + "</worldbody>\n<option integrator='implicitfast' density='1'/><worldbody>": "line 2: <option>: the integrator",
	} {
		folder := fstest.MapFS{"m.xml": {Data: []byte("<mujoco><worldbody>" + bodies + "</worldbody></mujoco>")}}
		if _, err := New(must(mjcf.Load(folder, "m.xml")), Keeps{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkStep times the physics alone, on the recorded states, and reports steps of a task.
func BenchmarkStep(b *testing.B) {
	recorded := sharedtest.Arrays(b, "testdata/transitions.npz")
	for _, name := range slices.Sorted(maps.Keys(recorded)) {
		if path.Dir(name) != "gymnasium" {
			continue
		}
		b.Run(path.Base(name), func(b *testing.B) {
			const blocks = 62
			r := load(b, name, recorded[name])
			p := r.simulator.newRolloutProgram(blocks, r.rollout.TimeSteps)
			machine, rollout := must(enginetest.Fastest().Load(p.Program())), r.some(1, every(1, blocks*ir.Lanes)...)
			defer machine.Close()
			state := make([]float32, len(rollout.States))
			for b.Loop() {
				must(0, machine.Write(p.state.Buffer, 0, ir.Words(rollout.States)))
				must(0, p.advance(machine, blocks*ir.Lanes, rollout.Controls, state))
			}
			b.ReportMetric(float64(b.N*blocks*ir.Lanes)/b.Elapsed().Seconds(), "steps/s")
		})
	}
}

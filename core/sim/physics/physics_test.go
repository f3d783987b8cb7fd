package physics

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/rollscope/rollscope/core/engine/enginetest"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type recordedState struct{ Pos, Rot, Vel, Ang [][]float64 }

func (s recordedState) flat() []float64 {
	return slices.Concat(slices.Concat(s.Pos, s.Rot, s.Vel, s.Ang)...)
}

type transition struct {
	Name   string
	State  recordedState
	Next   recordedState `json:"next_state"`
	Action []float64
	Angles []float64 `json:"joint_angles"`
}

func transitions(t *testing.T) []transition {
	var file struct{ Transitions []transition }
	must(0, json.Unmarshal(must(os.ReadFile(sharedtest.Path(t, "mimic/transitions.json"))), &file))
	if len(file.Transitions) != 10 {
		t.Fatal("the file has changed")
	}
	return file.Transitions
}

func put(m *reference.Machine, v program.View, lane int, values []float64) {
	for row, x := range values {
		m.Values(v.Buffer)[v.Word(lane, row)] = x
	}
}

func get(m *reference.Machine, v program.View, lane int) (values []float64) {
	for row := range v.Len {
		values = append(values, m.Values(v.Buffer)[v.Word(lane, row)])
	}
	return values
}

func TestTheHumanoidHasTheRecordedFigures(t *testing.T) {
	want := must(character.Parse(must(os.ReadFile(sharedtest.Path(t, "mimic/humanoid.json")))))
	if want.Name = "humanoid"; !reflect.DeepEqual(character.Humanoid(), want) {
		t.Errorf("got %s\nwant %s", character.Humanoid().JSON(), want.JSON())
	}
}

func TestStepsMatchBrax(t *testing.T) {
	c, cases := character.Humanoid(), transitions(t)
	var b program.Builder
	state, action := b.PerLane("state", ir.Float, 1, c.Width()), b.PerLane("action", ir.Float, 1, c.Actions())
	kernel := b.Kernel("step", 1, func(k *program.Body) { Step(&b, k, c, state, action) })
	// These are how far Brax itself, run in float32, is from its own results in float64.
	tolerances := []float64{8e-6, 4e-6, 6e-4, 9e-4}
	for name, m := range map[string]*reference.Machine{"float32": reference.Float32(b.Program()), "float64": reference.Float64(b.Program())} {
		for lane, c := range cases {
			put(m, state, lane, c.State.flat())
			put(m, action, lane, c.Action)
		}
		must(0, m.Run(kernel, 1))
		for lane, c := range cases {
			got, want := get(m, state, lane), c.Next.flat()
			for part, span := range [][2]int{{0, 39}, {39, 91}, {91, 130}, {130, 169}} {
				if off := floats.Distance(got[span[0]:span[1]], want[span[0]:span[1]], math.Inf(1)); !(off <= tolerances[part]) {
					t.Errorf("%s, %s: %s is off by %.2g", name, c.Name, []string{"pos", "rot", "vel", "ang"}[part], off)
				}
			}
		}
	}
}

func TestAnglesMatchBrax(t *testing.T) {
	for _, c := range transitions(t) {
		got := enginetest.Apply([][]float64{c.State.flat()}, func(in []graph.Float) []graph.Float { return Angles(character.Humanoid(), Bodies(in)) })
		// Brax's acos turns the rounding of its input's last digit into 10⁻⁴.
		if off := floats.Distance(got[0], c.Angles, math.Inf(1)); !(off < 1e-4) {
			t.Errorf("%s: off by %.2g", c.Name, off)
		}
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	c, cases, random := character.Humanoid(), transitions(t), rand.New(rand.NewPCG(1, 1))
	var b program.Builder
	in, loss := b.PerLane("state and action", ir.Float, 1, c.Width()+c.Actions()), b.PerLane("loss", ir.Float, 1, 1)
	state, action := b.Scratch("state", ir.Float, c.Width()), b.Scratch("action", ir.Float, c.Actions())
	gradient := b.Gradient(program.Objective{Name: "step", Blocks: 1, Loss: loss, Inputs: []program.View{in}, Forward: func(k *program.Body) {
		k.Copy(state, in.Slice(0, state.Len))
		k.Copy(action, in.Slice(state.Len, action.Len))
		Step(&b, k, c, state, action)
		k.Stage(func(s *program.Stage) {
			var sum graph.Float
			for _, x := range state.Floats() {
				sum = sum.Add(x.Times(random.NormFloat64()))
			}
			s.Set(loss, sum)
		})
	}})

	// The recorded states are nudged off the kinks on which some of them lie.
	points, directions := make([][]float64, len(cases)), make([][]float64, len(cases))
	for lane, c := range cases {
		for _, x := range append(c.State.flat(), c.Action...) {
			points[lane], directions[lane] = append(points[lane], x+1e-4*random.NormFloat64()), append(directions[lane], random.NormFloat64())
		}
	}
	m, losses := reference.Float64(b.Program()), map[float64][]float64{}
	for _, step := range []float64{-1e-10, 1e-10, 0} {
		for lane, point := range points {
			put(m, in, lane, floats.AddScaledTo(slices.Clone(point), point, step, directions[lane]))
		}
		must(0, gradient.Routine.Run(m))
		losses[step] = slices.Clone(m.Values(loss.Buffer))
	}
	for lane, c := range cases {
		slopes := get(m, gradient.Inputs[0], lane)
		want := fd.Derivative(func(step float64) float64 { return losses[step][lane] }, 0, &fd.Settings{Formula: fd.Central, Step: 1e-10})
		if got := floats.Dot(slopes, directions[lane]); !(math.Abs(got-want) < 1e-4*floats.Norm(slopes, 2)) {
			t.Errorf("%s: the derivative along a random direction is %v, want %v", c.Name, got, want)
		}
	}
}

package mimic

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"
	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/enginetest"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/core/sim/physics"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// state is [motion, frame] of one of the shared trajectories, as the file has it but for the floor.
func state(t *testing.T, at [2]any) []float64 {
	file, row := must(os.ReadFile(sharedtest.Path(t, fmt.Sprint("mimic/", at[0], ".npy")))), make([]float64, 182)
	data := file[10+binary.LittleEndian.Uint16(file[8:]):]
	must(binary.Decode(data[8*182*int(at[1].(float64)):], binary.LittleEndian, row))
	return slices.Concat(row[:39], row[42:94], row[98:137], row[140:179])
}

func TestTermsAndObservationsMatchDiffMimic(t *testing.T) {
	var file struct {
		Pairs []struct {
			State, Reference [2]any
			Pos              float64 `json:"mse_pos"`
			Rot              float64 `json:"mse_rot"`
			Vel              float64 `json:"mse_vel"`
			Ang              float64 `json:"mse_ang"`
			PoseError        float64 `json:"pose_error"`
			Distance         float64 `json:"replay_distance"`
			Reward           float64
		}
		Observations []struct {
			State       [2]any
			Step        float64 `json:"step_index"`
			Cycle       float64 `json:"cycle_len"`
			Observation []float64
		}
	}
	must(0, json.Unmarshal(must(os.ReadFile(sharedtest.Path(t, "mimic/metrics.json"))), &file))
	if len(file.Pairs) != 8 || len(file.Observations) != 2 {
		t.Fatal("the file has changed")
	}
	for _, c := range file.Pairs {
		got := enginetest.Apply([][]float64{append(state(t, c.State), state(t, c.Reference)...)}, func(in []graph.Float) []graph.Float {
			bodies, goal := physics.Bodies(in[:169]), physics.Bodies(in[169:])
			o := Outcome{Errors: errorsOf(bodies, goal)}
			return []graph.Float{
				o.Position, o.Rotation, o.Velocity, o.Spin, poseError(bodies, goal), distance(bodies, goal, physics.Vec{}), o.Reward(false), o.Reward(true),
			}
		})[0]
		insActor := -(math.Sqrt(c.Pos) + 0.25*math.Sqrt(c.Rot) + 0.08*math.Sqrt(c.Vel) + 0.02*math.Sqrt(c.Ang))
		if want := []float64{c.Pos, c.Rot, c.Vel, c.Ang, c.PoseError, c.Distance, c.Reward, insActor}; !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("%v against %v:\n got %v\nwant %v", c.State, c.Reference, got, want)
		}
	}
	for _, c := range file.Observations {
		got := enginetest.Apply([][]float64{state(t, c.State)}, func(in []graph.Float) []graph.Float {
			return observe(physics.Bodies(in), graph.Const(math.Mod(c.Step, c.Cycle)/c.Cycle))
		})[0]
		if !floats.EqualApprox(got, c.Observation, 1e-6) {
			t.Errorf("%v:\n got %v\nwant %v", c.State, got, c.Observation)
		}
	}
}

// moved is a state turned about the vertical and then shifted along the floor.
func moved(state []float64, angle, x, y float64) []float64 {
	turn, moved := r3.NewRotation(angle, r3.Vec{Z: 1}), slices.Clone(state)
	for body := range 13 {
		for _, at := range []int{3 * body, 91 + 3*body, 130 + 3*body} {
			v := turn.Rotate(r3.Vec{X: state[at], Y: state[at+1], Z: state[at+2]})
			copy(moved[at:], []float64{v.X, v.Y, v.Z})
		}
		moved[3*body], moved[3*body+1] = moved[3*body]+x, moved[3*body+1]+y
		q := state[39+4*body:]
		r := quat.Mul(quat.Number(turn), quat.Number{Real: q[0], Imag: q[1], Jmag: q[2], Kmag: q[3]})
		copy(moved[39+4*body:], []float64{r.Real, r.Imag, r.Jmag, r.Kmag})
	}
	return moved
}

func TestTheEncoderSeesNeitherPlaceNorHeading(t *testing.T) {
	now, next := state(t, [2]any{"walk", 7.0}), state(t, [2]any{"backflip", 20.0})
	rapid.Check(t, func(t *rapid.T) {
		angle, x, y := rapid.Float64Range(-7, 7).Draw(t, "angle"), rapid.Float64Range(-9, 9).Draw(t, "x"), rapid.Float64Range(-9, 9).Draw(t, "y")
		seen := enginetest.Apply([][]float64{slices.Concat(now, next), slices.Concat(moved(now, angle, x, y), moved(next, angle, x, y))},
			func(in []graph.Float) []graph.Float {
				return observeWithGoal(physics.Bodies(in[:169]), physics.Bodies(in[169:]))
			})
		if len(seen[0]) != 390 || !floats.EqualApprox(seen[0], seen[1], 1e-5) || math.Abs(seen[0][2]-now[2]) > 1e-6 {
			t.Fatalf("%v\n%v", seen[0], seen[1])
		}
	})
}

func TestDivide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, by := rapid.Uint32().Draw(t, "n"), rapid.Uint32Range(1, 1<<31-1).Draw(t, "by")
		quotient, remainder := divide(graph.ConstUint(n), graph.ConstUint(by))
		if q, r := ir.Value(quotient).Unwrap(ir.Uint).Imm, ir.Value(remainder).Unwrap(ir.Uint).Imm; q != n/by || r != n%by {
			t.Fatalf("got %d and %d", q, r)
		}
	})
}

func TestTheFootErrorIsThatOfTheFeetsVelocities(t *testing.T) {
	for c, feet := range map[*character.Character][2]int{character.Humanoid(): {9, 12}, character.SMPL(): {14, 17}} {
		ours, n := make([]float64, c.Width()), len(c.Bodies)
		ours[7*n], ours[7*n+3*feet[0]], ours[7*n+3*feet[1]+2] = 9, 3, 4
		got := enginetest.Apply([][]float64{append(ours, make([]float64, c.Width())...)}, func(in []graph.Float) []graph.Float {
			return []graph.Float{footError(c, physics.Bodies(in[:c.Width()]), physics.Bodies(in[c.Width():]))}
		})[0]
		if got[0] != 12.5 {
			t.Errorf("%s: got %v", c.Name, got)
		}
	}
}

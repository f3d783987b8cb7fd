package tasks

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/engine/enginetest"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/sim/mjcf"
	"github.com/rollscope/rollscope/core/sim/mujoco"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// eachCase runs a test on each task and set of arguments that ../testdata/record.py recorded from Gymnasium.
func eachCase(t *testing.T, kind string, test func(t *testing.T, e *envs.Environment, rows [][]float64)) {
	var cases []policy.Definition
	must(0, json.Unmarshal(must(os.ReadFile("testdata/cases.json")), &cases))
	recorded := sharedtest.Arrays(t, "testdata/gymnasium.npz")
	for i, d := range cases {
		t.Run(d.ID, func(t *testing.T) {
			array := recorded[fmt.Sprint(kind, i)]
			rows := make([][]float64, array.Shape[0])
			for row := range rows {
				for column := range array.Shape[1] {
					rows[row] = append(rows[row], array.At(row, column))
				}
			}
			test(t, must(envs.Make(d, envs.Options{})), rows)
		})
	}
}

// playTwice does what record.py did, and returns rows in the same layout.
func playTwice(e *envs.Environment, rows [][]float64) [][]float64 {
	var b program.Builder
	blocks, physics := ir.Blocks(len(rows)), e.Simulator.(*Simulator).Physics
	nq, nv, nu := len(physics.Model.Qpos0), len(physics.Model.Dofs), e.Actions.Size()
	d, record := e.Simulator.Place(&b, envs.Use{}), b.PerLane("record", ir.Float, blocks, len(rows[0]))
	state, live := b.Scratch("state", ir.Float, physics.StateSize()), b.Scratch("live", ir.Uint, 1)
	kernel := b.Kernel("play", blocks, func(k *program.Body) {
		k.Stage(func(s *program.Stage) {
			scales := e.Simulator.(*Simulator).variation.draw(new(graph.Random))
			start := physics.Reset(record.Slice(0, nq).Floats(), record.Slice(nq, nv).Floats(), scales).State()
			s.Set(state, start...)
			s.Set(record.Slice(nq+nv, e.Observations), d.Observe(start)...)
			s.SetBool(live, graph.Bool{}.Not())
		})
		steps := record.Slice(nq+nv+e.Observations, 2*(nu+e.Observations+2))
		k.Loop(2, func(k *program.Body, i program.Counter) {
			step := steps.Window(i, steps.Len/2)
			t := d.Step(k, state, step.Slice(0, nu), live, nil)
			k.Stage(func(s *program.Stage) {
				s.Set(state, t.State...)
				s.Set(step.Slice(nu, step.Len-nu), append(d.Observe(t.State), t.Reward, t.Terminated.Float())...)
			})
		})
	})
	m, values := must(enginetest.Fastest().Load(b.Program())), make([]float32, record.Buffer.Words)
	defer m.Close()
	for lane, row := range rows {
		for i, x := range row {
			values[record.Word(lane, i)] = float32(x)
		}
	}
	must(0, errors.Join(m.Write(record.Buffer, 0, ir.Words(values)), m.Run(kernel, blocks), m.Read(record.Buffer, 0, ir.Words(values))))
	played := make([][]float64, len(rows))
	for lane := range rows {
		for i := range record.Len {
			played[lane] = append(played[lane], float64(values[record.Word(lane, i)]))
		}
	}
	return played
}

func TestObservationsRewardsAndTerminationAreGymnasiums(t *testing.T) {
	eachCase(t, "steps", func(t *testing.T, e *envs.Environment, rows [][]float64) {
		model := e.Simulator.(*Simulator).Physics.Model
		if want := len(model.Qpos0) + len(model.Dofs) + 3*e.Observations + 2*(e.Actions.Size()+2); len(rows[0]) != want {
			t.Fatalf("%d observations make rows of %d, not %d", e.Observations, want, len(rows[0]))
		}
		worst := make([]float64, len(rows))
		for lane, got := range playTwice(e, rows) {
			for i, want := range rows[lane] {
				worst[lane] = max(worst[lane], math.Abs(got[i]-want)/(1+math.Abs(want)))
			}
		}
		// These are the errors after two steps, forces included.
		if slices.Sort(worst); !(worst[0] >= 0 && worst[len(worst)/2] < 1e-3 && worst[len(worst)-1] < 1e-2) {
			t.Errorf("the cases' errors are %.1g", worst)
		}
	})
}

func TestEpisodesStartAsGymnasiumsDo(t *testing.T) {
	const episodes = 4000
	eachCase(t, "starts", func(t *testing.T, e *envs.Environment, rows [][]float64) {
		starts := enginetest.Apply(slices.Repeat([][]float64{{0}}, episodes), func([]graph.Float) []graph.Float {
			random := graph.NewRandom(graph.Uint{}, program.LaneNumber(), graph.Uint{}, 0)
			return e.Simulator.Place(nil, envs.Use{}).Reset(graph.Uint{}, random)[:len(rows[0])]
		})
		for i, mean := range rows[0] {
			var sum, squares float64
			for _, start := range starts {
				sum, squares = sum+start[i]-mean, squares+(start[i]-mean)*(start[i]-mean)
			}
			deviation, want := math.Sqrt(squares/episodes), rows[1][i]
			if math.Abs(sum/episodes) > 0.09*want+1e-6 || math.Abs(deviation-want) > 0.06*want+1e-6 {
				t.Errorf("number %d is %v ± %v, not %v ± %v", i, mean+sum/episodes, deviation, mean, want)
			}
		}
	})
}

func TestAShoveAddsItsMomentum(t *testing.T) {
	e := must(envs.Lookup("Humanoid-v5"))
	s := e.Simulator.(*Simulator)
	model, impulse := s.Physics.Model, [3]float32{30, -20, 10}
	state := make([]float32, s.StateSize())
	for i, x := range model.Qpos0 {
		state[i] = float32(x + 0.3*math.Sin(float64(i)))
	}
	must(0, s.Shove(state, 6, impulse))

	// About the centre of mass, a body's momentum is m·v + ω × m·c.
	nq, nv := len(model.Qpos0), len(model.Dofs)
	x := enginetest.Apply([][]float64{{0}}, func([]graph.Float) []graph.Float {
		d := s.Physics.Reset(fold.Constants(state[:nq]), fold.Constants(state[nq:nq+nv]), mujoco.Unscaled)
		return slices.Concat(d.Velocities(), d.Inertias())
	})[0]
	for axis, want := range impulse {
		j, k, momentum := (axis+1)%3, (axis+2)%3, 0.0
		for body := range model.Bodies {
			v, inertia := x[6*body:], x[6*len(model.Bodies)+10*body:]
			momentum += inertia[9]*v[3+axis] + v[j]*inertia[6+k] - v[k]*inertia[6+j]
		}
		if math.Abs(momentum-float64(want)) > 0.01 {
			t.Errorf("axis %d has %v, not %v", axis, momentum, want)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	options := envs.Options{Open: func(path string) (fs.FS, string) { return mjcf.Builtin, path }}
	for _, c := range []struct{ id, args, want string }{
		{"Ant-v5", `{"main_body": "tail"}`, "main_body must be"},
		{"Ant-v5", `{"main_body": 14}`, "main_body must be"},
		{"Ant-v5", `{"healthy_z_range": [1, 0]}`, "lower bound first"},
		{"Ant-v5", `{"healthy_reward": "inf"}`, "must be finite"},
		{"Ant-v4", `{"include_cfrc_ext_in_observation": true}`, "not supported"},
		{"Hopper-v5", `{"frame_skip": 0}`, "from 1 to 1000"},
		{"Hopper-v5", `{"xml_file": "inverted_pendulum.xml"}`, "at least 3 degrees"},
		{"Reacher-v5", `{"xml_file": "swimmer.xml"}`, `a body named "fingertip"`},
		{"InvertedDoublePendulum-v5", `{"xml_file": "swimmer.xml"}`, "a site"},
		{"HumanoidStandup-v5", `{"uph_cost_weight": 2}`, "no effect"},
	} {
		d := policy.Definition{ID: c.id}
		must(0, json.Unmarshal([]byte(c.args), &d.Args))
		if _, err := envs.Make(d, options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %q", c.id, c.args, err, c.want)
		}
	}
}

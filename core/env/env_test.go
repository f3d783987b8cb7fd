package env

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/engine/enginetest"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func lookup(t *testing.T, id string) *Env {
	t.Helper()
	e, err := Lookup(id)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// step gives the next state, its observation, the reward and whether it is terminal, for each state followed by an action.
func step(e *Env, inputs [][]float64) [][]float64 {
	size, _ := e.Sizes()
	return enginetest.Apply(inputs, func(in []graph.Float) []graph.Float {
		next := e.Step(in[:size], in[size:], new(graph.Random))
		return slices.Concat(next.State, e.Observation(next.State), []graph.Float{next.Reward, next.Terminated.Float()})
	})
}

// sensitivity is how far each result moves when the state is off by a few roundings to float32. It matters for Acrobot, whose
// fastest cases turn by several radians in one step. The terminal flag gets no such allowance.
func sensitivity(e *Env, input []float64) []float64 {
	nudged := [][]float64{input}
	for i := range len(input) - 1 {
		nudged = append(nudged, slices.Clone(input))
		nudged[i+1][i] *= 1 - 0x1p-21
	}
	results := step(e, nudged)
	total := make([]float64, len(results[0]))
	for _, result := range results {
		for j := range len(total) - 1 {
			total[j] += min(math.Abs(result[j]-results[0][j]), 1e-3)
		}
	}
	return total
}

func TestStepsMatchGymnasium(t *testing.T) {
	for _, id := range []string{"CartPole-v1", "Pendulum-v1", "Acrobot-v1", "MountainCar-v0", "MountainCarContinuous-v0"} {
		t.Run(id, func(t *testing.T) {
			var file struct {
				MaxSteps    int `json:"max_episode_steps"`
				Transitions []struct {
					Case               string
					State, Observation []float64
					Next               []float64 `json:"next_state"`
					Action             any
					Reward             float64
					Terminated         bool
				}
			}
			data, err := os.ReadFile(sharedtest.Path(t, "envs/"+id+".json"))
			if err == nil {
				err = json.Unmarshal(data, &file)
			}
			if err != nil || len(file.Transitions) != 200 {
				t.Fatalf("%d transitions, %v", len(file.Transitions), err)
			}
			e := lookup(t, id)
			if e.MaxSteps != file.MaxSteps {
				t.Errorf("the limit is %d steps, want %d", e.MaxSteps, file.MaxSteps)
			}
			var inputs [][]float64
			for _, c := range file.Transitions {
				if list, ok := c.Action.([]any); ok {
					c.Action = list[0]
				}
				inputs = append(inputs, append(c.State, c.Action.(float64)))
			}
			for i, got := range step(e, inputs) {
				c := file.Transitions[i]
				want := slices.Concat(c.Next, c.Observation, []float64{c.Reward, map[bool]float64{true: 1}[c.Terminated]})
				for j, noise := range sensitivity(e, inputs[i]) {
					if math.Abs(got[j]-want[j]) > 1e-6*max(1, math.Abs(want[j]))+noise {
						t.Errorf("case %d (%s), number %d:\n got %v\nwant %v", i, c.Case, j, got, want)
					}
				}
			}
		})
	}
}

func TestPendulumV0MovesByTheUnlimitedSpeed(t *testing.T) {
	// Upright at full speed and torque, the speed would become 8 + 0.05·3·2.
	for id, want := range map[string]float64{"Pendulum-v0": 0.05 * 8.3, "Pendulum-v1": 0.05 * 8} {
		if got := step(lookup(t, id), [][]float64{{0, 8, 2}})[0]; math.Abs(got[0]-want) > 1e-6 || got[1] != 8 {
			t.Errorf("%s moved to %v at speed %v, want %v at 8", id, got[0], got[1], want)
		}
	}
}

func TestStartsFillTheirRanges(t *testing.T) {
	for id, want := range map[string][][2]float64{
		"CartPole-v1":    slices.Repeat([][2]float64{{-0.05, 0.05}}, 4),
		"Acrobot-v1":     slices.Repeat([][2]float64{{-0.1, 0.1}}, 4),
		"Pendulum-v1":    {{-math.Pi, math.Pi}, {-1, 1}},
		"MountainCar-v0": {{-0.6, -0.4}, {0, 0}},
	} {
		starts := enginetest.Apply(slices.Repeat([][]float64{{0}}, 2000), func([]graph.Float) []graph.Float {
			return lookup(t, id).Reset(graph.NewRandom(graph.ConstUint(1), program.LaneNumber(), graph.Uint{}, 0))
		})
		for i, bounds := range want {
			low, high := math.Inf(1), math.Inf(-1)
			for _, start := range starts {
				low, high = min(low, start[i]), max(high, start[i])
			}
			if slack := (bounds[1] - bounds[0]) / 100; low < bounds[0] || low > bounds[0]+slack || high > bounds[1] || high < bounds[1]-slack {
				t.Errorf("%s starts number %d from %v to %v, want %v", id, i, low, high, bounds)
			}
		}
	}
}

func TestRegisterNamesWhatIsWrong(t *testing.T) {
	for _, id := range IDs() {
		if err := lookup(t, id).check(); err != nil {
			t.Errorf("%s: %v", id, err)
		}
	}
	for want, spoil := range map[string]func(*Env){
		"already registered":        func(*Env) {},
		"positive MaxSteps":         func(e *Env) { e.MaxSteps = 0 },
		"either Discrete":           func(e *Env) { e.Actions.Discrete = 2 },
		"Low below High":            func(e *Env) { e.Actions.High = []float64{-3} },
		"3 numbers after Reset":     func(e *Env) { e.Reset = uniformStart(1, 1, 1) },
		"1 metrics and Step report": func(e *Env) { e.Metrics = []Metric{{Name: "height"}} },
	} {
		e := lookup(t, "Pendulum-v1")
		spoil(e)
		if err := Register(*e); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Lookup("Pong-v5"); err == nil || !strings.Contains(err.Error(), "CartPole-v1") {
		t.Errorf("an unknown environment gave %v", err)
	}
}

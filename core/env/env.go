// Package env defines environments. Each is written once, as functions over traced values (see package graph), and then trains
// and evaluates on every back end.
package env

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/rollscope/rollscope/core/graph"
)

// Env is an environment. Its functions are called while a program is traced, not at each step, and must keep no state.
type Env struct {
	ID      string // such as "CartPole-v1"
	Actions Actions
	// ObservationLow and ObservationHigh, if given, bound what the agent sees. They only help to recognise other programs' policies.
	ObservationLow, ObservationHigh []float64
	// MaxSteps is the time limit. An episode that reaches it is truncated, which is not the same as terminated.
	MaxSteps int
	// Metrics are what Step reports besides the reward.
	Metrics []Metric

	// Reset draws the state from which an episode starts.
	Reset func(random *graph.Random) []graph.Float
	// Observe gives what the agent sees of a state. If it is nil, the agent sees the state itself.
	Observe func(state []graph.Float) []graph.Float
	// Step applies an action: the number of a discrete one, or a value within bounds for each dimension.
	Step func(state, action []graph.Float, random *graph.Random) Transition
}

// Actions is an action space: either Discrete choices, numbered from 0, or the box from Low to High.
type Actions struct {
	Discrete  int
	Low, High []float64
}

// Size is how many numbers make up an action.
func (a Actions) Size() int { return max(1, len(a.Low)) }

// Metric is a quantity that evaluations report as eval/episode_<Name>: its sum over an episode or, if Averaged, its mean.
type Metric struct {
	Name     string
	Averaged bool
}

// Transition is the outcome of one step.
type Transition struct {
	State      []graph.Float
	Reward     graph.Float
	Terminated graph.Bool
	Metrics    []graph.Float // one for each of Env.Metrics
}

// Observation is what the agent sees of state.
func (e *Env) Observation(state []graph.Float) []graph.Float {
	if e.Observe == nil {
		return state
	}
	return e.Observe(state)
}

// Sizes are the lengths of a state and of an observation.
func (e *Env) Sizes() (state, observation int) {
	start := e.Reset(new(graph.Random))
	return len(start), len(e.Observation(start))
}

func (e *Env) check() error {
	a := e.Actions
	switch {
	case e.ID == "" || e.Reset == nil || e.Step == nil || e.MaxSteps < 1:
		return errors.New("it needs an ID, Reset, Step and a positive MaxSteps")
	case a.Discrete < 0 || len(a.Low) != len(a.High) || (a.Discrete > 0) == (len(a.Low) > 0):
		return errors.New("its Actions need either Discrete, or Low and High of one length")
	}
	for i, low := range a.Low {
		if width := a.High[i] - low; !(width > 0) || math.IsInf(width, 0) {
			return fmt.Errorf("action %d needs finite bounds, with Low below High", i)
		}
	}
	size, seen := e.Sizes()
	switch t := e.Step(e.Reset(new(graph.Random)), make([]graph.Float, a.Size()), new(graph.Random)); {
	case seen == 0:
		return errors.New("its observation is empty")
	case len(e.ObservationLow) != len(e.ObservationHigh) || e.ObservationLow != nil && len(e.ObservationLow) != seen:
		return fmt.Errorf("ObservationLow and ObservationHigh need a number for each of the %d that are observed", seen)
	case len(t.State) != size:
		return fmt.Errorf("a state has %d numbers after Reset and %d after Step", size, len(t.State))
	case len(t.Metrics) != len(e.Metrics):
		return fmt.Errorf("it declares %d metrics and Step reports %d", len(e.Metrics), len(t.Metrics))
	}
	return nil
}

var (
	registryLock sync.RWMutex
	registry     = byID(
		cartPole("CartPole-v0", 200), cartPole("CartPole-v1", 500), pendulum("Pendulum-v0", false), pendulum("Pendulum-v1", true),
		acrobot(), mountainCar(), mountainCarContinuous(),
	)
)

func byID(all ...Env) map[string]Env {
	byID := map[string]Env{}
	for _, e := range all {
		byID[e.ID] = e
	}
	return byID
}

// Register makes an environment known to specs, policies and commands. It refuses a malformed one and an ID that is taken.
func Register(e Env) error {
	if err := e.check(); err != nil {
		return fmt.Errorf("cannot register the environment %q: %w", e.ID, err)
	}
	registryLock.Lock()
	defer registryLock.Unlock()
	if _, taken := registry[e.ID]; taken {
		return fmt.Errorf("the environment %q is already registered", e.ID)
	}
	registry[e.ID] = e
	return nil
}

// IDs lists the registered environments in alphabetical order.
func IDs() []string {
	registryLock.RLock()
	defer registryLock.RUnlock()
	return slices.Sorted(maps.Keys(registry))
}

// Lookup finds an environment. The error for an unknown one lists those there are.
func Lookup(id string) (*Env, error) {
	registryLock.RLock()
	e, ok := registry[id]
	registryLock.RUnlock()
	if !ok {
		return nil, fmt.Errorf("unknown environment %q; the environments are %s", id, strings.Join(IDs(), ", "))
	}
	return &e, nil
}

// uniformStart draws each number of the state from within ± its bound.
func uniformStart(bounds ...float64) func(*graph.Random) []graph.Float {
	return func(random *graph.Random) []graph.Float {
		state := make([]graph.Float, len(bounds))
		for i, bound := range bounds {
			state[i] = random.Uniform(-bound, bound)
		}
		return state
	}
}

// within holds x between −bound and bound.
func within(x graph.Float, bound float64) graph.Float {
	return x.Clamp(graph.Const(-bound), graph.Const(bound))
}

// wrap is the same angle, between −π and π.
func wrap(angle graph.Float) graph.Float {
	return angle.Sub(angle.Times(1 / (2 * math.Pi)).Plus(0.5).Floor().Times(2 * math.Pi))
}

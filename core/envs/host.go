package envs

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/policy"
)

// OperationsPerSecond is roughly what one core does. It puts a measured time on the scale of Simulator.StepCost.
const OperationsPerSecond = 1e11

// A Host has environments that cannot be compiled, such as Gymnasium's. Its methods may be called at once from any goroutine.
type Host interface {
	// IDs are those that it lists. It may have others.
	IDs() []string
	// Check refuses an ID that it does not have.
	Check(id string) error
	Describe(d policy.Definition) (Description, error)
	// Open gives copies of an environment that it has described. Each is made when it is first reset.
	Open(d policy.Definition, use Use) (Copies, error)
}

// Description is all that it takes to trace a program for a host's environment. docs/reference/protocol.md gives its fields.
type Description struct {
	Observations int       `json:"observations"`
	Discrete     int       `json:"discrete,omitempty"`
	Low          []float64 `json:"low,omitempty"`
	High         []float64 `json:"high,omitempty"`
	MaxSteps     int       `json:"max_steps"` // 0 if it has no time limit
	StepSeconds  float64   `json:"step_seconds"`
	Batch        int       `json:"batch"`
	Processes    int       `json:"-"` // that can share the batch here
	Unpaired     bool      `json:"unpaired,omitempty"`
	FirstAction  int       `json:"first_action,omitempty"` // the start of a discrete space
}

// Check refuses what no program could be traced for.
func (d Description) Check() error {
	const maxObservations, maxActions = 32_768, 4096 // which bound the code that is compiled for a step
	switch actions := max(d.Discrete, len(d.Low)); {
	case d.Observations > maxObservations || actions > maxActions:
		return fmt.Errorf("it has %d observations and %d actions, and the limits are %d and %d", d.Observations, actions, maxObservations, maxActions)
	case d.Observations < 1:
		return errors.New("its observation is empty")
	case d.Discrete < 0 || len(d.Low) != len(d.High) || (d.Discrete > 0) == (len(d.Low) > 0):
		return errors.New("it has no actions")
	case d.MaxSteps < 0 || d.StepSeconds < 0 || d.Batch < 0:
		return errors.New("its time limit or its speed is negative")
	}
	for i, low := range d.Low {
		if low > d.High[i] {
			return fmt.Errorf("the bounds of action %d are the wrong way round", i)
		}
	}
	return nil
}

// A Frame is a picture of an environment.
type Frame struct {
	Width, Height int
	RGB           []byte // row after row; it lasts only for the call that gives it
	PerSecond     float64
}

// An Episode is one that a copy is to begin.
type Episode struct {
	Copy         int
	Number, Seed uint32
}

// The fields of a step's outcome, which the observation follows. The two flags are 0 or 1.
const (
	RewardField = iota
	TerminatedField
	TruncatedField
	OutcomeFields
)

// Copies are instances of one environment, numbered from 0. They serve one goroutine at a time, and what they return lasts until
// the next call.
type Copies interface {
	// Reset returns the first observations, one after another.
	Reset(episodes []Episode) ([]float32, error)
	// Step gives each of some copies an action, and returns their outcomes likewise.
	Step(copies []int, actions []float32) ([]float32, error)
	Close()
}

var host atomic.Pointer[Host]

// SetHost has h, which may be nil, answer for the IDs that are not built in. It returns the host that did so until now.
func SetHost(h Host) Host {
	if previous := host.Swap(&h); previous != nil {
		return *previous
	}
	return nil
}

// CurrentHost is that of the last SetHost, or nil.
func CurrentHost() Host {
	if h := host.Load(); h != nil {
		return *h
	}
	return nil
}

// assumedLimit ends the episodes of an environment that has no time limit.
const assumedLimit = 10_000

func hostMaker(h Host, id string) Maker {
	return Maker{ID: id, AnyKeyword: true, Score: Return, Make: func(in *Input) (*Environment, error) {
		d := policy.Definition{ID: id, Args: in.stored()}
		delete(d.Args, timeLimitKey) // Use has it
		about, err := h.Describe(d)
		if err != nil {
			return nil, err
		}
		e := &Environment{
			Observations: about.Observations, Actions: env.Actions{Discrete: about.Discrete, Low: about.Low, High: about.High},
			MaxSteps: cmp.Or(about.MaxSteps, assumedLimit), External: true, Unpaired: about.Unpaired, Batch: about.Batch,
			Processes:   about.Processes,
			FirstAction: about.FirstAction, Simulator: &external{about, h, d},
		}
		if about.MaxSteps == 0 && !in.Given(timeLimitKey) {
			e.Notices = append(e.Notices, fmt.Sprintf("%s has no time limit, so by default an episode is cut at %d steps", id, assumedLimit))
		}
		if about.Unpaired {
			e.Notices = append(e.Notices, id+" does not repeat an episode from its seed, so results vary from run to run and policies "+
				"are compared by unpaired tests. It should draw its random numbers from self.np_random, and keep nothing across resets")
		}
		return e, nil
	}}
}

package envs

import (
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

// Description is all that it takes to trace a program for a host's environment. docs/protocol.md gives its fields.
type Description struct {
	Observations int       `json:"observations"`
	Discrete     int       `json:"discrete,omitempty"`
	Low          []float64 `json:"low,omitempty"`
	High         []float64 `json:"high,omitempty"`
	MaxSteps     int       `json:"max_steps"`
	StepSeconds  float64   `json:"step_seconds"`
	Batch        int       `json:"batch"`
	Unpaired     bool      `json:"unpaired,omitempty"`
	Notices      []string  `json:"notices,omitempty"`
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

func hostMaker(h Host, id string) Maker {
	return Maker{ID: id, AnyKeyword: true, Score: Return, Make: func(in *Input) (*Environment, error) {
		d := policy.Definition{ID: id, Args: in.stored()}
		delete(d.Args, timeLimitKey) // Use has it
		about, err := h.Describe(d)
		if err != nil {
			return nil, err
		}
		return &Environment{
			Observations: about.Observations, Actions: env.Actions{Discrete: about.Discrete, Low: about.Low, High: about.High},
			MaxSteps: about.MaxSteps, External: true, Unpaired: about.Unpaired, Batch: about.Batch, Notices: about.Notices,
			Simulator: &external{about, h, d},
		}, nil
	}}
}

// Package envs is the one view of an environment that training, evaluation, racing and replay share. Behind it stand the
// environments of package env, whose step is one traced function; compiled simulations, whose step is part of a kernel; and a
// Host's, whose step is a call from the kernel.
//
// Its names are not promised from one release to the next.
package envs

import (
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
)

// Environment describes an environment. All but Simulator holds wherever its steps are taken.
type Environment struct {
	// Definition is the stored form, from which Make gives the same environment again.
	policy.Definition

	Observations int // how many numbers the agent sees
	// ObservationLow and ObservationHigh bound them, or are nil if no bounds are stated.
	ObservationLow, ObservationHigh []float64

	Actions  env.Actions
	MaxSteps int          // the time limit
	Metrics  []env.Metric // what a step reports besides the reward
	Score    Score
	// StartAction, unless nil, holds the state from which episodes start. A new policy's continuous actions are around it.
	StartAction []float64
	// Factors are the parameters that each episode draws at random. The Dynamics of an environment that has any is Randomised.
	Factors []Factor

	// External is set if the steps are taken outside the program. Their state then cannot be saved, nor a browser replay them.
	External bool
	// FirstAction is what an External environment calls the discrete action that is 0 here.
	FirstAction int
	// Unpaired is set if a seed does not fix an episode, so that two policies never meet the same one.
	Unpaired bool
	// Batch, unless it is 0, is the most episodes that are worth having in flight.
	Batch int
	// Processes is how many can share that batch.
	Processes int
	// Notices go with every result.
	Notices []string

	Simulator Simulator
}

// A Factor is a parameter that is drawn uniformly from a range, as in domain randomisation.
type Factor struct {
	Name      string
	Low, High float64
}

// Score is the metric that ranks policies.
type Score struct {
	Metric    string // "reward", or one of the environment's own
	Label     string // for an axis
	Direction policy.Direction
}

// Return is the score of most environments.
var Return = Score{Metric: "reward", Label: "mean return", Direction: policy.Higher}

// A Simulator takes an environment's steps inside a compiled program.
type Simulator interface {
	// StateSize is how many numbers an episode carries from one step to the next.
	StateSize() int
	// StepCost is a rough count of the operations in a typical step. It sizes work, and changes no result.
	StepCost() int
	// Place adds to a program the buffers that the environment needs for a use.
	Place(b *program.Builder, use Use) Dynamics
}

// Use is what a program does with an environment.
type Use struct {
	MaxSteps int  // in an episode
	Training bool // it learns from the rewards, and does not score
	// OneProcess keeps an External environment's copies together, since other evaluators use the other cores.
	OneProcess bool
	// Film, unless it is nil, is shown lane 0 after each reset and step. Only an External environment renders.
	Film func(Frame) error
}

// Dynamics traces an environment in the program in which it was placed. That program is loaded with hosted.Load.
type Dynamics interface {
	// Upload fills the environment's own buffers, once the program is loaded.
	Upload(m ir.Machine) error
	// Reset gives the state from which an episode starts. In training, episode means nothing. BeforeReset precedes its stage.
	Reset(episode graph.Uint, random *graph.Random) []graph.Float
	// Observe gives what the agent sees of a state.
	Observe(state []graph.Float) []graph.Float
	// Step adds one step to a kernel, inside at most two loops, and leaves the views that it is given as they are. An action is
	// within its bounds. live is one Bool row: what the step gives for other lanes is thrown away, and their state may be anything.
	// The transition is read in the very next stage.
	Step(k *program.Body, state, action, live program.View, random *graph.Random) Transition
}

// Transition is the outcome of one step.
type Transition struct {
	env.Transition
	// BlewUp holds where the simulation became unstable. The episode then ends in the state from before the step, with no
	// reward or metric for it, so the rest of the transition may be NaN.
	BlewUp graph.Bool
	// Truncated holds where the environment cuts the episode short, as a time limit does.
	Truncated graph.Bool
}

// A Simulator may also be one of these.
type (
	// Limited is one whose memory grows with the time limit.
	Limited interface {
		CheckLength(steps int) error
	}
	// Scripted is one whose episodes start from a list of states, and draw no random numbers.
	Scripted interface {
		// DistinctEpisodes is how many greedy episodes differ, taking at most so many for each motion.
		DistinctEpisodes(most int64) int64
		// StepsToShow is how long someone watches an episode by default, from 1 to most.
		StepsToShow(episode uint32, most int) (int, error)
	}
	// Recorder is one whose files of states have a layout of their own.
	Recorder interface {
		Record(state []float32) []float32
	}
	// Shover is one whose bodies can be pushed.
	Shover interface {
		// Shove gives one body an impulse, in newton seconds on world axes, by changing state.
		Shove(state []float32, body int, impulse [3]float32) error
	}
)

// Follower is Dynamics whose state includes its place on a reference.
type Follower interface {
	// Split gives the state of what moves, and the one that it should be in.
	Split(state []float32) (own, reference []float32)
}

// Randomised is Dynamics whose state includes its episode's factors.
type Randomised interface {
	Factors(state []graph.Float) []graph.Float
}

// ActionCount is how many discrete actions there are, or how many numbers make up a continuous one.
func (e *Environment) ActionCount() int { return e.Actions.Discrete + len(e.Actions.Low) }

// UnboundedAction is the first continuous action that lacks a bound, or -1. Such bounds may be given as the largest float32.
func (e *Environment) UnboundedAction() int {
	for i, low := range e.Actions.Low {
		if max(-low, e.Actions.High[i], e.Actions.High[i]-low) >= math.MaxFloat32 {
			return i
		}
	}
	return -1
}

// CheckLength refuses a time limit for which the environment has no room.
func (e *Environment) CheckLength(steps int) error {
	if limited, ok := Part[Limited](e.Simulator); ok {
		return limited.CheckLength(steps)
	}
	return nil
}

// DistinctEpisodes is how many greedy episodes are worth playing, where so many would be of an environment that starts at random.
func (e *Environment) DistinctEpisodes(most int64) int64 {
	if scripted, ok := Part[Scripted](e.Simulator); ok {
		return scripted.DistinctEpisodes(most)
	}
	return most
}

// Record lays out a state for a file.
func (e *Environment) Record(state []float32) []float32 {
	if recorder, ok := Part[Recorder](e.Simulator); ok {
		return recorder.Record(state)
	}
	return state
}

package envs

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/graph"
)

// plainMaker makes an environment of package env, which takes no keywords.
func plainMaker(e *env.Env) Maker {
	return Maker{ID: e.ID, Score: Return, Make: func(*Input) (*Environment, error) {
		state, observations := e.Sizes()
		return &Environment{
			Observations: observations, ObservationLow: e.ObservationLow, ObservationHigh: e.ObservationHigh,
			Actions: e.Actions, MaxSteps: e.MaxSteps, Metrics: e.Metrics, Simulator: plain{e, state},
		}, nil
	}}
}

// plain is the Simulator and the Dynamics of an environment whose step is one traced function.
type plain struct {
	env       *env.Env
	stateSize int
}

func (p plain) StateSize() int                       { return p.stateSize }
func (p plain) StepCost() int                        { return 300 }
func (p plain) Place(*program.Builder, Use) Dynamics { return p }
func (p plain) Upload(ir.Machine) error              { return nil }

func (p plain) Reset(_ graph.Uint, random *graph.Random) []graph.Float { return p.env.Reset(random) }

func (p plain) Observe(state []graph.Float) []graph.Float { return p.env.Observation(state) }

func (p plain) Step(_ *program.Body, state, action, _ program.View, random *graph.Random) Transition {
	return Transition{Transition: p.env.Step(state.Floats(), action.Floats(), random)}
}

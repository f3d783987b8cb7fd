package mujoco

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// The limits of a rollout.
const (
	MaxTimeSteps     = 1000        // for which a control is held
	MaxRolloutValues = 250_000_000 // in its result
)

// Rollout plays sequences of controls open loop, as mujoco.rollout does.
type Rollout struct {
	States    []float32 // [sequence][qpos, qvel]
	Controls  []float32 // [sequence][step][actuator]
	Steps     int       // controls in each sequence
	TimeSteps int       // for which each is held
}

// rolloutProgram advances one sequence in each lane by one control.
type rolloutProgram struct {
	program.Builder
	state, ctrl program.View
	step        *ir.Kernel
}

func (s *Simulator) newRolloutProgram(blocks, timeSteps int) *rolloutProgram {
	p := &rolloutProgram{}
	p.state, p.ctrl = p.Records("state", blocks, s.StateSize()), p.Records("ctrl", blocks, max(1, len(s.Model.Actuators)))
	p.step = p.Kernel("step", blocks, func(k *program.Body) {
		before := s.Load(p.state.Floats())
		after := s.Step(&p.Builder, k, before, p.ctrl.Floats(), timeSteps, before.Unstable().Not())
		k.Stage(func(stage *program.Stage) {
			lost := slices.Repeat([]scalar{graph.Const(math.NaN())}, p.state.Len)
			stage.Set(p.state, chooseAll(after.Unstable(), lost, after.State())...)
		})
	})
	return p
}

// Rollout returns the state after each control, as [sequence][step][qpos, qvel]. A sequence that blows up is NaN from there on.
// The simulator must keep nothing besides qpos and qvel.
func (s *Simulator) Rollout(ctx context.Context, backend ir.Backend, r Rollout) (states []float32, err error) {
	width, nu := s.StateSize(), len(s.Model.Actuators)
	sequences := len(r.States) / width
	batch := min(sequences, backend.Info().Lanes)
	p := s.newRolloutProgram(ir.Blocks(batch), r.TimeSteps)
	machine, err := backend.Load(p.Program())
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, machine.Close()) }()

	states = make([]float32, len(r.States)*r.Steps)
	state, ctrl := make([]float32, p.state.Buffer.Words), make([]float32, p.ctrl.Buffer.Words)
	for first := 0; first < sequences; first += batch {
		lanes := min(batch, sequences-first)
		for i := copy(state, r.States[first*width:(first+lanes)*width]); i < len(state); i++ {
			state[i] = float32(math.NaN()) // so that spare lanes are not live
		}
		if err := machine.Write(p.state.Buffer, 0, ir.Words(state)); err != nil {
			return nil, err
		}
		for step := range r.Steps {
			for lane := range lanes {
				copy(ctrl[lane*nu:(lane+1)*nu], r.Controls[((first+lane)*r.Steps+step)*nu:])
			}
			if err := errors.Join(ctx.Err(), p.advance(machine, lanes, ctrl, state)); err != nil {
				return nil, err
			}
			for lane := range lanes {
				copy(states[((first+lane)*r.Steps+step)*width:], state[lane*width:(lane+1)*width])
			}
		}
	}
	return states, nil
}

func (p *rolloutProgram) advance(m ir.Machine, lanes int, ctrl, state []float32) error {
	if err := m.Write(p.ctrl.Buffer, 0, ir.Words(ctrl)); err != nil {
		return err
	}
	if err := m.Run(p.step, ir.Blocks(lanes)); err != nil {
		return err
	}
	return m.Read(p.state.Buffer, 0, ir.Words(state))
}

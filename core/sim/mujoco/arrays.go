package mujoco

import (
	"fmt"
	"math"

	"github.com/rollscope/rollscope/core/format/npy"
)

// NewRollout takes states as [N, nq + nv] and controls as [N, T, nu]. As in mujoco.rollout, either may instead have one sequence,
// with or without its first axis, which then serves for all.
func (s *Simulator) NewRollout(states, controls *npy.Array, timeSteps int) (r Rollout, err error) {
	nq, nv, nu := len(s.Model.Qpos0), len(s.Model.Dofs), len(s.Model.Actuators)
	if len(states.Shape) == 1 {
		states = states.Repeated(1)
	}
	if len(controls.Shape) == 2 {
		controls = controls.Repeated(1)
	}
	switch {
	case len(states.Shape) != 2 || states.Shape[1] != nq+nv:
		return r, fmt.Errorf("the states must have the shape [N, %d], for %d of qpos and %d of qvel with no time, not %s", nq+nv, nq, nv, states)
	case len(controls.Shape) != 3 || controls.Shape[2] != nu:
		return r, fmt.Errorf("the controls must have the shape [N, T, %d], not %s", nu, controls)
	case states.Shape[0] != controls.Shape[0] && min(states.Shape[0], controls.Shape[0]) != 1:
		return r, fmt.Errorf("there are %d states and %d sequences of controls", states.Shape[0], controls.Shape[0])
	case timeSteps < 1 || timeSteps > MaxTimeSteps:
		return r, fmt.Errorf("a control can be held for 1 to %d time steps, not %d", MaxTimeSteps, timeSteps)
	}
	sequences := max(states.Shape[0], controls.Shape[0])
	r.Steps, r.TimeSteps = controls.Shape[1], timeSteps
	if float64(sequences)*float64(r.Steps)*float64(max(nq+nv, nu)) > MaxRolloutValues {
		return r, fmt.Errorf("%d sequences of %d steps are over the limit of %d numbers: simulate fewer or shorter ones", sequences, r.Steps, MaxRolloutValues)
	}

	r.States, r.Controls = make([]float32, 0, sequences*(nq+nv)), make([]float32, 0, sequences*r.Steps*nu)
	for n := range sequences {
		for i := range nq + nv {
			r.States = append(r.States, float32(states.At(n%states.Shape[0], i)))
		}
		for step := range r.Steps {
			for i := range nu {
				r.Controls = append(r.Controls, float32(controls.At(n%controls.Shape[0], step, i)))
			}
		}
	}
	for name, values := range map[string][]float32{"state": r.States, "controls": r.Controls} {
		for i, x := range values {
			if !(math.Abs(float64(x)) <= math.MaxFloat32) {
				return r, fmt.Errorf("sequence %d has NaN or an infinity in its %s", i/(len(values)/sequences), name)
			}
		}
	}
	return r, nil
}

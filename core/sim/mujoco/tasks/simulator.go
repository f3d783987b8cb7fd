package tasks

import (
	"fmt"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
	"github.com/rollscope/rollscope/core/sim/mujoco"
	"github.com/rollscope/rollscope/core/sim/scene"
)

// Simulator is the envs.Simulator of a task.
type Simulator struct {
	Physics   *mujoco.Simulator
	rules     rules
	variation variation
	frameSkip int
}

// StateSize implements envs.Simulator.
func (s *Simulator) StateSize() int { return s.Physics.StateSize() }

// StepCost implements envs.Simulator.
func (s *Simulator) StepCost() int { return s.frameSkip * s.Physics.Cost() }

// Place implements envs.Simulator.
func (s *Simulator) Place(b *program.Builder, _ envs.Use) envs.Dynamics { return dynamics{s, b} }

// Record implements envs.Recorder. A file holds qpos and qvel.
func (s *Simulator) Record(state []float32) []float32 {
	return state[:len(s.Physics.Model.Qpos0)+len(s.Physics.Model.Dofs)]
}

// Scene implements envs.Drawable.
func (s *Simulator) Scene() *scene.Scene { return s.Physics.Scene() }

// StepSeconds implements envs.Drawable.
func (s *Simulator) StepSeconds() float64 {
	return float64(s.frameSkip) * s.Physics.Model.Option.Timestep
}

// Pose implements envs.Drawable.
func (s *Simulator) Pose(state []graph.Float) []graph.Float { return s.Physics.Pose(state) }

// Shove implements envs.Shover. Its inputs are constants, so tracing it computes it.
func (s *Simulator) Shove(state []float32, body int, impulse [3]float32) error {
	model := s.Physics.Model
	if body < 0 || body >= len(model.Bodies) {
		return fmt.Errorf("the model has no body %d", body)
	}
	for i, v := range s.Physics.Load(fold.Constants(state)).Shove(body, mujoco.Vec(fold.Constants(impulse[:]))) {
		state[len(model.Qpos0)+i] = float32(fold.Value(v))
	}
	return nil
}

type dynamics struct {
	*Simulator
	builder *program.Builder
}

func (dynamics) Upload(ir.Machine) error { return nil }

func (d dynamics) Reset(_ graph.Uint, random *graph.Random) []graph.Float {
	qpos, qvel := d.rules.reset(random)
	return d.Physics.Reset(qpos, qvel, d.variation.draw(random)).State()
}

func (d dynamics) Observe(state []graph.Float) []graph.Float {
	return d.rules.observe(d.Physics.Load(state))
}

// Factors implements envs.Randomised.
func (d dynamics) Factors(state []graph.Float) []graph.Float {
	return d.variation.values(d.Physics.Load(state).Scales())
}

func (d dynamics) Step(k *program.Body, state, action, live program.View, _ *graph.Random) (t envs.Transition) {
	s := step{before: d.Physics.Load(state.Floats()), action: action.Floats()}
	s.after = d.Physics.Step(d.builder, k, s.before, s.action, d.frameSkip, live.Bool(0))
	t.State, t.BlewUp = s.after.State(), s.after.Unstable()
	for _, term := range d.rules.terms {
		t.Metrics = append(t.Metrics, term.value(s))
	}
	t.Reward = graph.Sum(t.Metrics...)
	if d.rules.terminated != nil {
		t.Terminated = d.rules.terminated(s.after)
	}
	return t
}

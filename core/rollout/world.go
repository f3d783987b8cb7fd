package rollout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// findEnv looks up an environment for a policy. That of a policy which mimics is made from its task, and has no functions.
func findEnv(id string, p *policy.Policy) (*env.Env, error) {
	switch mimics := p.Task != nil; {
	case mimics != (id == policy.MimicEnv):
		if _, err := env.Lookup(id); err != nil && id != policy.MimicEnv {
			return nil, err
		}
		return nil, fmt.Errorf("a policy for %s cannot act in %s", p.Env, id)
	case mimics:
		if err := mimic.Fits(p); err != nil {
			return nil, err
		}
		actions := p.Task.Character.Actions()
		return &env.Env{
			ID: id, MaxSteps: mimic.DefaultLength(p.Task), Metrics: mimic.Metrics(p.Encoder != nil),
			Actions: env.Actions{Low: slices.Repeat([]float64{-1}, actions), High: slices.Repeat([]float64{1}, actions)},
		}, nil
	}
	return env.Lookup(id)
}

// world is an environment and a policy in it, as an unroll traces them.
type world interface {
	stateRows() int
	upload(m ir.Machine, policy *policy.Policy) error
	reset(episode graph.Uint, random *graph.Random) []graph.Float
	// act sets action, and returns the latent that led to it, if any.
	act(k *program.Body, action, state program.View, noise *graph.Random) []graph.Float
	// step leaves state as it is.
	step(k *program.Body, state, action program.View, random *graph.Random) env.Transition
}

func newWorld(b *program.Builder, policy *policy.Policy, e *env.Env, length int) world {
	if policy.Task != nil {
		return &mimicWorld{builder: b, actor: mimic.NewActor(b, policy), references: mimic.NewReferences(b, policy.Task, length)}
	}
	return plainWorld{b, e, nn.NewActor(b, policy, e)}
}

// plainWorld is a registered environment, whose step is one stage.
type plainWorld struct {
	builder *program.Builder
	env     *env.Env
	actor   nn.Actor
}

func (w plainWorld) stateRows() int {
	rows, _ := w.env.Sizes()
	return rows
}

func (w plainWorld) upload(m ir.Machine, policy *policy.Policy) error {
	return w.actor.Upload(m, policy)
}

func (w plainWorld) reset(_ graph.Uint, random *graph.Random) []graph.Float {
	return w.env.Reset(random)
}

func (w plainWorld) act(k *program.Body, action, state program.View, noise *graph.Random) []graph.Float {
	w.actor.Act(w.builder, k, action, state, noise)
	return nil
}

func (w plainWorld) step(_ *program.Body, state, action program.View, random *graph.Random) env.Transition {
	return w.env.Step(state.Floats(), action.Floats(), random)
}

// mimicWorld is a character that follows its references. Its episodes never terminate.
type mimicWorld struct {
	builder    *program.Builder
	actor      *mimic.Actor
	references *mimic.References
	decision   mimic.Decision
}

func (w *mimicWorld) stateRows() int { return mimic.Rows(w.references.Task) }

func (w *mimicWorld) upload(m ir.Machine, policy *policy.Policy) error {
	return cmp.Or(w.actor.Upload(m, policy), w.references.Upload(m))
}

func (w *mimicWorld) reset(episode graph.Uint, _ *graph.Random) []graph.Float {
	cursor := w.references.Start(episode)
	return append(slices.Clone(w.references.At(cursor).State), cursor)
}

func (w *mimicWorld) act(k *program.Body, action, state program.View, noise *graph.Random) []graph.Float {
	w.decision = w.actor.Act(w.builder, k, w.references, action, state, noise)
	return w.decision.Latent
}

func (w *mimicWorld) step(k *program.Body, state, action program.View, _ *graph.Random) env.Transition {
	moved, encoder := w.builder.Scratch("moved", ir.Float, state.Len), w.decision.Latent != nil
	k.Copy(moved, state)
	o := w.references.Step(w.builder, k, moved, action)
	return env.Transition{State: o.Next(graph.Bool{}), Reward: o.Reward(encoder), Metrics: o.Metrics(encoder, w.decision.Divergence)}
}

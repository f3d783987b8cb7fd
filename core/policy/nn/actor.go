package nn

import (
	"cmp"
	"fmt"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
)

// Fits reports why a policy cannot act in an environment.
func Fits(p *policy.Policy, e *env.Env) error {
	_, hidden := FindActivation(p.Activation)
	_, output := FindActivation(p.OutputActivation)
	if err := cmp.Or(p.Check(), hidden, output); err != nil {
		return err
	}
	var outputs int
	switch p.Head {
	case policy.Categorical, policy.Argmax:
		if outputs = e.Actions.Discrete; outputs == 0 {
			return fmt.Errorf("the policy picks discrete actions, and those of %s are continuous", e.ID)
		}
	case policy.Normal, policy.TanhNormal:
		if outputs = 2 * len(e.Actions.Low); outputs == 0 {
			return fmt.Errorf("the policy picks continuous actions, and those of %s are discrete", e.ID)
		}
	default:
		return fmt.Errorf("the policy has the unknown head %q", p.Head)
	}
	if _, inputs := e.Sizes(); p.Layers[0].In != inputs || p.Normaliser != nil && len(p.Normaliser.Mean) != inputs || p.Layers[len(p.Layers)-1].Out != outputs {
		return fmt.Errorf("the policy's network is %s, and %s needs %d inputs and %d outputs", p.Network(), e.ID, inputs, outputs)
	}
	return nil
}

// Actor is a stored policy's place in a program. Its buffers take any policy with the same Signature.
type Actor struct {
	policy     *policy.Policy
	env        *env.Env
	parameters Parameters
	normaliser Normaliser
}

// Signature is all of a policy that its program depends on.
func Signature(p *policy.Policy) string {
	signature := fmt.Sprint(p.Network(), "/", p.OutputActivation, "/", p.Head, p.Rescale, p.Normaliser != nil)
	if p.Encoder != nil {
		signature += fmt.Sprint(Shapes(p.Encoder.Layers), p.Encoder.Normaliser != nil)
	}
	return signature
}

// NewActor places a policy that Fits.
func NewActor(b *program.Builder, p *policy.Policy, e *env.Env) Actor {
	a := Actor{policy: p, env: e, parameters: Allocate(b, "policy", Shapes(p.Layers))}
	if p.Normaliser != nil {
		a.normaliser = NewNormaliser(b, p.Layers[0].In)
	}
	return a
}

// Upload sets the weights.
func (a Actor) Upload(m ir.Machine, p *policy.Policy) error {
	if p.Normaliser != nil {
		if err := a.normaliser.Upload(m, p.Normaliser); err != nil {
			return err
		}
	}
	return a.parameters.Upload(m, p.Layers)
}

// Act sets action to what the policy does in state: a sample if random is not nil, and otherwise the likeliest action.
func (a Actor) Act(b *program.Builder, k *program.Body, action, state program.View, random *graph.Random) {
	in := b.Scratch("observation", ir.Float, a.parameters.Layers[0].In)
	k.Stage(func(s *program.Stage) { s.Set(in, a.normaliser.Apply(a.env.Observation(state.Floats()))...) })
	network := Network{Layers: a.parameters.Layers}
	network.Hidden, _ = FindActivation(a.policy.Activation)
	network.Output, _ = FindActivation(a.policy.OutputActivation)
	outputs := network.Apply(b, k, in).Floats()

	var d Distribution = Categorical(outputs)
	if a.env.Actions.Discrete == 0 {
		d = NewNormal(outputs, LogStdFloor)
	}
	chosen := d.Mode()
	if random != nil && a.policy.Head != policy.Argmax {
		chosen = d.Sample(random)
	}
	if a.policy.Head == policy.TanhNormal {
		for i := range chosen {
			chosen[i] = chosen[i].Tanh()
		}
	}
	k.Stage(func(s *program.Stage) { s.Set(action, Bound(chosen, a.env.Actions, a.policy.Rescale)...) })
}

// Bound holds a continuous action within its space, after mapping it there from between −1 and 1 if rescale is set.
func Bound(action []graph.Float, space env.Actions, rescale bool) []graph.Float {
	if space.Discrete > 0 {
		return action
	}
	bounded := make([]graph.Float, len(action))
	for i, x := range action {
		low, high := space.Low[i], space.High[i]
		if rescale {
			x = x.Times((high - low) / 2).Plus((high + low) / 2)
		}
		bounded[i] = x.Clamp(graph.Const(low), graph.Const(high))
	}
	return bounded
}

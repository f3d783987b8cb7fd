package nn

import (
	"cmp"
	"fmt"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
)

// CheckFit reports why a policy cannot act in an environment.
func CheckFit(p *policy.Policy, e *envs.Environment) error {
	_, hidden := FindActivation(p.Activation)
	_, output := FindActivation(p.OutputActivation)
	if err := cmp.Or(p.Check(), hidden, output); err != nil {
		return err
	}
	head := p.Head
	if head == policy.Uniform && p.Rescale {
		head = policy.Normal
	} else if head == policy.Uniform {
		head = policy.Categorical
	}
	outputs, err := headOutputs(head, e)
	if err != nil {
		return err
	}
	if i := e.UnboundedAction(); p.Rescale && i >= 0 {
		return fmt.Errorf("the policy scales its actions to their bounds, and action %d of %s has none: give its space finite ones", i, e.ID)
	}
	seen := e.Observations
	if encoder := p.Encoder; encoder != nil {
		if !hasEnds(encoder.Normaliser, encoder.Layers, seen, 0, 2*max(1, p.Latents())) {
			return fmt.Errorf("the policy's encoder takes %d numbers, and in %s it needs %d inputs and an even number of outputs", encoder.Layers[0].In, e.ID, seen)
		}
		seen /= 2 // the rest is the goal
	}
	if !hasEnds(p.Normaliser, p.Layers, seen, p.Latents(), outputs) {
		return fmt.Errorf("the policy's network is %s, and %s needs %d inputs and %d outputs", p.Network(), e.ID, seen+p.Latents(), outputs)
	}
	return nil
}

// headOutputs is how many numbers a head needs to describe an action.
func headOutputs(head policy.Head, e *envs.Environment) (int, error) {
	switch head {
	case policy.Categorical, policy.Argmax:
		if e.Actions.Discrete == 0 {
			return 0, fmt.Errorf("the policy picks discrete actions, and those of %s are continuous", e.ID)
		}
		return e.Actions.Discrete, nil
	case policy.Normal, policy.TanhNormal, policy.TanhSoftplus:
		if e.Actions.Discrete > 0 {
			return 0, fmt.Errorf("the policy picks continuous actions, and those of %s are discrete", e.ID)
		}
		return 2 * e.Actions.Size(), nil
	}
	return 0, fmt.Errorf("the policy has the unknown head %q", head)
}

// hasEnds reports whether a network takes so many observations and latents to so many outputs.
func hasEnds(n *policy.Normaliser, layers []policy.Layer, observations, latents, outputs int) bool {
	return layers[0].In == observations+latents && layers[len(layers)-1].Out == outputs && (n == nil || len(n.Mean) == observations)
}

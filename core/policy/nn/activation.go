package nn

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/graph"
)

// Activation is applied to each output of a layer.
type Activation func(graph.Float) graph.Float

var zero = graph.Const(0)

// activations have PyTorch's names, in lower case, and its default constants.
var activations = map[string]Activation{
	"tanh":      graph.Float.Tanh,
	"relu":      func(x graph.Float) graph.Float { return graph.Where(x.LessEq(zero), zero, x) },
	"leakyrelu": func(x graph.Float) graph.Float { return graph.Where(x.LessEq(zero), x.Times(0.01), x) },
	"elu":       func(x graph.Float) graph.Float { return elu(x, 1) },
	"selu":      func(x graph.Float) graph.Float { return elu(x, 1.6732632423543772).Times(1.0507009873554805) },
	"sigmoid":   sigmoid,
	"silu":      func(x graph.Float) graph.Float { return x.Mul(sigmoid(x)) },
	"softplus":  Softplus,
}

// FindActivation looks up an activation in any letter case. The empty name gives nil.
func FindActivation(name string) (Activation, error) {
	f, ok := activations[PlainName(name)]
	if !ok && name != "" {
		return nil, fmt.Errorf("unknown activation %q; the activations are %s", name, strings.Join(slices.Sorted(maps.Keys(activations)), ", "))
	}
	return f, nil
}

// PlainName is the one spelling of an activation, as "leakyrelu" is of "Leaky_ReLU".
func PlainName(name string) string {
	return strings.NewReplacer("_", "", "swish", "silu").Replace(strings.ToLower(name))
}

func elu(x graph.Float, alpha float64) graph.Float {
	// Below −20 the result is −alpha in any case, and the bound keeps gradients out of the slow subnormal range.
	return graph.Where(x.Greater(zero), x, x.Clamp(graph.Const(-20), zero).Exp().Plus(-1).Times(alpha))
}

func sigmoid(x graph.Float) graph.Float { return x.Times(0.5).Tanh().Times(0.5).Plus(0.5) }

// Softplus is ln(1 + eˣ).
func Softplus(x graph.Float) graph.Float {
	return graph.Max(zero, x).Add(x.Abs().Neg().Exp().Plus(1).Log()).Detach().WithSlope(x, sigmoid(x))
}

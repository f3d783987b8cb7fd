// Package fold computes with traced functions on the host. Tracing works out a function of constants at once, to the bits that
// every back end gives.
package fold

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/graph"
)

// Constants traces numbers.
func Constants[T float32 | float64](values []T) []graph.Float {
	traced := make([]graph.Float, len(values))
	for i, value := range values {
		traced[i] = graph.Const(float64(value))
	}
	return traced
}

// Value is the number that was traced from constants alone.
func Value(x graph.Float) float64 { return ir.Float.Value(ir.Value(x.Detach()).Unwrap(ir.Float).Imm) }

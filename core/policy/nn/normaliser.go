package nn

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
)

// Normaliser is a policy.Normaliser in a program. Its zero value changes nothing.
type Normaliser struct {
	words program.View // the means, the deviations, the clip
}

// NewNormaliser makes room for a normaliser of n numbers.
func NewNormaliser(b *program.Builder, n int) Normaliser {
	return Normaliser{b.Shared("normaliser", ir.Float, 2*n+1)}
}

// Upload sets the statistics.
func (n Normaliser) Upload(m ir.Machine, from *policy.Normaliser) error {
	clip := from.Clip
	if clip == 0 {
		clip = float32(math.Inf(1))
	}
	return m.Write(n.words.Buffer, 0, ir.Words(slices.Concat(from.Mean, from.Std, []float32{clip})))
}

// Apply normalises values.
func (n Normaliser) Apply(values []graph.Float) []graph.Float {
	if n.words.Buffer == nil {
		return values
	}
	clip, normalised := n.words.Float(2*len(values)), make([]graph.Float, len(values))
	for i, x := range values {
		normalised[i] = x.Sub(n.words.Float(i)).Div(n.words.Float(len(values)+i)).Clamp(clip.Neg(), clip)
	}
	return normalised
}

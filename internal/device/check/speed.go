package check

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

// RandomPolicy is an untrained policy, the same on every call.
func RandomPolicy(id string, hidden []int, activation string) (*policy.Policy, error) {
	e, err := envs.Lookup(id)
	if err != nil {
		return nil, err
	}
	p := &policy.Policy{Env: id, Activation: activation, Head: policy.Categorical}
	outputs := e.Actions.Discrete
	if outputs == 0 {
		p.Head, p.Rescale, outputs = policy.TanhNormal, true, 2*e.Actions.Size()
	}
	random := rand.New(rand.NewPCG(1, 1))
	in := e.Observations
	for _, out := range append(slices.Clone(hidden), outputs) {
		draw := func(n int) []float32 {
			values := make([]float32, n)
			for i := range values {
				values[i] = float32(random.NormFloat64() / math.Sqrt(float64(in)))
			}
			return values
		}
		p.Layers = append(p.Layers, policy.Layer{In: in, Out: out, Weights: draw(in * out), Bias: draw(out)})
		in = out
	}
	return p, nil
}

// Balancer is a 4-64-64-2 tanh policy that keeps CartPole up, so that every step of a benchmark is a live one. The first unit
// of each layer carries a linear controller, and the others only cost time.
func Balancer() *policy.Policy {
	p, _ := RandomPolicy("CartPole-v1", []int{64, 64}, "tanh") // which is always registered
	for i, weights := range [][]float32{{0.1, 0.5, 10, 2}, {1}, {-100}} {
		l := p.Layers[i]
		clear(l.Weights[:l.In])
		copy(l.Weights, weights)
		l.Bias[0] = 0
	}
	clear(p.Layers[2].Weights[64:])
	p.Layers[2].Bias[1] = 0
	return p
}

// Speed evaluates Balancer on ever more episodes, until that takes long enough to time.
func Speed(ctx context.Context, backend ir.Backend) (*rollout.Result, error) {
	const enoughSeconds, mostEpisodes = 0.25, 1 << 20
	for episodes := int64(backend.Info().Lanes); ; episodes = min(4*episodes, mostEpisodes) {
		result, err := rollout.Evaluate(ctx, backend, Balancer(), rollout.Settings{Episodes: episodes}, nil)
		if err != nil || result.Metrics["eval/epoch_eval_time"] >= enoughSeconds || episodes >= mostEpisodes {
			return result, err
		}
	}
}

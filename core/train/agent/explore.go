package agent

import (
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
)

// explore picks the action that a body takes while it trains, given its actor's outputs.
func (b *Body) explore(outputs []graph.Float, random *graph.Random) []graph.Float {
	settings, level := b.agent.settings, b.variable(exploreVariable)
	if settings.Exploration == Boltzmann {
		cooled := make([]graph.Float, len(outputs))
		for i, x := range outputs {
			cooled[i] = x.Div(graph.Max(level, graph.Const(1e-6)))
		}
		outputs = cooled
	}
	d := b.distribution(outputs)
	action := d.Mode()
	if !settings.Greedy {
		action = d.Sample(random)
	}
	if b.head == policy.TanhNormal {
		for i := range action {
			action[i] = action[i].Tanh()
		}
	}

	switch settings.Exploration {
	case Random:
		return b.anyAction(random)
	case EpsilonGreedy:
		if settings.Hold > 1 { // a pull in one direction reaches states that dithering never does (Dabney, Ostrovski and Barreto, 2021)
			random = b.randomAt(program.LaneNumber(), b.buffers.counters.Uint(holdCounter), useHold)
		}
		heads := random.Uniform(0, 1).Less(level)
		for i, x := range b.anyAction(random) {
			action[i] = graph.Where(heads, x, action[i])
		}
	}
	return action
}

// anyAction draws uniformly from the actions.
func (b *Body) anyAction(random *graph.Random) (action []graph.Float) {
	space := b.world.Env.Actions
	if n := float64(space.Discrete); n > 0 {
		return []graph.Float{graph.Min(random.Uniform(0, n).Floor(), graph.Const(n-1))}
	}
	for i, low := range space.Low {
		if b.agent.settings.Rescale {
			action = append(action, random.Uniform(-1, 1))
		} else {
			action = append(action, random.Uniform(low, space.High[i]))
		}
	}
	return action
}

package agent

import (
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// temperature is SAC's α. It keeps ln α as the bias of a layer, so that the actor's kind of optimiser can tune it.
type temperature struct {
	Temperature
	body      *Body
	log       nn.Parameters
	optimiser *nn.Optimiser
	goal      float64
}

func newTemperature(b *Body) *temperature {
	t := &temperature{Temperature: b.agent.settings.Temperature, body: b}
	rule := b.actor.Rule
	rule.MaxNorm = 0
	t.log = nn.Allocate(&b.agent.builder, "temperature", nn.Chain(1, 1))
	t.optimiser = nn.NewOptimiser(&b.agent.builder, t.log, rule)
	switch actions := b.world.Env.Actions; {
	case t.TargetEntropy != nil:
		t.goal = *t.TargetEntropy
	case actions.Discrete > 0:
		t.goal = fold.Value(graph.Const(float64(actions.Discrete)).Log().Times(0.6))
	default:
		t.goal = -float64(actions.Size())
	}
	b.temperature = t
	return t
}

// value is α in a program.
func (t *temperature) value() graph.Float {
	if t.Fixed != nil {
		return graph.Const(*t.Fixed)
	}
	return t.log.View.Float(t.log.Layers[0].Bias(0)).Clamp(graph.Const(t.Low), graph.Const(t.High)).Exp()
}

// read is α now.
func (t *temperature) read() float64 {
	if t.Fixed != nil {
		return *t.Fixed
	}
	log := t.body.agent.read(t.log.View.Buffer, t.log.Layers[0].Bias(0), 1)[0]
	return fold.Value(graph.Const(min(max(float64(log), t.Low), t.High)).Exp())
}

// tuner compiles a step down α·(entropy − goal), which is equation 18. So α rises while the entropy is below the goal.
// shares add up to a batch's mean entropy.
func (t *temperature) tuner(batch *batch, shares program.Table) func() {
	if t.Fixed != nil {
		return func() {}
	}
	b, entropy := t.body, batch.sum(shares, func(x graph.Float) []graph.Float { return []graph.Float{x} })
	gradient := t.log.Update(&b.agent.builder, "temperature", func(s *program.Stage) {
		isBias := program.LaneNumber().Equal(graph.ConstUint(uint32(t.log.Layers[0].Bias(0))))
		log := t.log.View.Spread()
		bounded := log.Float(0).Clamp(graph.Const(t.Low), graph.Const(t.High))
		s.Set(log, masked(isBias, bounded)...)
		s.Set(t.optimiser.Gradient.View.Spread(), masked(isBias, bounded.Exp().Mul(entropy.Total(0, 0).Plus(-t.goal)))...)
	})
	return func() {
		b.agent.run(entropy.Routine...)
		b.agent.run(gradient)
		b.agent.fail(t.optimiser.Descend(b.agent.machine, t.Rate.at(b.Status.Frames, b.triggers)))
	}
}

func (t *temperature) archive(ar archive.Archive) {
	t.log.Archive(ar, t.body.agent.machine)
	t.optimiser.Archive(ar.In("optimiser"), t.body.agent.machine)
}

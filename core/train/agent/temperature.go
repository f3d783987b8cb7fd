package agent

import (
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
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
		t.goal = nn.Constant(graph.Const(float64(actions.Discrete)).Log().Times(0.6))
	default:
		t.goal = -float64(actions.Size())
	}
	b.temperature = t
	return t
}

func (t *temperature) set(p nn.Parameters, value float64) {
	layer := policy.Layer{In: 1, Out: 1, Weights: []float32{0}, Bias: []float32{float32(value)}}
	t.body.agent.fail(p.Upload(t.body.agent.machine, []policy.Layer{layer}))
}

// publish makes the current α the body's.
func (t *temperature) publish() {
	b := t.body
	layers, err := t.log.Download(b.agent.machine)
	if b.agent.fail(err); err != nil {
		return
	}
	log := min(max(float64(layers[0].Bias[0]), t.Low), t.High)
	t.set(t.log, log)
	if b.Status.Alpha = nn.Constant(graph.Const(log).Exp()); t.Fixed != nil {
		b.Status.Alpha = *t.Fixed
	}
	b.variables[entropyVariable] = float32(b.Status.Alpha)
}

// tune takes a step down α·(entropy − goal), which is equation 18. So α rises while the entropy is below the goal.
func (t *temperature) tune(entropy float64) {
	if b := t.body; t.Fixed == nil {
		t.set(t.optimiser.Gradient, b.Status.Alpha*(entropy-t.goal))
		_, err := t.optimiser.Step(b.agent.machine, t.Rate.at(b.Status.Frames, b.triggers))
		b.agent.fail(err)
	}
}

func (t *temperature) archive(ar archive.Archive) {
	t.log.Archive(ar, t.body.agent.machine)
	t.optimiser.Archive(ar.In("optimiser"), t.body.agent.machine)
}

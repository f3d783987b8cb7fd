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

// Actor is a stored policy's place in a program. Its buffers take any policy with the same Signature.
type Actor struct {
	Parameters Parameters // the policy's layers, then the encoder's

	head                     policy.Head
	rescale                  bool
	policy, encoder          Network
	ownScales, encoderScales Normaliser
}

// Signature is all of a policy that its program depends on, besides its environment.
func Signature(p *policy.Policy) string {
	signature := fmt.Sprint(p.Network(), "/", p.OutputActivation, "/", p.Head, p.Rescale, p.Normaliser != nil)
	if p.Encoder != nil {
		signature += fmt.Sprint(Shapes(p.Encoder.Layers), p.Encoder.Normaliser != nil)
	}
	return signature
}

// NewActor places a policy that fits its environment.
func NewActor(b *program.Builder, p *policy.Policy) *Actor {
	a := &Actor{Parameters: Allocate(b, "policy", Shapes(p.AllLayers())), head: p.Head, rescale: p.Rescale}
	hidden, _ := FindActivation(p.Activation)
	output, _ := FindActivation(p.OutputActivation)
	a.policy = Network{Layers: a.Parameters.Layers[:len(p.Layers)], Hidden: hidden, Output: output}
	a.encoder = Network{Layers: a.Parameters.Layers[len(p.Layers):], Hidden: hidden}
	if p.Normaliser != nil {
		a.ownScales = NewNormaliser(b, len(p.Normaliser.Mean))
	}
	if p.Encoder != nil && p.Encoder.Normaliser != nil {
		a.encoderScales = NewNormaliser(b, len(p.Encoder.Normaliser.Mean))
	}
	return a
}

// Upload sets the weights and the normalisers.
func (a *Actor) Upload(m ir.Machine, p *policy.Policy) error {
	return cmp.Or(a.Parameters.Upload(m, p.AllLayers()), a.UploadNormalisers(m, p))
}

// UploadNormalisers sets those alone.
func (a *Actor) UploadNormalisers(m ir.Machine, p *policy.Policy) (err error) {
	if p.Normaliser != nil {
		err = a.ownScales.Upload(m, p.Normaliser)
	}
	if err == nil && p.Encoder != nil && p.Encoder.Normaliser != nil {
		err = a.encoderScales.Upload(m, p.Encoder.Normaliser)
	}
	return err
}

// Decision is what an actor chose. Its values hold until the actor acts again.
type Decision struct {
	Action  []graph.Float // before Bound
	Input   program.View  // what the policy's first layer was given
	Outputs []graph.Float // of its last layer
	// Latent is the encoder's, if there is one. Divergence is its KL divergence from the standard normal, as a mean over its dimensions.
	Latent     []graph.Float
	Divergence graph.Float
}

// Act samples the latent and the action if random is not nil, and otherwise takes the likeliest.
func (a *Actor) Act(b *program.Builder, k *program.Body, observation []graph.Float, random *graph.Random) (d Decision) {
	in := b.Scratch("observation", ir.Float, a.policy.Layers[0].In)
	if len(a.encoder.Layers) == 0 {
		k.Stage(func(s *program.Stage) { s.Set(in, a.ownScales.Apply(observation)...) })
	} else {
		d.Latent, d.Divergence = a.encode(b, k, in, observation, random)
	}
	d.Input, d.Outputs = in, a.policy.Apply(b, k, in).Floats()
	d.Action = a.choose(d.Outputs, random)
	return d
}

// encode sets in to the first part of the observation, and then a latent of all of it.
func (a *Actor) encode(
	b *program.Builder, k *program.Body, in program.View, observation []graph.Float, random *graph.Random,
) (latent []graph.Float, divergence graph.Float) {
	latents := a.encoder.Layers[len(a.encoder.Layers)-1].Out / 2
	own, whole := in.Len-latents, b.Scratch("observation and goal", ir.Float, len(observation))
	k.Stage(func(s *program.Stage) {
		s.Set(in.Slice(0, own), a.ownScales.Apply(observation[:own])...)
		s.Set(whole, a.encoderScales.Apply(observation)...)
	})
	outputs, kept := a.encoder.Apply(b, k, whole).Floats(), b.Scratch("divergence", ir.Float, 1)
	k.Stage(func(s *program.Stage) {
		var sum graph.Float
		for i := range latents {
			mean, std, value := drawSoftplus(outputs, i, random)
			s.Set(in.At(own+i), value)
			sum = sum.Add(std.Square().Add(mean.Square()).Plus(-1).Times(0.5).Sub(std.Log()))
		}
		s.Set(kept, sum.Times(1/float64(latents)))
	})
	return in.Slice(own, latents).Floats(), kept.Float(0)
}

// choose reads the last layer's outputs as the head says.
func (a *Actor) choose(outputs []graph.Float, random *graph.Random) (action []graph.Float) {
	pick := func(d Distribution) []graph.Float {
		if random == nil {
			return d.Mode()
		}
		return d.Sample(random)
	}
	switch a.head {
	case policy.Argmax:
		return Categorical(outputs).Mode()
	case policy.Categorical:
		return pick(Categorical(outputs))
	case policy.Normal:
		return pick(NewNormal(outputs, LogStdFloor))
	case policy.TanhNormal:
		for _, x := range pick(NewNormal(outputs, LogStdFloor)) {
			action = append(action, x.Tanh())
		}
	case policy.Uniform:
		if !a.rescale {
			return pick(make(Categorical, len(outputs)))
		}
		action = make([]graph.Float, len(outputs)/2)
		for i := 0; random != nil && i < len(action); i++ {
			action[i] = random.Uniform(-1, 1)
		}
	case policy.TanhSoftplus:
		for i := range len(outputs) / 2 {
			_, _, x := drawSoftplus(outputs, i, random)
			action = append(action, x.Tanh())
		}
	}
	return action
}

// drawSoftplus reads dimension i of a normal distribution whose deviations pass through softplus.
func drawSoftplus(outputs []graph.Float, i int, random *graph.Random) (mean, std, value graph.Float) {
	mean, std = outputs[i], Softplus(outputs[len(outputs)/2+i]).Plus(0.001)
	if random == nil {
		return mean, std, mean
	}
	return mean, std, mean.Add(std.Mul(random.Normal()))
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

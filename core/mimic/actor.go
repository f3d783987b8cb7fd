package mimic

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
	"github.com/rollscope/rollscope/core/sim/physics"
)

// Observations is how many numbers the policy and the encoder observe. The policy's are the first of the encoder's.
func Observations(t *policy.Task, encoder bool) (ofPolicy, ofEncoder int) {
	all := 15 * len(t.Character.Bodies)
	if encoder {
		return all, 2 * all
	}
	return all - 2, 0
}

// Latents is the size of a policy's latent, or 0.
func Latents(p *policy.Policy) int {
	if p.Encoder == nil {
		return 0
	}
	return p.Encoder.Layers[len(p.Encoder.Layers)-1].Out / 2
}

// Fits reports why a policy's networks do not fit its task.
func Fits(p *policy.Policy) error {
	_, unknown := nn.FindActivation(p.Activation)
	if err := cmp.Or(p.Check(), unknown); err != nil {
		return err
	}
	if p.Head != policy.TanhSoftplus || p.OutputActivation != "" {
		return fmt.Errorf("a policy that mimics needs the head %s and no output activation", policy.TanhSoftplus)
	}
	fits := func(name string, n *policy.Normaliser, layers []policy.Layer, observations, inputs, outputs int) error {
		if in, out := layers[0].In, layers[len(layers)-1].Out; in != inputs || out != outputs || n != nil && len(n.Mean) != observations {
			return fmt.Errorf("the %s has %d inputs and %d outputs, and the character %q, with %d bodies and %d actions, needs %d and %d",
				name, in, out, p.Task.Character.Name, len(p.Task.Character.Bodies), p.Task.Character.Actions(), inputs, outputs)
		}
		return nil
	}
	own, all := Observations(p.Task, p.Encoder != nil)
	err := fits("policy", p.Normaliser, p.Layers, own, own+Latents(p), 2*p.Task.Character.Actions())
	if err == nil && p.Encoder != nil {
		err = fits("encoder", p.Encoder.Normaliser, p.Encoder.Layers, all, all, 2*max(1, Latents(p)))
	}
	return err
}

// Actor is a policy's place in a program.
type Actor struct {
	Parameters nn.Parameters // the policy's layers, then the encoder's

	policy, encoder           nn.Network
	normaliser, encoderScales nn.Normaliser
}

// NewActor places a policy that Fits.
func NewActor(b *program.Builder, p *policy.Policy) *Actor {
	a := &Actor{Parameters: nn.Allocate(b, "policy", nn.Shapes(Layers(p)))}
	activation, _ := nn.FindActivation(p.Activation)
	a.policy = nn.Network{Layers: a.Parameters.Layers[:len(p.Layers)], Hidden: activation}
	a.encoder = nn.Network{Layers: a.Parameters.Layers[len(p.Layers):], Hidden: activation}
	if p.Normaliser != nil {
		a.normaliser = nn.NewNormaliser(b, len(p.Normaliser.Mean))
	}
	if p.Encoder != nil && p.Encoder.Normaliser != nil {
		a.encoderScales = nn.NewNormaliser(b, len(p.Encoder.Normaliser.Mean))
	}
	return a
}

// Layers lists the policy's layers, then the encoder's.
func Layers(p *policy.Policy) []policy.Layer {
	if p.Encoder == nil {
		return p.Layers
	}
	return slices.Concat(p.Layers, p.Encoder.Layers)
}

// Upload sets the weights and the normalisers.
func (a *Actor) Upload(m ir.Machine, p *policy.Policy) error {
	return cmp.Or(a.Parameters.Upload(m, Layers(p)), a.UploadNormalisers(m, p))
}

// UploadNormalisers sets those alone.
func (a *Actor) UploadNormalisers(m ir.Machine, p *policy.Policy) (err error) {
	if p.Normaliser != nil {
		err = a.normaliser.Upload(m, p.Normaliser)
	}
	if err == nil && p.Encoder != nil && p.Encoder.Normaliser != nil {
		err = a.encoderScales.Upload(m, p.Encoder.Normaliser)
	}
	return err
}

// Decision is what an actor saw and thought. Its values hold until the episode's rows change, or the actor acts again.
type Decision struct {
	Observation, Latent []graph.Float
	// Divergence is the latent's KL divergence from the standard normal, as a mean over its dimensions.
	Divergence graph.Float
}

// Act sets action. It samples the latent and the action if random is not nil, and otherwise takes their means.
func (a *Actor) Act(b *program.Builder, k *program.Body, r *References, action, rows program.View, random *graph.Random) (d Decision) {
	state, cursor := split(rows)
	bodies, in := physics.Bodies(state.Floats()), b.Scratch("observation", ir.Float, a.policy.Layers[0].In)
	own, all := Observations(r.Task, len(a.encoder.Layers) > 0)
	if all == 0 {
		d.Observation = observe(bodies, r.At(cursor).phase)
		k.Stage(func(s *program.Stage) { s.Set(in, a.normaliser.Apply(d.Observation)...) })
	} else {
		d.Observation = observeWithGoal(bodies, r.At(cursor.Plus(1)).Bodies)
		withGoal, latent := b.Scratch("observation and goal", ir.Float, all), in.Slice(own, in.Len-own)
		k.Stage(func(s *program.Stage) {
			s.Set(in.Slice(0, own), a.normaliser.Apply(d.Observation[:own])...)
			s.Set(withGoal, a.encoderScales.Apply(d.Observation)...)
		})
		outputs, divergence := a.encoder.Apply(b, k, withGoal).Floats(), b.Scratch("divergence", ir.Float, 1)
		k.Stage(func(s *program.Stage) {
			var sum graph.Float
			for i := range latent.Len {
				mean, std, value := draw(outputs, i, random)
				s.Set(latent.At(i), value)
				sum = sum.Add(std.Square().Add(mean.Square()).Plus(-1).Times(0.5).Sub(std.Log()))
			}
			s.Set(divergence, sum.Times(1/float64(latent.Len)))
		})
		d.Latent, d.Divergence = latent.Floats(), divergence.Float(0)
	}
	outputs := a.policy.Apply(b, k, in).Floats()
	k.Stage(func(s *program.Stage) {
		for i := range action.Len {
			_, _, value := draw(outputs, i, random)
			s.Set(action.At(i), value.Tanh())
		}
	})
	return d
}

// draw reads dimension i of the normal distribution that outputs describe.
func draw(outputs []graph.Float, i int, random *graph.Random) (mean, std, value graph.Float) {
	mean, std = outputs[i], nn.Softplus(outputs[len(outputs)/2+i]).Plus(0.001)
	if random == nil {
		return mean, std, mean
	}
	return mean, std, mean.Add(std.Mul(random.Normal()))
}

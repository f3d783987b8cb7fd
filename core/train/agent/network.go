package agent

import (
	"math/rand/v2"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// network is a trunk that all of an agent's worlds share, with layers before and after it for each.
type network struct {
	Net
	agent      *Agent
	name       string
	parameters nn.Parameters
	paths      []path // by world
	optimiser  *nn.Optimiser

	target nn.Parameters // the target network, if blend is not nil
	blend  *ir.Kernel
}

// path is the layers that one world's inputs pass through, by their places among the parameters.
type path struct {
	layers []int
	// logStd, if not 0, is a layer whose input is always 0. Its biases follow the means among the outputs.
	logStd int
	// start is added to the first outputs' initial biases.
	start []float32
}

// ends gives the inputs and outputs of a network in an environment, and how many more outputs are logarithms of deviations.
type ends func(*envs.Environment) (inputs, outputs, logStds int)

// network returns the agent's network of that name. The first body to ask makes it.
func (a *Agent) network(name string, settings Net, ends ends) *network {
	if i := slices.IndexFunc(a.networks, func(n *network) bool { return n.name == name }); i >= 0 {
		return a.networks[i]
	}
	n := &network{Net: settings, agent: a, name: name}
	var shapes []nn.Shape
	add := func(sizes ...int) (places []int) {
		for _, shape := range nn.Chain(sizes...) {
			places, shapes = append(places, len(shapes)), append(shapes, shape)
		}
		return places
	}
	trunk := add(n.Hidden...)
	for w, world := range a.worlds {
		inputs, outputs, logStds := ends(world.Env)
		before, after := []int{inputs}, []int{n.Hidden[len(n.Hidden)-1]}
		if n.Heads != nil {
			before, after = append(before, n.Heads[w]...), append(after, n.Tails[w]...)
		}
		if n.LogStd == nil {
			outputs += logStds
		}
		p := path{layers: slices.Concat(add(append(before, n.Hidden[0])...), trunk, add(append(after, outputs)...))}
		if n.LogStd != nil && logStds > 0 {
			p.logStd = add(1, logStds)[0]
		}
		if logStds > 0 {
			p.start = startMeans(world.Env, a.settings.Rescale)
		}
		n.paths = append(n.paths, p)
	}
	n.parameters = nn.Allocate(&a.builder, name, shapes)
	n.optimiser = nn.NewOptimiser(&a.builder, n.parameters, n.Rule)
	a.networks = append(a.networks, n)
	return n
}

// startMeans are the outputs that give an environment's StartAction.
func startMeans(e *envs.Environment, rescale bool) (means []float32) {
	for i, x := range e.StartAction {
		low, high := e.Actions.Low[i], e.Actions.High[i]
		if x = min(max(x, low), high); rescale {
			x = ((x - low) - (high - x)) / (high - low)
		}
		means = append(means, float32(x))
	}
	return means
}

// withTarget gives n a copy that starts equal to it, and moves towards it each time blend runs.
func (n *network) withTarget() *network {
	if n.blend == nil {
		share := n.agent.settings.Blend
		n.target = n.parameters.Twin(&n.agent.builder, n.name+" target")
		n.blend = n.target.Update(&n.agent.builder, "blend", func(s *program.Stage) {
			online, target := n.parameters.View.Spread(), n.target.View.Spread()
			s.Set(target, online.Float(0).Times(share).Add(target.Float(0).Times(1-share)))
		})
	}
	return n
}

func (n *network) initialise(random *rand.Rand) {
	var layers []policy.Layer
	for _, l := range n.parameters.Layers {
		layers = append(layers, nn.Initialise(random, nn.Shape{In: l.In, Out: l.Out}, n.Initialiser, nn.Gain(n.Activation)))
	}
	for _, p := range n.paths {
		if last := &layers[p.layers[len(p.layers)-1]]; n.OutputGain != 0 {
			*last = nn.Initialise(random, nn.Shape{In: last.In, Out: last.Out}, "orthogonal_", n.OutputGain)
		}
		for i, mean := range p.start {
			layers[p.layers[len(p.layers)-1]].Bias[i] += mean
		}
		if l := &layers[p.logStd]; p.logStd != 0 {
			l.Weights, l.Bias = make([]float32, l.Out), slices.Repeat([]float32{float32(*n.LogStd)}, l.Out)
		}
	}
	n.agent.fail(n.parameters.Upload(n.agent.machine, layers))
	if n.blend != nil {
		n.agent.fail(n.target.Upload(n.agent.machine, layers))
	}
}

// apply runs the network for a body, with the given parameters: its own or its target's.
func (n *network) apply(k *program.Body, b *Body, parameters nn.Parameters, in program.View) []graph.Float {
	builder, p := &n.agent.builder, n.paths[b.place.World]
	var mlp nn.Network
	mlp.Hidden, _ = nn.FindActivation(n.Activation)
	mlp.Output, _ = nn.FindActivation(n.OutputActivation)
	for _, i := range p.layers {
		mlp.Layers = append(mlp.Layers, parameters.Layers[i])
	}
	outputs := mlp.Apply(builder, k, in).Floats()
	if p.logStd != 0 {
		nothing := builder.Scratch("zero", ir.Float, 1)
		k.Fill(nothing, 0)
		logStds := nn.Network{Layers: parameters.Layers[p.logStd : p.logStd+1]}.Apply(builder, k, nothing).Floats()
		outputs = slices.Insert(outputs, len(logStds), logStds...)
	}
	if n.Dueling { // the outputs are each action's advantage, then the state's value
		last := len(outputs) - 1
		base := outputs[last].Sub(graph.Sum(outputs[:last]...).Times(1 / float64(last)))
		for i, advantage := range outputs[:last] {
			outputs[i] = base.Add(advantage)
		}
		outputs = outputs[:last]
	}
	return outputs
}

func (n *network) online(k *program.Body, b *Body, in program.View) []graph.Float {
	return n.apply(k, b, n.parameters, in)
}

func (n *network) targetNetwork(k *program.Body, b *Body, in program.View) []graph.Float {
	return n.apply(k, b, n.target, in)
}

// export returns the plain network that gives a body's first outputs. A value's output comes last, and so is left out.
func (n *network) export(b *Body, outputs int) []policy.Layer {
	all, err := n.parameters.Download(n.agent.machine)
	if err != nil {
		n.agent.fail(err)
		return nil
	}
	p := n.paths[b.place.World]
	var layers []policy.Layer
	for _, i := range p.layers {
		layers = append(layers, all[i])
	}
	last := &layers[len(layers)-1]
	if logStd := all[p.logStd]; p.logStd != 0 {
		last.Weights = slices.Insert(last.Weights, logStd.Out*last.In, make([]float32, logStd.Out*last.In)...)
		last.Bias = slices.Insert(last.Bias, logStd.Out, logStd.Bias...)
	}
	last.Out, last.Weights, last.Bias = outputs, last.Weights[:outputs*last.In], last.Bias[:outputs]
	return layers
}

func (n *network) archive(ar archive.Archive) {
	n.parameters.Archive(ar, n.agent.machine)
	n.optimiser.Archive(ar.In("optimiser"), n.agent.machine)
	if n.blend != nil {
		n.target.Archive(ar.In("target"), n.agent.machine)
	}
}

// actionEnds are those of a network that maps an observation to a distribution or to action values, and to extra outputs.
func actionEnds(extra int) ends {
	return func(e *envs.Environment) (inputs, outputs, logStds int) {
		return e.Observations, e.ActionCount() + extra, len(e.Actions.Low)
	}
}

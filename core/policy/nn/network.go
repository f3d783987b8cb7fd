// Package nn places multilayer perceptrons in programs: their parameters, activations, action distributions and optimisers.
package nn

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/policy"
)

// Shape is a layer's number of inputs and outputs.
type Shape struct{ In, Out int }

// Chain gives the layers between the sizes.
func Chain(sizes ...int) []Shape {
	shapes := make([]Shape, len(sizes)-1)
	for i := range shapes {
		shapes[i] = Shape{sizes[i], sizes[i+1]}
	}
	return shapes
}

// Shapes gives those of stored layers.
func Shapes(layers []policy.Layer) (shapes []Shape) {
	for _, l := range layers {
		shapes = append(shapes, Shape{l.In, l.Out})
	}
	return shapes
}

// Parameters are layers that share one buffer, and so one gradient and one optimiser.
type Parameters struct {
	View   program.View
	Layers []program.Layer
}

// Allocate makes room for layers of the given shapes.
func Allocate(b *program.Builder, name string, shapes []Shape) Parameters {
	words := 0
	for _, s := range shapes {
		words += program.LayerWords(s.In, s.Out)
	}
	words = program.Summable(ir.Blocks(words)) * ir.Lanes
	p := Parameters{View: b.Shared(name, ir.Float, words)}
	at := 0
	for _, s := range shapes {
		p.Layers = append(p.Layers, program.NewLayer(p.View.Slice(at, words-at), s.In, s.Out))
		at += program.LayerWords(s.In, s.Out)
	}
	return p
}

// Upload sets every layer.
func (p Parameters) Upload(m ir.Machine, layers []policy.Layer) error {
	values := make([]float32, p.View.Len)
	for i, l := range p.Layers {
		for out := range l.Out {
			values[l.Bias(out)] = layers[i].Bias[out]
			for in := range l.In {
				values[l.Weight(out, in)] = layers[i].Weights[out*l.In+in]
			}
		}
	}
	return m.Write(p.View.Buffer, 0, ir.Words(values))
}

// Download reads every layer.
func (p Parameters) Download(m ir.Machine) ([]policy.Layer, error) {
	words := make([]uint32, p.View.Len)
	if err := m.Read(p.View.Buffer, 0, words); err != nil {
		return nil, err
	}
	values, layers := ir.Floats(words), make([]policy.Layer, len(p.Layers))
	for i, l := range p.Layers {
		layers[i] = policy.Layer{In: l.In, Out: l.Out, Weights: make([]float32, l.In*l.Out), Bias: make([]float32, l.Out)}
		for out := range l.Out {
			layers[i].Bias[out] = values[l.Bias(out)]
			for in := range l.In {
				layers[i].Weights[out*l.In+in] = values[l.Weight(out, in)]
			}
		}
	}
	return layers, nil
}

// Twin makes room for parameters of the same shapes: a target network, an optimiser's moments.
func (p Parameters) Twin(b *program.Builder, name string) Parameters {
	shapes := make([]Shape, len(p.Layers))
	for i, l := range p.Layers {
		shapes[i] = Shape{l.In, l.Out}
	}
	return Allocate(b, name, shapes)
}

// Update makes a kernel whose lanes each see one word of p and of its twins, through View.Spread.
func (p Parameters) Update(b *program.Builder, name string, assign func(*program.Stage)) *ir.Kernel {
	return b.Kernel(name, ir.Blocks(p.View.Len), func(k *program.Body) { k.Stage(assign) })
}

// Archive lists the layers, without the padding that a program gives them.
func (p Parameters) Archive(a archive.Archive, m ir.Machine) {
	layers, err := p.Download(m)
	a.Fail(err)
	ArchiveLayers(a, layers)
	if a.Loading() && !a.Failed() {
		a.Fail(p.Upload(m, layers))
	}
}

// ArchiveLayers lists layers, whose shapes are already set.
func ArchiveLayers(a archive.Archive, layers []policy.Layer) {
	for i := range layers {
		l := &layers[i]
		a.In(i).Floats("weight", &l.Weights, archive.Exactly(l.In*l.Out))
		a.In(i).Floats("bias", &l.Bias, archive.Exactly(l.Out))
	}
}

// Network is a sequence of layers. Hidden follows each but the last, and Output the last; either may be nil.
type Network struct {
	Layers         []program.Layer
	Hidden, Output Activation
}

// Apply runs the network on in, and returns the scratch rows that hold its output.
func (n Network) Apply(b *program.Builder, k *program.Body, in program.View) program.View {
	for i, l := range n.Layers {
		out, activation := b.Scratch("units", ir.Float, l.Out), n.Hidden
		if i == len(n.Layers)-1 {
			activation = n.Output
		}
		k.Dense(out, in, l)
		if activation != nil {
			k.Map(out, out, activation)
		}
		in = out
	}
	return in
}

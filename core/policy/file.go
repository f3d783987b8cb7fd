package policy

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/format/safetensors"
)

// The format is described in docs/reference/policies.md.
const (
	formatName    = "rollscope-policy"
	formatVersion = 2

	encoderPrefix  = "encoder."
	trainingPrefix = "training/"
)

func layerTensor(i int, part string) string { return fmt.Sprintf("layers.%d.%s", i, part) }

func newFile(format string) safetensors.File {
	return safetensors.File{Metadata: map[string]string{"format": format, "version": "1"}, Tensors: map[string]safetensors.Tensor{}}
}

// Encode returns the policy's file.
func (p *Policy) Encode() []byte {
	f := newFile(formatName)
	maps.Copy(f.Metadata, map[string]string{
		"numerics": strconv.Itoa(p.Numerics), "env": p.Env, "network": p.Network(),
		"activation": p.Activation, "output_activation": p.OutputActivation, "head": string(p.Head), "rescale": strconv.FormatBool(p.Rescale),
		"score": fmt.Sprint(p.Score), "iteration": strconv.Itoa(p.Iteration), "frames": fmt.Sprint(p.Frames),
	})
	putNetwork(f, "", p.Normaliser, p.Layers)
	if p.Encoder != nil {
		putNetwork(f, encoderPrefix, p.Encoder.Normaliser, p.Encoder.Layers)
	}
	putSince2(f, "env_args", p.EnvArgs)
	p.Definition().put(f)
	for name, value := range p.Training {
		f.Metadata[trainingPrefix+name] = fmt.Sprint(value)
	}
	return f.Encode()
}

func put(f safetensors.File, name string, values []float32, shape ...int) {
	f.Tensors[name] = safetensors.Tensor{Type: safetensors.F32, Shape: shape, Words: ir.Words(values)}
}

func putNetwork(f safetensors.File, prefix string, n *Normaliser, layers []Layer) {
	for i, l := range layers {
		put(f, prefix+layerTensor(i, "weight"), l.Weights, l.Out, l.In)
		put(f, prefix+layerTensor(i, "bias"), l.Bias, l.Out)
	}
	if n != nil {
		put(f, prefix+"normaliser.mean", n.Mean, len(n.Mean))
		put(f, prefix+"normaliser.std", n.Std, len(n.Std))
		f.Metadata[prefix+"normaliser_clip"] = fmt.Sprint(n.Clip)
	}
}

// ErrTooLarge is the error for a policy past MaxParameters.
var ErrTooLarge = fmt.Errorf("the policy is over the limit of %d million parameters", MaxParameters/1_000_000)

// Decode reads a policy's file. Its errors are worded for users, and leave it to the caller to name the file.
func Decode(file []byte) (*Policy, error) {
	if len(file) > MaxBytes {
		return nil, ErrTooLarge
	}
	f, err := safetensors.Decode(file)
	if err != nil {
		return nil, err
	}
	if err := checkFormat(f, formatName, "policy"); err != nil {
		return nil, err
	}

	r := &reader{File: f}
	p := &Policy{
		Env: f.Metadata["env"], Activation: f.Metadata["activation"], OutputActivation: f.Metadata["output_activation"],
		Head: Head(f.Metadata["head"]), Score: math.NaN(),
	}
	r.scan("rescale", &p.Rescale)
	r.scan("score", &p.Score)
	r.scan("iteration", &p.Iteration)
	r.scan("frames", &p.Frames)
	r.scan("numerics", &p.Numerics)
	p.Normaliser, p.Layers = r.network("")
	if r.has(encoderPrefix + layerTensor(0, "weight")) {
		p.Encoder = &Encoder{}
		p.Encoder.Normaliser, p.Encoder.Layers = r.network(encoderPrefix)
	}
	r.unmarshal("env_args", &p.EnvArgs)
	assets := r.assets()
	p.EnvFiles, p.Task = assets.Files, assets.Task
	for key := range f.Metadata {
		if name, ok := strings.CutPrefix(key, trainingPrefix); ok {
			var value float64
			if r.scan(key, &value); p.Training == nil {
				p.Training = map[string]float64{}
			}
			p.Training[name] = value
		}
	}
	if len(r.Tensors) > 0 {
		r.fail("the policy has a tensor %q that is no part of its network", slices.Sorted(maps.Keys(r.Tensors))[0])
	}
	if err := cmp.Or(r.err, p.Check()); err != nil {
		return nil, err
	}
	return p, nil
}

func checkFormat(f safetensors.File, format, noun string) error {
	if f.Metadata["format"] != format {
		return fmt.Errorf("it is a safetensors file but no Rollscope %s: its metadata lacks format=%s", noun, format)
	}
	switch version, _ := strconv.Atoi(f.Metadata["version"]); {
	case version > formatVersion:
		return fmt.Errorf("the %s has format version %d, and this Rollscope reads up to %d: upgrade it", noun, version, formatVersion)
	case version < 1:
		return fmt.Errorf("the %s's metadata lacks version=1", noun)
	}
	return nil
}

// reader keeps its first error.
type reader struct {
	safetensors.File
	err error
}

func (r *reader) fail(format string, args ...any) { r.err = cmp.Or(r.err, fmt.Errorf(format, args...)) }

func (r *reader) has(name string) bool { return r.Tensors[name].Type != "" }

func (r *reader) scan(key string, into any) {
	if text, ok := r.Metadata[key]; ok {
		if _, err := fmt.Sscanln(text, into); err != nil {
			r.fail("the policy's %s cannot be %q", key, text)
		}
	}
}

func (r *reader) take(name string, dimensions int) (values []float32, shape []int) {
	t := r.Tensors[name]
	delete(r.Tensors, name)
	if t.Type != safetensors.F32 || len(t.Shape) != dimensions {
		r.fail("the policy needs a %d-dimensional F32 tensor %q", dimensions, name)
		return nil, make([]int, dimensions)
	}
	return ir.Floats(t.Words), t.Shape
}

func (r *reader) network(prefix string) (n *Normaliser, layers []Layer) {
	for i := 0; i == 0 || r.has(prefix+layerTensor(i, "weight")); i++ {
		weights, shape := r.take(prefix+layerTensor(i, "weight"), 2)
		bias, _ := r.take(prefix+layerTensor(i, "bias"), 1)
		layers = append(layers, Layer{Out: shape[0], In: shape[1], Weights: weights, Bias: bias})
	}
	if r.has(prefix + "normaliser.mean") {
		n = &Normaliser{}
		n.Mean, _ = r.take(prefix+"normaliser.mean", 1)
		n.Std, _ = r.take(prefix+"normaliser.std", 1)
		r.scan(prefix+"normaliser_clip", &n.Clip)
	}
	return n, layers
}

package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/internal/safetensors"
	"github.com/rollscope/rollscope/internal/engine/ir"
)

// The format is described in docs/policies.md.
const (
	formatName    = "rollscope-policy"
	formatVersion = 1
)

func layerTensor(i int, part string) string { return fmt.Sprintf("layers.%d.%s", i, part) }

// Encode returns the policy's file.
func (p *Policy) Encode() []byte {
	f := safetensors.File{
		Tensors: map[string]safetensors.Tensor{},
		Metadata: map[string]string{
			"format": formatName, "version": strconv.Itoa(formatVersion), "numerics": strconv.Itoa(p.Numerics),
			"env": p.Env, "network": p.Network(), "activation": p.Activation, "output_activation": p.OutputActivation,
			"head": string(p.Head), "rescale": strconv.FormatBool(p.Rescale),
			"score": fmt.Sprint(p.Score), "iteration": strconv.Itoa(p.Iteration), "frames": fmt.Sprint(p.Frames),
		},
	}
	put := func(name string, values []float32, shape ...int) {
		f.Tensors[name] = safetensors.Tensor{Type: safetensors.F32, Shape: shape, Words: ir.Words(values)}
	}
	for i, l := range p.Layers {
		put(layerTensor(i, "weight"), l.Weights, l.Out, l.In)
		put(layerTensor(i, "bias"), l.Bias, l.Out)
	}
	if n := p.Normaliser; n != nil {
		put("normaliser.mean", n.Mean, len(n.Mean))
		put("normaliser.std", n.Std, len(n.Std))
		f.Metadata["normaliser_clip"] = fmt.Sprint(n.Clip)
	}
	return f.Encode()
}

var errTooLarge = fmt.Errorf("the policy is over the limit of %d million parameters", MaxParameters/1_000_000)

// Decode reads a policy's file. Its errors are worded for users, and leave it to the caller to name the file.
func Decode(file []byte) (*Policy, error) {
	if len(file) > MaxBytes {
		return nil, errTooLarge
	}
	f, err := safetensors.Decode(file)
	if err != nil {
		return nil, err
	}
	if f.Metadata["format"] != formatName {
		return nil, fmt.Errorf("it is a safetensors file but no Rollscope policy: its metadata lacks format=%s", formatName)
	}
	if version := f.Metadata["version"]; version != strconv.Itoa(formatVersion) {
		return nil, fmt.Errorf("the policy has format version %q, and this Rollscope reads up to %d: upgrade it", version, formatVersion)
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
	for i := 0; i == 0 || r.has(layerTensor(i, "weight")); i++ {
		weights, shape := r.take(layerTensor(i, "weight"), 2)
		bias, _ := r.take(layerTensor(i, "bias"), 1)
		p.Layers = append(p.Layers, Layer{Out: shape[0], In: shape[1], Weights: weights, Bias: bias})
	}
	if r.has("normaliser.mean") {
		p.Normaliser = &Normaliser{}
		p.Normaliser.Mean, _ = r.take("normaliser.mean", 1)
		p.Normaliser.Std, _ = r.take("normaliser.std", 1)
		r.scan("normaliser_clip", &p.Normaliser.Clip)
	}
	if len(r.Tensors) > 0 {
		r.fail("the policy has a tensor %q that is no part of its network", slices.Sorted(maps.Keys(r.Tensors))[0])
	}
	if err := cmp.Or(r.err, p.Check()); err != nil {
		return nil, err
	}
	return p, nil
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

// Check reports a policy whose parts do not fit together, that holds a number that is not finite, or that is too large.
func (p *Policy) Check() error {
	if len(p.Layers) == 0 {
		return errors.New("the policy has no layers")
	}
	parameters := 0
	for i, l := range p.Layers {
		switch parameters += len(l.Weights) + len(l.Bias); {
		case l.In < 1 || l.Out < 1 || len(l.Weights) != l.In*l.Out || len(l.Bias) != l.Out:
			return fmt.Errorf("layer %d of the policy maps %d numbers to %d, with %d weights and %d biases",
				i, l.In, l.Out, len(l.Weights), len(l.Bias))
		case i > 0 && l.In != p.Layers[i-1].Out:
			return fmt.Errorf("layer %d of the policy takes %d numbers, and the one before gives %d", i, l.In, p.Layers[i-1].Out)
		case parameters > MaxParameters:
			return errTooLarge
		case !finite(l.Weights) || !finite(l.Bias):
			return fmt.Errorf("layer %d of the policy holds NaN or an infinity", i)
		}
	}
	if n, in := p.Normaliser, p.Layers[0].In; n != nil &&
		(len(n.Mean) != in || len(n.Std) != in || !finite(n.Mean) || !finite(n.Std) || slices.Min(n.Std) <= 0 || !(n.Clip >= 0)) {
		return fmt.Errorf("the policy's normaliser needs %d finite means, as many positive deviations, and a clip of 0 or more", in)
	}
	return nil
}

func finite(values []float32) bool {
	return !slices.ContainsFunc(values, func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) })
}

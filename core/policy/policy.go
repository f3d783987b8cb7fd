// Package policy stores policies as safetensors files, and decides which of them a run keeps.
package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// Extension ends the name of a policy's file.
	Extension = ".safetensors"
	// MaxParameters is the most weights and biases that a policy may have.
	MaxParameters = 50_000_000
	// MaxBytes is the most that a file with so many can take, so a larger one can be refused unread.
	MaxBytes = 4*MaxParameters + 1<<20
)

// Policy is a multilayer perceptron that picks actions in one environment.
type Policy struct {
	// Env, EnvArgs, EnvFiles and Task are its environment's Definition.
	Env      string
	EnvArgs  map[string]any
	EnvFiles map[string][]byte
	Task     *Task

	// Normaliser, if not nil, is applied to each observation.
	Normaliser *Normaliser
	Layers     []Layer
	// Activation follows each layer but the last, and OutputActivation the last. Empty means none.
	Activation, OutputActivation string
	Head                         Head
	// Rescale maps continuous actions from between −1 and 1 onto the environment's bounds.
	Rescale bool

	// Encoder, if not nil, sees the whole observation. Layers then take its first numbers, and the encoder's latent.
	Encoder *Encoder

	// Score is the environment's score of these very weights when they were saved, or NaN.
	Score     float64
	Iteration int
	Frames    int64
	// Numerics is the version of the arithmetic under which the policy was saved, or 0 if another program wrote it.
	Numerics int
	// Training holds the figures of the last update, which an evaluation reports beside its own.
	Training map[string]float64
}

// Encoder maps an observation to the means of a latent and, through softplus, its deviations. It has the policy's Activation.
type Encoder struct {
	Normaliser *Normaliser
	Layers     []Layer
}

// Layer computes Bias + Weights·x.
type Layer struct {
	In, Out int
	Weights []float32 // [Out][In]
	Bias    []float32
}

// Normaliser computes (x − Mean)/Std, held within ±Clip unless that is 0.
type Normaliser struct {
	Mean, Std []float32
	Clip      float32
}

// Head says what the last layer's outputs are.
type Head string

// The heads. Greedy evaluation takes the first largest output, or the mean.
const (
	Categorical  Head = "categorical"   // a logit for each discrete action
	Argmax       Head = "argmax"        // a value for each discrete action; it is never sampled
	Normal       Head = "normal"        // the means of the actions, then the logarithms of their standard deviations
	TanhNormal   Head = "tanh_normal"   // the same, and the action passes through tanh
	TanhSoftplus Head = "tanh_softplus" // as TanhNormal, but a deviation is softplus(output) + 0.001
	// Uniform draws any action alike, even in greedy evaluation. It has the outputs of Categorical or, with Rescale, of Normal.
	Uniform Head = "uniform"
)

// Network describes the network, as in "4-64-64-2 tanh".
func (p *Policy) Network() string {
	var sizes []string
	for i, l := range p.Layers {
		if i == 0 {
			sizes = append(sizes, strconv.Itoa(l.In))
		}
		sizes = append(sizes, strconv.Itoa(l.Out))
	}
	return strings.TrimSpace(fmt.Sprint(strings.Join(sizes, "-"), " ", p.Activation))
}

// AllLayers lists the policy's layers, then the encoder's.
func (p *Policy) AllLayers() []Layer {
	if p.Encoder == nil {
		return p.Layers
	}
	return slices.Concat(p.Layers, p.Encoder.Layers)
}

// Latents is the size of the encoder's latent, or 0.
func (p *Policy) Latents() int {
	if p.Encoder == nil {
		return 0
	}
	return p.Encoder.Layers[len(p.Encoder.Layers)-1].Out / 2
}

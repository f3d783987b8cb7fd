// Package exchange reads the policies of other programs, from Stable-Baselines3 and ONNX files, and writes ours as ONNX.
package exchange

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// Source is a policy's file, and what is known around it.
type Source struct {
	File []byte
	// Folder, which may be nil, holds the file under Name. The files that go with it are looked for there.
	Folder fs.FS
	Name   string
	// Root is the path of Folder itself, separated by slashes. It may name the environment.
	Root string
	Options
}

// Options are what a user says of another program's file.
type Options struct {
	// Env is the environment, whatever the file and its surroundings say.
	Env string `json:"env,omitempty"`
	// EnvArgs are its keyword arguments, in place of the file's own of the same keywords. Open finds a file that they name.
	EnvArgs map[string]any `json:"env_args,omitempty"`
	Open    envs.Opener    `json:"-"`
	// VecNormalize says which statistics a Stable-Baselines3 model takes. By default they are those that are shown to be its own.
	VecNormalize StatisticsChoice `json:"vecnormalize,omitempty"`
	// Statistics, unless nil, is the pickled VecNormalize to take.
	Statistics []byte `json:"-"`
}

// Imported is a policy, and what its user should know of how it was read.
type Imported struct {
	Policy  *policy.Policy
	SHA256  string // of the file
	Notices []string
	// Greedy is set if the file gives no distribution of continuous actions, so the policy must not be sampled.
	Greedy bool
}

// Read reads a Stable-Baselines3 file, an ONNX file or one of our own, whichever its content is. It runs no code from it.
// Its errors are worded for users, and leave it to the caller to name the file.
func Read(source Source) (im *Imported, err error) {
	switch {
	case len(source.File) > policy.MaxBytes:
		err = policy.ErrTooLarge
	case isZip(source.File):
		im, err = readSB3(source)
	case isONNX(source.File):
		im, err = readONNX(source)
	default:
		var p *policy.Policy
		if p, err = policy.Decode(source.File); err == nil {
			im, err = Own(p, source.Options)
		}
	}
	if err != nil {
		return nil, err
	}
	im.SHA256 = fmt.Sprintf("%x", sha256.Sum256(source.File))
	return im, nil
}

// Own applies options to one of our own policies. Without arguments it is left as it is, since a server may know an environment that
// is unknown here.
func Own(p *policy.Policy, options Options) (*Imported, error) {
	im := &Imported{Policy: p}
	im.noteDropped(p.Definition(), options.Env)
	if len(options.EnvArgs) == 0 {
		return im, nil
	}
	e, err := options.makeEnv(p.Definition())
	if err != nil {
		return nil, err
	}
	p.SetDefinition(e.Definition)
	return im, nil
}

func (im *Imported) noteDropped(d policy.Definition, id string) {
	if id != "" && id != d.ID && len(d.Args) > 0 {
		im.note("its arguments for %s (%s) are not used in %s", d.ID, strings.Join(slices.Sorted(maps.Keys(d.Args)), ", "), id)
	}
}

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) && !isSafetensors(head)
}

func isSafetensors(head []byte) bool {
	return len(head) > 8 && string(head[4:9]) == "\x00\x00\x00\x00{"
}

// isONNX looks for a model's first field, a small version number, and the tag of another of its fields.
func isONNX(head []byte) bool {
	return len(head) > 2 && head[0] == 0x08 && head[1] < 0x40 && strings.IndexByte("\x12\x1a\x22\x28\x32\x3a\x42", head[2]) >= 0 && !isSafetensors(head)
}

func (im *Imported) note(format string, args ...any) {
	im.Notices = append(im.Notices, fmt.Sprintf(format, args...))
}

// checkSizes compares a network, whose last layer has one output for each action, with an environment.
func checkSizes(p *policy.Policy, discrete bool, e *envs.Environment) error {
	kinds := map[bool]string{true: "discrete", false: "continuous"}
	in, out, actions := p.Layers[0].In, lastLayer(p).Out, e.ActionCount()
	if in != e.Observations || out != actions || discrete != (e.Actions.Discrete > 0) {
		return fmt.Errorf("the policy has %d observations and %d %s actions, and %s has %d and %d %s ones",
			in, out, kinds[discrete], e.ID, e.Observations, actions, kinds[e.Actions.Discrete > 0])
	}
	return nil
}

func lastLayer(p *policy.Policy) *policy.Layer { return &p.Layers[len(p.Layers)-1] }

// addDeviations gives a policy of means the outputs for ln σ. Without a layer for them, the policy is greedy.
func (im *Imported) addDeviations(logStd *policy.Layer) {
	l := lastLayer(im.Policy)
	if im.Greedy = logStd == nil; im.Greedy {
		logStd = &policy.Layer{Out: l.Out, Weights: make([]float32, len(l.Weights)), Bias: slices.Repeat([]float32{nn.LogStdFloor}, l.Out)}
	}
	l.Out, l.Weights, l.Bias = l.Out+logStd.Out, slices.Concat(l.Weights, logStd.Weights), slices.Concat(l.Bias, logStd.Bias)
}

// near allows for the rounding of bounds to float32, or to the digits that NumPy prints.
func near(a, b float64) bool { return math.Abs(a-b) <= 1e-5*max(1, math.Abs(b)) }

// sameBound takes the largest float32 for infinity, as older versions of Gym wrote it.
func sameBound(a, b float64) bool {
	const huge = 1e38
	return near(max(-huge, min(huge, a)), max(-huge, min(huge, b)))
}

func convert[To, From float32 | float64](values []From) []To {
	converted := make([]To, len(values))
	for i, x := range values {
		converted[i] = To(x)
	}
	return converted
}

// floats reads little-endian numbers of 4 or 8 bytes each.
func floats(raw []byte, width int) []float32 {
	values := make([]float32, len(raw)/width)
	for i := range values {
		if width == 4 {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
		} else {
			values[i] = float32(math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i:])))
		}
	}
	return values
}

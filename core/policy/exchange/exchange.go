// Package exchange reads the policies of other programs, from Stable-Baselines3 and ONNX files, and writes ours as ONNX.
package exchange

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// Source is a policy's file, and what is known around it.
type Source struct {
	File []byte
	// Folder, which may be nil, holds the file under Name. VecNormalize statistics are looked for there.
	Folder fs.FS
	Name   string
	// Env is the environment for a file that names none. By default it is the only one that fits.
	Env string
}

// Imported is a policy, and what its user should know of how it was read.
type Imported struct {
	Policy  *policy.Policy
	Notices []string
	// Greedy is set if the file gives no distribution of continuous actions, so the policy must not be sampled.
	Greedy bool
}

// Read reads a Stable-Baselines3 file, an ONNX file or one of our own, whichever its content is. It runs no code from it.
// Its errors are worded for users, and leave it to the caller to name the file.
func Read(source Source) (*Imported, error) {
	switch {
	case len(source.File) > policy.MaxBytes:
		return nil, policy.ErrTooLarge
	case isZip(source.File):
		return readSB3(source)
	case isONNX(source.File):
		return readONNX(source)
	}
	policy, err := policy.Decode(source.File)
	if err != nil {
		return nil, err
	}
	return &Imported{Policy: policy}, nil
}

// Recognise reports whether a file is of Stable-Baselines3 or ONNX, perhaps cut short. It reads little of it.
func Recognise(file io.ReaderAt, size int64) bool {
	head := make([]byte, 64)
	n, _ := file.ReadAt(head, 0) // a shorter file leaves a shorter head
	if !isZip(head[:n]) {
		return isONNX(head[:n])
	}
	archive, err := zip.NewReader(file, size)
	if err != nil {
		const firstName = 30
		return bytes.HasPrefix(head[firstName:], []byte("data"))
	}
	return findEntry(archive, weightsEntry) != nil
}

// Find lists the policy files under a folder. It goes by the name, so that a damaged file gets its error when it is read,
// and otherwise by the content. It goes on past a folder that cannot be read, and returns those errors too.
func Find(folder fs.FS) (names []string, failures error) {
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if failures = errors.Join(failures, err); err == nil && !entry.IsDir() && entry.Name()[0] != '.' && Holds(folder, name) {
			names = append(names, name)
		}
		return nil
	})
	return names, failures
}

// Holds reports whether Find would list a file.
func Holds(folder fs.FS, name string) bool {
	extension := strings.ToLower(path.Ext(name))
	if extension == policy.Extension || extension == ".onnx" {
		return true
	}
	info, err := fs.Stat(folder, name)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := folder.Open(name)
	if err != nil {
		return extension == ".zip"
	}
	defer file.Close()
	content, seekable := file.(io.ReaderAt)
	return seekable && Recognise(content, info.Size())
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

// place finds the environment: the one named, or else the latest version of the only family in which misfit finds no fault.
func (im *Imported) place(id string, misfit func(*env.Env) error) (*env.Env, error) {
	if id != "" {
		e, err := env.Lookup(id)
		if err != nil {
			return nil, err
		}
		im.Policy.Env = id
		return e, misfit(e)
	}
	latest := map[string]*env.Env{}
	var nearly error
	for _, id := range env.IDs() {
		e, err := env.Lookup(id)
		if err != nil {
			return nil, err
		}
		family, version := splitID(id)
		if err := misfit(e); errors.Is(err, errBounds) {
			nearly = err
		} else if err == nil {
			if _, known := splitID(cmp.Or(latest[family], e).ID); version >= known {
				latest[family] = e
			}
		}
	}
	var fitting []string
	for _, e := range latest {
		fitting = append(fitting, e.ID)
	}
	slices.Sort(fitting)
	switch len(fitting) {
	case 0:
		return nil, cmp.Or(nearly, fmt.Errorf("its network, %s, fits none of the environments (%s)", im.Policy.Network(), strings.Join(env.IDs(), ", ")))
	case 1:
		im.note("the file names no environment, so it is taken to be for %s, which fits its observations and actions", fitting[0])
		return im.place(fitting[0], misfit)
	}
	return nil, fmt.Errorf("the file names no environment, and several fit it (%s): name one", strings.Join(fitting, ", "))
}

// splitID divides "CartPole-v1" into its family and its version.
func splitID(id string) (family string, version int) {
	if at := strings.LastIndex(id, "-v"); at >= 0 {
		if version, err := strconv.Atoi(id[at+2:]); err == nil {
			return id[:at], version
		}
	}
	return id, 0
}

var errBounds = errors.New("its actions do not have the environment's bounds")

// checkSizes compares a network, whose last layer has one output for each action, with an environment.
func checkSizes(p *policy.Policy, discrete bool, e *env.Env) error {
	kinds := map[bool]string{true: "discrete", false: "continuous"}
	_, seen := e.Sizes()
	in, out, actions := p.Layers[0].In, lastLayer(p).Out, e.Actions.Discrete+len(e.Actions.Low)
	if in != seen || out != actions || discrete != (e.Actions.Discrete > 0) {
		return fmt.Errorf("the policy has %d observations and %d %s actions, and %s has %d and %d %s ones",
			in, out, kinds[discrete], e.ID, seen, actions, kinds[e.Actions.Discrete > 0])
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

package exchange

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/rollscope/rollscope/core/format/pickle"
	"github.com/rollscope/rollscope/core/policy"
)

// maxDescription is the most bytes in a file that describes a model, as opposed to holding its weights.
const maxDescription = 16 << 20

// findEntry finds a file at the top of an archive or, as when the model was unpacked and packed again, in a folder.
func findEntry(archive *zip.Reader, name string) *zip.File {
	for _, f := range archive.File {
		if f.Name == name || strings.HasSuffix(f.Name, "/"+name) {
			return f
		}
	}
	return nil
}

func readEntry(archive *zip.Reader, name string, limit int) ([]byte, error) {
	f := findEntry(archive, name)
	if f == nil {
		return nil, fmt.Errorf("it is a zip file but no Stable-Baselines3 model: it holds no %q", name)
	}
	if f.UncompressedSize64 > uint64(limit) {
		return nil, fmt.Errorf("its %s expands to %d bytes, over the limit of %d", name, f.UncompressedSize64, limit)
	}
	r, err := f.Open()
	if err != nil {
		return nil, fmt.Errorf("its %s is damaged: %w", name, err)
	}
	defer r.Close()
	content, err := io.ReadAll(r) // the reader fails past the stated size
	if err != nil {
		return nil, fmt.Errorf("its %s is damaged: %w", name, err)
	}
	return content, nil
}

// stateDict is a PyTorch table of tensors. Taking one removes it. It keeps its first error.
type stateDict struct {
	archive    *zip.Reader
	tensors    map[string]any
	storages   map[string][]float32
	expanded   int // bytes of storages
	parameters int
	err        error
}

func openStateDict(file []byte) (*stateDict, error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, errors.New("its " + weightsEntry + " is damaged, or in PyTorch's format from before 1.6: load it and save it again")
	}
	if order, err := readEntry(archive, "byteorder", 16); err == nil && string(order) != "little" {
		return nil, errors.New("its weights are big-endian, which is not supported")
	}
	pickled, err := readEntry(archive, "data.pkl", maxDescription)
	if err != nil {
		return nil, err
	}
	table, err := pickle.Decode(pickled)
	if err != nil {
		return nil, fmt.Errorf("its %s: %w", weightsEntry, err)
	}
	d := &stateDict{archive: archive, tensors: map[string]any{}, storages: map[string][]float32{}}
	for name, tensor := range pickle.Open(table).Fields {
		d.tensors[strings.ReplaceAll(name, "_orig_mod.", "")] = tensor // torch.compile wraps a module, at any depth, under that name
	}
	if len(d.tensors) > maxParts {
		return nil, fmt.Errorf("its %d tensors are over the limit of %d", len(d.tensors), maxParts)
	}
	return d, nil
}

func (d *stateDict) fail(format string, args ...any) {
	d.err = cmp.Or(d.err, fmt.Errorf(format, args...))
}

func (d *stateDict) has(name string) bool { return d.tensors[name] != nil }

// take reads a vector, as one row, or a matrix. A tensor is pickled as a call with a storage, an offset, a shape and strides.
func (d *stateDict) take(name string) (values []float32, rows, columns int) {
	tensor := d.tensors[name]
	delete(d.tensors, name)
	if tensor == nil {
		d.fail("it has no tensor %s", name)
	}
	storage := d.storage(name, pickle.Item(tensor, 0))
	rank := len(pickle.Open(pickle.Item(tensor, 2)).Items)
	if rank < 1 || rank > 2 {
		d.fail("its tensor %s has %d dimensions, so it is no part of a linear layer", name, rank)
		return nil, 0, 0
	}
	count := func(value any) int64 {
		n, ok := value.(int64)
		if !ok || n < 0 {
			d.fail("its tensor %s is damaged", name)
		}
		return n // of 31 bits at most, so the products below fit
	}
	offset, shape, stride := count(pickle.Item(tensor, 1)), [2]int64{1, 1}, [2]int64{}
	for i := range rank {
		shape[2-rank+i], stride[2-rank+i] = count(pickle.Item(pickle.Item(tensor, 2), i)), count(pickle.Item(pickle.Item(tensor, 3), i))
	}
	size := shape[0] * shape[1]
	if size > int64(policy.MaxParameters-d.parameters) {
		d.fail("%w", policy.ErrTooLarge)
	}
	if size < 1 || size > int64(len(storage)) || offset+(shape[0]-1)*stride[0]+(shape[1]-1)*stride[1] >= int64(len(storage)) {
		d.fail("its tensor %s is cut short", name)
	}
	if d.err != nil {
		return nil, 0, 0
	}
	d.parameters += int(size)
	values = make([]float32, size)
	for i := range size {
		values[i] = storage[offset+i/shape[1]*stride[0]+i%shape[1]*stride[1]]
	}
	return values, int(shape[0]), int(shape[1])
}

// storage reads the numbers behind a reference, which is ("storage", type, key, device, size).
func (d *stateDict) storage(tensor string, reference any) []float32 {
	kind, _ := pickle.Item(reference, 1).(pickle.Name)
	key, _ := pickle.Item(reference, 2).(string)
	width := map[pickle.Name]int{"FloatStorage": 4, "DoubleStorage": 8}[kind]
	if width == 0 {
		d.fail("its tensor %s is a %q, and only float32 and float64 are supported", tensor, kind)
	}
	if d.err == nil && d.storages[key] == nil {
		raw, err := readEntry(d.archive, path.Join("data", key), policy.MaxBytes-d.expanded)
		d.err, d.expanded, d.storages[key] = err, d.expanded+len(raw), floats(raw, width)
	}
	return d.storages[key]
}

func (d *stateDict) linear(name string) (l policy.Layer) {
	l.Weights, l.Out, l.In = d.take(name + ".weight")
	l.Bias, _, _ = d.take(name + ".bias")
	return l
}

// sequence takes the linear layers of a torch.nn.Sequential in which an activation follows each.
func (d *stateDict) sequence(name string) (layers []policy.Layer) {
	for i := 0; d.has(fmt.Sprintf("%s.%d.weight", name, i)); i += 2 {
		layers = append(layers, d.linear(fmt.Sprintf("%s.%d", name, i)))
	}
	return layers
}

package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"

	"github.com/rollscope/rollscope/core/policy"
)

// external reads a tensor's bytes from a file beside the model, where PyTorch's exporter puts them by default.
func (g *onnxGraph) external(tensor message) ([]byte, error) {
	entries := map[string]string{}
	for _, raw := range tensor[tensorExternal] {
		entry := g.parse(raw)
		entries[entry.text(entryKey)] = entry.text(entryValue)
	}
	location := path.Clean(entries["location"])
	if !fs.ValidPath(location) {
		return nil, fmt.Errorf("its weights are said to lie in %q, outside its own folder", location)
	}
	file, err := g.weightsFile(location)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("its weights lie in %q, which must come with it", location)
	} else if err != nil {
		return nil, fmt.Errorf("the file of its weights, %q: %w", location, err)
	}
	offset, err := strconv.Atoi(cmp.Or(entries["offset"], "0"))
	if err != nil || offset < 0 {
		return nil, errDamaged
	}
	length, err := strconv.Atoi(cmp.Or(entries["length"], strconv.Itoa(max(0, len(file)-offset))))
	if err != nil || length < 0 {
		return nil, errDamaged
	}
	if length > len(file)-offset {
		return nil, fmt.Errorf("the file of its weights, %q, is cut short or another model's", location)
	}
	return file[offset : offset+length], nil
}

// weightsFile reads each file once, and no more in all than a policy may take.
func (g *onnxGraph) weightsFile(location string) ([]byte, error) {
	if g.source.Folder == nil {
		return nil, fs.ErrNotExist
	}
	if file, ok := g.weightsFiles[location]; ok {
		return file, nil
	}
	room := policy.MaxBytes
	for _, file := range g.weightsFiles {
		room -= len(file)
	}
	file, err := readFile(g.source.Folder, path.Join(path.Dir(g.source.Name), location), int64(room))
	g.weightsFiles[location] = file
	return file, err
}

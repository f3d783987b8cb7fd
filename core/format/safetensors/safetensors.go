// Package safetensors reads and writes Hugging Face's safetensors format: a little-endian 64-bit length, a JSON header of that
// length, and the tensors' bytes. It handles 32-bit elements only, and adds a checksum to the metadata.
package safetensors

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The types of element.
const (
	F32 = "F32"
	U32 = "U32"
)

const (
	metadataKey = "__metadata__"
	checksumKey = "sha256"
	maxHeader   = 100_000_000 // the format's own limit
)

// File is the content of a file.
type File struct {
	Metadata map[string]string
	Tensors  map[string]Tensor
}

// Tensor holds the bits of its elements, in row-major order.
type Tensor struct {
	Type  string
	Shape []int
	Words []uint32
	// Read, if not nil, stands in for Words, so that a large tensor need not be held twice. It fills words from an offset on.
	Read func(offset int, words []uint32)
}

// Len is the number of elements.
func (t Tensor) Len() int {
	if t.Read == nil {
		return len(t.Words)
	}
	n := 1
	for _, side := range t.Shape {
		n *= side
	}
	return n
}

// Pieces yields the elements in order, with the offset of each piece. A piece lasts until the next.
func (t Tensor) Pieces(yield func(offset int, words []uint32) bool) {
	if t.Read == nil {
		yield(0, t.Words)
		return
	}
	piece := make([]uint32, min(t.Len(), 1<<20))
	for offset := 0; offset < t.Len(); offset += len(piece) {
		piece = piece[:min(len(piece), t.Len()-offset)]
		if t.Read(offset, piece); !yield(offset, piece) {
			return
		}
	}
}

type entry struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// checksum covers what a file means rather than its bytes, so it survives being saved again by another library.
func checksum(metadata map[string]string, entries map[string]entry, data []byte) string {
	hash := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if key != checksumKey {
			fmt.Fprintf(hash, "%s\x00%s\x00", key, metadata[key])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		e := entries[name]
		fmt.Fprintf(hash, "%s\x00%s\x00%v\x00", name, e.Type, e.Shape)
		hash.Write(data[e.Offsets[0]:e.Offsets[1]])
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Encode gives the same bytes for the same content.
func (f File) Encode() []byte {
	size, entries, header := 0, map[string]entry{}, map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(f.Tensors)) {
		t := f.Tensors[name]
		entries[name] = entry{t.Type, t.Shape, [2]int{size, size + 4*t.Len()}}
		header[name], size = entries[name], size+4*t.Len()
	}
	head := func(checksum string) []byte {
		metadata := map[string]string{checksumKey: checksum}
		maps.Copy(metadata, f.Metadata)
		header[metadataKey] = metadata
		text, _ := json.Marshal(header) // strings and integers always marshal
		text = append(text, bytes.Repeat([]byte(" "), -len(text)&7)...)
		return append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...)
	}
	start := len(head(strings.Repeat("0", 2*sha256.Size)))
	file := make([]byte, start+size)
	for name, t := range f.Tensors {
		for offset, words := range t.Pieces {
			_, _ = binary.Encode(file[start+entries[name].Offsets[0]+4*offset:], binary.LittleEndian, words) // there is room
		}
	}
	copy(file, head(checksum(f.Metadata, entries, file[start:])))
	return file
}

// Decode parses a file. One that has a checksum must match it.
func Decode(file []byte) (File, error) {
	f, err := Open(file)
	for name, t := range f.Tensors {
		words := make([]uint32, t.Len())
		t.Read(0, words)
		f.Tensors[name] = Tensor{Type: t.Type, Shape: t.Shape, Words: words}
	}
	return f, err
}

// Open is Decode, but its tensors have Read and no Words.
func Open(file []byte) (File, error) {
	if len(file) == 0 {
		return File{}, errors.New("the file is empty")
	}
	if len(file) <= 8 {
		return File{}, fmt.Errorf("the file is cut short or is no safetensors file: it has only %d bytes", len(file))
	}
	length := binary.LittleEndian.Uint64(file)
	if length > maxHeader || file[8] != '{' {
		return File{}, errors.New("it is not a safetensors file")
	}
	if length > uint64(len(file)-8) {
		return File{}, fmt.Errorf("the file is cut short: it ends at byte %d, inside a header of %d bytes", len(file), length)
	}
	data := file[8+length:]
	var entries map[string]entry
	var header struct {
		Metadata map[string]string `json:"__metadata__"`
	}
	if err := errors.Join(json.Unmarshal(file[8:8+length], &entries), json.Unmarshal(file[8:8+length], &header)); err != nil {
		return File{}, errors.New("the file is damaged: its header is not a valid table of tensors")
	}
	delete(entries, metadataKey)

	f, total := File{header.Metadata, map[string]Tensor{}}, 0
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		e := entries[name]
		if err := e.check(name, len(file), len(file)-len(data)); err != nil {
			return File{}, err
		}
		if total += e.Offsets[1] - e.Offsets[0]; total > len(data) {
			return File{}, errors.New("the file is damaged: its tensors overlap")
		}
		f.Tensors[name] = Tensor{Type: e.Type, Shape: e.Shape, Read: func(offset int, words []uint32) {
			_, _ = binary.Decode(data[e.Offsets[0]+4*offset:], binary.LittleEndian, words) // checked to fit
		}}
	}
	if stored, ok := f.Metadata[checksumKey]; ok && stored != checksum(f.Metadata, entries, data) {
		return File{}, errors.New("the file is damaged: its content does not match its checksum")
	}
	delete(f.Metadata, checksumKey)
	return f, nil
}

func (e entry) check(name string, fileBytes, dataStart int) error {
	if e.Type != F32 && e.Type != U32 {
		return fmt.Errorf("tensor %q has the type %q, and only %s can be read", name, e.Type, F32)
	}
	size := 4.0 // a float64 cannot wrap around
	for _, n := range e.Shape {
		size *= float64(n)
	}
	if e.Offsets[0] < 0 || e.Offsets[1] < e.Offsets[0] || size != float64(e.Offsets[1]-e.Offsets[0]) ||
		slices.ContainsFunc(e.Shape, func(n int) bool { return n < 0 }) {
		return fmt.Errorf("the file is damaged: tensor %q has the shape %v and the bytes %v", name, e.Shape, e.Offsets)
	}
	if e.Offsets[1] > fileBytes-dataStart {
		return fmt.Errorf("the file is cut short: it ends at byte %d, and tensor %q at byte %d", fileBytes, name, dataStart+e.Offsets[1])
	}
	return nil
}

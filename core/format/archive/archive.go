// Package archive saves and restores the state of a session. Each part lists its state once, in a method that serves both ways.
package archive

import (
	"cmp"
	"fmt"
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/format/safetensors"
)

// Archive is a safetensors file that is being filled or read. It keeps its first error.
type Archive struct {
	*shared
	prefix string
}

type shared struct {
	file    safetensors.File
	loading bool
	err     error
}

// Save returns the file of what list names.
func Save(list func(Archive)) ([]byte, error) {
	a := Archive{shared: &shared{file: safetensors.File{Metadata: map[string]string{}, Tensors: map[string]safetensors.Tensor{}}}}
	if list(a); a.err != nil {
		return nil, a.err
	}
	file := a.file.Encode() // which reads the buffers
	return file, a.err
}

// Load sets what list names from a file.
func Load(file []byte, list func(Archive)) error {
	f, err := safetensors.Open(file)
	if err != nil {
		return err
	}
	a := Archive{shared: &shared{file: f, loading: true}}
	list(a)
	return a.err
}

// Loading tells the two directions apart.
func (a Archive) Loading() bool { return a.loading }

// Fail notes an error, if err is one.
func (a Archive) Fail(err error) { a.err = cmp.Or(a.err, err) }

// Failed reports whether there has been an error.
func (a Archive) Failed() bool { return a.err != nil }

// In is the part of the archive whose names start with name.
func (a Archive) In(name ...any) Archive {
	return Archive{a.shared, a.prefix + fmt.Sprint(name...) + "/"}
}

// Value lists a number or a word, given its address.
func Value[T any](a Archive, name string, value *T) {
	if !a.loading {
		a.file.Metadata[a.prefix+name] = fmt.Sprint(*value)
	} else if _, err := fmt.Sscan(a.file.Metadata[a.prefix+name], value); err != nil {
		a.Fail(fmt.Errorf("it has no valid %s", a.prefix+name))
	}
}

// Optional is Value for a count that is left out while it is 0.
func Optional(a Archive, name string, count *int64) {
	if _, stored := a.file.Metadata[a.prefix+name]; stored || *count != 0 {
		Value(a, name, count)
	}
}

// Length is the condition that a loaded array must meet.
type Length func(n int) bool

// Exactly allows one length.
func Exactly(want int) Length { return func(n int) bool { return n == want } }

// Rows allows any whole number of rows.
func Rows(width int) Length { return func(n int) bool { return n%width == 0 } }

// words stores an array, or returns the stored one and true.
func (a Archive) words(name, elements string, words func() []uint32, allowed Length) ([]uint32, bool) {
	name = a.prefix + name
	if !a.loading {
		stored := words()
		a.file.Tensors[name] = safetensors.Tensor{Type: elements, Shape: []int{len(stored)}, Words: stored}
		return nil, false
	}
	t, ok := a.tensor(name, elements, allowed)
	if !ok {
		return nil, false
	}
	loaded := make([]uint32, t.Len())
	t.Read(0, loaded)
	return loaded, true
}

func (a Archive) tensor(name, elements string, allowed Length) (safetensors.Tensor, bool) {
	t := a.file.Tensors[name]
	if t.Type != elements || !allowed(t.Len()) {
		a.Fail(fmt.Errorf("its %s does not fit the spec", name))
		return t, false
	}
	return t, true
}

// Buffer lists the first n floats of a machine's buffer. They pass between it and the file a piece at a time.
func (a Archive) Buffer(name string, m ir.Machine, b *ir.Buffer, n int) {
	if name = a.prefix + name; !a.loading {
		read := func(offset int, words []uint32) { a.Fail(m.Read(b, offset, words)) }
		a.file.Tensors[name] = safetensors.Tensor{Type: safetensors.F32, Shape: []int{n}, Read: read}
	} else if t, ok := a.tensor(name, safetensors.F32, Exactly(n)); ok {
		for offset, words := range t.Pieces {
			a.Fail(m.Write(b, offset, words))
		}
	}
}

// Floats lists an array.
func (a Archive) Floats(name string, values *[]float32, allowed Length) {
	if words, ok := a.words(name, safetensors.F32, func() []uint32 { return ir.Words(*values) }, allowed); ok {
		*values = ir.Floats(words)
	}
}

// Doubles lists an array of float64. Each is stored as its low and its high word.
func (a Archive) Doubles(name string, values *[]float64, allowed Length) {
	split := func() (words []uint32) {
		for _, x := range *values {
			words = append(words, uint32(math.Float64bits(x)), uint32(math.Float64bits(x)>>32))
		}
		return words
	}
	if words, ok := a.words(name, safetensors.U32, split, func(n int) bool { return n%2 == 0 && allowed(n/2) }); ok {
		*values = make([]float64, len(words)/2)
		for i := range *values {
			(*values)[i] = math.Float64frombits(uint64(words[2*i+1])<<32 | uint64(words[2*i]))
		}
	}
}

// Lacks reports whether a file that is being read has no such array, as one of an earlier version may not.
func (a Archive) Lacks(name string) bool {
	_, stored := a.file.Tensors[a.prefix+name]
	return a.loading && !stored
}

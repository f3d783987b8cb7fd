// Package x86 is the cpu back end. It compiles programs to AVX-512 or AVX2 machine code at run time.
package x86

import (
	"fmt"
	"unsafe"

	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
)

// Width is a set of vector instructions.
type Width string

// The widths.
const (
	AVX512 Width = "AVX-512"
	AVX2   Width = "AVX2"
)

func (w Width) lanes() int {
	if w == AVX2 {
		return 8
	}
	return 16
}

// Backend runs code of one Width, which must be among Widths, on at least one thread.
type Backend struct {
	Width   Width
	Threads int
}

// Info implements ir.Backend. Go cannot interrupt a cell, so the burst keeps one to about a millisecond.
func (b Backend) Info() ir.Info {
	return ir.Info{
		Backend: "cpu", Device: fmt.Sprintf("%s, %s", b.Width, flat.Threads(b.Threads)),
		Lanes: 1024 * b.Threads, Burst: 8_000_000, Memory: flat.MaxBytes,
	}
}

// Load implements ir.Backend.
func (b Backend) Load(p *ir.Program) (ir.Machine, error) {
	layout, err := flat.NewLayout(p, b.Threads)
	if err != nil {
		return nil, err
	}
	c := &compiler{assembler: assembler{width: b.Width}, layout: layout, pooled: map[uint32]int{}}
	m := &machine{layout: layout, entries: map[*ir.Kernel]int{}, locals: make([][]uint32, b.Threads)}
	for _, k := range p.Kernels {
		m.entries[k] = c.kernel(k)
	}
	m.global, m.constants, m.spills = aligned(layout.Global), aligned(4*len(c.constants)), c.spills
	copy(m.constants, c.constants)
	if m.code, err = mapCode(c.code); err != nil {
		return nil, fmt.Errorf("the system refused memory for compiled code: %w", err)
	}
	return m, nil
}

type machine struct {
	layout            *flat.Layout
	code              []byte
	entries           map[*ir.Kernel]int
	global, constants []uint32
	locals            [][]uint32 // of each thread that has run
	spills            int
}

// aligned returns at least one word of zeroed memory that starts on a cache line.
func aligned(bytes int) []uint32 {
	words := make([]uint32, bytes/4+2*ir.Lanes)
	return words[-uintptr(unsafe.Pointer(&words[0]))%vectorBytes/4:]
}

func (m *machine) local(thread int) []uint32 {
	if m.locals[thread] == nil {
		below := m.spills * vectorBytes
		m.locals[thread] = aligned(below + buffersAt + m.layout.Local)[below/4:]
		for lane := range uint32(ir.Lanes) {
			m.locals[thread][laneNumbers/4+lane] = lane
		}
	}
	return m.locals[thread]
}

func (m *machine) Write(b *ir.Buffer, offset int, words []uint32) error {
	copy(m.global[m.layout.Span(b, offset, len(words))/4:], words)
	return nil
}

func (m *machine) Read(b *ir.Buffer, offset int, words []uint32) error {
	copy(words, m.global[m.layout.Span(b, offset, len(words))/4:])
	return nil
}

func (m *machine) Run(k *ir.Kernel, blocks int) error {
	entry, ok := m.entries[k]
	if !ok {
		panic(fmt.Sprintf("x86: kernel %s is not loaded", k.Name))
	}
	return flat.Spread(k, blocks, len(m.locals), func(thread, first, end int) error {
		local := m.local(thread)
		local[counter(ir.BlockCounter).disp/4] = uint32(first / k.Copies)
		local[counter(ir.CopyCounter).disp/4] = uint32(first % k.Copies)
		local[counter(cellsLeft).disp/4] = uint32(end - first)
		call(&m.code[entry], &m.global[0], &local[0], &m.constants[0])
		return nil
	})
}

func (m *machine) Close() error {
	code := m.code
	*m = machine{}
	if code == nil {
		return nil
	}
	return unmapCode(code)
}

// Package x86 is the cpu back end on amd64. It compiles programs to AVX-512 or AVX2 machine code at run time.
package x86

import (
	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/native"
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

// Info implements ir.Backend.
func (b Backend) Info() ir.Info { return native.Info(string(b.Width), b.Threads) }

// Load implements ir.Backend.
func (b Backend) Load(p *ir.Program) (ir.Machine, error) {
	layout, err := flat.NewWideLayout(p, b.Threads)
	if err != nil {
		return nil, err
	}
	c := &compiler{assembler: assembler{width: b.Width}, layout: layout, pooled: map[uint32]int{}}
	entries := map[*ir.Kernel]int{}
	for _, k := range p.Kernels {
		entries[k] = c.kernel(k)
	}
	return native.Load(native.Code{Text: c.code, Entries: entries, Constants: c.constants, SpillBytes: c.spillBytes, Call: call}, layout, b.Threads)
}

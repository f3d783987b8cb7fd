// Package program chains traced stages, dense layers and loops into kernels over named buffers, and derives their gradients.
//
// A mistake in a program's shape (a row out of range, a type mixed up) is a bug in the caller and panics while the program is
// built, so that no back end ever runs code that could leave its buffers.
package program

import "github.com/rollscope/rollscope/core/engine/ir"

// Builder collects the buffers and kernels of one program.
type Builder struct{ program ir.Program }

// Program is what has been built.
func (b *Builder) Program() *ir.Program { return &b.program }

func (b *Builder) buffer(name string, t ir.Type, words int, local bool) *ir.Buffer {
	buffer := &ir.Buffer{Name: name, Type: t, Words: words, Local: local}
	b.program.Buffers = append(b.program.Buffers, buffer)
	return buffer
}

// PerLane makes a buffer with the given rows for each lane, laid out as [block][row][lane].
func (b *Builder) PerLane(name string, t ir.Type, blocks, rows int) View {
	ref := ir.Ref{Buffer: b.buffer(name, t, blocks*rows*ir.Lanes, false), Lane: 1}
	ref.Strides[ir.BlockCounter] = rows * ir.Lanes
	return View{ir.Rows{Ref: ref, Stride: ir.Lanes}, rows}
}

// Records makes a buffer laid out as [lane][row], which a host fills or reads with plain copies. Kernels reach it word by word.
func (b *Builder) Records(name string, blocks, rows int) View {
	ref := ir.Ref{Buffer: b.buffer(name, ir.Float, blocks*rows*ir.Lanes, false), Lane: rows}
	ref.Strides[ir.BlockCounter] = rows * ir.Lanes
	return View{ir.Rows{Ref: ref, Stride: 1}, rows}
}

// Scratch makes rows that last for one run of one kernel. They stay in the cache, whatever the batch.
func (b *Builder) Scratch(name string, t ir.Type, rows int) View {
	ref := ir.Ref{Buffer: b.buffer(name, t, rows*ir.Lanes, true), Lane: 1}
	return View{ir.Rows{Ref: ref, Stride: ir.Lanes}, rows}
}

// Shared makes a buffer whose rows are single words, the same for every lane: weights, settings.
func (b *Builder) Shared(name string, t ir.Type, words int) View {
	ref := ir.Ref{Buffer: b.buffer(name, t, ir.Blocks(words)*ir.Lanes, false)}
	return View{ir.Rows{Ref: ref, Stride: 1}, words}
}

// Kernel traces body into a kernel for up to the given number of blocks.
func (b *Builder) Kernel(name string, blocks int, body func(*Body)) *ir.Kernel {
	return b.kernel(name, blocks, 1, trace(ir.FirstLoop, blocks, body))
}

func (b *Builder) kernel(name string, blocks, copies int, steps []step) *ir.Kernel {
	var bounds bounds
	bounds[ir.BlockCounter], bounds[ir.CopyCounter] = blocks, copies
	k := &ir.Kernel{Name: name, Blocks: blocks, Copies: copies, Body: lower(steps, bounds)}
	b.program.Kernels = append(b.program.Kernels, k)
	return k
}

// Routine is a sequence of kernels, each run on all of its blocks.
type Routine []*ir.Kernel

// Run runs the routine on m.
func (r Routine) Run(m ir.Machine) error {
	for _, k := range r {
		if err := m.Run(k, k.Blocks); err != nil {
			return err
		}
	}
	return nil
}

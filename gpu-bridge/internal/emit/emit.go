// Package emit writes a program as C, for CUDA or OpenCL.
//
// A group of threads runs a few blocks of a kernel from start to end, and gives each lane a team of threads. The team's first
// thread, its leader, runs the lane's stages. The team shares out the passes of loops whose passes are independent, such as a
// layer's activations. The whole group computes each Dense as a tiled matrix product. No sum is ever split between threads,
// so the bits do not depend on any of these choices.
package emit

import (
	"fmt"
	"math"
	"strings"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// Target is what the emitter needs to know of a device.
type Target struct {
	Dialect    Dialect
	Units      int // multiprocessors, or compute units
	Threads    int // the most in a group, at least 16
	GroupBytes int // the most shared memory that a group can have
	UnitBytes  int // the shared memory of a unit, which its groups divide
	Burst      int // as in ir.Info
}

// Module is a program's source and how to call it.
type Module struct {
	Source  string
	Kernels []Kernel // in the program's order
}

// Kernel describes an entry point. Its arguments are a pointer for each of Buffers, a pointer to the scratch space, and three
// int32s: the number of blocks to run, the number of the launch's first group, and which of the Launches it is.
type Kernel struct {
	// Of is the kernel that it runs. A long one has several entry points in a row, through which a group keeps its scratch space.
	Of           *ir.Kernel
	Entry        string
	Buffers      []*ir.Buffer
	Lanes        int // in a group
	Threads      int // in a group
	SharedBytes  int // for each group
	ScratchWords int // of device memory, for each group of a launch
	Launches     int // that take a group through it
}

// Groups is how many groups run the given number of blocks.
func (k Kernel) Groups(blocks int) int { return ceilDiv(blocks*ir.Lanes, k.Lanes) * k.Of.Copies }

// MaxWords is the size of the largest buffer, since kernels index with 32-bit integers.
const MaxWords = math.MaxInt32

// Program writes p for a target. The source depends on the size of the batch only through the shape of its groups, so most
// sizes share one compiled module.
func Program(p *ir.Program, t Target) Module {
	var m Module
	var source strings.Builder
	source.WriteString(string(t.Dialect))
	entries := map[string]string{} // equal kernels, like the gradients of equal layers, are compiled once
	stages := functions{&source, map[string]string{}}
	for _, k := range p.Kernels {
		s := chooseShape(k, t)
		parts := divide(k, s, t.Burst)
		memory := arrange(k, s, len(parts) > 1 || parts[0].launches() > 1)
		for _, part := range parts {
			w := writer{shape: s, memory: memory, functions: stages}
			text := w.kernel(k, part)
			if entries[text] == "" {
				entries[text] = fmt.Sprintf("%s_%d", identifier(k.Name), len(entries))
				fmt.Fprintf(&source, "\nKERNEL(%d, %d) %s%s", w.threads(), w.resident, entries[text], text)
			}
			m.Kernels = append(m.Kernels, Kernel{
				Of: k, Entry: entries[text], Buffers: w.arguments, Lanes: w.lanes, Threads: w.threads(),
				SharedBytes: 4 * w.sharedWords, ScratchWords: w.scratchWords, Launches: part.launches(),
			})
		}
	}
	m.Source = source.String()
	return m
}

// identifier makes a C name that a profiler's reader will recognise.
func identifier(name string) string {
	return "k_" + strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
}

// writer writes one kernel.
type writer struct {
	shape
	*memory
	functions functions
	text      strings.Builder
	depth     int
	since     activity
}

func (w *writer) line(format string, args ...any) {
	w.text.WriteString(strings.Repeat("  ", w.depth))
	fmt.Fprintf(&w.text, format, args...)
	w.text.WriteByte('\n')
}

// block writes body in braces, after head.
func (w *writer) block(head string, body func()) {
	w.line("%s", strings.TrimSpace(head+" {"))
	w.depth++
	body()
	w.depth--
	w.line("}")
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

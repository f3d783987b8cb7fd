// Package flat holds what the two back ends that run on a processor share: one flat memory, and a grid spread over threads.
package flat

import (
	"fmt"
	"unsafe"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// MaxBytes keeps every address within a signed 32-bit displacement, with room for constants and scratch space.
const MaxBytes = 1920 << 20

// maxIndexedBytes keeps an index, which counts words, below 2³¹.
const maxIndexedBytes = 8 << 30

// Layout places buffers, each on a cache line of its own.
type Layout struct {
	offsets map[*ir.Buffer]int
	Global  int // bytes of ordinary buffers
	Local   int // bytes of Local buffers, for each thread
}

// NewLayout lays out the buffers of p for the given number of threads.
func NewLayout(p *ir.Program, threads int) (*Layout, error) { return newLayout(p, threads, nil) }

// NewWideLayout is NewLayout for a processor that adds an index in 64 bits. The largest Indexed buffer, such as a replay memory, then
// comes last and has a limit of its own, since only its start needs a displacement.
func NewWideLayout(p *ir.Program, threads int) (*Layout, error) {
	var last *ir.Buffer
	for _, b := range p.Buffers {
		if b.Indexed && (last == nil || b.Words > last.Words) {
			last = b
		}
	}
	return newLayout(p, threads, last)
}

func newLayout(p *ir.Program, threads int, last *ir.Buffer) (*Layout, error) {
	l := &Layout{offsets: map[*ir.Buffer]int{}}
	place := func(b *ir.Buffer, end *int) {
		l.offsets[b] = *end
		*end += 4 * ir.Lanes * ir.Blocks(b.Words)
	}
	for _, b := range p.Buffers {
		if b.Local {
			place(b, &l.Local)
		} else if b != last {
			place(b, &l.Global)
		}
	}
	needed, limit := l.Global+threads*l.Local, MaxBytes
	if last != nil && needed <= limit {
		place(last, &l.Global)
		needed, limit = 4*last.Words, maxIndexedBytes
	}
	if needed > limit {
		return nil, fmt.Errorf("the program needs %d MiB of buffers, over the limit of %d MiB: use a smaller batch, memory or network",
			needed>>20, limit>>20)
	}
	return l, nil
}

// Offset is the byte at which ref starts when all counters are 0, in the global or the local memory.
func (l *Layout) Offset(ref ir.Ref) int { return l.offsets[ref.Buffer] + 4*ref.Offset }

// Span is the byte at which n words of b start, offset words in. A span that leaves the buffer is a bug in the caller.
func (l *Layout) Span(b *ir.Buffer, offset, n int) int {
	start, ok := l.offsets[b]
	if !ok || b.Local || offset < 0 || offset+n > b.Words {
		panic(fmt.Sprintf("flat: buffer %s has no words %d to %d", b.Name, offset, offset+n))
	}
	return start + 4*offset
}

// Bytes views words as bytes. Every supported processor is little-endian, as WebAssembly is.
func Bytes(words []uint32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}

// Threads words a thread count for a device's description.
func Threads(n int) string {
	if n == 1 {
		return "1 thread"
	}
	return fmt.Sprintf("%d threads", n)
}

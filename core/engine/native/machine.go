// Package native holds what the two emitters of machine code share: the machine that runs it, its memory, and the register allocator.
package native

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
)

// A thread's local memory starts with these, in bytes. Spilled registers lie below it.
const (
	CountersAt  = 0                        // an int64 for each counter, for CellsLeft and for one of the emitter's own
	LaneNumbers = 128                      // 0 to 15
	TempsAt     = LaneNumbers + BlockBytes // two words for each lane
	buffersAt   = TempsAt + 2*BlockBytes   // the Local buffers

	// CellsLeft counts the cells that a call is still to run, from the one that the counters name.
	CellsLeft = ir.Counters
	// BlockBytes is the size of a word for each lane, and of a cache line.
	BlockBytes = 4 * ir.Lanes
)

// Code is a compiled program.
type Code struct {
	Text       []byte
	Entries    map[*ir.Kernel]int // where each kernel starts
	Constants  []uint32
	SpillBytes int // the most that any stage needs
	// Call jumps to a kernel, with the three memories where its code expects them.
	Call func(entry *byte, global, local, constants *uint32)
}

// Info describes the cpu back end. Go cannot interrupt a cell, so the burst keeps one to about a millisecond.
func Info(instructions string, threads int) ir.Info {
	return ir.Info{
		Backend: "cpu", Device: fmt.Sprintf("%s, %s", instructions, flat.Threads(threads)),
		Lanes: 1024 * threads, Burst: 8_000_000, Memory: flat.MaxBytes,
	}
}

// Load gives code the memory of its layout, for so many threads.
func Load(code Code, layout *flat.Layout, threads int) (ir.Machine, error) {
	m := &machine{
		code: code, layout: layout, team: flat.NewTeam(threads), locals: make([][]uint32, threads),
	}
	m.code.Constants = aligned(4 * len(code.Constants))
	copy(m.code.Constants, code.Constants)
	var err error
	if m.code.Text, err = mapCode(code.Text); err != nil {
		return nil, fmt.Errorf("the system refused memory for compiled code: %w", err)
	}
	// Outside Go's heap a page costs nothing until it is used, and a large buffer does not raise the collector's target.
	if m.mapped, err = mapZeros(layout.Global + BlockBytes); err != nil {
		return nil, errors.Join(fmt.Errorf("the system refused %d MiB for the program's buffers: %w", layout.Global>>20, err), m.Close())
	}
	m.global = unsafe.Slice((*uint32)(unsafe.Pointer(&m.mapped[0])), len(m.mapped)/4)
	return m, nil
}

type machine struct {
	code   Code
	layout *flat.Layout
	team   *flat.Team
	mapped []byte
	global []uint32   // the same memory
	locals [][]uint32 // of each thread that has run
}

// aligned returns at least one word of zeroed memory that starts on a cache line.
func aligned(bytes int) []uint32 {
	words := make([]uint32, bytes/4+2*ir.Lanes)
	return words[-uintptr(unsafe.Pointer(&words[0]))%BlockBytes/4:]
}

func (m *machine) local(thread int) []uint32 {
	if m.locals[thread] == nil {
		below := BlockBytes * ir.Blocks(m.code.SpillBytes/4)
		m.locals[thread] = aligned(below + buffersAt + m.layout.Local)[below/4:]
		for lane := range uint32(ir.Lanes) {
			m.locals[thread][LaneNumbers/4+lane] = lane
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
	entry, ok := m.code.Entries[k]
	if !ok {
		panic(fmt.Sprintf("native: kernel %s is not loaded", k.Name))
	}
	return m.team.Spread(k, blocks, func(thread, first, end int) error {
		local := m.local(thread)
		local[CounterAt(ir.BlockCounter)/4] = uint32(first / k.Copies)
		local[CounterAt(ir.CopyCounter)/4] = uint32(first % k.Copies)
		local[CounterAt(CellsLeft)/4] = uint32(end - first)
		m.code.Call(&m.code.Text[entry], &m.global[0], &local[0], &m.code.Constants[0])
		return nil
	})
}

func (m *machine) Close() (err error) {
	for _, mapped := range [][]byte{m.code.Text, m.mapped} {
		if mapped != nil {
			err = errors.Join(err, unmap(mapped))
		}
	}
	*m = machine{}
	return err
}

// CounterAt is a counter's place in local memory.
func CounterAt(i int) int { return CountersAt + 8*i }

// Offset is the byte at which ref starts when all counters are 0, from the start of the global or the local memory.
func Offset(layout *flat.Layout, ref ir.Ref) int {
	if ref.Buffer.Local {
		return buffersAt + layout.Offset(ref)
	}
	return layout.Offset(ref)
}

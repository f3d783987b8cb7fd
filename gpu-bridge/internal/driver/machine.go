package driver

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/gpu-bridge/internal/emit"
)

type machine struct {
	queue   Queue
	program *ir.Program
	kernels []emit.Kernel
	memory  map[*ir.Buffer]Memory
	// All kernels use the one scratch space, in turn. A kernel whose groups do not all fit in it runs in several launches.
	scratch      Memory
	scratchWords int
}

func (m *machine) allocate(budget int64) (err error) {
	for _, b := range m.program.Buffers {
		if !b.Local {
			if m.memory[b], err = m.queue.Allocate(max(b.Words, 1)); err != nil {
				return fmt.Errorf("allocating %d MiB for %s: %w", b.Words>>18, b.Name, err)
			}
		}
	}
	most := int(min(budget/2/4, emit.MaxWords))
	m.scratchWords = 1
	for _, k := range m.kernels {
		m.scratchWords = max(m.scratchWords, k.ScratchWords, min(most, k.ScratchWords*k.Groups(k.Of.Blocks)))
	}
	if m.scratchWords > emit.MaxWords {
		return fmt.Errorf("%w: a group needs %d MiB of scratch space, over the limit of 8 GiB", ErrOutOfMemory, m.scratchWords>>18)
	}
	if m.scratch, err = m.queue.Allocate(m.scratchWords); err != nil {
		return fmt.Errorf("allocating %d MiB of scratch space: %w", m.scratchWords>>18, err)
	}
	return nil
}

// span finds n words of b. One that leaves the buffer is a bug in the caller.
func (m *machine) span(b *ir.Buffer, offset, n int) Memory {
	memory, ok := m.memory[b]
	if !ok || offset < 0 || offset+n > b.Words {
		panic(fmt.Sprintf("driver: buffer %s has no words %d to %d", b.Name, offset, offset+n))
	}
	return memory
}

func (m *machine) Write(b *ir.Buffer, offset int, words []uint32) error {
	if len(words) == 0 {
		return nil
	}
	return m.queue.Write(m.span(b, offset, len(words)), offset, words)
}

func (m *machine) Read(b *ir.Buffer, offset int, words []uint32) error {
	if len(words) == 0 {
		return nil
	}
	return m.queue.Read(m.span(b, offset, len(words)), offset, words)
}

func (m *machine) Run(k *ir.Kernel, blocks int) error {
	i := slices.IndexFunc(m.kernels, func(entry emit.Kernel) bool { return entry.Of == k })
	if i < 0 || blocks < 0 || blocks > k.Blocks {
		panic(fmt.Sprintf("driver: kernel %s has no block %d", k.Name, blocks))
	}
	kernel := m.kernels[i]
	arguments := make([]Memory, 0, len(kernel.Buffers)+1)
	for _, b := range kernel.Buffers {
		arguments = append(arguments, m.memory[b])
	}
	arguments = append(arguments, m.scratch)

	groups := kernel.Groups(blocks)
	wave := groups
	if kernel.ScratchWords > 0 {
		wave = m.scratchWords / kernel.ScratchWords
	}
	for first := 0; first < groups; first += wave {
		for part := i; part < len(m.kernels) && m.kernels[part].Of == k; part++ {
			for launch := range m.kernels[part].Launches {
				if err := m.queue.Launch(part, min(wave, groups-first), arguments, int32(blocks), int32(first), int32(launch)); err != nil {
					return fmt.Errorf("running %s: %w", k.Name, err)
				}
			}
		}
	}
	return nil
}

func (m *machine) Close() error { return m.queue.Close() }

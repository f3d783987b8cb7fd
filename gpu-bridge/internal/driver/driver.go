// Package driver is the host's side of a GPU back end, whichever API reaches the device.
package driver

import (
	"errors"
	"fmt"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/gpu-bridge/internal/emit"
)

// The failures after which a job can go on elsewhere. Errors wrap them.
var (
	ErrOutOfMemory = errors.New("out of device memory")
	ErrLost        = errors.New("the device was lost")
)

// Unusable is an error that says why a device cannot be used, and what to do about it.
type Unusable struct{ Reason, Cure string }

func (u *Unusable) Error() string { return u.Reason + ". " + u.Cure }

// Found is a device that an API lists, or with no Name, the API's failure to list any.
type Found struct {
	Name    string
	CPU     bool      // it is the host's own processor
	Problem *Unusable // nil if it looks usable
	// Open starts the device, which can take a second and some of its memory.
	Open func() (Device, error)
}

// None is the list of an API that has no devices to offer.
func None(reason, cure string) []Found { return []Found{{Problem: &Unusable{reason, cure}}} }

// Device is one GPU. Any number of goroutines may use it.
type Device interface {
	Info() ir.Info
	Target() emit.Target
	// Compiler names everything besides the source on which Compile's result depends.
	Compiler() string
	Compile(source string) (binary []byte, err error)
	// Start loads the compiled kernels.
	Start(binary []byte, kernels []emit.Kernel) (Queue, error)
}

// Memory is an allocation on a device. Zero is none.
type Memory uint64

// Queue does what it is asked in order. Write and Read have finished with the host's memory when they return.
type Queue interface {
	// Allocate returns zeroed memory.
	Allocate(words int) (Memory, error)
	Write(m Memory, offset int, words []uint32) error
	Read(m Memory, offset int, words []uint32) error
	// Launch starts groups of the i'th kernel, with the arguments that emit.Kernel describes.
	Launch(i, groups int, memory []Memory, numbers ...int32) error
	// Close frees the kernels and all that was allocated.
	Close() error
}

// Backend runs programs on a device.
type Backend struct {
	Device
	Cache Cache
}

// Load implements ir.Backend.
func (b Backend) Load(p *ir.Program) (ir.Machine, error) {
	for _, buffer := range p.Buffers {
		if buffer.Words > emit.MaxWords {
			return nil, fmt.Errorf("%w: %s needs %d MiB, over the limit of 8 GiB for one buffer", ErrOutOfMemory, buffer.Name, buffer.Words>>18)
		}
	}
	module := emit.Program(p, b.Target())
	queue, err := b.start(module)
	if err != nil {
		return nil, err
	}
	m := &machine{queue: queue, program: p, kernels: module.Kernels, memory: map[*ir.Buffer]Memory{}}
	if err := m.allocate(b.Info().Memory); err != nil {
		_ = queue.Close() // the first failure is the cause
		return nil, err
	}
	return m, nil
}

// start compiles a module unless the cache has a binary that the device accepts.
func (b Backend) start(module emit.Module) (Queue, error) {
	key := b.Compiler() + "\x00" + module.Source
	if binary := b.Cache.get(key); binary != nil {
		queue, err := b.Start(binary, module.Kernels)
		if err == nil || errors.Is(err, ErrOutOfMemory) || errors.Is(err, ErrLost) {
			return queue, err
		}
	}
	binary, err := b.Compile(module.Source)
	if err != nil {
		return nil, err
	}
	b.Cache.put(key, binary)
	return b.Start(binary, module.Kernels)
}

// Share is the part of a device's free memory that one program's buffers may take. The rest is for scratch space and for
// other jobs.
func Share(free uint64) int64 { return int64(free / 2) }

package ir

import "unsafe"

// NumericsVersion names the arithmetic: the traced functions, the random numbers and the order of sums. Stored files carry it,
// because a seed replays an episode only under the same version.
const NumericsVersion = 1

// TrainingVersion does the same for a seed that stands for a run of training. It rises with NumericsVersion, and also alone.
const TrainingVersion = 2

// Backend compiles programs for one kind of hardware.
type Backend interface {
	Info() Info
	Load(p *Program) (Machine, error)
}

// Info describes a back end.
type Info struct {
	Backend string // as the user names it, such as "cpu"
	Device  string // the hardware, in words
	Lanes   int    // how many lanes in flight keep the hardware busy
	// Burst is how many operations (see Cost) a lane may perform in one Run, with that many in flight, for the call to stay
	// short enough for progress and cancelling.
	Burst int
	// Memory is how many bytes of buffers a program may have.
	Memory int64
}

// Machine is a loaded program with its buffers. It serves one goroutine at a time.
type Machine interface {
	// Write and Read move words to and from a buffer that is not Local, starting at the word offset.
	Write(b *Buffer, offset int, words []uint32) error
	Read(b *Buffer, offset int, words []uint32) error
	// Run runs the first blocks blocks of k. It may return early; Read waits for the results.
	Run(k *Kernel, blocks int) error
	Close() error
}

// Words views floats as their bits, in the same memory.
func Words(floats []float32) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(floats))), len(floats))
}

// Floats views words as the floats with those bits, in the same memory.
func Floats(words []uint32) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(words))), len(words))
}

// Blocks is the number of blocks that hold the given lanes.
func Blocks(lanes int) int { return (lanes + Lanes - 1) / Lanes }

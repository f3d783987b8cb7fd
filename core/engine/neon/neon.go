// Package neon is the cpu back end on arm64. It compiles programs to Advanced SIMD machine code at run time.
package neon

import (
	"fmt"
	"runtime"

	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/native"
)

// Available holds where the code can run. Every arm64 processor has NEON, but package native flushes caches only on these systems.
const Available = runtime.GOARCH == "arm64" && (runtime.GOOS == "linux" || runtime.GOOS == "darwin")

// Backend runs on at least one thread, where it is Available.
type Backend struct{ Threads int }

// Info implements ir.Backend.
func (b Backend) Info() ir.Info {
	info := native.Info("NEON", b.Threads)
	info.Burst /= 2 // for vectors half as wide as AVX2's
	return info
}

// Load implements ir.Backend.
func (b Backend) Load(p *ir.Program) (ir.Machine, error) {
	layout, err := flat.NewWideLayout(p, b.Threads)
	if err != nil {
		return nil, err
	}
	c := &compiler{layout: layout, pooled: map[uint32]int{}}
	entries := map[*ir.Kernel]int{}
	for _, k := range p.Kernels {
		if entries[k] = c.kernel(k); len(c.code)-entries[k] >= farthestJump {
			return nil, fmt.Errorf("kernel %s compiles to over %d MiB of code, which no branch can span", k.Name, farthestJump>>20)
		}
	}
	return native.Load(native.Code{Text: c.code, Entries: entries, Constants: c.constants, SpillBytes: c.spillBytes, Call: call}, layout, b.Threads)
}

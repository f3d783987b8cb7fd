//go:build !js

package enginetest

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/neon"
	"github.com/rollscope/rollscope/core/engine/wasm"
	"github.com/rollscope/rollscope/core/engine/x86"
)

// Fastest is the best back end of this processor, on one thread.
func Fastest() ir.Backend {
	if widths := x86.Widths(); len(widths) > 0 {
		return x86.Backend{Width: widths[0], Threads: 1}
	}
	if neon.Available {
		return neon.Backend{Threads: 1}
	}
	return wasm.Native{Threads: 1}
}

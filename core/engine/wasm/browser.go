//go:build js

package wasm

import (
	"fmt"
	"syscall/js"

	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
)

// Browser runs modules in the JavaScript engine that runs this program.
func Browser() ir.Backend { return browser{} }

type browser struct{}

func (browser) Info() ir.Info {
	return ir.Info{Backend: "wasm", Device: "SIMD128 in this browser", Lanes: 256, Burst: 4_000_000, Memory: flat.MaxBytes}
}

func (browser) Load(p *ir.Program) (_ ir.Machine, err error) {
	layout, err := flat.NewLayout(p, 1)
	if err != nil {
		return nil, err
	}
	defer func() {
		thrown := recover()
		if exception, ok := thrown.(js.Error); ok {
			err = fmt.Errorf("this browser cannot run the program, which needs WebAssembly SIMD and %d MiB of memory: %w",
				(layout.Global+layout.Local)>>20+1, exception)
		} else if thrown != nil {
			panic(thrown)
		}
	}()
	module := compile(p, layout, 1)
	uint8Array, webAssembly := js.Global().Get("Uint8Array"), js.Global().Get("WebAssembly")
	source := uint8Array.New(len(module))
	js.CopyBytesToJS(source, module)
	exports := webAssembly.Get("Instance").New(webAssembly.Get("Module").New(source)).Get("exports")
	m := &browserMachine{layout, flat.NewTeam(1), uint8Array.New(exports.Get(memoryName).Get("buffer")), map[int]js.Value{}, map[*ir.Kernel]js.Value{}}
	for i, k := range p.Kernels {
		m.kernels[k] = exports.Get(kernelName(i))
	}
	return m, nil
}

type browserMachine struct {
	layout  *flat.Layout
	team    *flat.Team
	memory  js.Value
	views   map[int]js.Value // of memory, from the start of a buffer on; a new one costs more than a small kernel
	kernels map[*ir.Kernel]js.Value
}

func (m *browserMachine) from(b *ir.Buffer, offset, n int) js.Value {
	start := m.layout.Span(b, offset, n)
	view, ok := m.views[start]
	if !ok {
		if view = m.memory.Call("subarray", start); offset == 0 {
			m.views[start] = view
		}
	}
	return view
}

func (m *browserMachine) Write(b *ir.Buffer, offset int, words []uint32) error {
	js.CopyBytesToJS(m.from(b, offset, len(words)), flat.Bytes(words))
	return nil
}

func (m *browserMachine) Read(b *ir.Buffer, offset int, words []uint32) error {
	js.CopyBytesToGo(flat.Bytes(words), m.from(b, offset, len(words)))
	return nil
}

func (m *browserMachine) Run(k *ir.Kernel, blocks int) error {
	return m.team.Spread(k, blocks, func(_, first, end int) error {
		m.kernels[k].Invoke(m.layout.Global, first, end)
		return nil
	})
}

func (m *browserMachine) Close() error {
	*m = browserMachine{}
	return nil
}

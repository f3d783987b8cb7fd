//go:build !js

package wasm

import (
	"context"
	"errors"
	"fmt"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
)

// Native runs modules through wazero, on at least one thread.
type Native struct{ Threads int }

// Info implements ir.Backend.
func (n Native) Info() ir.Info {
	return ir.Info{
		Backend: "wasm", Device: "SIMD128 through wazero, " + flat.Threads(n.Threads),
		Lanes: 256 * n.Threads, Burst: 2_000_000, Memory: flat.MaxBytes,
	}
}

// Load implements ir.Backend.
func (n Native) Load(p *ir.Program) (ir.Machine, error) {
	layout, err := flat.NewLayout(p, n.Threads)
	if err != nil {
		return nil, err
	}
	ctx := context.Background()
	runtime := wazero.NewRuntime(ctx)
	module, err := runtime.Instantiate(ctx, compile(p, layout, n.Threads))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("wazero refused the program: %w", err), runtime.Close(ctx))
	}
	m := &nativeMachine{runtime: runtime, layout: layout, team: flat.NewTeam(n.Threads), kernels: map[*ir.Kernel][]api.Function{}}
	m.memory, _ = module.Memory().Read(0, uint32(layout.Global)) // a view, which stays valid since the memory never grows
	for i, k := range p.Kernels {
		for range n.Threads { // each api.Function has a stack of its own
			m.kernels[k] = append(m.kernels[k], module.ExportedFunction(kernelName(i)))
		}
	}
	return m, nil
}

type nativeMachine struct {
	runtime wazero.Runtime
	layout  *flat.Layout
	team    *flat.Team
	memory  []byte
	kernels map[*ir.Kernel][]api.Function
}

func (m *nativeMachine) Write(b *ir.Buffer, offset int, words []uint32) error {
	copy(m.memory[m.layout.Span(b, offset, len(words)):], flat.Bytes(words))
	return nil
}

func (m *nativeMachine) Read(b *ir.Buffer, offset int, words []uint32) error {
	copy(flat.Bytes(words), m.memory[m.layout.Span(b, offset, len(words)):])
	return nil
}

func (m *nativeMachine) Run(k *ir.Kernel, blocks int) error {
	return m.team.Spread(k, blocks, func(thread, first, end int) error {
		local := m.layout.Global + thread*m.layout.Local
		return m.kernels[k][thread].CallWithStack(context.Background(), []uint64{uint64(local), uint64(first), uint64(end)})
	})
}

func (m *nativeMachine) Close() error { return m.runtime.Close(context.Background()) }

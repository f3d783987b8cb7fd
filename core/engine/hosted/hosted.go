// Package hosted runs kernels that call their host, on any back end.
//
// It cuts such a kernel at each ir.Call. The back end gets the pieces as kernels of their own, and the loops that enclose a call
// run here. So a program is traced once, whether its environment is compiled into it or lives in another process.
package hosted

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// Load is backend.Load for a program that may have calls.
func Load(backend ir.Backend, p *ir.Program) (ir.Machine, error) {
	m := &machine{plans: map[*ir.Kernel][]task{}}
	cut := &ir.Program{Buffers: slices.Clone(p.Buffers)}
	for _, k := range p.Kernels {
		if !hasCall(k.Body) {
			cut.Kernels = append(cut.Kernels, k)
			continue
		}
		c := &cutter{program: cut, kernel: k, kept: map[*ir.Buffer]*ir.Buffer{}}
		m.plans[k] = c.cut(k.Body)
		m.calls = append(m.calls, c.calls...)
	}
	if len(m.plans) == 0 {
		return backend.Load(p)
	}
	var err error
	if m.Machine, err = backend.Load(cut); err != nil {
		return nil, err
	}
	return m, nil
}

// A task is part of a kernel's run, on so many blocks.
type task func(m ir.Machine, blocks int) error

func perform(tasks []task, m ir.Machine, blocks int) error {
	for _, t := range tasks {
		if err := t(m, blocks); err != nil {
			return err
		}
	}
	return nil
}

type machine struct {
	ir.Machine
	plans map[*ir.Kernel][]task // of the kernels that were cut
	calls []*ir.Call
}

func (m *machine) Run(k *ir.Kernel, blocks int) error {
	if plan, ok := m.plans[k]; ok {
		return perform(plan, m.Machine, blocks)
	}
	return m.Machine.Run(k, blocks)
}

func (m *machine) Close() error {
	for _, call := range m.calls {
		call.Close()
	}
	return m.Machine.Close()
}

package hosted

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
)

func hasCall(steps []ir.Step) bool { return slices.ContainsFunc(steps, calls) }

func calls(step ir.Step) bool {
	switch step := step.(type) {
	case *ir.Call:
		return true
	case *ir.Loop:
		return hasCall(step.Body)
	}
	return false
}

// A cutter adds the pieces of one kernel to a program.
type cutter struct {
	program *ir.Program
	kernel  *ir.Kernel
	calls   []*ir.Call
	// kept has a buffer in place of each Local one, since scratch space does not outlast a piece.
	kept map[*ir.Buffer]*ir.Buffer
	// counters has a shared word for each loop that runs on the host, while its body is being cut.
	counters [ir.Counters]*ir.Buffer
}

func (c *cutter) buffer(name string, t ir.Type, words int) *ir.Buffer {
	b := &ir.Buffer{Name: name, Type: t, Words: words}
	c.program.Buffers = append(c.program.Buffers, b)
	return b
}

func (c *cutter) cut(steps []ir.Step) (tasks []task) {
	for {
		at := slices.IndexFunc(steps, calls)
		if at < 0 {
			return append(tasks, c.piece(steps)...)
		}
		tasks = append(tasks, c.piece(steps[:at])...)
		switch step := steps[at].(type) {
		case *ir.Call:
			tasks, c.calls = append(tasks, step.Do), append(c.calls, step)
		case *ir.Loop:
			tasks = append(tasks, c.loop(step))
		}
		steps = steps[at+1:]
	}
}

// piece makes a kernel of steps that have no call, unless there are none.
func (c *cutter) piece(steps []ir.Step) []task {
	if len(steps) == 0 {
		return nil
	}
	k := *c.kernel
	k.Name, k.Body = fmt.Sprint(k.Name, " ", len(c.program.Kernels)), c.move(steps)
	c.program.Kernels = append(c.program.Kernels, &k)
	return []task{func(m ir.Machine, blocks int) error { return m.Run(&k, blocks) }}
}

func (c *cutter) loop(l *ir.Loop) task {
	var counter *ir.Buffer
	if l.Counter != ir.Uncounted {
		counter = c.buffer("counter", ir.Uint, ir.Lanes)
		c.counters[l.Counter] = counter
		defer func() { c.counters[l.Counter] = nil }()
	}
	while, body, words := c.ref(l.While), c.cut(l.Body), make([]uint32, ir.Lanes)
	return func(m ir.Machine, blocks int) error {
		for pass := range l.Count {
			if live, err := anyLane(m, while, blocks, words); !live || err != nil {
				return err
			}
			if l.Reverse {
				pass = l.Count - 1 - pass
			}
			if words[0] = uint32(pass); counter != nil {
				if err := m.Write(counter, 0, words[:1]); err != nil {
					return err
				}
			}
			if err := perform(body, m, blocks); err != nil {
				return err
			}
		}
		return nil
	}
}

// anyLane reports whether a loop's condition holds anywhere. It overwrites words, which has room for a block.
func anyLane(m ir.Machine, while ir.Ref, blocks int, words []uint32) (bool, error) {
	if while.Buffer == nil {
		return true, nil
	}
	for block := range blocks {
		err := m.Read(while.Buffer, while.Offset+block*while.Strides[ir.BlockCounter], words)
		if err != nil || slices.Max(words) != 0 {
			return true, err
		}
	}
	return false, nil
}

// move copies steps for a piece.
func (c *cutter) move(steps []ir.Step) (moved []ir.Step) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.Stage:
			moved = append(moved, c.stage(step))
		case *ir.Dense:
			d := *step
			d.Out.Ref, d.In.Ref, d.Start.Ref, d.Weights.Ref = c.ref(d.Out.Ref), c.ref(d.In.Ref), c.ref(d.Start.Ref), c.ref(d.Weights.Ref)
			moved = append(moved, &d)
		case *ir.Loop:
			l := *step
			l.While, l.Body = c.ref(l.While), c.move(l.Body)
			moved = append(moved, &l)
		}
	}
	return moved
}

func (c *cutter) stage(s *ir.Stage) *ir.Stage {
	code := slices.Clone(s.Code)
	for i, in := range code {
		if in.Op == ir.Counter && c.counters[in.Imm] != nil {
			code[i] = ir.Instr{Op: ir.Load, Type: ir.Uint, Ref: ir.Ref{Buffer: c.counters[in.Imm]}, Stable: true}
		} else {
			code[i].Ref = c.ref(in.Ref)
		}
	}
	return &ir.Stage{Code: code}
}

func (c *cutter) ref(r ir.Ref) ir.Ref {
	for i, counter := range c.counters {
		if counter != nil && r.Strides[i] != 0 {
			panic(fmt.Sprintf("hosted: a view of %s moves with a loop that calls the host", r.Buffer.Name))
		}
	}
	local := r.Buffer
	if local == nil || !local.Local {
		return r
	}
	if c.kept[local] == nil {
		c.kept[local] = c.buffer(local.Name, local.Type, c.kernel.Blocks*local.Words)
	}
	r.Buffer, r.Strides[ir.BlockCounter] = c.kept[local], local.Words
	return r
}

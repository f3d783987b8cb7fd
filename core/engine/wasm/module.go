// Package wasm compiles programs to WebAssembly with SIMD128, and runs them in a browser or, natively, through wazero.
//
// A module has a memory of its own, which holds the buffers, then each thread's Local buffers, then the constants. It exports
// a function (local, first, end) for each kernel, which runs those cells with the Local buffers at that address.
package wasm

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
)

const (
	vectorLanes = 4
	vectorBytes = 4 * vectorLanes
	quarters    = ir.Lanes / vectorLanes
	pageBytes   = 1 << 16
	memoryName  = "memory"
)

// Every function but a kernel's takes the address of the Local buffers, the counters, and a bit for each quarter of the block that
// has a lane which no loop around it has stopped. Stages pass over the others, so an episode alone costs a quarter of a block.
const (
	localBase      local = 0
	liveQuarters   local = 1 + ir.Counters
	stepParameters       = 2 + ir.Counters
)

func counter(i int) local { return local(1 + i) }

func kernelName(i int) string { return fmt.Sprint("kernel", i) }

type compiler struct {
	layout      *flat.Layout
	functions   []*function
	constantsAt int
	constants   []uint32 // the lane numbers, then each constant four times
	pooled      map[uint32]int
}

// compile returns the module for p.
func compile(p *ir.Program, layout *flat.Layout, threads int) []byte {
	c := &compiler{layout: layout, constantsAt: layout.Global + threads*layout.Local, pooled: map[uint32]int{}}
	for lane := range uint32(ir.Lanes) {
		c.constants = append(c.constants, lane)
	}
	export := func(name string, kind byte, index int) (entry code) {
		entry.sized([]byte(name))
		entry.op(kind)
		entry.unsigned(index)
		return entry
	}
	exports := []code{export(memoryName, 2, 0)}
	for i, k := range p.Kernels {
		exports = append(exports, export(kernelName(i), 0, c.kernel(k)))
	}

	var types, signatures, bodies []code
	for parameters := range stepParameters + 1 { // so a function's type is its number of parameters
		t := code{0x60}
		t.sized(slices.Repeat([]byte{typeI32}, parameters))
		types = append(types, append(t, 0))
	}
	for _, f := range c.functions {
		signatures, bodies = append(signatures, code{byte(f.parameters)}), append(bodies, f.entry())
	}
	pages := (c.constantsAt+4*len(c.constants))/pageBytes + 1
	memory, data := code{1}, code{0}
	memory.unsigned(pages)
	memory.unsigned(pages)
	data.integer(c.constantsAt)
	data.op(opEnd)
	data.sized(flat.Bytes(c.constants))

	module := code("\x00asm\x01\x00\x00\x00")
	module.section(1, types...)
	module.section(3, signatures...)
	module.section(5, memory)
	module.section(7, exports...)
	module.section(10, bodies...)
	module.section(11, data)
	return module
}

// define adds a function and returns its index.
func (c *compiler) define(parameters int, write func(*function)) int {
	f := &function{parameters: parameters}
	write(f)
	c.functions = append(c.functions, f)
	return len(c.functions) - 1
}

func (c *compiler) kernel(k *ir.Kernel) int {
	const cell, end local = 1, 2
	body := c.define(stepParameters, func(f *function) { c.steps(f, k.Body) })
	return c.define(3, func(f *function) {
		f.op(opLoop, noResult)
		f.get(localBase)
		for _, op := range []byte{ir.BlockCounter: i32Div, ir.CopyCounter: i32Rem} {
			f.get(cell)
			f.integer(k.Copies)
			f.op(op)
		}
		for range ir.Counters - ir.FirstLoop {
			f.integer(0)
		}
		f.integer(1<<quarters - 1)
		f.op(opCall)
		f.unsigned(body)
		f.advance(cell, 1)
		f.get(cell)
		f.get(end)
		f.op(i32Unequal, opBranchIf, 0, opEnd)
	})
}

// steps gives each of several steps a function of its own. A browser first compiles quickly, and optimises a busy function only
// for its next call, so one long-running function would stay slow.
func (c *compiler) steps(f *function, steps []ir.Step) {
	if len(steps) == 1 {
		c.step(f, steps[0])
		return
	}
	for _, step := range steps {
		callee := c.define(stepParameters, func(f *function) { c.step(f, step) })
		for parameter := range local(stepParameters) {
			f.get(parameter)
		}
		f.op(opCall)
		f.unsigned(callee)
	}
}

func (c *compiler) step(f *function, step ir.Step) {
	switch step := step.(type) {
	case *ir.Stage:
		c.stage(f, step)
	case *ir.Dense:
		c.dense(f, step)
	case *ir.Loop:
		c.loop(f, step)
	default:
		panic(fmt.Sprintf("wasm: unknown step %T", step))
	}
}

func (c *compiler) loop(f *function, l *ir.Loop) {
	first, end, step := 0, l.Count, 1
	if l.Reverse {
		first, end, step = l.Count-1, -1, -1
	}
	variable := counter(l.Counter)
	if l.Counter == ir.Uncounted {
		variable = f.declare(typeI32)
	}
	entering := f.declare(typeI32)
	f.get(liveQuarters)
	f.set(entering)
	f.count(variable, first, end, step, func() {
		if l.While.Buffer != nil {
			c.stopQuarters(f, l.While)
			f.get(liveQuarters)
			f.op(i32IsZero, opBranchIf, 1)
		}
		c.steps(f, l.Body)
	})
	f.get(entering)
	f.set(liveQuarters)
}

// stopQuarters takes from liveQuarters those where while is zero in every lane.
func (c *compiler) stopQuarters(f *function, while ir.Ref) {
	address := c.point(f, while)
	f.integer(0)
	for quarter := range quarters {
		f.get(address)
		f.access(v128Load, quarter*vectorBytes)
		f.simd(v128AnyTrue)
		f.integer(1 << quarter)
		f.op(i32Mul, i32Add)
	}
	f.get(liveQuarters)
	f.op(i32And)
	f.set(liveQuarters)
}

// motion is how an address moves.
type motion struct {
	local   bool
	strides [ir.Counters]int
}

func motionOf(ref ir.Ref) motion { return motion{ref.Buffer.Local, ref.Strides} }

// follow pushes the distance that m has moved.
func (f *function) follow(m motion) {
	if m.local {
		f.get(localBase)
	} else {
		f.integer(0)
	}
	for i, stride := range m.strides {
		f.addScaled(counter(i), 4*stride)
	}
}

// addScaled adds a multiple of l to the top of the stack.
func (f *function) addScaled(l local, scale int) {
	if scale != 0 {
		f.get(l)
		f.integer(scale)
		f.op(i32Mul, i32Add)
	}
}

// point returns a new variable that holds the address of ref's lane 0.
func (c *compiler) point(f *function, ref ir.Ref) local {
	address := f.declare(typeI32)
	f.follow(motionOf(ref))
	f.set(address)
	f.advance(address, c.layout.Offset(ref))
	return address
}

// constant pushes word in every lane. Loading it is faster than v128.const, which engines build from scalar moves.
func (c *compiler) constant(f *function, word uint32) {
	index, ok := c.pooled[word]
	if !ok {
		index = len(c.constants)
		c.pooled[word] = index
		c.constants = append(c.constants, word, word, word, word)
	}
	f.integer(0)
	f.access(v128Load, c.constantsAt+4*index)
}

package x86

import (
	"fmt"

	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/native"
)

// A kernel's code runs some cells, from the one that the counters name. It uses no stack, and leaves alone the registers that Go reserves.
const (
	globalBase   = rdi
	localBase    = rsi
	constantBase = r13
)

// These are in a thread's local memory.
const (
	indexTemp   = native.TempsAt          // a vector whose lanes are moved one by one
	valueTemp   = indexTemp + vectorBytes // another
	halfCounter = native.CellsLeft + 1    // which 8 lanes of the block an AVX2 stage is working on
	vectorBytes = native.BlockBytes       // the room that a spilled register takes
)

func counter(i int) operand { return at(localBase, native.CounterAt(i)) }

// compiler turns the kernels of one program into code.
type compiler struct {
	assembler
	layout     *flat.Layout
	constants  []uint32
	pooled     map[uint32]int
	spillBytes int // the most that any stage needs
}

// kernel compiles k and returns where its code starts.
func (c *compiler) kernel(k *ir.Kernel) int {
	start := len(c.code)
	c.steps(k.Body)
	sameBlock := 0
	if k.Copies > 1 {
		c.add(counter(ir.CopyCounter), 1)
		c.compare(counter(ir.CopyCounter), k.Copies)
		sameBlock = c.jump(notZero, 0)
		c.set(counter(ir.CopyCounter), 0)
	}
	c.add(counter(ir.BlockCounter), 1)
	if sameBlock != 0 {
		c.retarget(sameBlock)
	}
	c.add(counter(native.CellsLeft), -1)
	c.jump(notZero, start)
	c.ret()
	return start
}

func (c *compiler) steps(steps []ir.Step) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.Stage:
			c.stage(step)
		case *ir.Dense:
			c.dense(step)
		case *ir.Loop:
			c.loop(step)
		default:
			panic(fmt.Sprintf("x86: unknown step %T", step))
		}
	}
}

// count repeats body with variable going from first, by step, until it reaches end.
func (c *compiler) count(variable operand, first, end, step int, body func()) {
	c.set(variable, first)
	top := len(c.code)
	body()
	if first+step != end {
		c.add(variable, step)
		c.compare(variable, end)
		c.jump(notZero, top)
	}
}

func (c *compiler) loop(l *ir.Loop) {
	first, end, step := 0, l.Count, 1
	if l.Reverse {
		first, end, step = l.Count-1, -1, -1
	}
	exit := 0
	pass := func() {
		if l.While.Buffer != nil {
			c.point(rcx, l.While)
			c.scalar(load64, rax, at(rcx, 0))
			for word := 8; word < vectorBytes; word += 8 {
				c.scalar(or64, rax, at(rcx, word))
			}
			exit = c.jump(zero, 0)
		}
		c.steps(l.Body)
	}
	if l.Counter == ir.Uncounted {
		pass()
	} else {
		c.count(counter(l.Counter), first, end, step, pass)
	}
	if exit != 0 {
		c.retarget(exit)
	}
}

// motion is how an address moves: its base register, and the bytes that each counter adds.
type motion struct {
	base    gpr
	strides [halfCounter + 1]int
}

// locate splits the address of ref's lane 0 into a part that moves and a fixed displacement.
func (c *compiler) locate(ref ir.Ref) (m motion, disp int) {
	m.base, disp = globalBase, native.Offset(c.layout, ref)
	if ref.Buffer.Local {
		m.base = localBase
	}
	for i, stride := range ref.Strides {
		m.strides[i] = 4 * stride
	}
	return m, disp
}

// follow sets to, which is not rax, to where m is now. It spoils rax.
func (c *compiler) follow(to gpr, m motion) {
	c.scalar(load64, to, direct(m.base))
	for i, stride := range m.strides {
		if stride != 0 {
			c.multiply(rax, counter(i), stride)
			c.scalar(add64, to, direct(rax))
		}
	}
}

// point sets to, which is not rax, to the address of ref's lane 0. It spoils rax.
func (c *compiler) point(to gpr, ref ir.Ref) {
	m, disp := c.locate(ref)
	c.follow(to, m)
	c.add(direct(to), disp)
}

// constant is memory that holds word in every lane. AVX2 cannot broadcast an operand, so there it is stored 8 times.
func (c *compiler) constant(word uint32) operand {
	index, ok := c.pooled[word]
	if !ok {
		index = len(c.constants)
		c.pooled[word] = index
		c.constants = append(c.constants, word)
		for c.width == AVX2 && len(c.constants)%8 != 0 {
			c.constants = append(c.constants, word)
		}
	}
	o := at(constantBase, 4*index)
	o.broadcast = c.width == AVX512
	return o
}

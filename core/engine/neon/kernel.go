package neon

import (
	"fmt"
	"math/bits"

	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/native"
)

// A kernel's code runs some cells, from the one that the counters name. It uses no stack, and leaves alone x18, which is the
// system's, and x28 to x30, which are Go's.
const (
	globalBase gpr = iota
	localBase
	constantBase
	spillBase // spillReach below localBase
	cellsLeft
	firstCounter
	// A stage works on a quarter of a block at a time, and the next two are the bases moved on to its first lane.
	quarter       = firstCounter + ir.Counters
	globalQuarter = quarter + 1
	localQuarter  = quarter + 2

	addressTemp gpr = 16
	numberTemp  gpr = 17
	// The registers from this one on hold a stage's addresses, or a dense product's.
	firstFree gpr = 19
	lastFree  gpr = 27

	// spillReach is how far below the local memory a spill needs no address of its own.
	spillReach = 4096 * vectorBytes
)

func counter(i int) gpr { return firstCounter + gpr(i) }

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
	start, block, copies := len(c.code), counter(ir.BlockCounter), counter(ir.CopyCounter)
	c.memory(loadGeneral, uint8(block), localBase, native.CounterAt(ir.BlockCounter))
	c.memory(loadGeneral, uint8(copies), localBase, native.CounterAt(ir.CopyCounter))
	c.memory(loadGeneral, uint8(cellsLeft), localBase, native.CounterAt(native.CellsLeft))
	c.offset(spillBase, localBase, -spillReach)

	cell := len(c.code)
	c.steps(k.Body)
	c.offset(copies, copies, 1)
	c.compare(copies, k.Copies)
	sameBlock := c.jumpAhead(notEqual)
	c.set(copies, 0)
	c.offset(block, block, 1)
	sameBlock()
	c.offset(cellsLeft, cellsLeft, -1)
	c.compare(cellsLeft, 0)
	c.jumpBack(notEqual, cell)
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
			panic(fmt.Sprintf("neon: unknown step %T", step))
		}
	}
}

// count repeats body with variable going from first, by step, until it reaches end.
func (c *compiler) count(variable gpr, first, end, step int, body func()) {
	c.set(variable, first)
	top := len(c.code)
	body()
	if first+step != end {
		c.offset(variable, variable, step)
		c.compare(variable, end)
		c.jumpBack(notEqual, top)
	}
}

func (c *compiler) loop(l *ir.Loop) {
	first, end, step := 0, l.Count, 1
	if l.Reverse {
		first, end, step = l.Count-1, -1, -1
	}
	exit := func() {}
	pass := func() {
		if l.While.Buffer != nil {
			c.compareAll(l.While)
			exit = c.jumpAhead(equal)
		}
		c.steps(l.Body)
	}
	if l.Counter == ir.Uncounted {
		pass()
	} else {
		c.count(counter(l.Counter), first, end, step, pass)
	}
	exit()
}

// compareAll compares the largest of a block's words with 0.
func (c *compiler) compareAll(ref ir.Ref) {
	c.point(addressTemp, ref)
	c.memory(loadVector, 0, addressTemp, 0)
	for offset := vectorBytes; offset < native.BlockBytes; offset += vectorBytes {
		c.memory(loadVector, 1, addressTemp, offset)
		c.vector(orr, 0, 0, 1)
	}
	c.vector(umaxv, 0, 0, 0)
	c.extract(addressTemp, 0, 0)
	c.compare(addressTemp, 0)
}

// motion is how an address moves: its base register, and the bytes that each counter adds, and then each quarter.
type motion struct {
	base    gpr
	strides [ir.Counters + 1]int
}

// locate splits the address of ref's lane 0 into a part that moves and a fixed offset.
func (c *compiler) locate(ref ir.Ref) (m motion, offset int) {
	if m.base = globalBase; ref.Buffer.Local {
		m.base = localBase
	}
	for i, stride := range ref.Strides {
		m.strides[i] = 4 * stride
	}
	return m, native.Offset(c.layout, ref)
}

// follow sets to, which is not numberTemp, to offset bytes after where m is now.
func (c *compiler) follow(to gpr, m motion, offset int) {
	from := m.base
	for i, stride := range m.strides {
		switch {
		case stride == 0:
			continue
		case stride&(stride-1) == 0:
			c.addShifted(to, from, counter(i), bits.TrailingZeros(uint(stride)))
		default:
			c.set(numberTemp, stride)
			c.addProduct(to, from, counter(i), numberTemp)
		}
		from = to
	}
	c.offset(to, from, offset)
}

// point sets to, which is not numberTemp, to the address of ref's lane 0.
func (c *compiler) point(to gpr, ref ir.Ref) {
	m, offset := c.locate(ref)
	c.follow(to, m, offset)
}

// constant is the offset from constantBase of a vector with word in every lane.
func (c *compiler) constant(word uint32) int {
	index, ok := c.pooled[word]
	if !ok {
		index = len(c.constants)
		c.pooled[word] = index
		c.constants = append(c.constants, word, word, word, word)
	}
	return 4 * index
}

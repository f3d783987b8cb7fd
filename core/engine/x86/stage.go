package x86

import (
	"fmt"

	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
)

var binaryOps = map[ir.Op]vop{
	ir.Add: vaddps, ir.Sub: vsubps, ir.Mul: vmulps, ir.Div: vdivps, ir.Min: vminps, ir.Max: vmaxps,
	ir.UAdd: vpaddd, ir.USub: vpsubd, ir.UMul: vpmulld, ir.UMin: vpminud, ir.And: vandps, ir.Or: vorps, ir.Xor: vxorps,
}

const (
	signBit = 1 << 31

	// The immediates of vcmpps (ordered and quiet), vroundps and vpternlogd.
	isEqual, isLess, isLessEq = 0x00, 0x11, 0x12
	roundDown                 = 0x09
	firstChooses              = 0xca

	maskRegister vreg = 1
)

// shortStage is the most instructions that are worth writing twice, to save a loop and the working out of its addresses.
const shortStage = 128

// stage compiles s for a block, which takes AVX2 two vectors.
func (c *compiler) stage(s *ir.Stage) {
	a := newStager(c, s)
	switch {
	case c.width == AVX512:
		a.compile(s)
	case len(s.Code) <= shortStage:
		a.compile(s)
		second := newStager(c, s)
		second.firstLane, second.addresses = AVX2.lanes(), a.addresses
		second.compile(s)
	default:
		a.inLoop = true
		c.count(counter(halfCounter), 0, 2, 1, func() { a.compile(s) })
	}
}

// compile does one vector of lanes.
func (a *stager) compile(s *ir.Stage) {
	if flat.Transposes(s) {
		a.transpose()
	} else if c, ok := flat.CopiesRecord(s); ok {
		a.copyRecord(c)
	} else {
		a.Each(a.instruction)
	}
}

func (a *stager) instruction(i int, in *ir.Instr) {
	x := in.Args[0]
	unary := func(op vop, immediate ...byte) {
		from := a.anywhere(x)
		a.vector(op, a.Result(i), 0, from, immediate...)
	}
	mask := func(op vop, bits uint32) {
		from := a.InRegister(x)
		a.vector(op, a.Result(i), from, a.constant(bits))
	}
	shift := func(direction vreg) {
		from := a.InRegister(x)
		a.vector(vpshiftd, direction, a.Result(i), direct(from), byte(in.Imm))
	}
	switch in.Op {
	case ir.Load, ir.Gather:
		a.load(i, in)
	case ir.Store, ir.Scatter:
		a.store(i, in)
	case ir.Sqrt:
		unary(vsqrtps)
	case ir.Floor:
		unary(vroundps, roundDown)
	case ir.ToFloat:
		unary(vcvtdq2ps)
	case ir.ToInt:
		unary(vcvttps2dq)
	case ir.Bits, ir.FromBits:
		from := a.anywhere(x)
		a.fetch(a.Result(i), from)
	case ir.Neg:
		mask(vxorps, signBit)
	case ir.Abs:
		mask(vandps, signBit-1)
	case ir.Shl:
		shift(shiftLeft)
	case ir.Shr:
		shift(shiftRight)
	case ir.Less:
		a.comparison(i, vcmpps, isLess)
	case ir.LessEq:
		a.comparison(i, vcmpps, isLessEq)
	case ir.Equal:
		a.comparison(i, vcmpps, isEqual)
	case ir.UEqual:
		a.comparison(i, vpcmpeqd)
	case ir.Select:
		a.choose(i, in)
	default:
		op, ok := binaryOps[in.Op]
		if !ok {
			panic(fmt.Sprintf("x86: unknown operation %d", in.Op))
		}
		first, second := a.pair(in)
		a.vector(op, a.Result(i), first, second)
	}
}

// pair places two operands. Only the second can come from memory.
func (a *stager) pair(in *ir.Instr) (vreg, operand) {
	x, y := in.Args[0], in.Args[1]
	if in.Op.Commutes() && !a.Held(x) {
		x, y = y, x
	}
	return a.InRegister(x), a.anywhere(y)
}

func (a *stager) comparison(i int, op vop, predicate ...byte) {
	first, second := a.pair(&a.instructions[i])
	to := a.Result(i)
	if a.width == AVX2 {
		a.vector(op, to, first, second, predicate...)
		return
	}
	a.vector(op, maskRegister, first, second, predicate...)
	a.vector(vpmovm2d, to, 0, direct(maskRegister))
}

func (a *stager) choose(i int, in *ir.Instr) {
	condition := a.InRegister(in.Args[0])
	if a.width == AVX2 {
		no, yes := a.InRegister(in.Args[2]), a.anywhere(in.Args[1])
		a.vector(vblendvps, a.Result(i), no, yes, byte(condition)<<4)
		return
	}
	yes, no := a.InRegister(in.Args[1]), a.anywhere(in.Args[2])
	to := a.Take(i) // before the operands are released, since it is written before they are read
	a.Release(i)
	a.fetch(to, direct(condition))
	a.vector(vpternlogd, to, yes, no, firstChooses)
}

// Words that are not side by side move one at a time through valueTemp. The gather and scatter instructions are no faster on
// many processors, and AVX2 has no scatter.

func (a *stager) load(i int, in *ir.Instr) {
	if in.Op == ir.Load && in.Ref.Lane <= 1 {
		from := a.reach(in.Ref)
		a.fetch(a.Result(i), from)
		return
	}
	a.eachLane(in, in.Args[0], func(word, temp operand) {
		a.scalar(load32, rax, word)
		a.scalar(store32, rax, temp)
	})
	a.fetch(a.Result(i), at(localBase, valueTemp))
}

func (a *stager) store(i int, in *ir.Instr) {
	from := a.InRegister(in.Args[0])
	if in.Op == ir.Store && in.Ref.Lane == 1 {
		a.vector(vstore, from, 0, a.reach(in.Ref))
	} else {
		a.vector(vstore, from, 0, at(localBase, valueTemp))
		a.eachLane(in, in.Args[1], func(word, temp operand) {
			a.scalar(load32, wordTemp, temp)
			a.scalar(store32, wordTemp, word)
		})
	}
	a.Release(i)
}

// eachLane calls move with each lane's word of in.Ref and of valueTemp. A Gather or Scatter adds the value index, through rax.
func (a *stager) eachLane(in *ir.Instr, index int, move func(word, temp operand)) {
	indexed := in.Op == ir.Gather || in.Op == ir.Scatter
	if indexed {
		a.vector(vstore, a.InRegister(index), 0, at(localBase, indexTemp))
	}
	first := a.reach(in.Ref)
	first.indexed = indexed
	for lane := range a.width.lanes() {
		if indexed {
			a.scalar(load32, rax, at(localBase, indexTemp+4*lane))
		}
		move(first.plus(4*lane*in.Ref.Lane), at(localBase, valueTemp+4*lane))
	}
}

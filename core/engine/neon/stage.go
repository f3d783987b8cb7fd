package neon

import (
	"fmt"

	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
)

var (
	unaryOps  = map[ir.Op]vop{ir.Sqrt: fsqrt, ir.Neg: fneg, ir.Abs: fabs, ir.Floor: frintm, ir.ToFloat: scvtf, ir.ToInt: fcvtzs}
	binaryOps = map[ir.Op]vop{
		ir.Add: fadd, ir.Sub: fsub, ir.Mul: fmul, ir.Div: fdiv, ir.Equal: fcmeq,
		ir.UAdd: add, ir.USub: sub, ir.UMul: mul, ir.UMin: umin, ir.UEqual: cmeq, ir.And: and, ir.Or: orr, ir.Xor: eor,
	}
	// reversedOps take their operands the other way round.
	reversedOps = map[ir.Op]vop{ir.Less: fcmgt, ir.LessEq: fcmge}
)

// stage compiles s for a block, which takes four vectors.
func (c *compiler) stage(s *ir.Stage) {
	c.count(quarter, 0, ir.Lanes/lanes, 1, func() {
		c.addShifted(globalQuarter, globalBase, quarter, 4)
		c.addShifted(localQuarter, localBase, quarter, 4)
		if a := newStager(c, s); flat.Transposes(s) {
			a.transpose()
		} else {
			a.Each(a.instruction)
		}
	})
}

func (a *stager) instruction(i int, in *ir.Instr) {
	var operands [3]vreg
	for j, arg := range in.Operands() {
		operands[j] = a.InRegister(arg)
	}
	x, y := operands[0], operands[1]
	switch op := in.Op; {
	case unaryOps[op] != 0:
		a.vector(unaryOps[op], a.Result(i), x, 0)
	case binaryOps[op] != 0:
		a.vector(binaryOps[op], a.Result(i), x, y)
	case reversedOps[op] != 0:
		a.vector(reversedOps[op], a.Result(i), y, x)
	case op == ir.Min, op == ir.Max:
		a.extreme(i, op, x, y)
	case op == ir.Select:
		a.choose(a.Result(i, operands[:]...), x, y, operands[2])
	case op == ir.Bits, op == ir.FromBits:
		a.copyVector(a.Result(i, x), x)
	case op == ir.Shl:
		a.shiftLeft(a.Result(i), x, in.Imm)
	case op == ir.Shr:
		a.shiftRight(a.Result(i), x, in.Imm)
	case op == ir.Load && in.Ref.Lane <= 1:
		a.fetch(a.Result(i), in.Ref)
	case op == ir.Load, op == ir.Gather:
		a.eachLane(loadLane, a.Result(i), in, x)
	case op == ir.Store && in.Ref.Lane == 1:
		m, offset := a.inQuarter(in.Ref)
		a.move(storeVector, x, m, offset)
		a.Release(i)
	case op == ir.Store, op == ir.Scatter:
		a.eachLane(storeLane, x, in, y)
		a.Release(i)
	default:
		panic(fmt.Sprintf("neon: unknown operation %d", op))
	}
}

// extreme is a comparison and a choice. fmin and fmax would give other results for NaN, and for zeros of two signs.
func (a *stager) extreme(i int, op ir.Op, x, y vreg) {
	to := a.Take(i) // before the operands are released, since it is written before they are read
	a.Release(i)
	if op == ir.Min {
		a.vector(fcmgt, to, y, x)
	} else {
		a.vector(fcmgt, to, x, y)
	}
	a.vector(bsl, to, x, y)
}

// choose has a form for each operand that it may overwrite.
func (a *stager) choose(to, condition, yes, no vreg) {
	switch to {
	case no:
		a.vector(bit, to, yes, condition)
	case yes:
		a.vector(bif, to, no, condition)
	default:
		a.copyVector(to, condition)
		a.vector(bsl, to, yes, no)
	}
}

// transpose compiles a stage that transposes.
func (a *stager) transpose() {
	// Zipping each vector with the one two after it, twice over, transposes four.
	zip := func(to, from vreg) {
		for pair := range vreg(2) {
			a.vector(zip1, to+2*pair, from+pair, from+pair+2)
			a.vector(zip2, to+2*pair+1, from+pair, from+pair+2)
		}
	}
	for code := a.instructions; len(code) > 0; code = code[2*flat.Square:] {
		for row := range vreg(flat.Square) {
			a.fetch(row, code[2*row].Ref)
		}
		zip(flat.Square, 0)
		zip(0, flat.Square)
		m, offset := a.inQuarter(code[1].Ref)
		for lane := range lanes {
			a.move(storeVector, vreg(lane), m, offset+4*lane*code[1].Ref.Lane)
		}
	}
}

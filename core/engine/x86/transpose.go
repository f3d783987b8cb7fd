package x86

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
)

// transposeSquares transposes the square in each 128 bits of registers 0 to 3. Given four rows, it leaves in the i'th 128 bits of
// register j those rows of lane 4i + j, and the reverse.
func (a *stager) transposeSquares() {
	const lowHalves, highHalves = 0x44, 0xee // the immediates of vshufps
	for pair := range vreg(2) {
		a.vector(vunpcklps, 4+pair, 2*pair, direct(2*pair+1))
		a.vector(vunpckhps, 6+pair, 2*pair, direct(2*pair+1))
	}
	for j := range vreg(flat.Square) {
		a.vector(vshufps, j, 4+j&2, direct(5+j&2), []byte{lowHalves, highHalves}[j%2])
	}
}

// transpose compiles a stage that transposes.
func (a *stager) transpose() {
	for code := a.instructions; len(code) > 0; code = code[2*flat.Square:] {
		for row := range vreg(flat.Square) {
			a.fetch(row, a.reach(code[2*row].Ref))
		}
		a.transposeSquares()
		first := a.reach(code[1].Ref)
		for lane := range a.width.lanes() {
			a.vector(vextract128, vreg(lane%flat.Square), 0, first.plus(4*lane*code[1].Ref.Lane), byte(lane/flat.Square))
		}
	}
}

// copyRecord moves four words of a lane at a time.
func (a *stager) copyRecord(c flat.RecordCopy) {
	a.Each(func(i int, in *ir.Instr) {
		if i <= c.Index {
			a.instruction(i, in)
		}
	})
	a.vector(vstore, a.InRegister(c.Index), 0, at(localBase, indexTemp))
	eachLane := func(first ir.Ref, move func(r vreg, words operand, part byte)) {
		words := a.reach(first)
		words.indexed, words.broadcast = true, false
		for lane := range a.width.lanes() {
			a.scalar(load32, rax, at(localBase, indexTemp+4*lane))
			move(vreg(lane%flat.Square), words, byte(lane/flat.Square))
		}
	}
	for rows := range slices.Chunk(c.Rows, flat.Square) {
		if c.Gathers {
			for r := range vreg(flat.Square) { // so that they do not wait for the last square
				a.vector(vxorps, r, r, direct(r))
			}
			eachLane(c.First, func(r vreg, words operand, part byte) { a.vector(vinsert128, r, r, words, part) })
			a.transposeSquares()
			for r, row := range rows {
				a.vector(vstore, vreg(r), 0, a.reach(row))
			}
		} else {
			for r, row := range rows {
				a.fetch(vreg(r), a.reach(row))
			}
			a.transposeSquares()
			eachLane(c.First, func(r vreg, words operand, part byte) { a.vector(vextract128, r, 0, words, part) })
		}
		c.First = c.First.Plus(flat.Square)
	}
}

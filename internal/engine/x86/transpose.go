package x86

import "github.com/rollscope/rollscope/internal/engine/ir"

// square is the side of the pieces in which rows are transposed: the words in 128 bits.
const square = 4

// transposes reports whether s only copies rows, in whole squares, to neighbouring words of each lane's own record.
// That is how a gradient records its samples, and word by word it takes a tenth of the time of training.
func transposes(s *ir.Stage) bool {
	if len(s.Code) == 0 || len(s.Code)%(2*square) != 0 {
		return false
	}
	for i := 0; i < len(s.Code); i += 2 {
		load, store := &s.Code[i], &s.Code[i+1]
		if !load.Stable || load.Ref.Lane != 1 || store.Op != ir.Store || store.Args[0] != i || store.Ref != s.Code[1].Ref.Plus(i/2) {
			return false
		}
	}
	return s.Code[1].Ref.Lane >= len(s.Code)/2
}

// transpose compiles a stage that transposes.
func (a *allocator) transpose() {
	const lowHalves, highHalves = 0x44, 0xee // the immediates of vshufps
	for code := a.instructions; len(code) > 0; code = code[2*square:] {
		for row := range vreg(square) {
			a.fetch(row, a.reach(code[2*row].Ref))
		}
		for pair := range vreg(2) {
			a.vector(vunpcklps, 4+pair, 2*pair, direct(2*pair+1))
			a.vector(vunpckhps, 6+pair, 2*pair, direct(2*pair+1))
		}
		// Each 128 bits of register j now become the four rows of one lane: the j'th of those 128 bits.
		for j := range vreg(square) {
			a.vector(vshufps, j, 4+j&2, direct(5+j&2), []byte{lowHalves, highHalves}[j%2])
		}
		first := a.reach(code[1].Ref)
		for lane := range a.width.lanes() {
			a.vector(vextract128, vreg(lane%square), 0, first.plus(4*lane*code[1].Ref.Lane), byte(lane/square))
		}
	}
}

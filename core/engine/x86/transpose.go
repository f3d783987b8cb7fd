package x86

import "github.com/rollscope/rollscope/core/engine/flat"

// transpose compiles a stage that transposes.
func (a *stager) transpose() {
	const lowHalves, highHalves = 0x44, 0xee // the immediates of vshufps
	for code := a.instructions; len(code) > 0; code = code[2*flat.Square:] {
		for row := range vreg(flat.Square) {
			a.fetch(row, a.reach(code[2*row].Ref))
		}
		for pair := range vreg(2) {
			a.vector(vunpcklps, 4+pair, 2*pair, direct(2*pair+1))
			a.vector(vunpckhps, 6+pair, 2*pair, direct(2*pair+1))
		}
		// Each 128 bits of register j now become the four rows of one lane: the j'th of those 128 bits.
		for j := range vreg(flat.Square) {
			a.vector(vshufps, j, 4+j&2, direct(5+j&2), []byte{lowHalves, highHalves}[j%2])
		}
		first := a.reach(code[1].Ref)
		for lane := range a.width.lanes() {
			a.vector(vextract128, vreg(lane%flat.Square), 0, first.plus(4*lane*code[1].Ref.Lane), byte(lane/flat.Square))
		}
	}
}

package graph

import "testing"

// The first three are Random123's known answers; all four agree with JAX's threefry_2x32.
func TestThreefryKnownAnswers(t *testing.T) {
	for _, c := range [][6]uint32{
		{0, 0, 0, 0, 0x6b200159, 0x99ba4efe},
		{1<<32 - 1, 1<<32 - 1, 1<<32 - 1, 1<<32 - 1, 0x1cb996fc, 0xbb002be7},
		{0x13198a2e, 0x03707344, 0x243f6a88, 0x85a308d3, 0xc4923a9c, 0x483df7a0},
		{7, 100000, 499, 3, 0x3bea3a56, 0xf9d40d99},
	} {
		a, b := threefry(ConstUint(c[0]), ConstUint(c[1]), ConstUint(c[2]), ConstUint(c[3]))
		if got := [2]uint32{a.expr().Imm, b.expr().Imm}; got != [2]uint32(c[4:]) {
			t.Errorf("threefry(%x) = %x, want %x", c[:4], got, c[4:])
		}
	}
}

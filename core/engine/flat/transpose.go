package flat

import "github.com/rollscope/rollscope/core/engine/ir"

// Square is the side of the pieces in which rows are transposed: the words in 128 bits.
const Square = 4

// Transposes reports whether s only copies rows, in whole squares, to neighbouring words of each lane's own record.
// That is how a gradient records its samples, and word by word it takes a tenth of the time of training.
func Transposes(s *ir.Stage) bool {
	if len(s.Code) == 0 || len(s.Code)%(2*Square) != 0 {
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

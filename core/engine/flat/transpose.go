package flat

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
)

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

// RecordCopy is a stage that only works out one index, and copies whole squares between rows and the neighbouring words at it.
// That is how a transition enters or leaves a memory.
type RecordCopy struct {
	Gathers bool
	Index   int      // the instruction that gives it
	First   ir.Ref   // of the record's words
	Rows    []ir.Ref // one for each of them
}

// CopiesRecord reports whether s is a RecordCopy.
func CopiesRecord(s *ir.Stage) (c RecordCopy, ok bool) {
	for i := range s.Code {
		write := &s.Code[i]
		if write.Op != ir.Store && write.Op != ir.Scatter {
			continue
		}
		word, row := write, &s.Code[write.Args[0]]
		if write.Op == ir.Store {
			word, row = row, word
		}
		if word.Op != ir.Gather && (word.Op != ir.Scatter || !row.Stable) || row.Ref.Lane != 1 || word.Ref.Lane != 0 || !row.Ref.Buffer.Local {
			return c, false
		}
		gathers, index := word.Op == ir.Gather, word.Args[word.Op.Arity()-1]
		if len(c.Rows) == 0 {
			c = RecordCopy{Gathers: gathers, Index: index, First: word.Ref}
		}
		if gathers != c.Gathers || index != c.Index || word.Ref != c.First.Plus(len(c.Rows)) || slices.ContainsFunc(s.Code[:index+1], indexed) {
			return c, false
		}
		c.Rows = append(c.Rows, row.Ref)
	}
	return c, len(c.Rows) > 0 && len(c.Rows)%Square == 0
}

func indexed(in ir.Instr) bool { return in.Op == ir.Gather || in.Op == ir.Scatter }

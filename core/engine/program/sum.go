package program

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/graph"
)

// fanIn is the most blocks that one cell of a sum adds up.
const fanIn = 32

// Sums holds totals over all lanes.
type Sums struct {
	Routine Routine
	terms   int
	partial View // [row][term][lane]
}

// Summable is how many blocks a buffer needs for a Sum over its first blocks.
func Summable(blocks int) int {
	groups := (blocks + fanIn - 1) / fanIn
	return (blocks + groups - 1) / groups * groups
}

// Sum adds up, for each row of in, the terms that f makes of each lane's value and number. It takes Summable(blocks) blocks.
// The order is fixed: each of the 16 lanes runs through a group of blocks, then in the same way through the groups' sums, and
// at last the 16 results are added from the left.
func (b *Builder) Sum(name string, in View, blocks int, f func(x graph.Float, lane graph.Uint) []graph.Float) Sums {
	s := Sums{terms: len(f(in.Float(0), graph.Uint{}))}
	s.add(b, name, in, blocks, s.terms, f)
	return s
}

func (s *Sums) add(b *Builder, name string, in View, blocks, terms int, f func(graph.Float, graph.Uint) []graph.Float) {
	groups := (blocks + fanIn - 1) / fanIn
	each, rows := Summable(blocks)/groups, in.Len*terms
	// The rows are padded, so that OfLane can deal them out.
	s.partial = b.PerLane(name, ir.Float, Summable(groups), ir.Blocks(rows/s.terms)*ir.Lanes*s.terms).Slice(0, rows)
	s.Routine = append(s.Routine, b.kernel(name, groups, in.Len, trace(ir.FirstLoop, groups, func(k *Body) {
		word, apart := in.Window(ir.CopyCounter, 1).Ref, in.Strides[ir.BlockCounter]
		word.Strides[ir.BlockCounter] *= each
		lane := LaneNumber().Add(Counter(ir.BlockCounter).Uint().Mul(graph.ConstUint(uint32((each - 1) * ir.Lanes))))
		sums := make([]graph.Float, terms)
		for i := range each {
			for j, term := range f(asFloat(ir.Read(word.Plus(i*apart))), lane.Add(graph.ConstUint(uint32(i*ir.Lanes)))) {
				sums[j] = sums[j].Add(term)
			}
		}
		k.Stage(func(stage *Stage) { stage.Set(s.partial.Window(ir.CopyCounter, terms), sums...) })
	})))
	if groups > 1 {
		s.add(b, name, s.partial, groups, 1, func(x graph.Float, _ graph.Uint) []graph.Float { return []graph.Float{x} })
	}
}

// Total is the sum of a term of a row, for use in any kernel that runs after the routine.
func (s Sums) Total(row, term int) graph.Float {
	return s.total(ir.Ref{Offset: (row*s.terms + term) * ir.Lanes})
}

// OfLane is Total for the row that has the lane's number.
func (s Sums) OfLane(term int) graph.Float {
	ref := ir.Ref{Offset: term * ir.Lanes, Lane: s.terms * ir.Lanes}
	ref.Strides[ir.BlockCounter] = ref.Lane * ir.Lanes
	return s.total(ref)
}

func (s Sums) total(first ir.Ref) graph.Float {
	first.Buffer = s.partial.Buffer
	return graph.Sum(View{ir.Rows{Ref: first, Stride: 1}, ir.Lanes}.Floats()...)
}

package agent

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// estimator compiles generalised advantage estimation (Schulman, Moritz, Levine, Jordan and Abbeel, 2016, equation 16), in which a
// lane goes back through a run. It sets each transition's advantage and target, given its oldValue and, in its target, the value
// of what lies beyond it if it has ended.
//
// With λ = 1 the target is the n-step return, and with values of 0 the plain return.
func (m *onPolicy) estimator(gamma, lambda float64) func() {
	a, table, zero := m.body.agent, m.body.transitions, graph.Const(0)
	cursor, carried := a.builder.Scratch("cursor", ir.Uint, 2), a.builder.Scratch("carried", ir.Float, 3)
	record, live := cursor.Uint(0), cursor.At(1)
	left, nextValue, nextAdvantage := carried.Float(0), carried.Float(1), carried.Float(2)
	moveTo := func(s *program.Stage, record graph.Uint, left, value, advantage graph.Float) {
		spare := program.LaneNumber().Add(graph.ConstUint(uint32(m.body.ring)))
		s.SetUint(cursor, graph.Where(left.Greater(zero), record, spare))
		s.SetBool(live, left.Greater(zero))
		s.Set(carried, left, value, advantage)
	}
	kernel := a.builder.Kernel("advantages", len(m.runs.words)/m.runs.Len/ir.Lanes, func(k *program.Body) {
		k.Stage(func(s *program.Stage) { moveTo(s, m.runs.Float(0).Uint(), m.runs.Float(1), zero, zero) })
		k.LoopWhile(m.longest, live, func(k *program.Body, _ program.Counter) {
			k.Stage(func(s *program.Stage) {
				goesOn, value := table.Float(record, ended).Equal(zero), table.Float(record, oldValue)
				delta := table.Float(record, reward).Add(graph.Where(goesOn, nextValue, table.Float(record, target)).Times(gamma)).Sub(value)
				estimate := delta.Add(graph.Where(goesOn, nextAdvantage, zero).Times(gamma * lambda))
				s.Put(table, record, target, estimate.Add(value), estimate)
				moveTo(s, record.Sub(graph.ConstUint(uint32(m.stride))), left.Plus(-1), value, estimate)
			})
		})
	})
	return func() { a.runBlocks(kernel, ir.Blocks(m.count)) }
}

// standardiser subtracts the mean from a batch's advantages and divides them by their sample deviation, as far as settings ask.
type standardiser struct {
	words   program.View
	measure func() // to be called whenever the batch has changed
}

// The words of a standardiser.
const (
	shiftWord = iota
	scaleWord
	meanWord
	standardiserWords
)

func (t *batch) standardiser() standardiser {
	a, list := t.body.agent, t.list("advantages")
	words := a.builder.Shared("standardiser", ir.Float, standardiserWords)
	gather := t.pass("gather advantages", func(_ *program.Body, s sample) { s.note(list, s.field(advantage)) })
	first := list.First().Float(0) // distances from one of them lose no digits to a large mean
	sums := t.sum(list, func(x graph.Float) []graph.Float { return []graph.Float{x.Sub(first), x.Sub(first).Square()} })
	routine := slices.Concat(sums.Routine, program.Routine{a.builder.Kernel("standardise", 1, func(k *program.Body) {
		n, shift, scale := t.window.Uint(sizeWord).Float(), graph.Const(0), graph.Const(1)
		several, offset := n.Greater(graph.Const(1)), sums.Total(0, 0).Div(n)
		squares := graph.Max(graph.Const(0), sums.Total(0, 1).Sub(offset.Square().Mul(n)))
		if a.settings.Centre {
			shift = graph.Where(several, first.Add(offset), shift)
		}
		if a.settings.Scale {
			scale = graph.Where(several, squares.Div(n.Plus(-1)).Sqrt().Plus(1e-8), scale)
		}
		k.Stage(func(s *program.Stage) { s.Share(words, shift, scale, first.Add(offset)) })
	})})
	return standardiser{words, func() {
		gather()
		a.run(routine...)
	}}
}

func (z standardiser) advantage(s sample) graph.Float {
	return s.field(advantage).Sub(z.words.Float(shiftWord)).Div(z.words.Float(scaleWord))
}

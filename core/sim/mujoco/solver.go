package mujoco

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// The acceleration minimises (qacc − M⁻¹τ)ᵀM(qacc − M⁻¹τ)/2 plus each constraint's cost. On one piece of that function a step of
// Newton's method is exact:
//
//	(M + JᵀWJ)·qacc = τ + JᵀW·aref
//
// So each pass solves this for the guessed pieces, and then corrects every guess that the solution contradicts. When none is, the
// solution is the minimum. That can cycle, though rarely, so later passes correct only the first wrong guess, which is known to
// end (Murty's rule; see Júdice and Pires, "A block principal pivoting algorithm for large-scale strictly monotone linear
// complementarity problems", 1994). Guesses carry over from one evaluation of a step to the next.
const (
	usualPasses, boldPasses, mostPasses = 2, 10, 100
)

// sums are values that start as given, and to which stages that may be skipped add.
type sums struct {
	opening *program.Keeper
	rows    map[*scalar]program.View
	stage   *program.Stage // the one that is adding, or nil while the start is still being made
}

func newSums(opening *program.Keeper) sums {
	return sums{opening: opening, rows: map[*scalar]program.View{}}
}

// add adds term to *x. A value gets a row of scratch space when a stage first adds to it.
func (s *sums) add(x *scalar, term scalar) {
	switch {
	case isZero(term):
	case s.stage == nil:
		*x = add(*x, term)
	default:
		row, ok := s.rows[x]
		if !ok {
			row = s.opening.Variable(*x)
			s.rows[x], *x = row, row.Float(0)
		}
		s.stage.Set(row, add(*x, term))
	}
}

// equations are those of one pass.
type equations struct {
	sums
	mass  symmetric
	force []scalar
}

func (e *equations) addToMass(i, j int, term scalar) { e.add(&e.mass[i][j], term) }
func (e *equations) addToForce(i int, term scalar)   { e.add(&e.force[i], term) }

// revision is a stage that corrects guesses.
type revision struct {
	stage            *program.Stage
	careful, changed graph.Bool
}

func (r *revision) correct(guess program.View, wrong graph.Bool, better scalar) {
	now := wrong.And(r.careful.And(r.changed).Not())
	r.stage.Set(guess, graph.Where(now, better, guess.Float(0)))
	r.changed = r.changed.Or(wrong)
}

// solve adds the stages that set f.qacc.
func (f *forward) solve(k *program.Body, force []scalar, live graph.Bool) {
	qacc, unsolved := f.builder.Scratch("qacc", ir.Float, len(force)), f.builder.Scratch("unsolved", ir.Uint, 1)
	f.qacc = qacc.Floats()
	f.smooth.Set(qacc, make([]scalar, qacc.Len)...)
	f.smooth.SetBool(unsolved, live)

	k.Converge(usualPasses, mostPasses, unsolved, func(k *program.Body, pass program.Counter) {
		e := &equations{newSums(f.builder.Keeper(k, "equations")), f.mass.clone(), slices.Clone(force)}
		for _, c := range f.joints {
			c.addTo(e)
		}
		f.markPending(k, e.opening.Stage, unsolved.Bool(0), func(stage *program.Stage, s *slot) {
			e.stage = stage
			s.addTo(e)
		})

		// A lane that is solved has skipped its contacts, so it keeps its solution, and with that its guesses.
		careful := graph.ConstUint(boldPasses).Less(pass.Uint())
		k.Stage(func(stage *program.Stage) {
			solution := e.mass.solve(e.force)
			for i, x := range solution {
				solution[i] = graph.Where(unsolved.Bool(0), positiveZero(x), f.qacc[i])
			}
			stage.Set(qacc, solution...)
			r := &revision{stage: stage, careful: careful}
			for _, c := range f.joints {
				c.revise(r, solution)
			}
			stage.SetBool(unsolved, unsolved.Bool(0).And(r.changed))
		})
		f.eachPending(k, func(stage *program.Stage, s *slot) {
			r := &revision{stage, careful, unsolved.Bool(0)}
			s.revise(r, f.qacc)
			stage.SetBool(unsolved, r.changed)
		})
	})
}

// markPending notes which slots the lanes that are unsolved touch, and adds a stage for each of those.
func (f *forward) markPending(k *program.Body, opening *program.Stage, unsolved graph.Bool, assign func(*program.Stage, *slot)) {
	for _, g := range f.groups {
		opening.SetBool(g.pending, g.touching.Bool(0).And(unsolved))
		k.If(g.pending, groupChance, func(k *program.Body) {
			k.Stage(func(stage *program.Stage) {
				for _, s := range g.slots {
					stage.SetBool(s.pending, s.touching.Bool(0).And(unsolved))
				}
			})
			g.eachPending(k, assign)
		})
	}
}

func (f *forward) eachPending(k *program.Body, assign func(*program.Stage, *slot)) {
	for _, g := range f.groups {
		k.If(g.pending, groupChance, func(k *program.Body) { g.eachPending(k, assign) })
	}
}

func (g group) eachPending(k *program.Body, assign func(*program.Stage, *slot)) {
	for _, s := range g.slots {
		k.If(s.pending, slotChance, func(k *program.Body) { k.Stage(func(stage *program.Stage) { assign(stage, s) }) })
	}
}

package physics

import (
	"maps"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// side is one body's part in a contact. The second body gets the opposite of each push.
type side struct {
	body int
	sign float64
	arm  Vec // from the body's origin to the contact
}

func (c contact) sides(bodies []Body) []side {
	sides := []side{{c.first, 1, c.point.Sub(bodies[c.first].Position)}}
	if c.second != floor {
		sides = append(sides, side{c.second, -1, c.point.Sub(bodies[c.second].Position)})
	}
	return sides
}

func (s solver) totalGive(sides []side, n Vec) (total graph.Float) {
	for _, side := range sides {
		total = total.Add(s.give(side.body, side.arm, n))
	}
	return total
}

// relative is f of the first side, less f of the second.
func relative(sides []side, f func(side) Vec) Vec {
	if len(sides) == 1 {
		return f(sides[0])
	}
	return f(sides[0]).Sub(f(sides[1]))
}

// mean gathers the pushes of one group of contacts, and counts those that are not zero.
type mean struct {
	solver
	sums   map[int]change
	counts map[int]graph.Float
}

func (s solver) newMean() mean { return mean{s, map[int]change{}, map[int]graph.Float{}} }

func (m mean) push(c contact, sides []side, p Vec) {
	for _, side := range sides {
		m.sums[side.body] = m.sums[side.body].add(m.solver.push(side.body, side.arm, p.times(side.sign*c.weight)))
	}
}

func (m mean) count(c contact, sides []side, active graph.Bool) {
	for _, side := range sides {
		m.counts[side.body] = m.counts[side.body].Add(graph.Where(active, graph.Const(c.weight), zero))
	}
}

func (m mean) addTo(all *changes, stage *program.Stage, scale float64) {
	for _, body := range slices.Sorted(maps.Keys(m.sums)) {
		all.add(stage, body, m.sums[body].scale(graph.Const(scale).Div(m.counts[body].Plus(epsilon))))
	}
}

// separate gives the corrections that undo each overlap and, while static friction holds, each slip since start.
// It returns the contacts as later stages can read them.
func (s solver) separate(now, start state) ([][]contact, *changes) {
	groups, corrections := s.findContacts(now.bodies), s.newChanges()
	for _, group := range groups {
		s.k.Stage(func(stage *program.Stage) {
			m := s.newMean()
			for i, c := range group {
				sides := c.sides(now.bodies)
				surfaces := slices.Clone(sides)
				for j := 0; j < len(sides) && c.second != floor; j++ {
					surfaces[j].arm = sides[j].arm.Sub(c.normal.scale(c.depth.Times(sides[j].sign / 2)))
				}
				c.push = graph.Max(zero, c.depth).Div(s.totalGive(surfaces, c.normal).Plus(epsilon))

				along, slip := relative(sides, func(side side) Vec {
					body, before := now.bodies[side.body], start.bodies[side.body]
					armBefore := before.Rotation.Mul(body.Rotation.Conjugate()).Matrix().Apply(side.arm)
					return body.Velocity.times(s.h).Add(side.arm.Sub(armBefore))
				}).across(c.normal).split()
				grip := slip.Div(s.totalGive(sides, along))
				friction := along.scale(graph.Where(grip.Less(c.push.Times(s.World.Friction)), grip.Neg(), zero))

				if c.second == floor {
					m.push(c, sides, c.normal.scale(c.push).Add(friction))
				} else {
					m.push(c, surfaces, c.normal.scale(c.push))
					m.push(c, sides, friction)
				}
				m.count(c, sides, c.depth.Greater(zero))
				group[i] = s.store(stage, c)
			}
			m.addTo(corrections, stage, s.World.ContactScale)
		})
	}
	return groups, corrections
}

func (s solver) store(stage *program.Stage, c contact) contact {
	kept := []*graph.Float{&c.point[0], &c.point[1], &c.point[2], &c.push}
	if c.second != floor {
		kept = append(kept, &c.normal[0], &c.normal[1], &c.normal[2], &c.depth)
	}
	rows := s.builder.Scratch("contact", ir.Float, len(kept))
	for i, value := range kept {
		stage.Set(rows.At(i), *value)
		*value = rows.Float(i)
	}
	return c
}

// brake gives the impulses of sliding friction, and those that take away the speed that separating has given to a contact that
// was closing before.
func (s solver) brake(groups [][]contact, now, before state) *changes {
	impulses := s.newChanges()
	for _, group := range groups {
		s.k.Stage(func(stage *program.Stage) {
			m := s.newMean()
			for _, c := range group {
				sides, touching := c.sides(now.bodies), c.push.Greater(zero)
				velocity := relative(sides, func(side side) Vec { return now.bodies[side.body].at(side.arm) })
				along, speed := velocity.across(c.normal).split()
				// As in Brax, this compares an impulse with a speed. The humanoid's gains and its recorded motion rely on it.
				friction := graph.Min(c.push.Times(s.World.Friction/(2*s.h)), speed).Div(s.totalGive(sides, along).Plus(epsilon))

				closing, surfaces := graph.Const(-4*s.h*math.Abs(s.World.Gravity[2])), slices.Clone(sides)
				if c.second != floor {
					closing, surfaces[1].arm = zero, sides[1].arm.Add(c.normal.scale(c.depth))
				}
				approach := relative(sides, func(side side) Vec { return before.bodies[side.body].at(side.arm) }).Dot(c.normal)
				rebound := velocity.Dot(c.normal).Div(s.totalGive(surfaces, c.normal).Plus(epsilon))
				rebound = graph.Where(touching.And(approach.LessEq(closing)), rebound, zero)

				impulse := along.scale(friction).Add(c.normal.scale(rebound)).neg()
				m.push(c, sides, impulse)
				m.count(c, sides, impulse.isZero().Not())
			}
			m.addTo(impulses, stage, 1)
		})
	}
	return impulses
}

package mujoco

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// slot is a place for one possible contact. Its stages are skipped unless some lane of the block has that contact.
type slot struct {
	pair  mjcf.Pair
	index int   // among the pair's contacts
	tree  *tree // of the positions

	touching program.View // at first whether the geoms are near
	pending  program.View // whether the solver's present pass needs it

	// These are set where it is touching.
	*unilateral
	stage   *program.Keeper
	contact contact
}

// group is a few slots, which are skipped together if none is needed.
type group struct {
	slots             []*slot
	touching, pending program.View
}

const (
	groupSize = 8
	// How often a block needs a group, and then each of its slots.
	groupChance, slotChance = 0.5, 0.25
)

// detect gives a slot to each possible contact, and tests in the smooth stage which are near.
func (f *forward) detect(live graph.Bool) {
	var slots []*slot
	var near []graph.Bool
	for _, pair := range f.model.Pairs {
		t := f.bodies[f.model.Geoms[pair.Geoms[1]].Body].tree
		if t == f.bodies[0].tree {
			t = f.bodies[f.model.Geoms[pair.Geoms[0]].Body].tree
		}
		for i, c := range colliderOf(f.model, pair)(f.solid(pair.Geoms[0], t), f.solid(pair.Geoms[1], t), pair.Margin) {
			slots, near = append(slots, &slot{pair: pair, index: i, tree: t}), append(near, c.near.And(live))
		}
	}
	for members := range slices.Chunk(slots, groupSize) {
		flags := f.builder.Scratch("contact flags", ir.Uint, 2*len(members)+2)
		var some graph.Bool
		for i, s := range members {
			s.touching, s.pending = flags.At(2*i+2), flags.At(2*i+3)
			f.smooth.SetBool(s.touching, near[i])
			some = some.Or(near[i])
		}
		f.smooth.SetBool(flags.At(0), some)
		f.groups, near = append(f.groups, group{members, flags.At(0), flags.At(1)}), near[len(members):]
	}
}

// eachTouching adds body's stages for each slot, to be run where it is touching.
func (f *forward) eachTouching(k *program.Body, body func(*program.Body, *slot)) {
	for _, g := range f.groups {
		k.If(g.touching, groupChance, func(k *program.Body) {
			for _, s := range g.slots {
				k.If(s.touching, slotChance, func(k *program.Body) { body(k, s) })
			}
		})
	}
}

// constrain adds the stage that finds a slot's contact, and makes its constraint.
func (f *forward) constrain(k *program.Body, s *slot) {
	m, pair := f.model, s.pair
	a, b := f.solid(pair.Geoms[0], s.tree).kept(f.smooth), f.solid(pair.Geoms[1], s.tree).kept(f.smooth)
	s.stage, s.contact = f.builder.Keeper(k, "contact"), colliderOf(m, pair)(a, b, pair.Margin)[s.index]

	violation := s.contact.distance.Plus(-pair.Margin)
	touching := s.touching.Bool(0).And(violation.Less(zero))
	s.stage.SetBool(s.touching, touching)

	invweight := graph.Const(m.Bodies[m.Geoms[pair.Geoms[0]].Body].Invweight0[0] + m.Bodies[m.Geoms[pair.Geoms[1]].Body].Invweight0[0])
	if pair.Condim > 1 { // each edge of a pyramid has 2μ²(1 + μ²) times the weight
		mu2 := f.scales.Friction.Times(pair.Friction[0]).Square()
		invweight = invweight.Mul(mu2.Mul(mu2.Plus(1)).Times(2 / m.Option.Impratio))
	}
	s.unilateral = newUnilateral(f.kinematics, f.smooth.KeepAll(f.qvel), f.contactJacobian(s), violation, touching, pair.Softness, invweight)
	s.rows = f.pyramid(s.jacobian)
	s.keep(s.stage)
}

// directions are the unit force along each of a contact's axes: the normal, the tangents and then, as torques, the same three.
// Each but the normal is scaled by its coefficient of friction.
func (f *forward) directions(s *slot, axes rotation) []spatial {
	all := make([]spatial, s.pair.Condim)
	all[0].linear = axes[0]
	for i := 1; i < len(all); i++ {
		if direction := axes[i%3].times(s.pair.Friction[i-1]); i < 3 {
			all[i].linear = direction.scale(f.scales.Friction)
		} else {
			all[i].angular = direction
		}
	}
	return all
}

// contactJacobian gives the velocity of the second body against the first along each direction. The degrees of freedom that move
// both bodies cancel.
func (f *forward) contactJacobian(s *slot) (jacobian [][]scalar) {
	m := f.model
	signs := make([]float64, len(m.Dofs))
	for side, sign := range []float64{-1, 1} {
		for dof := lastDof(m, m.Geoms[s.pair.Geoms[side]].Body); dof >= 0; dof = m.Dofs[dof].Parent {
			signs[dof] += sign
		}
	}
	directions := f.directions(s, s.contact.axes())
	for range directions {
		jacobian = append(jacobian, make([]scalar, len(m.Dofs)))
	}
	for dof, sign := range signs {
		if sign == 0 {
			continue
		}
		axis := f.axes[dof].kept(f.smooth)
		point := s.contact.pos.add(f.bodies[m.Dofs[dof].Body].tree.offset(s.tree).kept(f.smooth))
		for i, direction := range directions {
			if len(directions) == 1 { // for one axis it is cheaper to move the force than each motion
				jacobian[i][dof] = times(axis.dot(wrench(Vec{}, direction.linear, point)), sign)
			} else {
				jacobian[i][dof] = times(spatial{axis.angular, axis.at(point)}.dot(direction), sign)
			}
		}
	}
	return jacobian
}

// pyramid has the rows normal ± axis for each axis of friction. Along one in which nothing can move, as across a planar model,
// both are the normal itself.
func (f *forward) pyramid(jacobian [][]scalar) (rows []row) {
	edge := func(axis int, side scalar, count float64) {
		combination := make([]scalar, len(jacobian))
		combination[axis], combination[0] = side, one
		rows = append(rows, row{combination, count, f.guesses.Variable(one)})
	}
	if len(jacobian) == 1 {
		edge(0, one, 1)
	}
	for axis := 1; axis < len(jacobian); axis++ {
		if allZero(jacobian[axis]) {
			edge(0, one, 2)
		} else {
			edge(axis, one, 1)
			edge(axis, neg(one), 1)
		}
	}
	return rows
}

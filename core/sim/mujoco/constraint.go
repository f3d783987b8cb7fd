package mujoco

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// A constraint adds a convex, piecewise quadratic cost to the acceleration. It holds a guess of the piece on which the minimum lies.
type constraint interface {
	// addTo adds the quadratic of the present guess to the equations.
	addTo(e *equations)
	// revise corrects the guess in the light of the equations' solution.
	revise(r *revision, qacc []scalar)
	// force is Jᵀf at the solution.
	force(qacc []scalar) []scalar
}

// tolerance is the error in a row's acceleration, in m/s² or rad/s², that leaves a guess as it is. Without it, rounding could
// flip a row that lies just between two pieces for ever.
const tolerance = 1e-4

// unilateral is a limit or a contact: rows that push and never pull. A row is a combination e of a few axes, such as a contact's
// normal and tangents. With the residual r = e·(J·qacc − aref), it costs D·min(r, 0)²/2.
type unilateral struct {
	jacobian  [][]scalar // J, for each axis
	reference []scalar   // aref, for each axis
	firmness  scalar     // D, or 0 in a lane where the constraint does not hold
	rows      []row
}

type row struct {
	combination []scalar
	count       float64      // of MuJoCo's rows that are this one
	pushes      program.View // the guess: 1 or −1
}

// newUnilateral makes a constraint with no rows. Its first axis is violated where violation is negative, and holds.
func newUnilateral(k *kinematics, qvel []scalar, jacobian [][]scalar, violation scalar, holds graph.Bool, s mjcf.Softness, invweight scalar) *unilateral {
	d := impedance(s, violation)
	stiffness, damping := spring(s, k.model.Option)
	u := &unilateral{jacobian: jacobian, firmness: graph.Where(holds, firmness(d, invweight), zero)}
	for _, axis := range jacobian {
		u.reference = append(u.reference, times(dot(axis, qvel), -damping))
	}
	u.reference[0] = sub(u.reference[0], mul(times(d, stiffness), violation))
	return u
}

// keep moves u's values into scratch space, for the solver's stages.
func (u *unilateral) keep(k *program.Keeper) {
	for i, axis := range u.jacobian {
		u.jacobian[i] = k.KeepAll(axis)
	}
	u.reference, u.firmness = k.KeepAll(u.reference), k.Keep(u.firmness)
}

// addTo adds JᵀWJ and JᵀW·aref, where W = Σ D·eeᵀ over the rows that push.
func (u *unilateral) addTo(e *equations) {
	weights := make([][]scalar, len(u.jacobian))
	for i := range weights {
		weights[i] = make([]scalar, len(weights))
	}
	for _, r := range u.rows {
		weight := times(graph.Max(mul(r.pushes.Float(0), u.firmness), zero), r.count)
		for i, coefficient := range r.combination {
			weights[i] = addScaled(weights[i], mul(weight, coefficient), r.combination)
		}
	}
	var dofs []int
	columns := make([][]scalar, len(e.force))
	for dof := range columns {
		for _, axis := range u.jacobian {
			columns[dof] = append(columns[dof], axis[dof])
		}
		if !allZero(columns[dof]) {
			dofs = append(dofs, dof)
		}
	}
	for n, i := range dofs {
		weighted := make([]scalar, len(weights))
		for axis := range weighted {
			weighted[axis] = dot(weights[axis], columns[i])
		}
		for _, j := range dofs[:n+1] {
			e.addToMass(i, j, dot(weighted, columns[j]))
		}
		e.addToForce(i, dot(weighted, u.reference))
	}
}

func allZero(x []scalar) bool {
	return !slices.ContainsFunc(x, func(x scalar) bool { return !isZero(x) })
}

func (u *unilateral) residuals(qacc []scalar) (byRow []scalar) {
	var byAxis []scalar
	for i, axis := range u.jacobian {
		byAxis = append(byAxis, sub(dot(axis, qacc), u.reference[i]))
	}
	for _, r := range u.rows {
		byRow = append(byRow, dot(r.combination, byAxis))
	}
	return byRow
}

func (u *unilateral) revise(r *revision, qacc []scalar) {
	holds := zero.Less(u.firmness)
	for i, residual := range u.residuals(qacc) {
		guess := u.rows[i].pushes
		wrong := mul(guess.Float(0), residual).Greater(graph.Const(tolerance))
		r.correct(guess, wrong.And(holds), guess.Float(0).Neg())
	}
}

// axisForces is the force along each axis: Σ −D·min(r, 0)·e.
func (u *unilateral) axisForces(qacc []scalar) []scalar {
	forces := make([]scalar, len(u.jacobian))
	for i, residual := range u.residuals(qacc) {
		push := times(mul(u.firmness, graph.Min(residual, zero)), -u.rows[i].count)
		forces = addScaled(forces, push, u.rows[i].combination)
	}
	return forces
}

func (u *unilateral) force(qacc []scalar) []scalar {
	force := make([]scalar, len(qacc))
	for i, f := range u.axisForces(qacc) {
		force = addScaled(force, f, u.jacobian[i])
	}
	return force
}

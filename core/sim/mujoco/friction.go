package mujoco

import (
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// dryFriction holds a degree of freedom with the force D·(aref − qacc), up to a greatest one at which it slips.
type dryFriction struct {
	dof                           int
	reference, firmness, greatest scalar
	slips                         program.View // the guess: 0 where it holds, and otherwise the sign of the force
}

func (f *forward) dryFriction(id int) constraint {
	dof := f.model.Dofs[id]
	_, damping := spring(dof.Friction, f.model.Option)
	return &dryFriction{
		dof: id, reference: f.smooth.Keep(times(f.qvel[id], -damping)), greatest: graph.Const(dof.FrictionLoss),
		firmness: firmness(impedance(dof.Friction, zero), graph.Const(dof.Invweight0)), slips: f.guesses.Variable(zero),
	}
}

func (d *dryFriction) addTo(e *equations) {
	slips := d.slips.Float(0)
	weight := graph.Where(slips.Equal(zero), d.firmness, zero)
	e.addToMass(d.dof, d.dof, weight)
	e.addToForce(d.dof, add(mul(weight, d.reference), mul(slips, d.greatest)))
}

func (d *dryFriction) revise(r *revision, qacc []scalar) {
	slips, lag, edge := d.slips.Float(0), sub(d.reference, qacc[d.dof]), d.greatest.Div(d.firmness)
	holds := slips.Equal(zero)
	beyond := graph.Where(holds, lag.Abs().Sub(edge), edge.Sub(mul(slips, lag)))
	r.correct(d.slips, beyond.Greater(graph.Const(tolerance)), graph.Where(holds, sign(lag), zero))
}

func (d *dryFriction) force(qacc []scalar) []scalar {
	force := make([]scalar, len(qacc))
	force[d.dof] = mul(d.firmness, sub(d.reference, qacc[d.dof])).Clamp(d.greatest.Neg(), d.greatest)
	return force
}

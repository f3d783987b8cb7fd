package mujoco

import (
	"slices"

	"github.com/rollscope/rollscope/core/graph"
)

// Data is a state of the simulation, and what follows from it. It has only what its simulator Keeps.
type Data struct {
	Qpos, Qvel []graph.Float
	// Moved is the change of Qpos in the step that gave this state. It is more precise than the difference of two positions.
	Moved []graph.Float

	ContactForces                    []graph.Float // cfrc_ext: for each body a torque and a force
	ActuatorForces, ConstraintForces []graph.Float

	simulator *Simulator
	scales    []scalar // friction, mass and motor, if they are kept
	// The last evaluation was at the position start + seenMoved.
	start, seenMoved, seenQvel []scalar
	seen                       *kinematics
}

// Scales multiply some of a model's numbers, as editing mjModel would: the solver's weights stay those of the model as written.
type Scales struct {
	Friction graph.Float // each contact's sliding friction
	Mass     graph.Float // each body's mass and inertia
	Motor    graph.Float // each actuator's force, and its range
}

// Unscaled leaves a model as it is.
var Unscaled = Scales{one, one, one}

// Scales are those of the episode.
func (d *Data) Scales() Scales {
	if d.scales == nil {
		return Unscaled
	}
	return Scales{d.scales[0], d.scales[1], d.scales[2]}
}

// Reset returns the data of a new state, with no control and before any force has been worked out. Its scales count only if the
// simulator keeps them.
func (s *Simulator) Reset(qpos, qvel []graph.Float, scales Scales) *Data {
	d := s.Load(make([]graph.Float, s.StateSize()))
	d.Qpos, d.Qvel, d.start = qpos, qvel, qpos
	if s.keeps.Scales {
		d.scales = []scalar{scales.Friction, scales.Mass, scales.Motor}
	}
	if d.seenQvel != nil {
		d.seenQvel = qvel
	}
	if s.keeps.ActuatorForces {
		d.ActuatorForces = d.current().actuation(make([]scalar, len(s.Model.Actuators)))
	}
	return d
}

// part is some of the numbers that are stored of a state.
type part struct {
	values *[]scalar
	size   int
}

func (d *Data) parts() []part {
	m, keeps := d.simulator.Model, d.simulator.keeps
	nq, nv := len(m.Qpos0), len(m.Dofs)
	parts := []part{{&d.Qpos, nq}, {&d.Qvel, nv}}
	if keeps.Scales {
		parts = append(parts, part{&d.scales, 3})
	}
	if keeps.Bodies || keeps.ContactForces {
		parts = append(parts, part{&d.seenMoved, nq}, part{&d.seenQvel, nv})
	}
	if keeps.ContactForces {
		parts = append(parts, part{&d.ContactForces, 6 * len(m.Bodies)})
	}
	if keeps.ActuatorForces {
		parts = append(parts, part{&d.ActuatorForces, nv})
	}
	if keeps.ConstraintForces {
		parts = append(parts, part{&d.ConstraintForces, nv})
	}
	return parts
}

// StateSize is the length of a stored state.
func (s *Simulator) StateSize() (size int) {
	for _, p := range (&Data{simulator: s}).parts() {
		size += p.size
	}
	return size
}

// State is d as it is stored. It starts with qpos and qvel.
func (d *Data) State() (state []graph.Float) {
	stored := *d
	stored.seenMoved = addScaled(d.seenMoved, neg(one), d.Moved)
	for _, p := range stored.parts() {
		state = append(state, *p.values...)
	}
	return state
}

// Load reads what State stored.
func (s *Simulator) Load(state []graph.Float) *Data {
	d := &Data{simulator: s, Moved: make([]scalar, len(s.Model.Qpos0))}
	for _, p := range d.parts() {
		*p.values, state = slices.Clone(state[:p.size]), state[p.size:]
	}
	d.start = d.Qpos
	return d
}

// kinematics is that of the last evaluation.
func (d *Data) kinematics() *kinematics {
	if d.seen == nil {
		d.seen = newKinematics(d.simulator.Model, d.Scales(), d.start, d.seenMoved, d.seenQvel)
	}
	return d.seen
}

// current is the kinematics of qpos and qvel themselves.
func (d *Data) current() *kinematics {
	return newKinematics(d.simulator.Model, d.Scales(), d.Qpos, make([]scalar, len(d.Qpos)), d.Qvel)
}

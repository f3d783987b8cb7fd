package physics

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// Body is the state of one body, on world axes.
type Body struct {
	Position       Vec
	Rotation       Quat
	Velocity, Spin Vec
}

// Bodies reads a state, which is laid out as character.Character.Width describes.
func Bodies(state []graph.Float) []Body {
	n := len(state) / 13
	bodies := make([]Body, n)
	for i := range bodies {
		bodies[i] = Body{
			Position: Vec(state[3*i:]), Rotation: Quat{state[3*n+4*i], Vec(state[3*n+4*i+1:])},
			Velocity: Vec(state[7*n+3*i:]), Spin: Vec(state[10*n+3*i:]),
		}
	}
	return bodies
}

// at is the velocity of the point at arm from the body's origin.
func (b Body) at(arm Vec) Vec { return b.Velocity.Add(b.Spin.cross(arm)) }

// state is the rows of a state.
type state struct {
	program.View
	bodies []Body
}

func newState(v program.View) state { return state{v, Bodies(v.Floats())} }

func (t state) set(s *program.Stage, i int, b Body) {
	s.Set(t.Slice(3*i, 3), b.Position[:]...)
	s.Set(t.Slice(3*len(t.bodies)+4*i, 4), b.Rotation.W, b.Rotation.V[0], b.Rotation.V[1], b.Rotation.V[2])
	s.Set(t.Slice(7*len(t.bodies)+3*i, 3), b.Velocity[:]...)
	s.Set(t.Slice(10*len(t.bodies)+3*i, 3), b.Spin[:]...)
}

// change is a shift and a turn, or a change of velocity and of spin.
type change struct{ linear, angular Vec }

func (c change) add(d change) change { return change{c.linear.Add(d.linear), c.angular.Add(d.angular)} }

func (c change) scale(s graph.Float) change { return change{c.linear.scale(s), c.angular.scale(s)} }

// changes adds up what several stages do to each body. They all see the same state, and it is changed only afterwards.
type changes struct {
	builder *program.Builder
	sums    []change // as the stages so far have left them
}

// add stores c in rows of its own, so that reverse mode has nothing to record.
func (c *changes) add(s *program.Stage, body int, d change) {
	rows := c.builder.Scratch("change", ir.Float, 6)
	for i, part := range []*Vec{&d.linear, &d.angular} {
		if *part != (Vec{}) {
			s.Set(rows.Slice(3*i, 3), part[:]...)
			*part = Vec(rows.Slice(3*i, 3).Floats())
		}
	}
	c.sums[body] = c.sums[body].add(d)
}

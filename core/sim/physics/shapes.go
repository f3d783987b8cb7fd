package physics

import (
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/character"
)

// floor stands for the plane z = 0 where a body's number is expected.
const floor = -1

// contact is a place where two bodies may touch. They do where depth is positive.
type contact struct {
	first, second int
	point, normal Vec // the normal points to the first body
	depth         graph.Float
	weight        float64     // in its group's mean
	push          graph.Float // along the normal, once the positions are solved; 0 where they do not touch
}

// findContacts lists all possible contacts. A body takes the mean of its corrections within each group.
func (s solver) findContacts(bodies []Body) (groups [][]contact) {
	for i, b := range s.Bodies {
		var corners, rounds []contact
		lowest := func(centre [3]float64, radius, weight float64) contact {
			point := bodies[i].Position.Add(bodies[i].Rotation.Matrix().Apply(constant(centre))).Sub(up.times(radius))
			return contact{first: i, second: floor, point: point, normal: up, depth: point[2].Neg(), weight: weight}
		}
		for _, shape := range b.Shapes {
			switch shape.Kind {
			case character.Sphere: // a capsule whose two ends are one
				rounds = append(rounds, lowest(shape.Centre, shape.Radius, 2))
			case character.Capsule:
				rounds = append(rounds, lowest(shape.A, shape.Radius, 1), lowest(shape.B, shape.Radius, 1))
			case character.Box:
				for corner := range 8 {
					at := shape.Centre
					for axis, half := range shape.HalfSize {
						at[axis] += []float64{-half, half}[corner>>axis&1]
					}
					corners = append(corners, lowest(at, 0, 1))
				}
			}
		}
		groups = append(groups, corners, rounds)
	}
	var pairs []contact
	for _, pair := range s.Collisions.BodyPairs {
		pairs = append(pairs, s.betweenCapsules(bodies, pair[0], pair[1]))
	}
	return append(groups, pairs)
}

// betweenCapsules finds the closest points of two segments (Ericson, "Real-time collision detection", 2005, section 5.1.9).
func (s solver) betweenCapsules(bodies []Body, first, second int) contact {
	segment := func(i int) (start, along Vec, radius float64) {
		shape, rotation := s.Bodies[i].FirstCapsule(), bodies[i].Rotation.Matrix()
		return bodies[i].Position.Add(rotation.Apply(constant(shape.A))), rotation.Apply(constant(shape.B).Sub(constant(shape.A))), shape.Radius
	}
	share := func(top, bottom graph.Float) graph.Float { return top.Div(bottom).Clamp(zero, graph.Const(1)) }
	a, u, firstRadius := segment(first)
	b, v, secondRadius := segment(second)
	apart, skew := a.Sub(b), u.cross(v)
	uu, uv, vv, ua, va := u.Dot(u), u.Dot(v), v.Dot(v), u.Dot(apart), v.Dot(apart)
	// The small term draws parallel segments' points to their middles, where they would otherwise be undefined.
	small := uu.Mul(vv).Times(epsilon)
	onFirst := share(uv.Mul(va).Sub(ua.Mul(vv)).Add(small.Times(0.5)), skew.Dot(skew).Add(small))
	onSecond := share(uv.Mul(onFirst).Add(va), vv)
	onFirst = share(uv.Mul(onSecond).Sub(ua), uu)

	a, b = a.Add(u.scale(onFirst)), b.Add(v.scale(onSecond))
	normal, distance := a.Sub(b).split()
	return contact{
		first: first, second: second, point: a.Add(b).times(0.5), normal: normal, depth: distance.Neg().Plus(firstRadius + secondRadius), weight: 1,
	}
}

package mujoco

import "github.com/rollscope/rollscope/core/graph"

// cuboid is a box that may be chosen at run time.
type cuboid struct {
	pos, size Vec
	rot       rotation
}

func chooseCuboid(p graph.Bool, a, b cuboid) (c cuboid) {
	c.pos, c.size = chooseVec(p, a.pos, b.pos), chooseVec(p, a.size, b.size)
	for i := range c.rot {
		c.rot[i] = chooseVec(p, a.rot[i], b.rot[i])
	}
	return c
}

// reach is how far the box extends from its centre along a unit vector.
func (c cuboid) reach(along Vec) (sum scalar) {
	for i, axis := range c.rot {
		sum = add(sum, mul(c.size[i], axis.dot(along).Abs()))
	}
	return sum
}

// face is the one that looks most along a direction: its centre, its normal, and half of each of its sides.
func (c cuboid) face(toward Vec) (center, normal Vec, sides [2]Vec) {
	best, depth := graph.Const(-1), zero
	for i, axis := range c.rot {
		cos := axis.dot(toward)
		better := best.Less(cos.Abs())
		best, depth, normal = graph.Max(cos.Abs(), best), choose(better, c.size[i], depth), chooseVec(better, axis.scale(sign(cos)), normal)
		for n := range sides {
			j := (i + 1 + n) % 3
			sides[n] = chooseVec(better, c.rot[j].scale(c.size[j]), sides[n])
		}
	}
	return c.pos.add(normal.scale(depth)), normal, sides
}

// corners go round a face.
func corners(center Vec, sides [2]Vec) [4]Vec {
	u, v := sides[0], sides[1]
	return [4]Vec{center.add(u).add(v), center.Sub(u).add(v), center.Sub(u).Sub(v), center.add(u).Sub(v)}
}

// prism extends a box's half sizes without end through the face that looks most along a direction of its own frame.
func prism(size, facing Vec) Vec {
	most := graph.Max(facing[0].Abs(), graph.Max(facing[1].Abs(), facing[2].Abs()))
	for i := range size {
		size[i] = graph.Where(facing[i].Abs().Equal(most), graph.Const(farAway), size[i])
	}
	return size
}

// clip narrows the interval of t to where start + t·step lies within ±size. It is empty if from is then not below to.
func clip(start, step, size Vec, from, to scalar) (scalar, scalar) {
	for i := range start {
		inverse := sign(step[i]).Div(graph.Max(step[i].Abs(), graph.Const(tiny)))
		middle, half := neg(mul(start[i], inverse)), mul(size[i], inverse.Abs())
		from, to = graph.Max(sub(middle, half), from), graph.Min(add(middle, half), to)
	}
	return from, to
}

// separation is a direction from one box toward another, and the gap between them along it.
type separation struct {
	gap    scalar
	normal Vec
}

func separate(a, b cuboid, along Vec) separation {
	apart := b.pos.Sub(a.pos).dot(along)
	return separation{sub(apart.Abs(), add(a.reach(along), b.reach(along))), along.scale(sign(apart))}
}

func (s separation) orWider(t separation) separation {
	return separation{graph.Max(t.gap, s.gap), chooseVec(s.gap.Less(t.gap), t.normal, s.normal)}
}

func separateByFace(a, b cuboid) separation {
	return separate(a, b, a.rot[0]).orWider(separate(a, b, a.rot[1])).orWider(separate(a, b, a.rot[2]))
}

// boxBox finds the direction of least overlap, among the faces' normals and the products of two edges. For a face, the contacts
// are the corners of the patch that it shares with the other box's opposite face. For two edges, there is one where they cross.
func boxBox(first, second solid, margin float64) []contact {
	a, b := cuboid{first.pos, fixed(first.size), first.rot}, cuboid{second.pos, fixed(second.size), second.rot}
	ofA, ofB := separateByFace(a, b), separateByFace(b, a)
	flipped, face := ofA.gap.Less(ofB.gap), ofA.orWider(ofB)
	contacts := facePatch(chooseCuboid(flipped, b, a), chooseCuboid(flipped, a, b), face.normal)

	edge := crossedEdges(a, b)
	crossed := face.gap.Add(face.gap.Abs().Times(0.05)).Plus(1e-6).Less(edge.distance) // a face is steadier where they nearly tie
	for i, c := range contacts {
		c.normal = chooseVec(flipped, c.normal.neg(), c.normal)
		contacts[i] = c.only(crossed.Not())
	}
	contacts = append(contacts, edge.only(crossed))
	for i := range contacts {
		contacts[i].near = face.gap.Less(graph.Const(margin))
	}
	return contacts
}

// facePatch has a contact where each side of the incident face enters the reference face, and leaves it; and at each corner of the
// reference face that the incident one covers.
func facePatch(reference, incident cuboid, normal Vec) (contacts []contact) {
	floor, _, floorSides := reference.face(normal)
	center, facing, sides := incident.face(normal.neg())
	at := func(point Vec, exists graph.Bool) {
		distance := point.Sub(floor).dot(normal)
		contacts = append(contacts, contact{distance: distance, normal: normal, pos: point.Sub(normal.scale(distance.Times(0.5)))}.only(exists))
	}
	points, bounds := corners(center, sides), prism(reference.size, reference.rot.inverse(normal))
	for i, point := range points {
		side := points[(i+1)%4].Sub(point)
		from, to := clip(reference.rot.inverse(point.Sub(reference.pos)), reference.rot.inverse(side), bounds, zero, one)
		at(point.add(side.scale(from)), from.Less(to))
		at(point.add(side.scale(to)), from.Less(to).And(to.Less(one)))
	}
	for _, corner := range corners(floor, floorSides) {
		point := corner.add(normal.scale(center.Sub(corner).dot(facing).Div(normal.dot(facing))))
		within := func(side Vec) graph.Bool { return point.Sub(center).dot(side).Abs().Less(side.dot(side)) }
		at(point, within(sides[0]).And(within(sides[1])))
	}
	return contacts
}

// crossedEdges is the contact of the two edges whose product parts the boxes most.
func crossedEdges(a, b cuboid) contact {
	widest := separation{graph.Const(-farAway), identity[0]}
	var u, v Vec
	for _, edgeA := range a.rot {
		for _, edgeB := range b.rot {
			product := edgeA.cross(edgeB)
			s := separate(a, b, product.direction(identity[0]))
			s.gap = graph.Where(product.dot(product).Less(graph.Const(1e-6)), graph.Const(-farAway), s.gap)
			wider := widest.gap.Less(s.gap)
			widest, u, v = widest.orWider(s), chooseVec(wider, edgeA, u), chooseVec(wider, edgeB, v)
		}
	}
	onA, onB := a.corner(widest.normal), b.corner(widest.normal.neg())
	between, cos := onB.Sub(onA), u.dot(v)
	along := sub(between.dot(u), mul(cos, between.dot(v))).Div(graph.Max(sub(one, mul(cos, cos)), graph.Const(1e-7)))
	return contact{distance: widest.gap, normal: widest.normal, pos: onA.add(u.scale(along)).add(widest.normal.scale(widest.gap.Times(0.5)))}
}

// corner is the one that lies furthest along a direction.
func (c cuboid) corner(toward Vec) Vec {
	corner := c.pos
	for i, axis := range c.rot {
		corner = corner.add(axis.scale(mul(c.size[i], sign(axis.dot(toward)))))
	}
	return corner
}

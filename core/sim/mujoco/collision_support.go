package mujoco

import (
	"math"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// Pairs with no closed form meet through their support points. Along a unit normal n, two convex solids overlap by
//
//	overlap(n) = n·(a.support(n) − b.support(−n))
//
// and their contact has the normal of the least overlap. They touch at one point, which would not let a cylinder rest on a box.

// support is a solid's furthest point in a unit direction.
func (s solid) support(direction Vec) Vec {
	size, axis := fixed(s.size), s.rot[2]
	var point Vec
	switch s.shape {
	case mjcf.Ellipsoid:
		point = s.rot.apply(s.rot.inverse(direction).stretch(size).direction(identity[2]).stretch(size))
	case mjcf.Box:
		for i, edge := range s.rot {
			point = point.add(edge.scale(mul(sign(edge.dot(direction)), size[i])))
		}
	case mjcf.Cylinder:
		point = axis.cross(direction.cross(axis)).direction(Vec{}).scale(size[0]).add(axis.scale(mul(sign(axis.dot(direction)), size[1])))
	default: // a sphere is a capsule of no length
		point = direction.scale(size[0]).add(axis.scale(mul(sign(axis.dot(direction)), size[1])))
	}
	return s.pos.add(point)
}

// reach is the radius of a sphere about the solid's centre that holds it.
func (s solid) reach() float64 {
	if s.shape == mjcf.Sphere || s.shape == mjcf.Capsule {
		return s.size[0] + s.size[1]
	}
	if s.shape == mjcf.Ellipsoid {
		return max(s.size[0], s.size[1], s.size[2])
	}
	return math.Sqrt(float64(s.size[0]*s.size[0]) + float64(s.size[1]*s.size[1]) + float64(s.size[2]*s.size[2]))
}

// facing is roughly the normal of a solid's surface where it is nearest to a point.
func (s solid) facing(point Vec) Vec {
	if s.shape == mjcf.Box || s.shape == mjcf.Cylinder {
		_, outward := fromSurface(s, point)
		return outward
	}
	between := point.Sub(s.pos)
	if s.shape == mjcf.Capsule {
		between = between.Sub(s.rot[2].scale(clamp(between.dot(s.rot[2]), -s.size[1], s.size[1])))
	}
	return between.direction(identity[2])
}

// leastOverlap searches the normals guess + x·u + y·v by the ellipsoid method, which kinks do not slow. An ellipse of (x, y) holds
// the best one. The slope at its centre rules out half of it, and the least ellipse around the other half takes its place.
func leastOverlap(a, b solid, guess Vec) (normal Vec, overlap scalar) {
	const cuts, radius = 88, 4
	axes := contact{normal: guess}.axes()
	center, u, v := guess, axes[1].times(radius), axes[2].times(radius) // u and v are conjugate radii
	normal, overlap = guess, graph.Const(farAway)
	for range cuts {
		n := center.scale(one.Div(center.Length()))
		gap := a.support(n).Sub(b.support(n.neg()))
		normal, overlap = chooseVec(gap.dot(n).Less(overlap), n, normal), graph.Min(gap.dot(n), overlap)

		slope := gap.across(n)
		up := Vec{u.dot(slope), v.dot(slope)}.direction(identity[0])
		uphill, level := u.scale(up[0]).add(v.scale(up[1])), v.scale(up[0]).Sub(u.scale(up[1]))
		center, u, v = center.Sub(uphill.times(1.0/3)), uphill.times(2.0/3), level.times(2/math.Sqrt(3))
	}
	return normal, overlap
}

// ontoSurface is the nearest point on a cylinder or a box.
func ontoSurface(s solid, point Vec) Vec {
	distance, outward := fromSurface(s, point)
	return point.Sub(outward.scale(distance))
}

// touchPoint is where a is deepest in b. An ellipsoid's support is one point. A cylinder's may be a line or a disc, so a point
// between the nearest of their axes is pressed onto each in turn until it lies on both.
func touchPoint(a, b solid, normal Vec, overlap scalar) Vec {
	switch {
	case a.shape == mjcf.Ellipsoid:
		return a.support(normal)
	case b.shape == mjcf.Ellipsoid:
		return b.support(normal.neg()).add(normal.scale(overlap))
	}
	const rounds = 8
	point, press := capsuleCapsule(a, b, 0)[0].pos, normal.times(4*min(a.reach(), b.reach()))
	for range rounds {
		point = ontoSurface(a, ontoSurface(b, point.Sub(press)).add(press))
	}
	return point
}

func convexConvex(a, b solid, margin float64) []contact {
	guess := a.facing(b.pos)
	if a.reach() < b.reach() {
		guess = b.facing(a.pos).neg()
	}
	normal, overlap := leastOverlap(a, b, guess)
	return []contact{{
		near:     a.support(guess).Sub(b.support(guess.neg())).dot(guess).Greater(graph.Const(-margin)),
		distance: neg(overlap), normal: normal, pos: touchPoint(a, b, normal, overlap).Sub(normal.scale(overlap.Times(0.5))),
	}}
}

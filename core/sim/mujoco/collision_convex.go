package mujoco

import (
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// Spheres and capsules meet cylinders and boxes through those shapes' signed distances.

// fromCylinder is the signed distance from a cylinder's surface to a point, and the direction in which it grows.
func fromCylinder(cylinder solid, point Vec) (distance scalar, outward Vec) {
	axis, between := cylinder.rot[2], point.Sub(cylinder.pos)
	height, radial := between.dot(axis), between.across(axis)
	pastSide, pastEnd := radial.Length().Plus(-cylinder.size[0]), height.Abs().Plus(-cylinder.size[1])
	side, end := radial.direction(cylinder.rot[0]), axis.scale(sign(height))

	pastRim := side.scale(pastSide).add(end.scale(pastEnd))
	atRim := zero.Less(graph.Min(pastSide, pastEnd))
	distance = graph.Where(atRim, pastRim.Length(), graph.Max(pastSide, pastEnd))
	return distance, chooseVec(atRim, pastRim.direction(side), chooseVec(pastEnd.Less(pastSide), side, end))
}

// fromBox is the same for a box.
func fromBox(box solid, point Vec) (distance scalar, outward Vec) {
	local := box.rot.inverse(point.Sub(box.pos))
	var beyond, face Vec
	for i, x := range local {
		past, normal := x.Abs().Plus(-box.size[i]), identity[i].scale(sign(x))
		beyond[i] = mul(graph.Max(past, zero), normal[i])
		if i == 0 {
			distance, face = past, normal
		} else {
			distance, face = graph.Max(past, distance), chooseVec(distance.Less(past), normal, face)
		}
	}
	return graph.Where(zero.Less(distance), beyond.Length(), distance), box.rot.apply(beyond.direction(face))
}

func fromSurface(s solid, point Vec) (distance scalar, outward Vec) {
	if s.shape == mjcf.Box {
		return fromBox(s, point)
	}
	return fromCylinder(s, point)
}

func sphereConvex(sphere, convex solid, margin float64) []contact {
	distance, outward := fromSurface(convex, sphere.pos)
	distance = distance.Plus(-sphere.size[0])
	return []contact{{
		near: distance.Less(graph.Const(margin)), distance: distance, normal: outward.neg(),
		pos: sphere.pos.Sub(outward.scale(distance.Times(0.5).Plus(sphere.size[0]))),
	}}
}

// nearestAlong bisects a capsule's axis for its nearest point, since the distance from a convex shape is convex along a line.
func nearestAlong(capsule, convex solid) (along scalar) {
	const halvings = 16
	axis := capsule.rot[2]
	for i := range halvings {
		_, outward := fromSurface(convex, capsule.pos.add(axis.scale(along)))
		along = sub(along, times(sign(outward.dot(axis)), capsule.size[1]/float64(int(2)<<i)))
	}
	return along
}

// capsuleAt is the contact of one of a capsule's balls. It is near wherever the capsule meets the other's bounding sphere.
func capsuleAt(capsule solid, along scalar, convex solid, margin float64) contact {
	ball, axis := capsule, capsule.rot[2]
	ball.pos = capsule.pos.add(axis.scale(along))
	c := sphereConvex(ball, convex, margin)[0]

	toCenter := convex.pos.Sub(capsule.pos)
	miss := toCenter.Sub(axis.scale(clamp(toCenter.dot(axis), -capsule.size[1], capsule.size[1])))
	c.near = miss.dot(miss).Less(fixed(convex.size).Length().Plus(capsule.size[0] + margin).Square())
	return c
}

func capsuleCylinder(capsule, cylinder solid, margin float64) []contact {
	return []contact{capsuleAt(capsule, nearestAlong(capsule, cylinder), cylinder, margin)}
}

// capsuleBox touches at the capsule's nearest point and, so that it can lie on a face, as far from there as it stays over that face.
func capsuleBox(capsule, box solid, margin float64) []contact {
	along := nearestAlong(capsule, box)
	first := capsuleAt(capsule, along, box, margin)

	half, facing := graph.Const(capsule.size[1]), box.rot.inverse(first.normal)
	from, to := clip(box.rot.inverse(capsule.pos.Sub(box.pos)), box.rot.inverse(capsule.rot[2]), prism(fixed(box.size), facing), half.Neg(), half)
	far := graph.Where(sub(along, from).Less(sub(to, along)), to, from)
	second := capsuleAt(capsule, far, box, margin)
	return []contact{first, second.only(from.Less(to).And(sub(far, along).Abs().Greater(half.Times(1e-3))))}
}

package mujoco

import (
	"math"

	"github.com/rollscope/rollscope/core/graph"
)

// onPlane is the contact of a plane with a ball about a point.
func onPlane(plane solid, center Vec, radius, margin float64) contact {
	normal := plane.rot[2]
	height := center.Sub(plane.pos).dot(normal)
	distance := height.Plus(-radius)
	return contact{
		near: height.Less(graph.Const(radius + margin)), distance: distance, normal: normal,
		pos: center.Sub(normal.scale(distance.Times(0.5).Plus(radius))),
	}
}

func planeSphere(plane, sphere solid, margin float64) []contact {
	return []contact{onPlane(plane, sphere.pos, sphere.size[0], margin)}
}

// planeCapsule touches at both ends, with friction aligned to the capsule.
func planeCapsule(plane, capsule solid, margin float64) (contacts []contact) {
	half := capsule.rot[2].times(capsule.size[1])
	for _, end := range []Vec{capsule.pos.add(half), capsule.pos.Sub(half)} {
		c := onPlane(plane, end, capsule.size[0], margin)
		c.tangent = &capsule.rot[2]
		contacts = append(contacts, c)
	}
	return contacts
}

// planeEllipsoid touches at the ellipsoid's lowest point.
func planeEllipsoid(plane, ellipsoid solid, margin float64) []contact {
	size := fixed(ellipsoid.size)
	up := ellipsoid.rot.inverse(plane.rot[2]).stretch(size).direction(identity[2]).stretch(size)
	return []contact{onPlane(plane, ellipsoid.pos.Sub(ellipsoid.rot.apply(up)), 0, margin)}
}

// planeCylinder touches at the lowest point of each rim, and at two more that make an equilateral triangle on the lower one.
func planeCylinder(plane, cylinder solid, margin float64) (contacts []contact) {
	normal, axis := plane.rot[2], cylinder.rot[2]
	axis = axis.scale(sign(neg(axis.dot(normal))))
	// This is −normal.across(axis), but it stays at a right angle to the axis where the cylinder is nearly upright.
	down := axis.cross(axis.cross(normal)).direction(cylinder.rot[0]).times(cylinder.size[0])
	sideways := down.cross(axis).times(math.Sqrt(3) / 2)
	lower, upper := cylinder.pos.add(axis.times(cylinder.size[1])), cylinder.pos.Sub(axis.times(cylinder.size[1]))
	back := lower.Sub(down.times(0.5))
	for _, point := range []Vec{lower.add(down), upper.add(down), back.add(sideways), back.Sub(sideways)} {
		contacts = append(contacts, onPlane(plane, point, 0, margin))
	}
	return contacts
}

// planeBox touches at the lower end of each of the box's four diagonals.
func planeBox(plane, box solid, margin float64) (contacts []contact) {
	for _, signs := range [][3]float64{{1, 1, 1}, {-1, 1, 1}, {1, -1, 1}, {-1, -1, 1}} {
		corner := box.rot.apply(fixed(box.size).stretch(fixed(signs)))
		lower := box.pos.Sub(corner.scale(sign(corner.dot(plane.rot[2]))))
		contacts = append(contacts, onPlane(plane, lower, 0, margin))
	}
	return contacts
}

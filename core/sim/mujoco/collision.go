package mujoco

import (
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// solid is a geom in its place.
type solid struct {
	shape mjcf.Shape
	size  [3]float64
	pos   Vec
	rot   rotation
}

// solid places a geom relative to a tree's origin.
func (k *kinematics) solid(id int, relativeTo *tree) solid {
	g := k.model.Geoms[id]
	f := k.bodies[g.Body]
	return solid{g.Shape, g.Size, f.point(fixed(g.Pos)).add(relativeTo.offset(f.tree)), f.rot.mul(fixedRotation(g.Quat))}
}

// kept keeps only the axes that the shape's symmetry leaves a meaning.
func (s solid) kept(k *program.Keeper) solid {
	s.pos = s.pos.kept(k)
	first := map[mjcf.Shape]int{mjcf.Sphere: 3, mjcf.Plane: 2, mjcf.Capsule: 2}[s.shape]
	for i := first; i < 3; i++ {
		s.rot[i] = s.rot[i].kept(k)
	}
	return s
}

// contact is a place where two solids may touch.
type contact struct {
	near     graph.Bool // a cheap test, which holds wherever distance is under the margin
	distance scalar     // negative where they overlap
	pos      Vec        // midway between the surfaces
	normal   Vec        // from the first solid to the second
	tangent  *Vec       // if not nil, the pyramid of friction has its first edge toward it
}

// only puts c out of reach unless it exists.
func (c contact) only(exists graph.Bool) contact {
	c.distance = graph.Where(exists, c.distance, graph.Const(farAway))
	return c
}

// farAway is further, in metres, than any margin or geom reaches.
const farAway = 1e6

// A collider returns all the contacts that two solids can have at once.
type collider func(a, b solid, margin float64) []contact

var colliders = map[[2]mjcf.Shape]collider{
	{mjcf.Plane, mjcf.Sphere}:     planeSphere,
	{mjcf.Plane, mjcf.Capsule}:    planeCapsule,
	{mjcf.Plane, mjcf.Ellipsoid}:  planeEllipsoid,
	{mjcf.Plane, mjcf.Cylinder}:   planeCylinder,
	{mjcf.Plane, mjcf.Box}:        planeBox,
	{mjcf.Sphere, mjcf.Sphere}:    sphereSphere,
	{mjcf.Sphere, mjcf.Capsule}:   sphereCapsule,
	{mjcf.Sphere, mjcf.Cylinder}:  sphereConvex,
	{mjcf.Sphere, mjcf.Box}:       sphereConvex,
	{mjcf.Capsule, mjcf.Capsule}:  capsuleCapsule,
	{mjcf.Capsule, mjcf.Cylinder}: capsuleCylinder,
	{mjcf.Capsule, mjcf.Box}:      capsuleBox,
	{mjcf.Box, mjcf.Box}:          boxBox,

	{mjcf.Sphere, mjcf.Ellipsoid}:    convexConvex,
	{mjcf.Capsule, mjcf.Ellipsoid}:   convexConvex,
	{mjcf.Ellipsoid, mjcf.Ellipsoid}: convexConvex,
	{mjcf.Ellipsoid, mjcf.Cylinder}:  convexConvex,
	{mjcf.Ellipsoid, mjcf.Box}:       convexConvex,
	{mjcf.Cylinder, mjcf.Cylinder}:   convexConvex,
}

func colliderOf(m *mjcf.Model, pair mjcf.Pair) collider {
	return colliders[[2]mjcf.Shape{m.Geoms[pair.Geoms[0]].Shape, m.Geoms[pair.Geoms[1]].Shape}]
}

// axes are the normal and the two tangents. With no tangent given, the first is toward y, or z where the normal is near y.
func (c contact) axes() rotation {
	toward := chooseVec(c.normal[1].Abs().Less(graph.Const(0.5)), identity[1], identity[2])
	if c.tangent != nil {
		toward = *c.tangent
	}
	tangent := toward.across(c.normal).direction(identity[0])
	return rotation{c.normal, tangent, c.normal.cross(tangent)}
}

package mujoco

import "github.com/rollscope/rollscope/core/graph"

// balls is the contact of two balls. A capsule is the ball about whichever point of its axis is nearest.
func balls(a Vec, radiusA float64, b Vec, radiusB, margin float64) []contact {
	between := b.Sub(a)
	distance, normal := between.Length().Plus(-radiusA-radiusB), between.direction(identity[0])
	return []contact{{
		near: closerThan(between, radiusA+radiusB+margin), distance: distance, normal: normal,
		pos: a.add(normal.scale(distance.Times(0.5).Plus(radiusA))),
	}}
}

func closerThan(between Vec, reach float64) graph.Bool {
	return between.dot(between).Less(graph.Const(reach).Square())
}

func sphereSphere(a, b solid, margin float64) []contact {
	return balls(a.pos, a.size[0], b.pos, b.size[0], margin)
}

func sphereCapsule(sphere, capsule solid, margin float64) []contact {
	axis, half := capsule.rot[2], capsule.size[1]
	along := clamp(sphere.pos.Sub(capsule.pos).dot(axis), -half, half)
	return balls(sphere.pos, sphere.size[0], capsule.pos.add(axis.scale(along)), capsule.size[0], margin)
}

// capsuleCapsule finds the nearest points a + s·u and b + t·v of the two axes. It takes s from the nearest points of the two
// lines, then the best t for that s, then the best s for that t, each held within its capsule.
func capsuleCapsule(a, b solid, margin float64) []contact {
	u, v, between := a.rot[2], b.rot[2], b.pos.Sub(a.pos)
	cos, alongU, alongV := u.dot(v), between.dot(u), between.dot(v)
	sin2 := graph.Max(sub(one, mul(cos, cos)), graph.Const(1e-7))
	s := clamp(sub(alongU, mul(cos, alongV)).Div(sin2), -a.size[1], a.size[1])
	t := clamp(sub(mul(cos, s), alongV), -b.size[1], b.size[1])
	s = clamp(add(mul(cos, t), alongU), -a.size[1], a.size[1])
	return balls(a.pos.add(u.scale(s)), a.size[0], b.pos.add(v.scale(t)), b.size[0], margin)
}

package mujoco

import (
	"slices"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

// A tree is the bodies that hang from one which is jointed to the world. They are placed relative to an origin that slides with
// that body, so a float32 is as precise after a run of a kilometre as at its start.
type tree struct {
	base, shift Vec // where the origin was when the step began, and how far it has moved since
	drift       Vec // its velocity
}

func (t *tree) origin() Vec { return t.base.add(t.shift) }

// offset is what turns a position relative to other into one relative to t.
func (t *tree) offset(other *tree) Vec {
	if t == other {
		return Vec{}
	}
	return other.origin().Sub(t.origin())
}

// frame is a body in motion, relative to its tree's origin.
type frame struct {
	tree     *tree
	pos      Vec
	rot      rotation
	velocity spatial
	bias     spatial // its acceleration where every joint's is zero, with gravity as an upward one
}

// kinematics places the bodies for one position and velocity.
//
// MuJoCo gives the angular velocity of a ball or a free joint in its body's axes. The dynamics use the world's instead, in which
// those columns of every Jacobian are constants.
type kinematics struct {
	model  *mjcf.Model
	scales Scales
	qpos   []scalar
	qvel   []scalar // in the world's axes
	bodies []frame
	axes   []spatial // S: the motion of each degree of freedom
}

// newKinematics takes the position as a sum, start + moved, whose second part is small and so more precise.
func newKinematics(m *mjcf.Model, scales Scales, start, moved, qvel []scalar) *kinematics {
	k := &kinematics{model: m, scales: scales, qpos: addScaled(start, one, moved), qvel: append([]scalar{}, qvel...), axes: make([]spatial, len(m.Dofs))}
	world := frame{tree: &tree{}, rot: identity, bias: spatial{linear: fixed(m.Option.Gravity).neg()}}
	k.bodies = append(k.bodies, world)
	for _, body := range m.Bodies[1:] {
		f := k.bodies[body.Parent]
		f.pos, f.rot = f.pos.add(f.rot.apply(fixed(body.Pos))), f.rot.mul(fixedRotation(body.Quat))
		joints := body.Joints
		if len(joints) > 0 && f.tree == world.tree {
			f.tree, f.pos = &tree{base: f.pos}, Vec{}
			for len(joints) > 0 && m.Joints[joints[0]].Type == mjcf.Slide {
				k.slideTree(f, m.Joints[joints[0]], start, moved)
				joints = joints[1:]
			}
		}
		for _, id := range joints {
			switch j := m.Joints[id]; j.Type {
			case mjcf.Free:
				*f.tree = tree{base: Vec(start[j.QposAdr:]), shift: Vec(moved[j.QposAdr:]), drift: Vec(qvel[j.DofAdr:])}
				for i, axis := range identity {
					k.axes[j.DofAdr+i] = spatial{linear: axis}
				}
				f.rot = identity
				f = k.ball(f, Vec{}, j.QposAdr+3, j.DofAdr+3)
			case mjcf.Ball:
				f = k.ball(f, fixed(j.Pos), j.QposAdr, j.DofAdr)
			case mjcf.Hinge:
				f = k.hinge(f, j)
			case mjcf.Slide:
				f = k.slide(f, j)
			}
		}
		k.bodies = append(k.bodies, f)
	}
	return k
}

// slideTree moves a whole tree. A uniform velocity changes no inertial force, so the bodies' own leave it out.
func (k *kinematics) slideTree(f frame, j mjcf.Joint, start, moved []scalar) {
	axis, t := f.rot.apply(fixed(j.Axis)), f.tree
	t.base = t.base.add(axis.scale(start[j.QposAdr].Plus(-k.model.Qpos0[j.QposAdr])))
	t.shift = t.shift.add(axis.scale(moved[j.QposAdr]))
	t.drift = t.drift.add(axis.scale(k.qvel[j.DofAdr]))
	k.axes[j.DofAdr] = spatial{linear: axis}
}

func (k *kinematics) displacement(j mjcf.Joint) scalar {
	return k.qpos[j.QposAdr].Sub(graph.Const(k.model.Qpos0[j.QposAdr]))
}

func (k *kinematics) slide(f frame, j mjcf.Joint) frame {
	axis := f.rot.apply(fixed(j.Axis))
	f.pos = f.pos.add(axis.scale(k.displacement(j)))
	k.axes[j.DofAdr] = spatial{linear: axis}
	return f.moving(k.axes[j.DofAdr].scale(k.qvel[j.DofAdr]))
}

func (k *kinematics) hinge(f frame, j mjcf.Joint) frame {
	axis := f.rot.apply(fixed(j.Axis))
	f, anchor := f.turned(about(fixed(j.Axis), k.displacement(j)), fixed(j.Pos))
	k.axes[j.DofAdr] = spatial{axis, anchor.cross(axis)}
	return f.moving(k.axes[j.DofAdr].scale(k.qvel[j.DofAdr]))
}

func (k *kinematics) ball(f frame, pivot Vec, qposAdr, dofAdr int) frame {
	f, anchor := f.turned(unitQuaternion(k.qpos[qposAdr:]).rotation(), pivot)
	spin := f.rot.apply(Vec(k.qvel[dofAdr:]))
	copy(k.qvel[dofAdr:], spin[:])
	for i, axis := range identity {
		k.axes[dofAdr+i] = spatial{axis, anchor.cross(axis)}
	}
	return f.moving(spatial{spin, anchor.cross(spin)})
}

// turned is f after a turn about one of its points, and where that point is.
func (f frame) turned(turn rotation, pivot Vec) (_ frame, anchor Vec) {
	anchor = f.point(pivot)
	f.rot = f.rot.mul(turn)
	f.pos = anchor.Sub(f.rot.apply(pivot))
	return f, anchor
}

// moving adds a joint's velocity Sq̇: a ← a + v × Sq̇, and v ← v + Sq̇.
func (f frame) moving(joint spatial) frame {
	f.bias = f.bias.add(f.velocity.crossMotion(joint))
	f.velocity = f.velocity.add(joint)
	return f
}

func (f frame) point(local Vec) Vec { return f.pos.add(f.rot.apply(local)) }

// plainDofs is how many of a joint's first degrees of freedom are the rates of its first coordinates.
func plainDofs(j mjcf.Joint) int {
	return map[mjcf.JointType]int{mjcf.Free: 3, mjcf.Slide: 1, mjcf.Hinge: 1}[j.Type]
}

// spinAdr is the first of a joint's three angular degrees of freedom, if it has them.
func spinAdr(j mjcf.Joint) (dofAdr, qposAdr int, ok bool) {
	if j.Type == mjcf.Free {
		return j.DofAdr + 3, j.QposAdr + 3, true
	}
	return j.DofAdr, j.QposAdr, j.Type == mjcf.Ball
}

// inBodyAxes converts an acceleration or a generalised force to MuJoCo's convention. later gives a value of k's stage to the
// present one.
func (k *kinematics) inBodyAxes(x []scalar, later func(Vec) Vec) []scalar {
	x = append([]scalar{}, x...)
	for _, j := range k.model.Joints {
		if adr, _, ok := spinAdr(j); ok {
			r := k.bodies[j.Body].rot
			local := rotation{later(r[0]), later(r[1]), later(r[2])}.inverse(Vec(x[adr:]))
			copy(x[adr:], local[:])
		}
	}
	return x
}

// lastDof is the last degree of freedom that moves a body, or −1. The others are its ancestors.
func lastDof(m *mjcf.Model, body int) int {
	for ; body != 0; body = m.Bodies[body].Parent {
		for id, dof := range slices.Backward(m.Dofs) {
			if dof.Body == body {
				return id
			}
		}
	}
	return -1
}

package mjcf

import "slices"

// jointSpec is a joint as it was written.
type jointSpec struct {
	kind                            JointType
	pos, axis                       vec
	ref, springRef, stiffness       float64
	springDamper                    [2]float64
	armature, damping, frictionLoss float64
	friction                        Softness
	limit                           limitSpec
	actuatorForce                   bounds
	align, actuatorGravcomp         bool
}

func (j *jointSpec) read(e *element) {
	e.keyword("type", (*string)(&j.kind), string(Free), string(Ball), string(Slide), string(Hinge))
	e.numbers("pos", j.pos[:])
	e.numbers("axis", j.axis[:])
	e.number("ref", &j.ref)
	e.number("springref", &j.springRef)
	e.linear("stiffness", &j.stiffness)
	e.linear("damping", &j.damping)
	e.numbers("springdamper", j.springDamper[:])
	e.amount("armature", &j.armature)
	e.amount("frictionloss", &j.frictionLoss)
	j.friction.read(e, "friction")
	j.limit.read(e)
	j.actuatorForce.read(e, "actuatorfrc")
	e.boolean("actuatorgravcomp", &j.actuatorGravcomp)
	e.ignore("group", "user")
}

// dofs returns the number of degrees of freedom.
func (t JointType) dofs() int {
	switch t {
	case Free:
		return 6
	case Ball:
		return 3
	}
	return 1
}

func (c *compiler) readJoint(p part) jointSpec {
	align := "auto"
	var spec jointSpec
	if p.Element == "freejoint" { // which takes nothing from any class
		spec = newMainClass().joint
		spec.kind = Free
		p.keyword("align", &align, "false", "true", "auto")
		p.ignore("group")
	} else {
		spec = c.classOf(p.element, "class", p.class).joint
		spec.read(p.element)
	}
	p.finish()
	spec.align = spec.kind == Free && (align == "true" || align == "auto" && c.alignFree)
	if spec.kind == Hinge || spec.kind == Ball {
		spec.ref, spec.springRef = c.radians(spec.ref), c.radians(spec.springRef)
		if spec.limit.limited != "false" { // or else MuJoCo leaves it as written, for inheritrange to copy
			spec.limit.values = [2]float64{c.radians(spec.limit.values[0]), c.radians(spec.limit.values[1])}
		}
	}
	return spec
}

func (c *compiler) addJoint(body int, p part) {
	id := len(c.Joints)
	name := c.name(p.element, "joint", id)
	spec := c.readJoint(p)
	c.checkJoint(p.Source, body, spec)
	joint := Joint{
		Source: p.Source, Name: name, Type: spec.kind, Body: body, QposAdr: len(c.Qpos0), DofAdr: len(c.Dofs),
		Axis: zAxis, Stiffness: spec.stiffness,
	}
	if spec.kind != Free {
		joint.Pos = p.frame.point(spec.pos).rounded()
		joint.Limit = c.limitOf(p.Source, spec.limit)
	}
	var rest, spring []float64
	switch spec.kind {
	case Free:
		rest = slices.Concat(c.Bodies[body].Pos[:], c.Bodies[body].Quat[:])
		spring = rest
	case Ball:
		rest, spring = identity[:], identity[:]
		if joint.Limit != nil && joint.Limit.Range[0] != 0 {
			p.refuse("the range of a ball joint must start at 0")
		}
	default:
		rest, spring = []float64{spec.ref}, []float64{spec.springRef}
		joint.Axis = p.frame.rot.rotate(direction(p.Source, "axis", spec.axis)).rounded()
		joint.ActuatorForce = c.rangeOf(p.Source, spec.actuatorForce, "actuatorfrc")
	}
	c.Qpos0, c.QposSpring = append(c.Qpos0, rest...), append(c.QposSpring, spring...)
	c.Joints, c.joints = append(c.Joints, joint), append(c.joints, spec)
	c.Bodies[body].Joints = append(c.Bodies[body].Joints, id)

	moved := &c.bodies[body]
	moved.weld = body
	for range spec.kind.dofs() {
		p.checkCount(len(c.Dofs), MaxDofs, "degrees of freedom")
		c.Dofs = append(c.Dofs, Dof{
			Body: body, Joint: id, Parent: moved.lastDof,
			Armature: spec.armature, Damping: spec.damping, FrictionLoss: spec.frictionLoss, Friction: spec.friction,
		})
		moved.lastDof = len(c.Dofs) - 1
	}
}

// checkGravcomp refuses compensation that would count as the actuators' force, and so within its range.
func (c *compiler) checkGravcomp() {
	compensates := slices.ContainsFunc(c.Bodies, func(b Body) bool { return b.Gravcomp != 0 })
	for id, spec := range c.joints {
		if compensates && spec.actuatorGravcomp {
			c.Joints[id].refuse("actuatorgravcomp is not supported")
		}
	}
}

// checkJoint refuses a joint that cannot follow those that its body has.
func (c *compiler) checkJoint(at Source, body int, spec jointSpec) {
	dofs := spec.kind.dofs()
	for _, j := range c.Bodies[body].Joints {
		dofs += c.Joints[j].Type.dofs()
		if c.Joints[j].Type == Ball && spec.kind != Slide {
			at.refuse("only slides can follow a ball joint in one body")
		}
	}
	if dofs > 6 {
		at.refuse("a body may have at most 6 degrees of freedom")
	}
	if spec.kind == Free && c.Bodies[body].Parent != 0 {
		at.refuse("only a child of the world can have a free joint")
	}
	if spec.springDamper != [2]float64{} && min(spec.springDamper[0], spec.springDamper[1]) < tiny {
		at.refuse("both numbers of springdamper must be positive")
	}
	if spec.frictionLoss > 0 {
		spec.friction.check(at)
	}
}

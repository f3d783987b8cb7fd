package mjcf

import "slices"

// readTendon reads what a tendon can take from a class, of which only its limit is supported.
func (l *limitSpec) readTendon(e *element) {
	l.read(e)
	e.onlyZero("stiffness", "damping", "frictionloss", "armature", "actuatorfrcrange")
	e.only("actuatorfrclimited", new(string), "false", "auto")
	e.ignore("springlength", "solreffriction", "solimpfriction", "group", "user")
}

func (c *compiler) readTendons(e *element) {
	e.each("fixed", c.addTendon)
	e.finish()
}

func (c *compiler) addTendon(e *element) {
	e.checkCount(len(c.Tendons), MaxCount, "tendons")
	spec := c.ownClass(e).tendon
	spec.readTendon(e)
	tendon := Tendon{Source: e.Source, Name: c.name(e, "tendon", len(c.Tendons)), Limit: c.limitOf(e.Source, spec)}
	e.each("joint", func(e *element) {
		term := Term{Joint: c.scalarJoint(e, "joint")}
		e.require("coef")
		e.number("coef", &term.Coef)
		if slices.ContainsFunc(tendon.Terms, func(t Term) bool { return t.Joint == term.Joint }) {
			e.refuse("this joint is in the tendon already")
		}
		tendon.Terms = append(tendon.Terms, term)
	})
	if len(tendon.Terms) == 0 {
		e.refuse("a tendon needs a <joint>")
	}
	c.Tendons, c.tendons = append(c.Tendons, tendon), append(c.tendons, spec)
}

// scalarJoint returns the hinge or the slide that an attribute names.
func (c *compiler) scalarJoint(e *element, attribute string) int {
	id := c.reference(e, attribute, "joint")
	if joint := c.Joints[id]; joint.Type.dofs() != 1 {
		e.refuse("%q is a %s joint, and only hinges and slides are supported here", joint.Name, joint.Type)
	}
	return id
}

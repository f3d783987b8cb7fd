package mjcf

import "slices"

// tendonSpec is a tendon as it was written, without its joints.
type tendonSpec struct {
	limit              limitSpec
	stiffness, damping float64
	springLength       [2]float64
}

// atSpringPose is the spring length that stands for the tendon's length at QposSpring.
var atSpringPose = [2]float64{-1, -1}

func (t *tendonSpec) read(e *element) {
	t.limit.read(e)
	e.linear("stiffness", &t.stiffness)
	e.linear("damping", &t.damping)
	if lengths := e.list("springlength"); len(lengths) > 0 {
		if len(lengths) > 2 || !slices.IsSorted(lengths) {
			e.refuse("springlength is one number, or a smaller and a larger")
		}
		t.springLength = [2]float64{lengths[0], lengths[len(lengths)-1]}
	}
	e.onlyZero("frictionloss", "armature", "actuatorfrcrange")
	e.only("actuatorfrclimited", new(string), "false", "auto")
	e.ignore("solreffriction", "solimpfriction", "group", "user")
}

func (c *compiler) readTendons(e *element) { e.each("fixed", c.addTendon) }

func (c *compiler) addTendon(e *element) {
	e.checkCount(len(c.Tendons), MaxCount, "tendons")
	spec := c.ownClass(e).tendon
	spec.read(e)
	tendon := Tendon{
		Source: e.Source, Name: c.name(e, "tendon", len(c.Tendons)),
		Limit: c.limitOf(e.Source, spec.limit), Stiffness: spec.stiffness, Damping: spec.damping, SpringLength: spec.springLength,
	}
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
	if tendon.SpringLength == atSpringPose {
		var length float64
		for _, term := range tendon.Terms {
			length += mul(term.Coef, c.QposSpring[c.Joints[term.Joint].QposAdr])
		}
		tendon.SpringLength = [2]float64{length, length}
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

package mjcf

// bodySpec is what the compiler knows of a body besides.
type bodySpec struct {
	Source
	weld    int  // the nearest body at or above it that has a joint or is a mocap body, or else the world
	lastDof int  // the last degree of freedom that moves it, or −1
	general bool // whether it is barred from being what MuJoCo calls simple
	leaf    bool
}

func (c *compiler) moves(body int) bool { return c.bodies[body].lastDof >= 0 }

// A part is an element of a body, with the frame that it stands in and the class that it inherits.
type part struct {
	*element
	frame pose
	class *class
}

// parts takes the children out of a body, and out of the frames in it.
func (c *compiler) parts(e *element, frame pose, inherited *class) []part {
	var parts []part
	e.passOver("camera", "light")
	for _, child := range e.take("inertial", "joint", "freejoint", "geom", "site", "body", "frame") {
		if child.Element != "frame" {
			parts = append(parts, part{child, frame, inherited})
			continue
		}
		child.ignore("name")
		inner := c.classOf(child, "childclass", c.classOf(child, "class", inherited))
		parts = append(parts, c.parts(child, frame.then(c.readPose(child)), inner)...)
	}
	e.finish()
	return parts
}

func (c *compiler) readWorld(root *element) {
	c.Bodies = []Body{{Name: "world", Quat: identity, Iquat: identity}}
	c.bodies = []bodySpec{{Source: root.Source, lastDof: -1}}
	c.ids[label{"body", "world"}] = 0
	var parts []part
	for _, e := range root.take("worldbody") {
		parts = append(parts, c.parts(e, origin, c.classes[mainClass])...)
	}
	for _, p := range parts {
		if p.Element != "geom" && p.Element != "site" && p.Element != "body" {
			p.refuse("the world cannot have one: put it in a <body>")
		}
	}
	c.addShapes(0, parts)
	c.addChildren(0, parts)
	c.checkMasses()
	c.checkGravcomp()
}

func (c *compiler) addShapes(body int, parts []part) {
	for _, p := range parts {
		switch p.Element {
		case "geom":
			c.addGeom(body, p)
		case "site":
			c.addSite(body, p)
		}
	}
}

func (c *compiler) addChildren(body int, parts []part) {
	for _, p := range parts {
		if p.Element == "body" {
			c.bodies[body].leaf = false
			c.addBody(body, p)
		}
	}
}

// addBody adds a body, what it holds, and then the bodies below it, which gives MuJoCo's order to every list.
func (c *compiler) addBody(parent int, p part) {
	id := len(c.Bodies)
	p.checkCount(id, MaxCount, "bodies")
	body := Body{Name: c.name(p.element, "body", id), Parent: parent}
	written := c.readPose(p.element)
	body.Pos, body.Quat = p.frame.then(written).rounded()

	var mocap bool // such a body stays where it is, since nothing here moves it
	var simple string
	p.boolean("mocap", &mocap)
	p.keyword("simple", &simple, "auto", "false")
	p.number("gravcomp", &body.Gravcomp)
	p.ignore("user", "sleep")
	above := c.bodies[parent]
	c.Bodies = append(c.Bodies, body)
	c.bodies = append(c.bodies, bodySpec{Source: p.Source, weld: above.weld, lastDof: above.lastDof, general: simple == "false", leaf: true})

	parts := c.parts(p.element, origin, c.classOf(p.element, "childclass", p.class))
	for _, p := range parts {
		if p.Element == "joint" || p.Element == "freejoint" {
			c.addJoint(id, p)
		}
	}
	if mocap {
		if parent != 0 || c.moves(id) {
			p.refuse("a mocap body must be a child of the world, with no joint")
		}
		c.bodies[id].weld = id
	}
	firstGeom := len(c.Geoms)
	c.addShapes(id, parts)
	c.setInertia(id, parts, c.geoms[firstGeom:], written)
	c.addChildren(id, parts)
	c.checkAlignment(id)
}

// checkAlignment refuses a free body that MuJoCo would move to its principal axes, since that changes what its position means.
func (c *compiler) checkAlignment(id int) {
	for _, j := range c.Bodies[id].Joints {
		if c.joints[j].align && c.bodies[id].leaf && !c.Bodies[id].aligned() {
			c.Joints[j].refuse("aligning a free body with its inertia (align, alignfree) is not supported")
		}
	}
}

// aligned reports whether the body's frame is that of its principal axes, to MuJoCo's tolerance.
func (b *Body) aligned() bool {
	const tolerance = 1e-6
	return vec(b.Ipos).norm() < tolerance && quat(b.Iquat).vector().norm() < tolerance
}

func (p *placement) readSite(e *element) {
	p.readSpan(e)
	e.ignore("type", "size", "group", "material", "rgba", "user")
}

func (c *compiler) addSite(body int, p part) {
	p.checkCount(len(c.Sites), MaxCount, "sites")
	site := Site{Name: c.name(p.element, "site", len(c.Sites)), Body: body}
	spec := c.classOf(p.element, "class", p.class).site
	spec.readSite(p.element)
	p.finish()
	site.Pos, site.Quat = p.frame.then(c.resolve(p.Source, spec)).rounded()
	c.Sites = append(c.Sites, site)
}

package mjcf

const mainClass = "main"

// class is a default class: what each kind of element starts from, before its own attributes are read.
type class struct {
	joint    jointSpec
	geom     geomSpec
	site     placement
	pair     Pair
	tendon   tendonSpec
	actuator actuatorSpec
	colour   [4]float64 // of a material
	scale    vec        // of a mesh
}

var defaultSoftness = Softness{Solref: [2]float64{0.02, 1}, Solimp: [5]float64{0.9, 0.95, 0.001, 0.5, 2}}

func newMainClass() *class {
	limit := limitSpec{Softness: defaultSoftness}
	return &class{
		joint: jointSpec{kind: Hinge, axis: zAxis, limit: limit, friction: defaultSoftness},
		geom: geomSpec{
			placement: unplaced, shape: Sphere, density: 1000, rgba: grey,
			surface: surface{contype: 1, conaffinity: 1, condim: 3, friction: vec{1, 0.005, 0.0001}, solmix: 1, Softness: defaultSoftness},
		},
		site:     unplaced,
		pair:     Pair{Condim: 3, Friction: [5]float64{1, 1, 0.005, 0.0001, 0.0001}, Softness: defaultSoftness},
		tendon:   tendonSpec{limit: limit, springLength: atSpringPose},
		actuator: actuatorSpec{gear: [6]float64{1}, gain: [10]float64{1}},
		colour:   [4]float64{1, 1, 1, 1},
		scale:    vec{1, 1, 1},
	}
}

// readDefault reads a class and those within it. The outermost has no parent.
func (c *compiler) readDefault(e *element, parent *class) {
	k := c.declareClass(e, parent)
	e.each("joint", k.joint.read)
	e.each("geom", k.geom.read)
	e.each("site", k.site.readSite)
	e.each("pair", k.pair.read)
	e.each("tendon", func(e *element) {
		k.tendon.read(e)
		e.ignore("width", "material", "rgba")
	})
	for _, child := range e.take(actuatorElements...) {
		k.actuator.read(child)
		child.finish()
	}
	e.each("material", func(e *element) { readColour(e, &k.colour) })
	e.each("mesh", func(e *element) { readScale(e, &k.scale) })
	e.passOver("camera", "light", "equality")
	e.each("default", func(e *element) { c.readDefault(e, k) })
}

func (c *compiler) declareClass(e *element, parent *class) *class {
	var name string
	e.text("class", &name)
	if parent == nil {
		if name != "" && name != mainClass {
			e.refuse("the outermost class is %q, and cannot be renamed", mainClass)
		}
		return c.classes[mainClass]
	}
	if name == "" {
		e.refuse("the attribute class is missing")
	}
	if c.classes[name] != nil {
		e.refuse("there is already a class named %q", name)
	}
	e.checkCount(len(c.classes), MaxCount, "default classes")
	c.classes[name] = new(*parent)
	return c.classes[name]
}

// classOf returns the class that an attribute names, or else the inherited one.
func (c *compiler) classOf(e *element, attribute string, inherited *class) *class {
	if !e.has(attribute) {
		return inherited
	}
	var name string
	e.text(attribute, &name)
	if c.classes[name] == nil {
		e.refuse("there is no default class named %q", name)
	}
	return c.classes[name]
}

// ownClass returns the class of an element that is outside all bodies.
func (c *compiler) ownClass(e *element) *class { return c.classOf(e, "class", c.classes[mainClass]) }

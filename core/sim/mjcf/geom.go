package mjcf

import "slices"

// geomSpec is a geom as it was written.
type geomSpec struct {
	placement
	surface
	shape          Shape
	size           vec
	density, mass  float64
	hasMass        bool
	group          int
	rgba           [4]float64
	material, mesh string

	// These are worked out.
	source Source
	pose   pose
}

// grey is the colour of a geom that has none, and so takes its material's.
var grey = [4]float64{0.5, 0.5, 0.5, 1}

var shapes = []string{string(Plane), string(Sphere), string(Capsule), string(Ellipsoid), string(Cylinder), string(Box), string(Mesh)}

func (g *geomSpec) read(e *element) {
	e.only("type", (*string)(&g.shape), shapes...)
	e.leading("size", g.size[:])
	g.readSpan(e)
	g.surface.read(e)
	e.amount("density", &g.density)
	if e.amount("mass", &g.mass) {
		g.hasMass = true
	}
	e.integer("group", &g.group)
	e.numbers("rgba", g.rgba[:])
	e.text("material", &g.material)
	e.text("mesh", &g.mesh)
	e.without("hfield")
	e.fixed("shellinertia", "false")
	e.fixed("fluidshape", "none")
	e.onlyZero("adhesion", "surfacevel")
	e.ignore("fluidcoef", "fitscale", "user")
}

func (c *compiler) addGeom(body int, p part) {
	p.checkCount(len(c.Geoms), MaxCount, "geoms")
	geom := Geom{Source: p.Source, Name: c.name(p.element, "geom", len(c.Geoms)), Body: body}
	spec := c.classOf(p.element, "class", p.class).geom
	spec.read(p.element)
	p.finish()

	if spec.mesh != "" || spec.shape == Mesh {
		spec.shape = Mesh // a primitive that is fitted to a mesh needs the mesh as much
		if geom.Mesh = c.meshes[spec.mesh]; geom.Mesh == nil {
			p.refuse("there is no mesh named %q", spec.mesh)
		}
	}
	if spec.shape == Plane && c.moves(body) {
		p.refuse("a plane cannot be on a body that moves")
	}
	spec.source = p.Source
	spec.pose = p.frame.then(c.resolve(p.Source, spec.placement))
	spec.size = spec.dimensions()
	geom.Shape, geom.Size, geom.Group, geom.RGBA = spec.shape, spec.size, spec.group, c.colourOf(&spec)
	geom.Pos, geom.Quat = spec.pose.rounded()
	c.Geoms, c.geoms = append(c.Geoms, geom), append(c.geoms, spec)
}

// dimensions returns the sizes that the shape has, and zeros after them.
func (g *geomSpec) dimensions() vec {
	size := g.size
	if g.hasFromTo {
		half := mul(g.span().norm(), 0.5)
		switch g.shape {
		case Capsule, Cylinder:
			size[1] = half
		case Box, Ellipsoid:
			size = vec{size[0], size[0], half}
		default:
			g.source.refuse("only a capsule, a cylinder, a box or an ellipsoid can have fromto")
		}
	}
	count := 3
	switch g.shape {
	case Plane: // which is endless, whatever size it is drawn at
		return size
	case Mesh:
		count = 0
	case Sphere:
		count = 1
	case Capsule, Cylinder:
		count = 2
	}
	if slices.ContainsFunc(size[:count], func(x float64) bool { return x <= 0 }) {
		g.source.refuse("the size of a %s is %d positive number(s)", g.shape, count)
	}
	clear(size[count:])
	return size
}

func (c *compiler) colourOf(g *geomSpec) [4]float64 {
	if g.material == "" {
		return g.rgba
	}
	colour, found := c.materials[g.material]
	if !found {
		g.source.refuse("there is no material named %q", g.material)
	}
	if g.rgba != grey {
		return g.rgba
	}
	return colour
}

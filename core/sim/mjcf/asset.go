package mjcf

import (
	"path"
	"strings"
)

func (c *compiler) readAssets(e *element) {
	e.each("material", c.addMaterial)
	e.each("mesh", c.addMesh)
	// A height field or a model matters only where it is used, and is refused there.
	e.passOver("texture", "skin", "hfield", "model")
}

func (c *compiler) addMaterial(e *element) {
	colour := c.ownClass(e).colour
	readColour(e, &colour)
	e.require("name")
	c.materials[c.name(e, "material", 0)] = colour
}

func readColour(e *element, colour *[4]float64) {
	e.numbers("rgba", colour[:])
	e.ignore("texture", "texrepeat", "texuniform", "emission", "specular", "shininess", "reflectance", "metallic", "roughness")
	e.passOver("layer")
}

func (c *compiler) addMesh(e *element) {
	mesh := &MeshFile{Scale: c.ownClass(e).scale, RefQuat: identity}
	readScale(e, (*vec)(&mesh.Scale))
	e.numbers("refpos", mesh.RefPos[:])
	e.numbers("refquat", mesh.RefQuat[:])
	mesh.RefQuat = unitQuat(e.Source, mesh.RefQuat)
	e.ignore("content_type", "smoothnormal", "vertex", "normal", "texcoord", "face", "builtin", "params", "material")

	var file string
	e.text("file", &file)
	base := path.Base(joinPath(".", file))
	if file != "" {
		if c.stripPath {
			file = base
		}
		mesh.Path = joinPath(joinPath(".", c.meshDir), file)
	}
	name := c.name(e, "mesh", 0)
	if name == "" {
		name = strings.TrimSuffix(base, path.Ext(base))
	}
	c.meshes[name] = mesh
}

func readScale(e *element, scale *vec) {
	e.numbers("scale", scale[:])
	e.ignore("inertia", "maxhullvert")
}

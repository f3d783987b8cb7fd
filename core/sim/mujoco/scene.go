package mujoco

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/sim/mjcf"
	"github.com/rollscope/rollscope/core/sim/scene"
)

// shownGroups is how many groups of geoms MuJoCo's own viewer starts with. Robots keep what only collides in the others.
const shownGroups = 3

// unpainted is the colour of a geom for which the model gives none.
var unpainted = [4]float64{0.5, 0.5, 0.5, 1}

// Scene describes the model for the 3D view.
func (s *Simulator) Scene() *scene.Scene {
	m := s.Model
	drawn := &scene.Scene{Name: m.Name, Bodies: make([]scene.Body, len(m.Bodies)), Root: m.Dofs[0].Body}
	drawn.Roams = slices.ContainsFunc(m.Bodies[drawn.Root].Joints, func(id int) bool {
		return m.Joints[id].Type == mjcf.Free || m.Joints[id].Type == mjcf.Slide && m.Joints[id].Limit == nil
	})
	carried := make([]bool, len(m.Bodies))
	for id, body := range m.Bodies {
		drawn.Bodies[id] = scene.Body{Centre: body.Ipos, Geoms: []scene.Geom{}}
		if carried[id] = id == drawn.Root || carried[body.Parent]; carried[id] {
			drawn.Bodies[id].Mass = body.Mass
		}
	}
	for _, g := range m.Geoms {
		switch body := &drawn.Bodies[g.Body]; {
		case drawn.Floor == nil && isGround(g):
			drawn.Floor = new(g.Pos[2])
		case g.RGBA[3] > 0 && g.Group < shownGroups:
			body.Geoms = append(body.Geoms, drawnGeom(g))
		case g.Body != 0 && g.Shape != mjcf.Mesh:
			g.RGBA = unpainted
			body.StandIns = append(body.StandIns, drawnGeom(g))
		}
	}
	addBones(m, drawn.Bodies)
	return drawn
}

// isGround reports whether a geom is a plane of the world that faces up.
func isGround(g mjcf.Geom) bool {
	return g.Shape == mjcf.Plane && g.Body == 0 && math.Hypot(g.Quat[1], g.Quat[2]) < 1e-6
}

func drawnGeom(g mjcf.Geom) scene.Geom {
	drawn := scene.Geom{Shape: string(g.Shape), Size: g.Size, Pos: g.Pos, Quat: g.Quat, Mesh: (*scene.Mesh)(g.Mesh)}
	if g.RGBA != unpainted {
		drawn.RGBA = &g.RGBA
	}
	return drawn
}

// addBones gives each body that has a mesh the stand-ins which keep a robot in one piece: a capsule to each of its children or, if
// it has none, through its centre of mass.
func addBones(m *mjcf.Model, bodies []scene.Body) {
	ends := make([][][3]float64, len(bodies))
	for _, child := range m.Bodies[1:] {
		ends[child.Parent] = append(ends[child.Parent], child.Pos)
	}
	for id, body := range m.Bodies {
		if id == 0 || !slices.ContainsFunc(bodies[id].Geoms, func(g scene.Geom) bool { return g.Mesh != nil }) {
			continue
		}
		if ends[id] == nil {
			ends[id] = [][3]float64{{2 * body.Ipos[0], 2 * body.Ipos[1], 2 * body.Ipos[2]}}
		}
		for _, end := range ends[id] {
			bodies[id].StandIns = append(bodies[id].StandIns, scene.Capsule([3]float64{}, end, boneRadius(body)))
		}
	}
}

// boneRadius is the body's least radius of gyration.
func boneRadius(body mjcf.Body) float64 {
	if body.Mass == 0 {
		return 0
	}
	return math.Sqrt(slices.Min(body.Inertia[:]) / body.Mass)
}

package character

import "github.com/rollscope/rollscope/core/sim/scene"

// heightPerBone is about a humanoid's height over the summed lengths of its bones.
const heightPerBone = 0.42

// Scene describes the character for the 3D view.
func (c *Character) Scene() *scene.Scene {
	s := &scene.Scene{Name: c.Name, Roams: true, Floor: new(0.0)}
	for _, body := range c.Bodies {
		geoms := make([]scene.Geom, len(body.Shapes))
		for i, shape := range body.Shapes {
			geoms[i] = shape.geom()
		}
		s.Bodies = append(s.Bodies, scene.Body{Mass: body.Mass, Geoms: geoms})
	}
	for _, j := range c.Joints {
		s.Size += heightPerBone * scene.Length(j.ParentOffset)
	}
	return s
}

func (s Shape) geom() scene.Geom {
	switch s.Kind {
	case Capsule:
		return scene.Capsule(s.A, s.B, s.Radius)
	case Sphere:
		return scene.Geom{Shape: Sphere, Size: [3]float64{s.Radius}, Pos: s.Centre, Quat: scene.Unturned}
	}
	return scene.Geom{Shape: Box, Size: s.HalfSize, Pos: s.Centre, Quat: scene.Unturned}
}

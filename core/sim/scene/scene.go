// Package scene describes what the 3D view draws: rigid bodies, and the geoms that are fixed to them. Units are SI, z is up, and a
// quaternion is w, x, y, z. Its names are not promised.
//
// A pose places a scene's bodies. It holds the position of each, and then the quaternion of each.
package scene

// Scene is all that stays the same during an episode.
type Scene struct {
	Name   string `json:"name"`
	Bodies []Body `json:"bodies"`
	// Root is the first body that moves.
	Root int `json:"root"`
	// Roams says that the root can go anywhere, so a camera should follow it.
	Roams bool `json:"roams"`
	// Floor is the height of the ground, if there is one.
	Floor *float64 `json:"floor,omitempty"`
	// Size is the least length that a camera should take in, since a first pose may be a crouch.
	Size float64 `json:"size"`
}

// Body is a rigid body.
type Body struct {
	// Mass is 0 unless the body is the root or hangs from it. Centre is that of the mass.
	Mass   float64    `json:"mass"`
	Centre [3]float64 `json:"centre"`
	Geoms  []Geom     `json:"geoms"`
	// StandIns are drawn where one of the body's meshes is absent, or it has no geom.
	StandIns []Geom `json:"stand_ins,omitempty"`
}

// Geom is a shape in its body's frame.
type Geom struct {
	// Shape and Size are as in MJCF: a capsule or a cylinder has a radius and half a length along z, and the others half-sizes.
	Shape string      `json:"shape"`
	Size  [3]float64  `json:"size"`
	Pos   [3]float64  `json:"pos"`
	Quat  [4]float64  `json:"quat"`
	RGBA  *[4]float64 `json:"rgba,omitempty"` // by default the view chooses
	Mesh  *Mesh       `json:"mesh,omitempty"`
}

// Mesh names a file, which may be absent. Its vertex v lies at Scale × RefQuat⁻¹(v − RefPos) in the geom's frame.
type Mesh struct {
	Path    string     `json:"path"` // from the model's folder
	Scale   [3]float64 `json:"scale"`
	RefPos  [3]float64 `json:"ref_pos"`
	RefQuat [4]float64 `json:"ref_quat"`
}

// PoseSize is how many numbers a pose has.
func (s *Scene) PoseSize() int { return 7 * len(s.Bodies) }

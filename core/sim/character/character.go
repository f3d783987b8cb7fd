// Package character describes articulated characters: rigid bodies, their shapes, and the joints between them.
// docs/reference/motions.md gives the file format. Units are SI; x is forward, y left and z up.
package character

import (
	"encoding/json"
	"fmt"
)

const (
	// MaxBytes is the size of the largest file.
	MaxBytes = 1 << 20
	version  = 1
)

// Character is a tree of bodies. Body 0 is its root. With every joint angle at 0, all bodies' axes are parallel.
type Character struct {
	Version    int    `json:"version"`
	Name       string `json:"name"`
	World      World  `json:"world"`
	Collisions struct {
		// BodyPairs collide with each other, by the first capsule of each. Every shape collides with the floor.
		BodyPairs [][2]int `json:"body_pairs"`
	} `json:"collisions"`
	Bodies []Body  `json:"bodies"`
	Joints []Joint `json:"joints"` // a body's own joint comes before those of its children
}

// World holds the settings of the simulation.
type World struct {
	Gravity  [3]float64 `json:"gravity"`
	Step     float64    `json:"control_dt"` // seconds for which an action is held, and between the frames of a clip
	Substeps int        `json:"substeps"`
	Friction float64    `json:"friction"`
	// A velocity is multiplied by exp(damping·time).
	LinearDamping  float64 `json:"linear_damping"`
	AngularDamping float64 `json:"angular_damping"`
	Elasticity     float64 `json:"elasticity"`
	// The share of each error that one substep corrects.
	JointScale   float64 `json:"joint_scale_position"`
	LimitScale   float64 `json:"joint_scale_angle"`
	ContactScale float64 `json:"contact_scale"`
	// ActionScale is the target angle of an action of 1.
	ActionScale float64 `json:"action_scale_rad"`
	// The character has fallen while its root is not between these heights.
	Upright [2]float64 `json:"upright_heights"`
}

// Body is a rigid body. Its origin serves as its centre of mass.
type Body struct {
	Name    string     `json:"name"`
	Mass    float64    `json:"mass"`
	Inertia [3]float64 `json:"inertia"` // the same about each axis
	Shapes  []Shape    `json:"shapes"`
}

// The kinds of shape.
const (
	Sphere  = "sphere"  // Centre, Radius
	Capsule = "capsule" // the segment from A to B, swept by Radius
	Box     = "box"     // Centre, HalfSize
)

// Shape is a solid in its body's frame.
type Shape struct {
	Kind     string     `json:"kind"`
	Centre   [3]float64 `json:"centre,omitzero"`
	A        [3]float64 `json:"a,omitzero"`
	B        [3]float64 `json:"b,omitzero"`
	Radius   float64    `json:"radius,omitzero"`
	HalfSize [3]float64 `json:"half_size,omitzero"`
}

// Joint holds a child's origin at a point of its parent, and drives their relative rotation.
type Joint struct {
	Name         string     `json:"name"`
	Parent       int        `json:"parent"`
	Child        int        `json:"child"`
	ParentOffset [3]float64 `json:"parent_offset"`
	ChildOffset  [3]float64 `json:"child_offset,omitzero"` // always 0
	// The joint's angles turn about these axes in order, each carried by the turns before it.
	Axes   [3][3]float64 `json:"axes"`
	Limits [3][2]float64 `json:"limits_deg"`
	// Actions drive the first one, two or three angles. The others are held at 0.
	Actions   []int   `json:"action_index"`
	Stiffness float64 `json:"kp"`
	AxisDrag  float64 `json:"kd"`
	Damping   float64 `json:"damping"`
}

// Parse reads and checks a character's file.
func Parse(file []byte) (*Character, error) {
	if len(file) > MaxBytes {
		return nil, fmt.Errorf("a character's file may have at most %d MiB", MaxBytes>>20)
	}
	c := &Character{Version: version, Name: "character", World: World{
		Gravity: [3]float64{0, 0, -9.81}, Step: 0.0333, Substeps: 16, Friction: 1, AngularDamping: -0.05,
		JointScale: 0.6, LimitScale: 0.2, ContactScale: 1, ActionScale: 3.7699111843077517, Upright: [2]float64{0.2, 1.7},
	}}
	if err := decode(file, c); err != nil {
		return nil, err
	}
	if err := c.check(); err != nil {
		return nil, err
	}
	return c, nil
}

// JSON is the character's file.
func (c *Character) JSON() []byte {
	text, _ := json.Marshal(c) // a checked character has only finite numbers
	return text
}

// Actions is how many numbers drive the character.
func (c *Character) Actions() (n int) {
	for _, j := range c.Joints {
		n += len(j.Actions)
	}
	return n
}

// Width is how many numbers a state has. A state is the positions of all bodies (3 each), then their rotations (w, x, y, z),
// their velocities and their angular velocities, all on world axes.
func (c *Character) Width() int { return 13 * len(c.Bodies) }

// Package mjcf reads MuJoCo's XML models and compiles them to the numbers that the dynamics need. Its names are not promised.
//
// Fields follow mjModel, in MuJoCo's order and units: metres, kilograms, seconds and radians. A quaternion is w, x, y, z.
package mjcf

import "fmt"

// Model is a compiled model.
type Model struct {
	Name   string
	Option Option

	Bodies    []Body // parents first; body 0 is the world
	Joints    []Joint
	Dofs      []Dof
	Geoms     []Geom
	Sites     []Site
	Tendons   []Tendon
	Actuators []Actuator
	// Pairs are all the geoms that can touch: those that pass MuJoCo's filters, and the explicit pairs.
	Pairs []Pair
	Keys  []Key

	Qpos0, QposSpring []float64

	// Files are the model's own file and then those that it includes: all that Load needs to compile it again.
	Files []File
}

// File is a file of MJCF, with its path from the model's folder.
type File struct {
	Name string
	Data []byte
}

// Source is where an element was written.
type Source struct {
	File    string
	Line    int
	Element string
}

// Errorf returns an error that names the element, its file and its line.
func (s Source) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s, line %d: <%s>: %s", s.File, s.Line, s.Element, fmt.Sprintf(format, args...))
}

// Integrator names a way of advancing the state.
type Integrator string

// The integrators.
const (
	Euler        Integrator = "Euler"
	RK4          Integrator = "RK4"
	ImplicitFast Integrator = "implicitfast"
)

// Option holds the settings of the whole simulation. Flags that switch off a part of the model, such as gravity or contacts,
// are already applied to it.
type Option struct {
	Source             // of the <option> that names the integrator, or else of <mujoco>
	Timestep           float64
	Integrator         Integrator
	Gravity, Wind      [3]float64
	Density, Viscosity float64
	Impratio           float64
	// EulerDamp has Euler treat joint damping implicitly, and RefSafe holds time constants at two time steps or more.
	EulerDamp, RefSafe bool
}

// Body is a rigid body. Pos and Quat place it in its parent, and Ipos and Iquat place its principal axes in it.
type Body struct {
	Name        string
	Parent      int
	Pos, Ipos   [3]float64
	Quat, Iquat [4]float64
	Mass        float64
	Inertia     [3]float64
	Gravcomp    float64 // the share of its weight that an upward force cancels
	Joints      []int
	Invweight0  [2]float64 // the mean inverse inertia at Qpos0, in translation and in rotation
}

// JointType is how a joint lets its body move.
type JointType string

// The types of joint.
const (
	Free  JointType = "free"
	Ball  JointType = "ball"
	Slide JointType = "slide"
	Hinge JointType = "hinge"
)

// Softness says how a constraint yields: MuJoCo's solref and solimp.
type Softness struct {
	Solref [2]float64
	Solimp [5]float64
}

// Limit bounds a joint's position or a tendon's length.
type Limit struct {
	Range  [2]float64
	Margin float64
	Softness
}

// Joint joins a body to its parent. Pos and Axis are in the body's frame.
type Joint struct {
	Source
	Name            string
	Type            JointType
	Body            int
	QposAdr, DofAdr int
	Pos, Axis       [3]float64
	Stiffness       float64
	Limit           *Limit      // or nil
	ActuatorForce   *[2]float64 // the range of all actuators' force on it, or nil
}

// Dof is a degree of freedom.
type Dof struct {
	Body, Joint                     int
	Parent                          int // the one before it in the tree, or −1
	Armature, Damping, FrictionLoss float64
	Friction                        Softness
	Invweight0                      float64
}

// Shape is a type of geom.
type Shape string

// The shapes, in the order that a pair has them.
const (
	Plane     Shape = "plane"
	Sphere    Shape = "sphere"
	Capsule   Shape = "capsule"
	Ellipsoid Shape = "ellipsoid"
	Cylinder  Shape = "cylinder"
	Box       Shape = "box"
	Mesh      Shape = "mesh" // only drawn
)

// Geom is a shape that is fixed to a body.
type Geom struct {
	Source
	Name      string
	Shape     Shape
	Body      int
	Pos, Size [3]float64
	Quat      [4]float64
	RGBA      [4]float64 // its own, or its material's
	Group     int
	Mesh      *MeshFile // if Shape is Mesh
}

// MeshFile says where a mesh is. The file is not read, and may be absent. A vertex v of it lies at Scale × RefQuat⁻¹(v − RefPos) in
// its geom's frame, which is as written: MuJoCo would move it to the mesh's centre.
type MeshFile struct {
	Path          string // from the model's folder, which it may leave; empty if the mesh has no file
	Scale, RefPos [3]float64
	RefQuat       [4]float64
}

// Site is a place on a body.
type Site struct {
	Name string
	Body int
	Pos  [3]float64
	Quat [4]float64
}

// Pair is two geoms that can touch, with the parameters of their contacts.
type Pair struct {
	Source             // of an explicit pair, or else of the second geom
	Geoms       [2]int // in the order of their shapes, and then as MuJoCo has them
	Condim      int
	Friction    [5]float64
	Margin, Gap float64 // a contact pushes within Margin; Gap only widens where MuJoCo reports one, and moves nothing
	Softness
}

// Term is a hinge or a slide, with its coefficient in a length.
type Term struct {
	Joint int
	Coef  float64
}

// Tendon is a fixed tendon, whose length is a weighted sum of joints' positions.
type Tendon struct {
	Source
	Name       string
	Terms      []Term
	Limit      *Limit // or nil
	Invweight0 float64
	// Its spring pulls with Stiffness times the distance to the nearest length within SpringLength.
	Stiffness, Damping float64
	SpringLength       [2]float64
}

// Actuator pulls on a length l, the weighted sum of Transmission, with the force Gain·control + Bias·(1, l, l̇).
type Actuator struct {
	Source
	Name                  string
	Transmission          []Term // with the gear multiplied in
	Gain                  float64
	Bias                  [3]float64
	CtrlRange, ForceRange *[2]float64 // or nil
}

// Key is a keyframe.
type Key struct {
	Name             string
	Qpos, Qvel, Ctrl []float64
	// PlacesMocap is set if it also places mocap bodies, which stay where they are written.
	PlacesMocap bool
}

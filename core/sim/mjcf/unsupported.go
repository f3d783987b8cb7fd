package mjcf

import (
	"slices"
	"strings"
)

// unsupportedElements names the features of MuJoCo's elements that are refused.
var unsupportedElements = map[string]string{
	"attach":      "attached models",
	"replicate":   "replicated bodies",
	"composite":   "composite objects",
	"flexcomp":    "deformable objects",
	"flex":        "deformable objects",
	"plugin":      "plugins",
	"spatial":     "spatial tendons",
	"intvelocity": "integrated-velocity actuators",
	"orientation": "orientation actuators",
	"pid":         "PID actuators",
	"damper":      "active dampers",
	"cylinder":    "pneumatic cylinders",
	"muscle":      "muscles",
	"adhesion":    "adhesion actuators",
	"dcmotor":     "DC motors",
}

// inertChildren lists what the elements that are passed over may hold. Anything else there, such as a body that a misplaced end
// tag has left inside a camera, is refused.
var inertChildren = map[string]string{
	"visual":    "global quality headlight map scale rgba",
	"custom":    "numeric text tuple",
	"tuple":     "element",
	"skin":      "bone",
	"extension": "plugin",
	"plugin":    "instance config",
	"instance":  "config",
	"sensor": `touch accelerometer velocimeter gyro force torque magnetometer camprojection rangefinder jointpos jointvel tendonpos
		tendonvel actuatorpos actuatorvel actuatorfrc jointactuatorfrc tendonactuatorfrc ballquat ballangvel jointlimitpos jointlimitvel
		jointlimitfrc tendonlimitpos tendonlimitvel tendonlimitfrc framepos framequat framexaxis frameyaxis framezaxis framelinvel
		frameangvel framelinacc frameangacc subtreecom subtreelinvel subtreeangmom insidesite distance normal fromto contact e_potential
		e_kinetic clock tactile user plugin`,
}

// passOver takes away children that have no effect on the motion.
func (e *element) passOver(names ...string) {
	for _, child := range e.take(names...) {
		child.attributes = nil
		child.passOver(strings.Fields(inertChildren[child.Element])...)
		child.finish()
	}
}

// without refuses the attributes.
func (e *element) without(names ...string) {
	for _, name := range names {
		if e.has(name) {
			e.refuse("%s is not supported", name)
		}
	}
}

// onlyZero refuses the attributes unless they are zero, which turns their feature off.
func (e *element) onlyZero(names ...string) {
	for _, name := range names {
		if slices.ContainsFunc(e.list(name), nonzero) {
			e.refuse("%s is not supported, unless it is 0", name)
		}
	}
}

// only reads a keyword, and refuses all but the supported ones.
func (e *element) only(name string, to *string, supported ...string) {
	if !e.has(name) {
		return
	}
	e.text(name, to)
	if !slices.Contains(supported, *to) {
		e.refuse("%s=%q is not supported, only: %s", name, *to, strings.Join(supported, ", "))
	}
}

// fixed refuses a keyword unless it has its one supported value.
func (e *element) fixed(name, value string) { e.only(name, new(string), value) }

// linear reads the first coefficient of a polynomial, and refuses any other.
func (e *element) linear(name string, to *float64) {
	coefficients := [3]float64{*to}
	e.leading(name, coefficients[:])
	if slices.ContainsFunc(coefficients[1:], nonzero) {
		e.refuse("nonlinear %s is not supported", name)
	}
	*to = coefficients[0]
}

func nonzero(x float64) bool { return x != 0 }

package mjcf

import (
	"math"
	"slices"
	"strings"
)

// settings are those of <compiler>.
type settings struct {
	angle, eulerSeq         string
	autoLimits, alignFree   bool
	inertiaFromGeom         string
	inertiaGroups           [2]float64
	boundMass, boundInertia float64
	balanceInertia          bool
	totalMass               float64
	meshDir                 string
	stripPath               bool
}

var defaultSettings = settings{angle: "degree", eulerSeq: "xyz", autoLimits: true, inertiaFromGeom: "auto", inertiaGroups: [2]float64{0, 5}}

func (s *settings) readSettings(e *element) {
	e.keyword("angle", &s.angle, "degree", "radian")
	e.text("eulerseq", &s.eulerSeq)
	if len(s.eulerSeq) != 3 || strings.Trim(s.eulerSeq, "xyzXYZ") != "" {
		e.refuse("eulerseq must be three of the letters x, y, z, X, Y and Z")
	}
	e.boolean("autolimits", &s.autoLimits)
	e.boolean("alignfree", &s.alignFree)
	e.keyword("inertiafromgeom", &s.inertiaFromGeom, "false", "true", "auto")
	e.numbers("inertiagrouprange", s.inertiaGroups[:])
	e.amount("boundmass", &s.boundMass)
	e.amount("boundinertia", &s.boundInertia)
	e.boolean("balanceinertia", &s.balanceInertia)
	e.number("settotalmass", &s.totalMass)
	e.text("assetdir", &s.meshDir)
	e.text("meshdir", &s.meshDir)
	e.boolean("strippath", &s.stripPath)
	e.fixed("coordinate", "local") // MuJoCo itself has refused "global" since 2.3.4
	e.fixed("fusestatic", "false")
	e.ignore("texturedir", "discardvisual", "usethread", "fitaabb", "saveinertial", "conflict")
	e.passOver("lengthrange")
}

// radians converts an angle as it was written.
func (s *settings) radians(angle float64) float64 {
	if s.angle == "degree" {
		return mul(angle, math.Pi/180)
	}
	return angle
}

// switches turn parts of the model off.
type switches struct {
	disabled       map[string]bool // by the name of the flag
	disabledGroups []float64       // of actuators
}

var defaultOption = Option{Timestep: 0.002, Integrator: Euler, Gravity: vec{0, 0, -9.81}, Impratio: 1}

func (c *compiler) readOption(e *element) {
	o := &c.Option
	e.number("timestep", &o.Timestep)
	e.number("impratio", &o.Impratio)
	if o.Timestep <= 0 || o.Impratio <= 0 {
		e.refuse("timestep and impratio must be positive")
	}
	if e.has("integrator") {
		o.Source = e.Source
	}
	e.only("integrator", (*string)(&o.Integrator), string(Euler), string(RK4), string(ImplicitFast))
	e.numbers("gravity", o.Gravity[:])
	e.numbers("wind", o.Wind[:])
	e.amount("density", &o.Density)
	e.amount("viscosity", &o.Viscosity)
	c.disabledGroups = append(c.disabledGroups, e.list("actuatorgroupdisable")...)
	e.fixed("cone", "pyramidal")
	e.onlyZero("noslip_iterations")
	// Constraints are solved to convergence, whatever the solver. The rest serve sensors or features that are refused.
	e.keyword("solver", new(string), "PGS", "CG", "Newton")
	e.ignore("iterations", "tolerance", "ls_iterations", "ls_tolerance", "jacobian", "ccd_iterations", "ccd_tolerance", "magnetic",
		"noslip_tolerance", "sdf_iterations", "sdf_initpoints", "sleep_tolerance", "o_margin", "o_solref", "o_solimp", "o_friction")
	e.each("flag", c.readFlags)
}

func (s *switches) readFlags(e *element) {
	for _, flag := range []string{
		"constraint", "equality", "frictionloss", "limit", "contact", "spring", "damper", "gravity", "actuation", "filterparent",
		"refsafe", "eulerdamp",
		// These change only how MuJoCo finds its answer, or what else it reports.
		"warmstart", "midphase", "nativeccd", "multiccd", "island", "autoreset", "sensor", "energy", "fwdinv", "invdiscrete",
	} {
		var state string
		e.keyword(flag, &state, "enable", "disable")
		if state != "" {
			s.disabled[flag] = state == "disable"
		}
	}
	e.fixed("clampctrl", "enable")
	e.fixed("override", "disable")
	e.fixed("sleep", "disable")
	e.fixed("diagexact", "disable")
}

// constrains reports whether a kind of constraint is on.
func (s *switches) constrains(flag string) bool {
	return !s.disabled["constraint"] && !s.disabled[flag]
}

// drives reports whether the actuators of a group are on.
func (s *switches) drives(group int) bool {
	return !s.disabled["actuation"] && !slices.Contains(s.disabledGroups, float64(group))
}

// applySwitches takes out of the model what its flags disable.
func (c *compiler) applySwitches() {
	c.Option.EulerDamp, c.Option.RefSafe = !c.disabled["eulerdamp"], !c.disabled["refsafe"]
	if c.disabled["gravity"] {
		c.Option.Gravity = vec{}
	}
	if c.disabled["spring"] && c.disabled["damper"] { // which together stand for all passive forces
		c.Option.Density, c.Option.Viscosity = 0, 0
		for i := range c.Bodies {
			c.Bodies[i].Gravcomp = 0
		}
	}
	for i := range c.Joints {
		if c.disabled["spring"] {
			c.Joints[i].Stiffness = 0
		}
		if c.disabled["actuation"] {
			c.Joints[i].ActuatorForce = nil
		}
	}
	for i := range c.Tendons {
		if c.disabled["spring"] {
			c.Tendons[i].Stiffness = 0
		}
		if c.disabled["damper"] {
			c.Tendons[i].Damping = 0
		}
	}
	for i := range c.Actuators {
		if c.disabled["actuation"] {
			c.Actuators[i].ForceRange = nil
		}
	}
	for i := range c.Dofs {
		if c.disabled["damper"] {
			c.Dofs[i].Damping = 0
		}
		if !c.constrains("frictionloss") {
			c.Dofs[i].FrictionLoss = 0
		}
	}
}

package mjcf

var actuatorElements = []string{"general", "motor", "position", "velocity"}

// actuatorSpec is an actuator as it was written. All kinds share it: the others are shorthands for <general>.
type actuatorSpec struct {
	gear         [6]float64
	gain, bias   [10]float64
	biasType     string
	ctrl, force  bounds
	inheritRange float64
	group        int
}

func (a *actuatorSpec) read(e *element) {
	e.leading("gear", a.gear[:])
	a.ctrl.read(e, "ctrl")
	a.force.read(e, "force")
	e.integer("group", &a.group)
	e.onlyZero("armature", "damping", "delay")
	e.without("site", "refsite", "body", "cranksite", "slidersite")
	e.ignore("lengthrange", "cranklength", "nsample", "interp", "user")
	switch e.Element {
	case "general":
		e.leading("gainprm", a.gain[:])
		e.leading("biasprm", a.bias[:])
		e.only("biastype", &a.biasType, "none", "affine")
		e.fixed("gaintype", "fixed")
		e.fixed("dyntype", "none")
		e.only("actdim", new(string), "-1", "0")
		e.only("actlimited", new(string), "false", "auto")
		e.onlyZero("actrange", "velrange", "ffrange")
		e.without("input")
		e.ignore("dynprm", "actearly")
	case "motor":
		a.gain[0], a.biasType = 1, "none"
	case "position":
		a.readPosition(e)
	case "velocity":
		e.number("kv", &a.gain[0])
		a.bias, a.biasType = [10]float64{2: -a.gain[0]}, "affine"
	}
}

// readPosition keeps a damping ratio where MuJoCo does: as a positive bias on the velocity, until the masses are known.
func (a *actuatorSpec) readPosition(e *element) {
	e.number("kp", &a.gain[0])
	a.bias[1], a.biasType = -a.gain[0], "affine"
	e.oneOf("kv", "dampratio")
	var kv float64
	if e.amount("kv", &kv) {
		a.bias[2] = -kv
	}
	e.amount("dampratio", &a.bias[2])
	e.amount("inheritrange", &a.inheritRange)
	e.onlyZero("timeconst")
}

func (c *compiler) readActuators(e *element) {
	for _, child := range e.take(actuatorElements...) {
		c.addActuator(child)
	}
}

func (c *compiler) addActuator(e *element) {
	e.checkCount(len(c.Actuators), MaxCount, "actuators")
	spec := c.ownClass(e).actuator
	spec.read(e)
	actuator := Actuator{Source: e.Source, Name: c.name(e, "actuator", len(c.Actuators))}
	terms, reach := c.readTransmission(e)
	e.finish()
	for _, term := range terms {
		actuator.Transmission = append(actuator.Transmission, Term{term.Joint, mul(term.Coef, spec.gear[0])})
	}

	affine := spec.biasType == "affine"
	if spec.inheritRange > 0 && affine && spec.gain[0] == -spec.bias[1] {
		if reach[0] >= reach[1] || spec.ctrl.values != [2]float64{} {
			e.refuse("inheritrange needs a joint or a tendon with a range, and no ctrlrange")
		}
		middle, radius := mul(reach[0]+reach[1], 0.5), mul(reach[1]-reach[0], 0.5*spec.inheritRange)
		spec.ctrl.values = [2]float64{middle - radius, middle + radius}
	}
	actuator.CtrlRange = c.rangeOf(e.Source, spec.ctrl, "ctrl")
	actuator.ForceRange = c.rangeOf(e.Source, spec.force, "force")
	if c.drives(spec.group) {
		actuator.Gain = spec.gain[0]
		if affine {
			actuator.Bias = vec(spec.bias[:3])
		}
	}
	c.Actuators = append(c.Actuators, actuator)
}

// readTransmission returns the length that an actuator pulls on, and that length's range.
func (c *compiler) readTransmission(e *element) ([]Term, [2]float64) {
	attribute := e.oneOf("joint", "jointinparent", "tendon")
	switch attribute {
	case "":
		e.refuse("an actuator needs a joint or a tendon")
	case "tendon":
		id := c.reference(e, attribute, "tendon")
		return c.Tendons[id].Terms, c.tendons[id].limit.values
	}
	id := c.scalarJoint(e, attribute)
	return []Term{{id, 1}}, c.joints[id].limit.values
}

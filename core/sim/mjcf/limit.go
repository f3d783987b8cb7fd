package mjcf

// bounds are a range and whether it applies, as they were written.
type bounds struct {
	limited string
	values  [2]float64
}

// read takes the attributes that start with the prefix, such as ctrllimited and ctrlrange.
func (b *bounds) read(e *element, prefix string) {
	e.keyword(prefix+"limited", &b.limited, "false", "true", "auto")
	e.numbers(prefix+"range", b.values[:])
}

// rangeOf returns the range if it applies, or nil.
func (s *settings) rangeOf(at Source, b bounds, prefix string) *[2]float64 {
	ordered := b.values[0] < b.values[1]
	switch {
	case b.limited == "false":
		return nil
	case b.limited == "true" && !ordered:
		at.refuse("%srange must go from a smaller number to a larger", prefix)
	case b.limited != "true" && !s.autoLimits && b.values != [2]float64{}:
		at.refuse("%srange needs %slimited, since the compiler's autolimits is false", prefix, prefix)
	case !ordered:
		return nil
	}
	return &b.values
}

func (s *Softness) read(e *element, suffix string) {
	e.leading("solref"+suffix, s.Solref[:])
	e.leading("solimp"+suffix, s.Solimp[:])
}

// check refuses a solref that is neither a time constant with a damping ratio nor a negated stiffness with a negated damping.
func (s *Softness) check(at Source) {
	if (s.Solref[0] > 0) != (s.Solref[1] > 0) {
		at.refuse("the two numbers of a solref must both be positive, or neither")
	}
}

// limitSpec is the limit of a joint or a tendon, as it was written.
type limitSpec struct {
	bounds
	margin float64
	Softness
}

func (l *limitSpec) read(e *element) {
	l.bounds.read(e, "")
	e.number("margin", &l.margin)
	l.Softness.read(e, "limit")
}

// limitOf returns the limit if it applies, or nil.
func (c *compiler) limitOf(at Source, l limitSpec) *Limit {
	values := c.rangeOf(at, l.bounds, "")
	if values == nil || !c.constrains("limit") {
		return nil
	}
	l.check(at)
	return &Limit{*values, l.margin, l.Softness}
}

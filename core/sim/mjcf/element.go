package mjcf

import (
	"encoding/xml"
	"math"
	"slices"
	"strconv"
	"strings"
)

// element is a node of the XML. Reading an attribute or a child takes it away, and finish refuses what is left, so nothing goes unseen.
// Each reader of an attribute leaves its destination alone if the attribute is absent, which is how defaults show through.
type element struct {
	Source
	attributes []xml.Attr
	children   []*element
}

// finish refuses whatever has not been read.
func (e *element) finish() {
	for _, attribute := range e.attributes {
		e.refuse("the attribute %s is unknown or repeated", attribute.Name.Local)
	}
	for _, child := range e.children {
		if feature, known := unsupportedElements[child.Element]; known {
			child.refuse("%s are not supported", feature)
		}
		child.refuse("this element is unknown in <%s>", e.Element)
	}
}

// take removes the children that have one of the names, and returns them in their order.
func (e *element) take(names ...string) []*element {
	var taken, left []*element
	for _, child := range e.children {
		if slices.Contains(names, child.Element) {
			taken = append(taken, child)
		} else {
			left = append(left, child)
		}
	}
	e.children = left
	return taken
}

// each reads and finishes the children of one name.
func (e *element) each(name string, read func(*element)) {
	for _, child := range e.take(name) {
		read(child)
		child.finish()
	}
}

func (e *element) index(name string) int {
	return slices.IndexFunc(e.attributes, func(a xml.Attr) bool { return a.Name == xml.Name{Local: name} })
}

func (e *element) has(name string) bool { return e.index(name) >= 0 }

func (e *element) require(names ...string) {
	for _, name := range names {
		if !e.has(name) {
			e.refuse("the attribute %s is missing", name)
		}
	}
}

// oneOf returns which of the attributes is there, or "".
func (e *element) oneOf(names ...string) string {
	found := ""
	for _, name := range names {
		if !e.has(name) {
			continue
		}
		if found != "" {
			e.refuse("%s and %s cannot both be given", found, name)
		}
		found = name
	}
	return found
}

func (e *element) text(name string, to *string) {
	if i := e.index(name); i >= 0 {
		*to = e.attributes[i].Value
		e.attributes = slices.Delete(e.attributes, i, i+1)
	}
}

// ignore takes away attributes that have no effect on the motion.
func (e *element) ignore(names ...string) {
	for _, name := range names {
		e.text(name, new(string))
	}
}

func (e *element) keyword(name string, to *string, choices ...string) {
	if !e.has(name) {
		return
	}
	e.text(name, to)
	if !slices.Contains(choices, *to) {
		e.refuse("%s is %q, and must be one of: %s", name, *to, strings.Join(choices, ", "))
	}
}

func (e *element) boolean(name string, to *bool) {
	word := strconv.FormatBool(*to)
	e.keyword(name, &word, "false", "true")
	*to = word == "true"
}

// largest keeps every product that the compiler forms finite.
const largest = 1e30

// list returns an attribute's numbers.
func (e *element) list(name string) []float64 {
	var text string
	e.text(name, &text)
	var values []float64
	for field := range strings.FieldsSeq(text) {
		value, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsNaN(value) || math.Abs(value) > largest {
			e.refuse("%s has %.40q, which is not a number between -%g and %g", name, field, largest, largest)
		}
		values = append(values, value)
	}
	return values
}

// leading reads as many numbers as there are into the start of to, and reports whether there were any.
func (e *element) leading(name string, to []float64) bool {
	values := e.list(name)
	if len(values) > len(to) {
		e.refuse("%s has %d numbers, and takes at most %d", name, len(values), len(to))
	}
	return copy(to, values) > 0
}

// numbers fills to, and reports whether the attribute was there.
func (e *element) numbers(name string, to []float64) bool {
	values := e.list(name)
	if len(values) > 0 && len(values) != len(to) {
		e.refuse("%s has %d numbers, and takes %d", name, len(values), len(to))
	}
	return copy(to, values) > 0
}

func (e *element) number(name string, to *float64) bool {
	value := []float64{*to}
	given := e.numbers(name, value)
	*to = value[0]
	return given
}

// amount reads a number that cannot be negative.
func (e *element) amount(name string, to *float64) bool {
	given := e.number(name, to)
	if given && *to < 0 {
		e.refuse("%s cannot be negative", name)
	}
	return given
}

func (e *element) integer(name string, to *int) {
	value := float64(*to)
	e.number(name, &value)
	if value != math.Trunc(value) || value < math.MinInt32 || value > math.MaxInt32 {
		e.refuse("%s must be a whole number of 32 bits", name)
	}
	*to = int(value)
}

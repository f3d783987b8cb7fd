package motion

import (
	"math"

	"github.com/rollscope/rollscope/core/sim/character"
)

// state is a frame of a clip.
type state []float32

func (s state) bodies() int { return len(s) / 13 }

func (s state) position(body int) vec {
	return vec{float64(s[3*body]), float64(s[3*body+1]), float64(s[3*body+2])}
}

func (s state) rotation(body int) quat {
	q := s[3*s.bodies()+4*body:]
	return quat{float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])}
}

func (s state) put(at int, values []float64) {
	for i, v := range values {
		s[at+i] = float32(v)
	}
}

func (s state) setPosition(body int, x vec)  { s.put(3*body, x[:]) }
func (s state) setRotation(body int, q quat) { s.put(3*s.bodies()+4*body, q[:]) }

// lowest is the height of the lowest point of any shape.
func (s state) lowest(c *character.Character) float64 {
	low := math.Inf(1)
	for i, body := range c.Bodies {
		low = min(low, s.underside(i, body))
	}
	return low
}

func (s state) underside(i int, body character.Body) float64 {
	low, up := math.Inf(1), s.rotation(i).inverse().rotate(axisZ)
	for _, shape := range body.Shapes {
		switch shape.Kind {
		case character.Sphere:
			low = min(low, up.dot(shape.Centre)-shape.Radius)
		case character.Capsule:
			low = min(low, min(up.dot(shape.A), up.dot(shape.B))-shape.Radius)
		case character.Box:
			low = min(low, up.dot(shape.Centre)-vec{math.Abs(up[0]), math.Abs(up[1]), math.Abs(up[2])}.dot(shape.HalfSize))
		}
	}
	return s.position(i)[2] + low
}

func (s state) raise(height float64) {
	for body := range s.bodies() {
		s.setPosition(body, s.position(body).plus(vec{0, 0, height}))
	}
}

// tidy normalises the rotations and lifts the state out of the floor. It returns by how much it lifted.
// What is right to within rounding is left alone, so that a clip that is written and read again keeps its bits.
func (s state) tidy(c *character.Character) float64 {
	const rounding = 1e-5
	for body := range s.bodies() {
		if q := s.rotation(body); math.Abs(q.length()-1) > rounding/10 {
			s.setRotation(body, q.unit())
		}
	}
	depth := -s.lowest(c)
	if depth <= rounding {
		return 0
	}
	s.raise(depth)
	return depth
}

// differentiate sets velocities by central differences, one-sided at the ends.
func differentiate(frames [][]float32, step float64) {
	for t, frame := range frames {
		first, last := max(t-1, 0), min(t+1, len(frames)-1)
		s, before, after := state(frame), state(frames[first]), state(frames[last])
		rate := 1 / (float64(last-first) * step)
		for body := range s.bodies() {
			linear := after.position(body).minus(before.position(body)).times(rate)
			angular := after.rotation(body).mul(before.rotation(body).inverse()).vector().times(rate)
			s.put(7*s.bodies()+3*body, linear[:])
			s.put(10*s.bodies()+3*body, angular[:])
		}
	}
}

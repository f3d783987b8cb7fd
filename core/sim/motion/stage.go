package motion

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/sim/character"
)

const (
	// The floors of capture studios are seldom level in the data: CMU's rises by about 1 cm a metre.
	maxSlope  = 0.03
	slopeStep = 0.001
	// grounded is the share of frames that are taken to touch the floor, as even a run's do.
	grounded = 0.25
)

// centre moves a clip so that it starts above the origin, and faces x on average over its first second.
func centre(frames [][]float32, step float64) {
	var facing vec
	for _, frame := range frames[:min(len(frames), 1+int(1/step))] {
		q := state(frame).rotation(0)
		facing = facing.plus(vec{q[0]*q[0] - q[3]*q[3], 2 * q[0] * q[3]})
	}
	start, home := state(frames[0]).position(0), placement{turned: turn(axisZ, -math.Atan2(facing[1], facing[0]))}
	home.at = home.turned.rotate(vec{-start[0], -start[1], 0})
	move(frames, home)
}

func move(frames [][]float32, by placement) {
	for _, frame := range frames {
		s := state(frame)
		for body := range s.bodies() {
			placed := by.carry(placement{s.position(body), s.rotation(body)})
			s.setPosition(body, placed.at)
			s.setRotation(body, placed.turned)
		}
	}
}

// ground finds the floor under a centred clip, by quantile regression of the lowest points, and makes it level at height 0.
func ground(frames [][]float32, c *character.Character) {
	soles, far := lowPoints(frames, c), vec{}
	for _, sole := range soles {
		if at := (vec{sole[0], sole[1]}); at.length() > far.length() {
			far = at
		}
	}
	var slope vec
	for _, direction := range []vec{far.unit(), axisZ.cross(far.unit())} {
		_, misfit := fitFloor(soles, slope)
		best, least := 0.0, misfit*0.7 // a slope must explain much, or it is fitted to jumps
		for rise := -maxSlope; rise < maxSlope+slopeStep/2; rise += slopeStep {
			if _, misfit := fitFloor(soles, slope.plus(direction.times(rise))); misfit < least {
				best, least = rise, misfit
			}
		}
		if math.Abs(best) < maxSlope-slopeStep/2 {
			slope = slope.plus(direction.times(best))
		}
	}
	start, level := state(frames[0]).position(0), arc(axisZ.minus(slope), axisZ)
	move(frames, placement{start.minus(level.rotate(start)), level})
	height, _ := fitFloor(lowPoints(frames, c), vec{})
	move(frames, placement{vec{0, 0, -height}, identity})
}

// lowPoints are the root's places in up to 1,000 frames, at the height of the lowest point of each.
func lowPoints(frames [][]float32, c *character.Character) (points []vec) {
	for t := 0; t < len(frames); t += 1 + len(frames)/1000 {
		at := state(frames[t]).position(0)
		points = append(points, vec{at[0], at[1], state(frames[t]).lowest(c)})
	}
	return points
}

// fitFloor returns the height at the origin of a floor with the given gradient, and its quantile loss.
func fitFloor(soles []vec, slope vec) (height, misfit float64) {
	heights := make([]float64, len(soles))
	for i, sole := range soles {
		heights[i] = sole[2] - slope.dot(sole)
	}
	slices.Sort(heights)
	height = heights[int(grounded*float64(len(heights)))]
	for _, h := range heights {
		misfit += max(grounded*(h-height), (1-grounded)*(height-h))
	}
	return height, misfit
}

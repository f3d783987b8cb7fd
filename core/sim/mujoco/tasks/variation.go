package tasks

import (
	"slices"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mujoco"
)

// scaleNames name the fields of mujoco.Scales, as factors and, with "_range", as keywords.
var scaleNames = [3]string{"friction_scale", "mass_scale", "motor_scale"}

// variation holds the range from which each episode draws each scale.
type variation [3]interval

var unvaried = interval{1, 1}

func (s *setup) variation() (v variation) {
	for i, name := range scaleNames {
		v[i] = s.interval(name + "_range")
		if v[i].low < 0.01 || v[i].high > 100 {
			s.refuse(name+"_range", "must lie within 0.01 and 100")
		}
	}
	return v
}

func (v variation) varies() bool {
	return slices.ContainsFunc(v[:], func(i interval) bool { return i != unvaried })
}

func (v variation) draw(random *graph.Random) mujoco.Scales {
	scale := func(i int) graph.Float { return random.Uniform(v[i].low, v[i].high) }
	return mujoco.Scales{Friction: scale(0), Mass: scale(1), Motor: scale(2)}
}

// factors are the scales that have a range.
func (v variation) factors() (factors []envs.Factor) {
	for i, name := range scaleNames {
		if v[i] != unvaried {
			factors = append(factors, envs.Factor{Name: name, Low: v[i].low, High: v[i].high})
		}
	}
	return factors
}

func (v variation) values(scales mujoco.Scales) (values []graph.Float) {
	for i, scale := range []graph.Float{scales.Friction, scales.Mass, scales.Motor} {
		if v[i] != unvaried {
			values = append(values, scale)
		}
	}
	return values
}

package tasks

import (
	"slices"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mujoco"
)

// scaleNames name the fields of mujoco.Scales, as metrics and, with "_range", as keywords.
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

// metrics report the scales that have a range, so that each episode's result says what it drew.
func (v variation) metrics() (metrics []env.Metric) {
	for i, name := range scaleNames {
		if v[i] != unvaried {
			metrics = append(metrics, env.Metric{Name: name, Averaged: true})
		}
	}
	return metrics
}

func (v variation) values(scales mujoco.Scales) (values []graph.Float) {
	for i, scale := range []graph.Float{scales.Friction, scales.Mass, scales.Motor} {
		if v[i] != unvaried {
			values = append(values, scale)
		}
	}
	return values
}

package tasks

import (
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mujoco"
)

func humanoid(v5 bool) task {
	t := humanoidTask("Humanoid", "humanoid.xml", keywords{
		"forward_reward_weight": 1.25, "healthy_reward": 5.0, "terminate_when_unhealthy": true, "healthy_z_range": []float64{1, 2},
	})
	maps.Copy(t.keywords, gaitKeywords)
	if v5 {
		t.keywords["contact_cost_weight"], t.keywords["contact_cost_range"] = 5e-7, []float64{-infinity, 10}
	}
	t.rules = func(s *setup) rules {
		r, heights := s.humanoid(v5), s.interval("healthy_z_range")
		distance := func(t step) graph.Float { return t.after.MassCenter().Since(t.before.MassCenter())[0] }
		r.terms = []term{s.progress(distance), s.effort("reward_ctrl", "ctrl_cost_weight")}
		s.gait(&r, distance)
		if v5 {
			r.terms = append(r.terms, s.impact("reward_contact", "contact_cost"))
		}
		s.survival(&r, v5, func(d *mujoco.Data) graph.Bool { return heights.surrounds(d.Qpos[2]) })
		return r
	}
	return t
}

func humanoidStandup(v5 bool) task {
	t := humanoidTask("HumanoidStandup", "humanoidstandup.xml", keywords{
		"uph_cost_weight": 1.0, "impact_cost_weight": 5e-7, "impact_cost_range": []float64{-infinity, 10},
	})
	t.rules = func(s *setup) rules {
		if s.number("uph_cost_weight") != 1 {
			s.refuse("uph_cost_weight", "has no effect in Gymnasium, so it can only be 1")
		}
		r := s.humanoid(v5)
		r.terms = []term{
			{"reward_linup", func(t step) graph.Float { return t.after.Qpos[2].Times(1 / s.model.Option.Timestep) }},
			s.effort("reward_quadctrl", "ctrl_cost_weight"),
			s.impact("reward_impact", "impact_cost"),
			{"reward_survive", func(step) graph.Float { return graph.Const(1) }},
		}
		return r
	}
	return t
}

// humanoidParts are what a humanoid may observe after qpos and qvel. Since v5 each leaves out the rows that are always zero: the
// world's, or the free joint's.
var humanoidParts = []struct {
	key    string
	zeros  int
	values func(*mujoco.Data) []graph.Float
}{
	{"include_cinert_in_observation", 10, (*mujoco.Data).Inertias},
	{"include_cvel_in_observation", 6, (*mujoco.Data).Velocities},
	{"include_qfrc_actuator_in_observation", 6, func(d *mujoco.Data) []graph.Float { return d.ActuatorForces }},
	{"include_cfrc_ext_in_observation", 6, func(d *mujoco.Data) []graph.Float { return d.ContactForces }},
}

func humanoidTask(name, file string, own keywords) task {
	all := keywords{"ctrl_cost_weight": 0.1, "reset_noise_scale": 0.01, excludePositions: true}
	for _, part := range humanoidParts {
		all[part.key] = true
	}
	maps.Copy(all, own)
	return task{name: name, file: file, frameSkip: 5, maxSteps: 1000, keywords: all}
}

func (s *setup) humanoid(v5 bool) rules {
	s.needDofs(6)
	return rules{
		keeps: mujoco.Keeps{Bodies: true, ContactForces: true, ActuatorForces: true},
		reset: s.nearStart(uniform),
		observe: func(d *mujoco.Data) []graph.Float {
			observation := slices.Concat(d.Qpos[s.hidden(2):], d.Qvel)
			for _, part := range humanoidParts {
				switch {
				case !s.flag(part.key):
				case v5:
					observation = append(observation, part.values(d)[part.zeros:]...)
				default:
					observation = append(observation, part.values(d)...)
				}
			}
			return observation
		},
	}
}

// impact costs the square of the contact forces, within a range.
func (s *setup) impact(name, stem string) term {
	weight, costs := s.number(stem+"_weight"), s.interval(stem+"_range")
	return term{name, func(t step) graph.Float {
		return costs.clip(sumOfSquares(t.after.ContactForces).Times(weight))[0].Neg()
	}}
}

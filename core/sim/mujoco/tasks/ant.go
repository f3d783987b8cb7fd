package tasks

import (
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mujoco"
)

func ant(v5 bool) task {
	t := task{name: "Ant", file: "ant.xml", frameSkip: 5, maxSteps: 1000, keywords: keywords{
		"forward_reward_weight": 1.0, "ctrl_cost_weight": 0.5, "contact_cost_weight": 5e-4, "healthy_reward": 1.0, "main_body": nil,
		"terminate_when_unhealthy": true, "healthy_z_range": []float64{0.2, 1}, "contact_force_range": []float64{-1, 1},
		"reset_noise_scale": 0.1, excludePositions: true,
	}}
	// v4 has one switch for observing the contact forces and for their cost, and it observes the world's too.
	seesForces, firstForce := "use_contact_forces", 0
	if v5 {
		seesForces, firstForce = "include_cfrc_ext_in_observation", 6
	}
	t.keywords[seesForces] = v5
	maps.Copy(t.keywords, gaitKeywords)

	t.rules = func(s *setup) rules {
		s.needDofs(3)
		torso, hidden, sees := s.bodyArg("main_body"), s.hidden(2), s.flag(seesForces)
		forces, heights, weight := s.interval("contact_force_range"), s.interval("healthy_z_range"), s.number("contact_cost_weight")
		r := rules{keeps: mujoco.Keeps{Bodies: true, ContactForces: v5 || sees}, reset: s.nearStart(normal)}
		r.observe = func(d *mujoco.Data) []graph.Float {
			observation := slices.Concat(d.Qpos[hidden:], d.Qvel)
			if sees {
				observation = append(observation, forces.clip(d.ContactForces[firstForce:]...)...)
			}
			return observation
		}
		distance := func(t step) graph.Float { return t.after.Body(torso).Since(t.before.Body(torso))[0] }
		r.terms = []term{s.progress(distance), s.effort("reward_ctrl", "ctrl_cost_weight")}
		s.gait(&r, distance)
		if r.keeps.ContactForces {
			r.terms = append(r.terms, term{"reward_contact", func(t step) graph.Float {
				return sumOfSquares(forces.clip(t.after.ContactForces...)).Times(-weight)
			}})
		}
		s.survival(&r, v5, func(d *mujoco.Data) graph.Bool { return heights.contains(d.Qpos[2]) })
		return r
	}
	return t
}

package tasks

import (
	"slices"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mujoco"
)

// The tasks of robots that run or swim in a plane.

func halfCheetah(bool) task {
	return task{
		name: "HalfCheetah", file: "half_cheetah.xml", frameSkip: 5, maxSteps: 1000,
		keywords: keywords{"forward_reward_weight": 1.0, "ctrl_cost_weight": 0.1, "reset_noise_scale": 0.1, excludePositions: true},
		rules:    func(s *setup) rules { return s.racer(1, normal) },
	}
}

func swimmer(bool) task {
	return task{
		name: "Swimmer", file: "swimmer.xml", frameSkip: 4, maxSteps: 1000,
		keywords: keywords{"forward_reward_weight": 1.0, "ctrl_cost_weight": 1e-4, "reset_noise_scale": 0.1, excludePositions: true},
		rules:    func(s *setup) rules { return s.racer(2, uniform) },
	}
}

// racer is rewarded for speed, and cannot fall.
func (s *setup) racer(horizontal int, velocity noise) rules {
	s.needDofs(horizontal)
	hidden := s.hidden(horizontal)
	return rules{
		reset:   s.nearStart(velocity),
		observe: func(d *mujoco.Data) []graph.Float { return slices.Concat(d.Qpos[hidden:], d.Qvel) },
		terms:   []term{s.progress(firstCoordinate), s.effort("reward_ctrl", "ctrl_cost_weight")},
	}
}

func hopper(v5 bool) task {
	t := task{name: "Hopper", file: "hopper.xml", frameSkip: 4, maxSteps: 1000, keywords: walkerKeywords(0.7, infinity, 0.2)}
	t.keywords["healthy_state_range"] = []float64{-100, 100}
	t.rules = func(s *setup) rules {
		bounds := s.interval("healthy_state_range")
		return s.walker(v5, func(d *mujoco.Data, healthy graph.Bool) graph.Bool {
			for _, x := range slices.Concat(d.Qpos[2:], d.Qvel) {
				healthy = healthy.And(bounds.surrounds(x))
			}
			return healthy
		})
	}
	return t
}

func walker2d(v5 bool) task {
	t := task{name: "Walker2d", file: "walker2d.xml", frameSkip: 4, maxSteps: 1000, keywords: walkerKeywords(0.8, 2, 1)}
	if v5 {
		t.file = "walker2d_v5.xml"
	}
	t.rules = func(s *setup) rules {
		return s.walker(v5, func(_ *mujoco.Data, upright graph.Bool) graph.Bool { return upright })
	}
	return t
}

func walkerKeywords(lowest, highest, steepest float64) keywords {
	return keywords{
		"forward_reward_weight": 1.0, "ctrl_cost_weight": 1e-3, "healthy_reward": 1.0, "terminate_when_unhealthy": true,
		"healthy_z_range": []float64{lowest, highest}, "healthy_angle_range": []float64{-steepest, steepest},
		"reset_noise_scale": 5e-3, excludePositions: true,
	}
}

// walker is a racer that must stay upright. Its first coordinates are x, z and the torso's angle.
func (s *setup) walker(v5 bool, healthy func(d *mujoco.Data, upright graph.Bool) graph.Bool) rules {
	s.needDofs(3)
	r, hidden := s.racer(1, uniform), s.hidden(1)
	r.observe = func(d *mujoco.Data) []graph.Float { return slices.Concat(d.Qpos[hidden:], observable.clip(d.Qvel...)) }
	heights, angles := s.interval("healthy_z_range"), s.interval("healthy_angle_range")
	s.survival(&r, v5, func(d *mujoco.Data) graph.Bool {
		return healthy(d, heights.surrounds(d.Qpos[1]).And(angles.surrounds(d.Qpos[2])))
	})
	return r
}

package tasks

import (
	"slices"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/mujoco"
)

// standing rewards each step but, since v5, the one at which the pole falls.
func standing(v5 bool, reward float64, fallen func(*mujoco.Data) graph.Bool) term {
	return term{"reward_survive", func(t step) graph.Float {
		if !v5 {
			return graph.Const(reward)
		}
		return fallen(t.after).Not().Float().Times(reward)
	}}
}

func invertedPendulum(v5 bool) task {
	t := task{name: "InvertedPendulum", file: "inverted_pendulum.xml", frameSkip: 2, maxSteps: 1000, keywords: keywords{"reset_noise_scale": 0.01}}
	t.rules = func(s *setup) rules {
		s.needDofs(2)
		fallen := func(d *mujoco.Data) graph.Bool { return d.Qpos[1].Abs().Greater(graph.Const(0.2)) }
		return rules{
			reset:      s.nearStart(uniform),
			observe:    func(d *mujoco.Data) []graph.Float { return slices.Concat(d.Qpos, d.Qvel) },
			terms:      []term{standing(v5, 1, fallen)},
			terminated: fallen,
		}
	}
	return t
}

func invertedDoublePendulum(v5 bool) task {
	t := task{
		name: "InvertedDoublePendulum", file: "inverted_double_pendulum.xml", frameSkip: 5, maxSteps: 1000,
		keywords: keywords{"healthy_reward": 10.0, "reset_noise_scale": 0.1},
	}
	t.rules = func(s *setup) rules {
		s.needDofs(3)
		s.need(len(s.model.Sites) > 0, "a site at the tip of the pole")
		fallen := func(d *mujoco.Data) graph.Bool { return d.Site(0).Pos()[2].LessEq(graph.Const(1)) }
		observe := func(d *mujoco.Data) []graph.Float {
			sines, cosines := sinCos(d.Qpos[1:])
			forces := d.ConstraintForces
			if v5 {
				forces = forces[:1]
			}
			return slices.Concat(d.Qpos[:1], sines, cosines, observable.clip(d.Qvel...), observable.clip(forces...))
		}
		distance := func(t step) graph.Float {
			tip := t.after.Site(0).Pos()
			return tip[0].Square().Times(0.01).Add(tip[2].Plus(-2).Square()).Neg()
		}
		velocity := func(t step) graph.Float {
			return t.after.Qvel[1].Square().Times(-1e-3).Add(t.after.Qvel[2].Square().Times(-5e-3))
		}
		return rules{
			keeps: mujoco.Keeps{Bodies: true, ConstraintForces: true}, reset: s.nearStart(normal), observe: observe, terminated: fallen,
			terms: []term{standing(v5, s.number("healthy_reward"), fallen), {"distance_penalty", distance}, {"velocity_penalty", velocity}},
		}
	}
	return t
}

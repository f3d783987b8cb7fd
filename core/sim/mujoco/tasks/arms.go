package tasks

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
	"github.com/rollscope/rollscope/core/sim/mujoco"
)

func between(d *mujoco.Data, from, to int) mujoco.Vec {
	return d.Body(to).Pos().Sub(d.Body(from).Pos())
}

// stirred is a small velocity for all but the last few degrees of freedom, which belong to things that lie still.
func (s *setup) stirred(random *graph.Random, still int) []graph.Float {
	return append(perturbed(s.start.Qvel[:len(s.start.Qvel)-still], random, uniform, 0.005), make([]graph.Float, still)...)
}

func reacher(v5 bool) task {
	t := task{
		name: "Reacher", file: "reacher.xml", frameSkip: 2, maxSteps: 50,
		keywords: keywords{"reward_dist_weight": 1.0, "reward_control_weight": 1.0},
	}
	t.rules = func(s *setup) rules {
		s.needDofs(4)
		finger, target, weight := s.body("fingertip"), s.body("target"), s.number("reward_dist_weight")
		reset := func(random *graph.Random) (qpos, qvel []graph.Float) {
			qpos = perturbed(s.start.Qpos[:len(s.start.Qpos)-2], random, uniform, 0.1)
			radius := random.Uniform(0, 1).Sqrt().Times(0.2) // the target is anywhere on a disc
			sin, cos := uniform(random, math.Pi).SinCos()
			return append(qpos, radius.Mul(cos), radius.Mul(sin)), s.stirred(random, 2)
		}
		observe := func(d *mujoco.Data) []graph.Float {
			sines, cosines := sinCos(d.Qpos[:2])
			miss := between(d, target, finger)
			observation := slices.Concat(cosines, sines, d.Qpos[2:], d.Qvel[:2], miss[:2])
			if !v5 {
				observation = append(observation, miss[2])
			}
			return observation
		}
		distance := func(t step) graph.Float {
			if !v5 {
				return between(t.before, target, finger).Length().Times(-weight)
			}
			return between(t.after, target, finger).Length().Times(-weight)
		}
		return rules{
			keeps: mujoco.Keeps{Bodies: true}, reset: reset, observe: observe,
			terms: []term{{"reward_dist", distance}, s.effort("reward_ctrl", "reward_control_weight")},
		}
	}
	return t
}

func pusher() task {
	t := task{
		name: "Pusher", file: "pusher_v5.xml", frameSkip: 5, maxSteps: 100,
		keywords: keywords{"reward_near_weight": 0.5, "reward_dist_weight": 1.0, "reward_control_weight": 0.1},
	}
	t.rules = func(s *setup) rules {
		s.needDofs(7)
		hand, object, goal := s.body("tips_arm"), s.body("object"), s.body("goal")
		reset := func(random *graph.Random) (qpos, qvel []graph.Float) {
			qpos = fold.Constants(s.start.Qpos[:len(s.start.Qpos)-4])
			return slices.Concat(qpos, awayFromGoal(random), make([]graph.Float, 2)), s.stirred(random, 4)
		}
		observe := func(d *mujoco.Data) []graph.Float {
			observation := slices.Concat(d.Qpos[:7], d.Qvel[:7])
			for _, body := range []int{hand, object, goal} {
				pos := d.Body(body).Pos()
				observation = append(observation, pos[:]...)
			}
			return observation
		}
		distance := func(name string, from int) term {
			weight := s.number(name + "_weight")
			return term{name, func(t step) graph.Float { return between(t.after, from, object).Length().Times(-weight) }}
		}
		return rules{
			keeps: mujoco.Keeps{Bodies: true}, reset: reset, observe: observe,
			terms: []term{distance("reward_dist", goal), s.effort("reward_ctrl", "reward_control_weight"), distance("reward_near", hand)},
		}
	}
	return t
}

// awayFromGoal places Pusher's object in a rectangle, over 17 cm from the goal. All of the draws fail once in 10¹⁰ times, and it
// is then in the middle of the far side.
func awayFromGoal(random *graph.Random) []graph.Float {
	const draws = 24
	x, y := graph.Const(-0.3), graph.Const(0)
	for range draws {
		u, v := random.Uniform(-0.3, 0), random.Uniform(-0.2, 0.2)
		far := u.Square().Add(v.Square()).Greater(graph.Const(0.17 * 0.17))
		x, y = graph.Where(far, u, x), graph.Where(far, v, y)
	}
	return []graph.Float{x, y}
}

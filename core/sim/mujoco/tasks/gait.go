package tasks

import (
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/graph"
)

// gaitKeywords are not Gymnasium's, and do nothing by default. A robot that is paid for speed alone runs in any pose, even backwards.
var gaitKeywords = keywords{"target_speed": infinity, "posture_cost_weight": 0.0}

// gait adds the costs of going faster than the target, and of leaving the starting posture: the height, the heading and each joint.
func (s *setup) gait(r *rules, distance func(step) graph.Float) {
	if envs.Arg[float64](s.in, "target_speed") != infinity {
		target, weight := s.number("target_speed"), s.number("forward_reward_weight")
		r.terms = append(r.terms, term{"reward_overspeed", func(t step) graph.Float {
			return graph.Max(distance(t).Times(1/s.dt).Plus(-target), graph.Const(0)).Times(-2 * weight)
		}})
	}
	if weight := s.number("posture_cost_weight"); weight != 0 {
		r.terms = append(r.terms, term{"reward_posture", func(t step) graph.Float {
			var offsets []graph.Float
			for i := 2; i < len(t.after.Qpos); i++ {
				offsets = append(offsets, t.after.Qpos[i].Plus(-s.start.Qpos[i]))
			}
			return sumOfSquares(offsets).Times(-weight)
		}})
	}
}

package logs

import "github.com/rollscope/rollscope/core/analysis/table"

var _ = register(&format{
	name:      "sb3",
	recognise: func(t *table.Table) bool { return t.Has("time/total_timesteps") && !isWandbHistory(t) },
	x:         []axis{{"time/total_timesteps", Steps}},
	returns: []metric{
		{name: "eval/mean_reward", role: Eval, kind: Batch},
		{name: "rollout/ep_rew_mean", role: Train, kind: Lagging},
	},
})

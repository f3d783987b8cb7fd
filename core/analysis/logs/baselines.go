package logs

import "github.com/rollscope/rollscope/core/analysis/table"

var _ = register(&format{
	name: "baselines",
	recognise: func(t *table.Table) bool {
		return t.Find("eprewmean", "mean 100 episode reward", "rollout/return_history") != nil || t.Has("epoch", "test/success_rate")
	},
	x: []axis{
		{"misc/total_timesteps", Steps}, {"total_timesteps", Steps}, {"TimestepsSoFar", Steps}, {"total/steps", Steps},
		{"steps", Steps}, {"epoch", Iterations},
	},
	returns: []metric{
		{name: "eval_eprewmean", role: Eval, kind: Lagging},
		{name: "eval/return", role: Eval, kind: Batch},
		{name: "eprewmean", role: Train, kind: Lagging},
		{name: "mean 100 episode reward", role: Train, kind: Lagging},
		{name: "rollout/return_history", role: Train, kind: Lagging},
	},
})

package logs

import "slices"

var rllib = register(&format{
	name:      "rllib",
	recognise: having("training_iteration"),
	x: []axis{
		{"num_env_steps_sampled_lifetime", Steps}, {"timesteps_total", Steps},
		{"env_runners/num_env_steps_sampled_lifetime", Steps}, {"training_iteration", Iterations},
	},
	returns: []metric{
		{name: "evaluation/env_runners/episode_return_mean", role: Eval, kind: Batch},
		{name: "evaluation/episode_reward_mean", role: Eval, kind: Batch},
		{name: "evaluation/env_runners/episode_reward_mean", role: Eval, kind: Batch},
		{name: "evaluation/sampler_results/episode_reward_mean", role: Eval, kind: Batch},
		{name: "env_runners/episode_return_mean", role: Train, kind: Lagging},
		{name: "episode_reward_mean", role: Train, kind: Lagging},
		{name: "env_runners/episode_reward_mean", role: Train, kind: Lagging},
		{name: "sampler_results/episode_reward_mean", role: Train, kind: Lagging},
	},
	noReturn: "RLlib fixes the columns of progress.csv at the first iteration, so give result.json too",
	prepare:  asOneRun,
})

// preferResultJSON drops RLlib's CSV where the JSON beside it, which has every metric, is as long.
func preferResultJSON(sheets []*Sheet) []*Sheet {
	isJSON := func(s *Sheet) bool { return s.format == rllib && s.fromJSON }
	i := slices.IndexFunc(sheets, isJSON)
	if i < 0 {
		return sheets
	}
	json := sheets[i]
	return slices.DeleteFunc(sheets, func(s *Sheet) bool {
		return s.format == rllib && !isJSON(s) && (s.Rows <= json.Rows || s.Curves == nil)
	})
}

package logs

import (
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// library is the names by which a program logs, to whichever file or tracker. Names match by their letters and digits.
type library struct {
	name string
	// marks holds sets of names, of which a log must have one whole. With none, the returns are too unusual to be another's.
	marks []string
	// x names the columns that count, best first, and step says what a tracker's own step counts, if that is known.
	x       []axis
	step    string
	returns []metric
	// taskAbove is set if runs lie in a folder named for their task.
	taskAbove bool
}

func trainReturn(name string, kind Kind) metric { return metric{name: name, role: Train, kind: kind} }
func evalReturn(name string, kind Kind) metric  { return metric{name: name, role: Eval, kind: kind} }

var libraries = []*library{
	{name: "Acme", marks: []string{"actor_steps episode_return"}, x: []axis{{"actor_steps", Steps}}, returns: []metric{{name: "episode_return", kind: Episode}}},
	{name: "BenchMARL", x: []axis{{"counters/total_frames", Steps}}, returns: []metric{
		evalReturn("eval/reward/episode_reward_mean", Batch), trainReturn("collection/reward/episode_reward_mean", Batch),
	}},
	{name: "Brax", step: Steps, returns: []metric{evalReturn("eval/episode_reward", Batch)}},
	{name: "CleanRL", step: Steps, returns: []metric{
		{name: "eval/episodic_return", role: Eval, kind: Episode, step: evaluationEpisodes}, trainReturn("charts/episodic_return", Episode),
	}},
	{name: "d3rlpy", marks: []string{"time_step", "time_algorithm_update"}, returns: []metric{
		evalReturn("environment", Batch), evalReturn("evaluation", Batch), trainReturn("rollout_return", Batch),
	}},
	{name: "DiffMimic", step: Iterations, returns: []metric{{name: "eval/episode_pose_error", role: Eval, kind: Batch, lowerIsBetter: true}}},
	{name: "Dopamine", marks: []string{"Train/NumEpisodes", "Eval/NumEpisodes"}, step: Iterations, returns: []metric{
		evalReturn("Eval/AverageReturns", Batch), trainReturn("Train/AverageReturns", Batch),
	}},
	{name: "Dreamer", step: Steps, returns: []metric{evalReturn("eval_episode/score", Episode), evalReturn("eval_return", Unstated), trainReturn("episode/score", Episode)}},
	{name: "ML-Agents", step: Steps, returns: []metric{trainReturn("Environment/Cumulative Reward", Batch)}},
	{name: "PyMARL", marks: []string{"test_return_mean", "test_total_return_mean", "return_mean ep_length_mean"}, step: Steps, returns: []metric{
		evalReturn("test_return_mean", Batch), evalReturn("test_total_return_mean", Batch),
		trainReturn("return_mean", Batch), trainReturn("total_return_mean", Batch),
	}},
	{name: "rl_games", step: Steps, returns: []metric{
		trainReturn("rewards/step", Lagging), trainReturn("rewards/frame", Lagging), trainReturn("rewards0/frame", Lagging),
		{name: "rewards/iter", role: Train, kind: Lagging, step: Iterations},
	}},
	// rlpyt, which clips the return on Atari and logs the game's own score beside it
	{name: "rlpyt", marks: []string{"Diagnostics/CumSteps", "CumSteps"}, x: []axis{{"Diagnostics/CumSteps", Steps}, {"CumSteps", Steps}}, step: Steps, returns: []metric{
		{name: "GameScore/Average", kind: Batch}, {name: "Return/Average", kind: Batch},
	}},
	{name: "rsl_rl", step: Iterations, taskAbove: true, returns: []metric{trainReturn("Train/mean_reward", Lagging)}},
	{name: "Sample Factory", step: Steps, returns: []metric{trainReturn("reward/reward", Lagging), trainReturn("0_aux/avg_reward", Lagging)}},
	{name: "skrl", step: vectorSteps, returns: []metric{trainReturn("Reward / Total reward (mean)", Lagging)}},
	{name: "TorchRL", step: Steps, returns: []metric{evalReturn("total_r_evaluation", Batch)}},
	{
		name: "TRL", marks: []string{"reward_std learning_rate epoch", "train/reward_std train/epoch", "objective/scores", "train/objective/scores"},
		x: []axis{{"train/global_step", Iterations}, {"step", Iterations}}, step: Iterations,
		returns: []metric{
			evalReturn("eval_reward", Batch), trainReturn("reward", Batch), trainReturn("train/reward", Batch),
			trainReturn("objective/scores", Batch), trainReturn("train/objective/scores", Batch),
		},
	},
	// TRL's first PPO trainer, whose ppo/returns are a training target for each token
	{name: "TRL", marks: []string{"ppo/mean_scores"}, step: Iterations, returns: []metric{trainReturn("env/reward_mean", Batch), trainReturn("ppo/mean_scores", Batch)}},
	// verl, whose critic/returns are a training target for each token
	{name: "verl", step: Iterations, returns: []metric{
		trainReturn("critic/score/mean", Batch), trainReturn("data/critic/score/mean", Batch), trainReturn("critic/rewards/mean", Batch),
	}},
}

// markedReturns returns the columns that are returns by the names of the libraries whose marks the table has.
func markedReturns(t *table.Table) map[*table.Column]candidate {
	byName, found := map[string]*table.Column{}, map[*table.Column]candidate{}
	for _, c := range t.Columns {
		byName[factsOf(c.Name).folded] = c
	}
	lacks := func(name string) bool { return byName[factsOf(name).folded] == nil }
	for _, l := range libraries {
		if !slices.ContainsFunc(l.marks, func(mark string) bool { return !slices.ContainsFunc(strings.Fields(mark), lacks) }) {
			continue
		}
		for i, m := range l.returns {
			if !lacks(m.name) {
				found[byName[fold(m.name)]] = candidate{metric: m, library: l, score: 3*knownScore - i}
			}
		}
	}
	return found
}

// countTransitions multiplies the steps of a vector environment by the number of its environments, where a setting gives it.
func countTransitions(run *Run) {
	n, _, known := setting[float64](run.Settings, "num_envs", "numEnvs")
	for _, s := range run.Sheets {
		for i, c := range s.Curves {
			if c.Unit != vectorSteps || !known || n < 1 {
				continue
			}
			steps := slices.Clone(c.X.Dense(s.Rows))
			for row := range steps {
				steps[row] *= n
			}
			s.Curves[i].X, s.Curves[i].Unit = s.AddValues("(step × num_envs)", steps), Steps
		}
	}
}

package analysis

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
)

func groups(r *Report) string {
	return strings.Join(collect.Map(r.Groups, func(g report.Group) string {
		return g.Name + ":" + strings.Join(collect.Map(g.Tasks, func(t report.TaskScore) string { return fmt.Sprintf("%s×%d", t.Task, t.Runs) }), ",")
	}), " ")
}

func logsNamed(names string) files {
	drop := files{}
	for name := range strings.FieldsSeq(names) {
		drop[name] = twoRows
	}
	return drop
}

func TestRunsAreGroupedByTheirNames(t *testing.T) {
	for names, want := range map[string]string{
		"0.csv 1.csv 2.csv":                                                 "runs:×3",
		"ppo-1.csv ppo-2.csv td3-1.csv td3-2.csv":                           "ppo:×2 td3:×2",
		"run3/ours_1.csv run3/ours_2.csv run3/base_1.csv":                   "base:×1 ours:×2",
		"lr_0.1/s1/log.csv lr_0.1/s2/log.csv lr_0.01/s1/log.csv":            "lr_0.01:×1 lr_0.1:×2",
		"ppo_batch_64.csv ppo_batch_128.csv":                                "ppo_batch_64:×1 ppo_batch_128:×1",
		"a_2024-01-31_10-00-00/log.csv a_2024-02-01_11-30-00/log.csv":       "a:×2",
		"sac/Ant-v4_1/log.csv sac/Ant-v4_2/log.csv sac/Hopper-v4_1/log.csv": "sac:Ant-v4×2,Hopper-v4×1",
		"x/hopper/1/log.csv x/mine/1/log.csv x/mine/2/log.csv":              "runs:hopper×1,mine×2",
		"seed1/PPO_1/log.csv seed2/PPO_2/log.csv":                           "PPO:×2",
		"ours-v2_seed1.csv ours-v2_seed2.csv":                               "ours_v2:×2",
		"progress.csv log.csv":                                              "runs:×2",
	} {
		if got := groups(logsNamed(names).analyze(t, quick)); got != want {
			t.Errorf("%s: groups are %q, want %q", names, got, want)
		}
	}
}

func TestRunsAreGroupedByTheirSettings(t *testing.T) {
	drop := logsNamed("a/progress.csv b/progress.csv c/progress.csv d/progress.csv")
	for i, run := range []string{"a", "b", "c", "d"} {
		drop[run+"/config.json"] = fmt.Sprintf(`{"algo": "ppo", "env": "Ant-v4", "seed": %d, "optim": {"lr": %v}, "log_dir": "/out/%s", "run_id": "%[3]s",
			"started": 17000001%[4]d1, "env_fn": "<function f at 0x7f%[4]d>", "clip": NaN,}`, i%2, []float64{0.1, 0.2}[i/2], run, i)
	}
	r := drop.analyze(t, quick)
	if checkWarnings(t, r); groups(r) != "ppo lr=0.1:Ant-v4×2 ppo lr=0.2:Ant-v4×2" || r.Runs[0].Settings["optim.lr"] != 0.1 {
		t.Errorf("groups are %q, and settings %v", groups(r), r.Runs[0].Settings)
	}
	r = drop.analyze(t, Options{GroupBy: []string{"algorithm"}})
	checkWarnings(t, r, `"ppo" repeats seed 0`, `"ppo" repeats seed 1`)
	for key, want := range map[string]string{
		"seed": "seed=0:Ant-v4×2 seed=1:Ant-v4×2", "lr": "lr=0.1:Ant-v4×2 lr=0.2:Ant-v4×2",
		"regex:([ab])": "(none):Ant-v4×2 a:Ant-v4×1 b:Ant-v4×1", "folder:1": "a:Ant-v4×1 b:Ant-v4×1 c:Ant-v4×1 d:Ant-v4×1",
	} {
		if got := groups(drop.analyze(t, Options{GroupBy: []string{key}, Reps: 100})); got != want {
			t.Errorf("by %s, groups are %q, want %q", key, got, want)
		}
	}
}

func TestRLZooSettingsAreTunedForEachTask(t *testing.T) {
	const ordered = "!!python/object/apply:collections.OrderedDict\n- - - %s\n    - %v\n  - - %s\n    - %v\n"
	drop := files{}
	for i, task := range []string{"Acrobot-v1", "CartPole-v1"} {
		folder := "x/" + task + "_1/"
		drop[folder+"0.monitor.csv"] = "#{\"t_start\": 1}\nr,l,t\n1,1,1\n"
		drop[folder+task+"/args.yml"] = fmt.Sprintf(ordered, "algo", "qrdqn", "seed", 7+i)
		drop[folder+task+"/config.yml"] = fmt.Sprintf(ordered, "n_steps", 16<<i, "n_timesteps", "1.0e+5")
		drop[folder+task+"/vecnormalize.pkl"], drop[folder+task+"/command.txt"] = "\x80\x04", "train.py --algo qrdqn"
	}
	r := drop.analyze(t, quick)
	if checkWarnings(t, r); groups(r) != "qrdqn:Acrobot-v1×1,CartPole-v1×1" || *r.Runs[1].Seed != 8 || r.Runs[1].Settings["n_timesteps"] != 1e5 {
		t.Errorf("groups are %q, and runs %+v", groups(r), r.Runs)
	}
}

func TestSearchedValuesAreRoundedInNamesUnlessTheyWouldMeet(t *testing.T) {
	drop := files{}
	for name, lr := range map[string]string{"a": "0.006795861610959828", "b": "0.12345678901234", "c": "0.12345678909999", "d": "0.005"} {
		drop[name+"/config.json"], drop[name+"/progress.csv"] = `{"algorithm": "ppo", "lr": `+lr+"}", "step,return\n1,1\n"
	}
	names := collect.Map(drop.open(t).list("").Groups, func(g runset.GroupRow) string { return g.Name })
	checkTexts(t, "groups", names, "ppo lr=0.005", "ppo lr=0.006796", "ppo lr=0.12345678901234", "ppo lr=0.12345678909999")
}

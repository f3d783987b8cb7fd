package logs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestLayouts(t *testing.T) {
	const events, run = "/events.out.tfevents.1", "mlruns/1/0a5d816e7501a3a472222e9d633cd81b/"
	episodic := wandbFile(wandbStart("a1", wandbItem("lr", 1)), wandbRow(0, "charts/episodic_return", 1.1), wandbRow(1, "charts/episodic_return", 5), wandbRow(2, "charts/episodic_return", 3))
	for name, c := range map[string]struct {
		drop files
		want string
	}{
		"a W&B run that was resumed, with its own files": {files{
			"wandb/run-20260101_000000-a1/run-a1.wandb":      wandbFile(wandbStart("a1"), wandbRow(100, "train", `{"return": 1}`)),
			"wandb/run-20260102_000000-a1/run-a1.wandb":      wandbFile(wandbStart("a1"), wandbRow(200, "train/return", 2), wandbRow(300, "train/return", 3)),
			"wandb/run-20260102_000000-a1/files/config.yaml": "seed: {value: 9}",
			"wandb/run-20260102_000000-a1/files/a.csv":       twoRows,
			"wandb/debug.log": "started",
		}, "|||train/return by _step in steps|[100 200 300] [1 2 3]"},
		"one run in TensorBoard and in W&B": {files{
			"runs/Ant-v4__ppo__1__1700000000" + events: eventFile("charts/episodic_return", 1.1, 5, 3), "wandb/run-20260101_000000-a1/run-a1.wandb": episodic,
		}, "ppo|Ant-v4|1|charts/episodic_return by (step) in environment steps|[10 20 30] [1.100000023841858 5 3]"},
		"MLflow with its log among the artifacts": {
			files{run + "metrics/loss": "1 5.0 0\n", run + "artifacts/log/progress.csv": twoRows}, "|||return by step in steps|[1 2] [5 7]",
		},
		"a meta.yaml that is not MLflow's": {files{"meta.yaml": "name: x", "outputs/progress.csv": twoRows}, "|||return by step in steps|[1 2] [5 7]"},
		"verl in W&B": {
			files{"run-a.wandb": wandbFile(message(2, wandbItem("training/global_step", 4), wandbItem("critic/score/mean", 1), wandbItem("critic/returns/mean", 0)))},
			"|||critic/score/mean by training/global_step in iterations|[4] [1]",
		},
		"d3rlpy with its gradients": {files{
			"r/environment.csv": "1,10,5\n2,20,7\n", "r/time_step.csv": "1,10,1\n2,20,1\n", "r/fc.0.weight_grad.csv": "epoch,step,min,max\n1,10,0,1\n",
		}, "|||environment by (step) in steps|[10 20] [5 7]"},
		"MLflow with no steps": {files{run + "metrics/return": "1 5.0 0\n2 7.0 0\n", run + "params/seed": "3"}, "||3|return by (step) in steps|[0 1] [5 7]"},
		"MLflow with steps as a metric, and a cut end": {
			files{run + "metrics/return": "1 5.0 1\n2 7.0 2\n3 4", run + "metrics/env_steps": "1 100.0 0\n1 200.0 1\n2 300.0 2\n"},
			"|||return by env_steps in environment steps|[200 300] [5 7]\n" + run + "metrics/return:3: the last line is incomplete and is left out",
		},
		"EPyMARL with both of Sacred's files": {files{
			"sacred/1/config.json":  `{"name": "my_qmix", "learner": "q", "env": "gymma", "env_args": {"key": "lbf:Foraging-v2", "seed": null}, "seed": 7}`,
			"sacred/1/info.json":    `{"test_return_mean": [1, 2], "test_return_mean_T": [5, 9]}`,
			"sacred/1/metrics.json": `{"test_return_mean": {"steps": [5, 9], "values": [1, 2]}}`,
			"sacred/1/cout.txt":     "t_env: 5 / 9\n",
		}, "my_qmix|lbf:Foraging-v2|7|test_return_mean by (step) in environment steps|[5 9] [1 2]"},
		"lists of different lengths": {files{"a.json": `{"steps": [1, 2, 3], "returns": [4, 5, 6], "episode": [9, 8]}`}, "|||returns by steps in steps|[1 2 3] [4 5 6]"},
		"episodes and their lengths": {files{"a.json": `{"episode": [1, 2], "episode_steps": [9, 12], "return": [4, 5]}`}, "|||return by episode in episodes|[1 2] [4 5]"},
		"BenchMARL's JSON above its scalars": {files{
			"x_1/x_1.json": `{"vmas": {"balance": {"mappo": {"seed_4": {"step_2": {"step_count": 20, "return": [3, 5]}, "step_10": {"step_count": 100, "return": [6]}}}}}}`,
			"x_1/x_1/scalars/eval/reward/episode_reward_mean.csv": "0,4.0\n1,6.0\n", "x_1/x_1/texts/hparams0.txt": "task_config: {'n': 3, 'x': None}",
		}, "mappo|balance|4|return by step_count in environment steps|[20 100] [4 6]"},
		"a file for each metric, with headers": {files{"r/loss.csv": "step,value\n1,9\n2,8\n", "r/reward.csv": "step,value\n2,3\n4,5\n"}, "|||reward by (step) in steps|[2 4] [3 5]"},
		"a file for each run, with none": {
			files{"ppo.csv": "1,9\n2,8\n", "sac.csv": "1,3\n2,5\n"}, "ppo|||column 2 by column 1 in steps|[1 2] [9 8]\nsac|||column 2 by column 1 in steps|[1 2] [3 5]",
		},
		"repeats, of which one stops early": {
			files{"a.csv": "epoch,return\n1,1\n2,2\n3,3\n,0\n1,4\n2,5\n1,6\n2,7\n3,8\n"},
			"|||return by epoch in iterations|[1 2 3] [1 2 3]\n|||return by epoch in iterations|[1 2] [4 5]\n|||return by epoch in iterations|[1 2 3] [6 7 8]",
		},
		"a counter named like a return": {files{"a.csv": "step,reward_updates\n1,100\n2,200\n3,300\n4,400\n"}, "|||no curve"},
		"TRL's checkpoint and events": {files{
			"out/checkpoint-9/trainer_state.json":    `{"log_history": [{"step": 9, "epoch": 1, "objective/scores": 2, "objective/rlhf_reward": 1}]}`,
			"out/runs/Jan01_00-00-00_h" + events:     eventFile("train/objective/scores", 2),
			"out/checkpoint-9/tokenizer_config.json": `{"name": "x"}`,
		}, "|||objective/scores by step in iterations|[9] [2]"},
		"skrl's microseconds": {
			files{"25-01-01_10-11-12-123456_PPO/a.csv": twoRows, "25-01-01_10-11-12-654321_SAC/a.csv": twoRows},
			"PPO|||return by step in steps|[1 2] [5 7]\nSAC|||return by step in steps|[1 2] [5 7]",
		},
		"skrl with no settings": {files{"r" + events: eventFile("Reward / Total reward (mean)", 1)}, "|||Reward / Total reward (mean) by (step) in vector environment steps|[10] [1]"},
		"d3rlpy whose steps take ever longer": {
			files{"CQL_pen-human-v1_2/environment.csv": "1,10,5,\n2,20,7,\n", "CQL_pen-human-v1_2/time_step.csv": "1,10,0.1\n2,20,0.2\n"},
			"CQL|pen-human-v1||environment by (step) in steps|[10 20] [5 7]",
		},
		"marl-eval with a clock": {
			files{"a.json": `{"e": {"t": {"a": {"1": {"STEP_1": {"step_count": 1, "elapsed_time": 1, "return": [1]}, "STEP_2": {"step_count": 2, "elapsed_time": 2, "return": [2]}}}}}}`},
			"a|t|1|return by step_count in environment steps|[1 2] [1 2]",
		},
		"the lengths of episodes as step_count": {files{"a.csv": "episode,step_count,return\n1,9,4\n2,7,5\n3,8,6\n4,2,6\n"}, "|||return by episode in episodes|[1 2 3 4] [4 5 6 6]"},
		"a chart's specification beside the data": {
			files{"ms_pacman.csv": twoRows, "ms_pacman.vg.json": `{"layer": [{"opacity": 0.3}, {"mark": "line"}]}`}, "|ms_pacman||return by step in steps|[1 2] [5 7]",
		},
		"repeats, of which one lacks a row": {
			files{"a.csv": "epoch,return\n1,1\n3,3\n1,4\n2,5\n3,6\n1,7\n2,8\n3,9\n"},
			"|||return by epoch in iterations|[1 3] [1 3]\n|||return by epoch in iterations|[1 2 3] [4 5 6]\n|||return by epoch in iterations|[1 2 3] [7 8 9]",
		},
		"a table beside events of the same returns": {
			files{"a.csv": "step,return\n10,1\n20,5\n30,3\n", "a" + events: eventFile("return", 1, 5, 3)}, "|||return by step in steps|[10 20 30] [1 5 3]",
		},
		"other output of a run": {files{
			"r/configuration.yaml": "lr: 1", "r/B/progress.csv": twoRows, "r/B.onnx": "x", "r/run_logs/Player-0.log": "", "r/checkpoints/sentinel.7": "done", "_sources/a.py": "x",
		}, "|||return by step in steps|[1 2] [5 7]"},
		"a mean in a file of scores": {files{"scores.txt": "steps\tmean\tmax\n1\t5\t9\n2\t7\t9\n"}, "|||mean by steps in steps|[1 2] [5 7]"},
		"one bad cell":               {files{"a.csv": "step,return\n1,5\n2,oops\n3,7\n"}, "|||return by step in steps|[1 3] [5 7]\na.csv:3: \"oops\" in column \"return\" is not a number and is left out"},
	} {
		drop := c.drop.read(t)
		if got := describe(drop); got != c.want {
			t.Errorf("%s:\n%s\nwant\n%s", name, got, c.want)
		}
		if name == "one bad cell" && drop.Files[0].Status != "read" {
			t.Errorf("%s: the file is %s", name, drop.Files[0].Status)
		}
	}
}

// TestWhatMakesATaskOrAGroup gives four runs a setting in which # is 0 for two of them, and @ is the run's number.
func TestWhatMakesATaskOrAGroup(t *testing.T) {
	for setting, want := range map[string][2]int{ // tasks and groups
		`"env": "sc2", "env_args": {"map_name": "m#"}`:                {2, 1},
		`"env_name": "MPE", "scenario_name": "s#"`:                    {2, 1},
		`"env_id": "FrozenLake-v1", "env_kwargs": {"map_name": "m#"}`: {2, 1},
		`"env": "Overcooked", "layout_name": "l#"`:                    {2, 1},
		`"env": "Ant-v5", "xml_file": "r#/scene.xml"`:                 {2, 1},
		`"env": "Ant-v5", "xml_file": "/home/u@/go1.xml"`:             {1, 1},
		`"env": "Ant-v5", "a#": {"xml_file": "go1.xml"}`:              {1, 1},
		`"env": "Ant-v5", "xml_file": "/home/u/zoo/r#/scene.xml"`:     {2, 1},
		`"env": "Ant-v5", "xml_file": "/home/u@/r#/xml/scene.xml"`:    {2, 1},
		`"env": "Ant-v5", "xml_file": "/home/u#/zoo/scene.xml"`:       {1, 1},
		`"env": "Ant-v5", "xml_file": "/tmp/copy@/scene.xml"`:         {1, 1},
		`"gym_env": "e#"`:                    {2, 1},
		`"atari_game": "g#"`:                 {2, 1},
		`"env_ids": ["e#"]`:                  {2, 1},
		`"env": "dmlab", "level": "l#"`:      {2, 1},
		`"dataset": "hopper-medium-v#"`:      {2, 1},
		`"dataset": "prompts#"`:              {1, 2},
		`"vec_env": "kind#"`:                 {1, 2},
		`"env": "mt10", "task_id": #`:        {2, 1},
		`"env": "Lift", "robots": ["r#"]`:    {2, 1},
		`"env": "A", "reward_file": "r#.py"`: {1, 2},
		`"env": "A", "policy_id": "p#"`:      {1, 2},
		`"env": "A", "policy_id": "p@"`:      {1, 1},
		`"env": "A", "gpu_id": #`:            {1, 1},
		`"log": {"level": "l#"}, "env": "A"`: {1, 2},
		`"model_name_or_path": "org/m#"`:     {1, 2},
		`"weights": "/home/a/w#.pt"`:         {1, 2},
		`"seed_steps": 100#`:                 {1, 2},
		`"data_dir": "/scratch/a/x@"`:        {1, 1},
		`"save_dir": "/scratch/a/x#"`:        {1, 1},
		`"resume": "r#"`:                     {1, 1},
		`"experiment": "try_@"`:              {1, 1},
	} {
		drop := files{}
		for i := range 4 {
			drop[fmt.Sprintf("try_%d/progress.csv", i)] = twoRows
			drop[fmt.Sprintf("try_%d/config.json", i)] = fmt.Sprintf(`{"algo": "ppo", "seed": %d, %s}`, i%2, strings.NewReplacer("#", fmt.Sprint(i/2), "@", fmt.Sprint(i)).Replace(setting))
		}
		r, tasks := drop.report(t), map[string]bool{}
		for _, run := range r.Runs {
			tasks[run.Task] = true
		}
		if got := [2]int{len(tasks), len(groups(r))}; got != want {
			t.Errorf("%s: %v on %v", setting, groups(r), tasks)
		}
	}
}

func TestWhichRunsAreSeeds(t *testing.T) {
	const events, stacked = "/events.out.tfevents.1", "agent,epoch,return\nA,1,1\nA,2,2\nA,3,3\nA,1,4\nA,2,5\nA,3,6\n"
	const labLog = "frame,total_reward,opt_step\n1,2,1\n2,3,2\n"
	const trainerState = `{"log_history": [{"step": 1, "reward": 2}, {"step": 2, "reward": 3}]}`
	inEach := func(logged files, folders ...string) files {
		drop := files{}
		for _, folder := range folders {
			for name, content := range logged {
				drop[folder+"/"+name] = strings.ReplaceAll(content, "FOLDER", folder)
			}
		}
		return drop
	}
	for name, c := range map[string]struct {
		drop          files
		tasks, groups int
	}{
		"a setting that equals a folder's number":    {inEach(files{"progress.csv": twoRows, "config.json": `{"difficulty": "7"}`}, "6", "7"), 1, 1},
		"the same settings, no seed and other names": {inEach(files{"progress.csv": twoRows, "config.json": `{"lr": 1}`}, "old", "new"), 1, 2},
		"a model's description":                      {inEach(files{"trainer_state.json": trainerState, "config.json": `{"transformers_version": "4", "seed": 1}`}, "lr1e-6", "lr5e-6"), 1, 2},
		"a grid's numbers":                           {inEach(files{"progress.csv": twoRows, "config.json": `{"experiment": "FOLDER"}`}, "00_doom_see_1111", "01_doom_see_2222"), 1, 1},
		"TorchRL's ids":                              {inEach(files{"progress.csv": twoRows}, "SAC_c386bbc4_24_01_01-10_10_10", "SAC_d82c07cd_24_01_02-10_10_10"), 1, 1},
		"Tianshou's times":                           {inEach(files{"progress.csv": twoRows}, "sac/0/230101-101010", "sac/1/230102-111213"), 1, 1},
		"rl_games' times":                            {inEach(files{"progress.csv": twoRows}, "Ant_01-10-11-12", "Ant_02-09-30-00"), 1, 1},
		"EPyMARL's events":                           {inEach(files{"progress.csv": twoRows}, "qmix_seed1_3m_2024-05-01 10:11:12.123456", "qmix_seed2_8m_2024-05-01 10:11:12.123456"), 2, 1},
		"seeds on two machines": {files{
			"grpo-s1/runs/Jan01_10-11-12_ash.lan" + events + ".ash.lan.7.0": eventFile("reward", 1),
			"grpo-s2/runs/Jan01_10-11-13_elm" + events + ".elm":             eventFile("reward", 2),
		}, 1, 1},
		"an experiment named with its seed":         {inEach(files{"progress.csv": twoRows, "config.json": `{"exp_name": "ours_FOLDER", "seed": FOLDER}`}, "1", "2"), 1, 1},
		"an experiment named with one of its seeds": {inEach(files{"progress.csv": twoRows, "config.json": `{"exp_name": "ours_1", "seed": FOLDER}`}, "1", "2"), 1, 1},
		"a logger named with its seed":              {inEach(files{"progress.csv": twoRows, "config.json": `{"logger": {"exp_name": "ours_FOLDER"}, "seed": FOLDER}`}, "1", "2"), 1, 1},
		"a model at two depths": {files{
			"a/progress.csv": twoRows, "a/config.json": `{"algo": "ppo", "seed": 1, "xml_file": "/home/u/zoo/go1.xml"}`,
			"b/progress.csv": twoRows, "b/config.json": `{"algo": "ppo", "seed": 1, "xml_file": "/mnt/work/zoo/go1.xml"}`,
		}, 1, 1},
		"stacked runs in a file for each task": {files{"north.csv": stacked, "south.csv": stacked}, 2, 1},
		"stacked runs in two files of a task":  {files{"pong.csv": stacked, "pong_CNN.csv": stacked}, 1, 2},
		"a robot beside the task's own": {files{
			"a/x_t0_s0_session_df_train.csv": labLog, "a/x_t0_spec.json": `{"env": {"name": "Ant-v5"}}`,
			"b/x_t0_s0_session_df_train.csv": labLog, "b/x_t0_spec.json": `{"env": {"name": "Ant-v5", "xml_file": "go1.xml"}}`,
		}, 2, 1},
		"two robots of one name": {files{
			"a/x_t0_s0_session_df_train.csv": labLog, "a/x_t0_spec.json": `{"env": {"name": "Ant-v5", "xml_file": "m.xml"}, "meta": {"model_hash": "01234567"}}`,
			"b/x_t0_s0_session_df_train.csv": labLog, "b/x_t0_spec.json": `{"env": {"name": "Ant-v5", "xml_file": "m.xml"}, "meta": {"model_hash": "89abcdef"}}`,
		}, 2, 1},
		"two policies": {inEach(files{
			".summary/0" + events: eventFile("reward/reward", 1), ".summary/1" + events: eventFile("reward/reward", 2), "config.json": `{"env": "doom"}`,
		}, "a_1", "a_2"), 1, 2},
		"one algorithm in two libraries": {files{
			"a/config.json": `{"algo": "PPO", "seed": 1}`, "a" + events: eventFile("Train/mean_reward", 1),
			"b/config.json": `{"algo": "PPO", "seed": 2}`, "b" + events: eventFile("rewards/iter", 2),
		}, 1, 2},
	} {
		r, tasks := c.drop.report(t), map[string]bool{}
		for _, run := range r.Runs {
			tasks[run.Task] = true
		}
		if len(tasks) != c.tasks || len(groups(r)) != c.groups {
			t.Errorf("%s: %v on %v", name, groups(r), tasks)
		}
	}
}

func TestSettingsAboveSeveralRuns(t *testing.T) {
	drop := files{"try1/config.yaml": "lr: 1", "try2/config.yaml": "lr: 2"}
	for _, run := range []string{"try1/seed1", "try1/seed2", "try2/seed1", "try2/seed2"} {
		drop[run+"/progress.csv"] = twoRows
	}
	if got := fmt.Sprint(groups(drop.report(t))); got != "map[lr=1:2 lr=2:2]" {
		t.Error(got)
	}
	drop = files{"config.yaml": "lr: 1\nalgo: ppo", "ours/seed1/progress.csv": twoRows, "theirs/seed1/progress.csv": twoRows}
	if got := groups(drop.report(t)); len(got) != 2 {
		t.Error(got)
	}
}

func TestAGuessIsToldFromKnowledge(t *testing.T) {
	for header, want := range map[string][]string{
		"time/total_timesteps,rollout/ep_rew_mean,reward": nil,
		"env_steps,episode_return,loss":                   nil,
		"step,return,loss":                                {`the log does not say what "step" counts`},
		"env_steps,episode_return,reward":                 {`the return is guessed to be "episode_return", and not "reward"; to correct it, choose the y column (--y)`},
		"env_steps,shaped_reward,loss":                    {`the return is guessed to be "shaped_reward";`},
		"env_steps,reward_a,reward_b":                     {`both "reward_a" and "reward_b"`},
		"step,return,epoch":                               {`x is guessed to be "step", and not "epoch"`},
		"tick,return,loss":                                {`x is guessed to be "tick"`},
	} {
		sheet, c := best(files{"a.csv": header + "\n10,2,1\n20,1,2\n30,5,4\n"}.read(t).Runs[0])
		var got []string
		for _, g := range sheet.Guesses(c) {
			got = append(got, g.String())
		}
		if !slices.EqualFunc(got, want, strings.HasPrefix) {
			t.Errorf("%s: %q", header, got)
		}
	}
}

func TestRepeatsKeepTheirFilesNameAndSeed(t *testing.T) {
	runs := files{"ppo_seed2.csv": "step,return\n1,1\n2,2\n3,3\n1,4\n2,5\n3,6\n"}.read(t).Runs
	if len(runs) != 2 {
		t.Fatalf("%d runs", len(runs))
	}
	for i, run := range runs {
		if run.Name != fmt.Sprint("ppo_seed2.csv:#", i+1) || run.Algorithm != "ppo" || run.Seed == nil || *run.Seed != 2 {
			t.Errorf("%s: %+v", run.Name, run.Identity)
		}
	}
}

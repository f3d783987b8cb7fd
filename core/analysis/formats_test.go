package analysis

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/runset"
)

// describe gives each run as "group|task|seed|role y by x|points".
func describe(r *Report) string {
	return strings.Join(collect.Map(r.runs, func(run *runset.Run) string {
		seed := ""
		if run.Seed != nil {
			seed = fmt.Sprint(*run.Seed)
		}
		return fmt.Sprintf("%s|%s|%s|%s %s by %s|%v", run.Group, run.Task, seed, run.Returns.Role, run.Returns.Y.Heading, run.Returns.X.Heading, run.Returns.Points)
	}), "\n")
}

const twoRows = "step,return\n1,5\n2,7\n"

func TestLogsOfEachKind(t *testing.T) {
	for _, c := range []struct {
		name     string
		drop     files
		options  Options
		want     string
		warnings []string
	}{
		{
			name: "episode lengths are not x",
			drop: files{"a.csv": "episode,steps,reward\n1,20,20\n2,11,11\n3,35,35\n4,9,9\n"},
			want: "a|||train reward by episode|{[1 2 3 4] [20 11 35 9]}",
		},
		{
			name: "no x column",
			drop: files{"a.csv": ",Reward\n0,3\n1,4\n"},
			want: "a|||unknown Reward by (row)|{[0 1] [3 4]}",
		},
		{
			name:     "a reward per step, a deviation and a moving average are not the return",
			drop:     files{"a.csv": "Timestep,reward_per_step,StdReturn,running_return,episode_return\n10,1,2,3,4\n"},
			want:     "a|||unknown episode_return by Timestep|{[10] [4]}",
			warnings: []string{`guessed to be "episode_return", and not "running_return"`},
		},
		{
			name:     "two equal candidates",
			drop:     files{"a.csv": "step,reward_left,reward_right\n1,2,3\n"},
			warnings: []string{`both "reward_left" and "reward_right"`},
		},
		{
			name:     "the only other column",
			drop:     files{"a.csv": "Schritt;Belohnungshöhe\n1;0,5\n2;1,5\n3;2\n"},
			want:     "a|||unknown Belohnungshöhe by Schritt|{[1 2 3] [0.5 1.5 2]}",
			warnings: []string{"is taken for it"},
		},
		{
			name:     "losses alone",
			drop:     files{"a.csv": "step,loss\n1,0.5\n"},
			warnings: []string{"a.csv:0: skipped: it has no return column"},
		},
		{
			name:    "chosen columns",
			drop:    files{"a.csv": "step,time,loss,return\n1,10,0.5,3\n2,20,0.25,4\n"},
			options: Options{X: "TIME", Y: "loss"},
			want:    "a|||unknown loss by time|{[10 20] [0.5 0.25]}",
		},
		{
			name:     "a chosen column that is not there",
			drop:     files{"a.csv": twoRows},
			options:  Options{Y: "success"},
			warnings: []string{`"success"; its numeric columns are step, return`},
		},
		{
			name:     "RLlib's CSV without its return",
			drop:     files{"progress.csv": "training_iteration,timesteps_total,custom_metrics/reward_mean\n1,4000,3\n"},
			warnings: []string{"give result.json too"},
		},
		{
			name: "RLlib's result.json with a bare NaN",
			drop: files{"PPO_Hopper-v4_0a1b2_00000_0_2025-01-01_00-00-00/result.json": `{"training_iteration": 1, "timesteps_total": 10, "episode_reward_mean": NaN, "config": {"seed": 4}}` + "\n" +
				`{"training_iteration": 2, "timesteps_total": 20, "episode_reward_mean": 1e-2, "config": {"seed": 4}}`},
			want: "PPO|Hopper-v4|4|train episode_reward_mean by timesteps_total|{[20] [0.01]}",
		},
		{
			name: "a long table in any order of rows",
			drop: files{"a.csv": "Env,Seed,Agent,Step,Return\nA,1,x,1,1\nA,2,X,1,2\nA,1,x,2,3\nA,2,x,2,4\n"},
			want: "x|A|1|unknown Return by Step|{[1 2] [1 3]}\nx|A|2|unknown Return by Step|{[1 2] [2 4]}",
		},
		{
			name: "a sweep in a long table",
			drop: files{"a.csv": "algo,lr,seed,step,return\nx,0.1,1,1,1\nx,0.1,1,2,2\nx,0.2,1,1,3\nx,0.2,1,2,4\n"},
			want: "x lr=0.1||1|unknown return by step|{[1 2] [1 2]}\nx lr=0.2||1|unknown return by step|{[1 2] [3 4]}",
		},
		{
			name: "a seed for each episode",
			drop: files{"a.csv": "episode,seed,reward\n1,71,1\n2,15,2\n3,40,3\n"},
			want: "a|||train reward by episode|{[1 2 3] [1 2 3]}",
		},
		{
			name: "scores of snapshots",
			drop: files{"x.csv": "run,env,frame,return,return_std,episode_length\nppo_t0_s0,A,1,2,0,2\nppo_t0_s0,A,2,3,0,3\nppo_t0_s1,A,1,4,0,4\nppo_t0_s1,A,2,5,0,5\n"},
			want: "ppo|A|0|unknown return by frame|{[1 2] [2 3]}\nppo|A|1|unknown return by frame|{[1 2] [4 5]}",
		},
		{
			name:    "seeds that follow one another in x",
			drop:    files{"a.csv": "seed,step,return\n1,1,1\n1,2,2\n2,3,3\n2,4,4\n"},
			options: Options{Budget: 3},
			want:    "a||1|unknown return by step|{[1 2] [1 2]}\na||2|unknown return by step|{[3 4] [3 4]}",
		},
		{
			name:     "a missing final score",
			drop:     files{"a.csv": "algorithm,seed,score\nx,1,5\nx,2,N/A\n"},
			want:     "x||1|unknown score by (row)|{[0] [5]}",
			warnings: []string{"a.csv:3: run x/2 is left out"},
		},
		{
			name: "the table of eval",
			drop: files{"a.csv": "run,env,frame,return,return_std,episode_length,policy,episodes,partial\n" +
				"ppo,Ant-v5,100,1,0,9,a.zip,16,false\nppo,Ant-v5,200,2,0,9,b.zip,16,false\n"},
			want: "ppo|Ant-v5||eval return by frame|{[100 200] [1 2]}",
		},
		{
			name: "a metric column",
			drop: files{"a.csv": "seed,metric,step,value\n1,loss,1,9\n1,eval_return,1,2\n1,loss,2,8\n1,eval_return,2,3\n"},
			want: "a||1|eval value by step|{[1 2] [2 3]}",
		},
		{
			name: "a column for each algorithm",
			drop: files{"curves.csv": "step,PPO,SAC,ours\n1,1,2,3\n"},
			want: "PPO|||unknown PPO by step|{[1] [1]}\nSAC|||unknown SAC by step|{[1] [2]}\nours|||unknown ours by step|{[1] [3]}",
		},
		{
			name: "final scores with a column for each seed",
			drop: files{"scores.csv": "task,seed 1,seed 2\nA,1,2\nB,3,4\n"},
			want: "runs|A|1|unknown seed 1 by (row)|{[0] [1]}\nruns|A|2|unknown seed 2 by (row)|{[0] [2]}\nruns|B|1|unknown seed 1 by (row)|{[0] [3]}\nruns|B|2|unknown seed 2 by (row)|{[0] [4]}",
		},
		{
			name:     "final scores with a row of means",
			drop:     files{"scores.csv": "algorithm,seed,score\nx,1,2\nx,2,4\nMean,,3\n"},
			want:     "x||1|unknown score by (row)|{[0] [2]}\nx||2|unknown score by (row)|{[0] [4]}",
			warnings: []string{`scores.csv:4: the rows for "Mean"`},
		},
		{
			name: "train and eval files of one seed",
			drop: files{"sac_seed3_train.csv": twoRows, "sac_seed3_eval.csv": "step,return\n1,6\n2,8\n"},
			want: "sac||3|eval return by step|{[1 2] [6 8]}",
		},
		{
			name:    "training returns on request",
			drop:    files{"r/train.csv": twoRows, "r/eval.csv": "step,return\n1,6\n2,8\n"},
			options: Options{Role: "train"},
			want:    "r|||train return by step|{[1 2] [5 7]}",
		},
		{
			name: "Dreamer's published scores",
			drop: files{"atari.json.gz": gzipped(`[{"task": "atari_pong", "method": "dreamer", "seed": "0", "xs": [1, 2], "ys": [3, 4]},` +
				`{"task": "atari_pong", "method": "dreamer", "seed": "1", "xs": [1, 2], "ys": [5, NaN]}]`)},
			options: Options{Budget: 1},
			want:    "dreamer|atari_pong|0|unknown ys by xs|{[1 2] [3 4]}\ndreamer|atari_pong|1|unknown ys by xs|{[1] [5]}",
		},
		{
			name: "lists in one JSON object",
			drop: files{"a.json": "{\n\"steps\": [1, 2],\n\"returns\": [3, 4]\n}"},
			want: "a.json|||unknown returns by steps|{[1 2] [3 4]}",
		},
		{
			name: "TensorBoard exports of two tags",
			drop: files{"run-a-tag-losses_value.csv": "Wall time,Step,Value\n1,1,9\n", "run-a-tag-Train_mean_reward.csv": "Wall time,Step,Value\n1,1,2\n"},
			want: "run-a-tag-Train_mean_reward|||train Value by Step|{[1] [2]}",
		},
		{
			name: "an evaluation monitor is not a worker",
			drop: files{"r/0.monitor.csv": "#{\"t_start\": 1}\nr,l,t\n1,10,1\n2,10,2\n", "r/eval.monitor.csv": "#{\"t_start\": 1}\nr,l,t\n9,50,1.5\n9,50,1.7\n"},
			want: "r|||train r by (cumulative l)|{[10 20] [1 2]}",
		},
		{
			name: "a monitor saved by a spreadsheet",
			drop: files{"monitor.csv": "\"#{\"\"t_start\"\": 1.5\";\" \"\"env_id\"\": \"\"Ant-v4\"\"}\";\r\nr;l;t\r\n1,5;10;0,25\r\n"},
			want: "runs|Ant-v4||train r by (cumulative l)|{[10] [1.5]}",
		},
		{
			name:     "a restarted counter",
			drop:     files{"a.csv": "step,return\n10,1\n20,2\n30,3\n10,4\n20,5\n"},
			want:     "a|||unknown return by step|{[10 20 30 40 50] [1 2 3 4 5]}",
			warnings: []string{"a.csv:5: step falls from 30 to 10, its start"},
		},
		{
			name:     "rows sorted backwards",
			drop:     files{"a.csv": "step,return\n30,3\n20,2\n10,1\n"},
			want:     "a|||unknown return by step|{[10 20 30] [1 2 3]}",
			warnings: []string{"the rows are sorted by it"},
		},
		{
			name:     "infinite and unreadable cells",
			drop:     files{"a.csv": "return,step\n1,1\ninf,2\n#DIV/0!,3\n4,4\n"},
			want:     "a|||unknown return by step|{[1 4] [1 4]}",
			warnings: []string{`a.csv:4: "#DIV/0!"`, "a.csv:3: 1 point"},
		},
		{
			name:     "a broken line among JSON Lines",
			drop:     files{"m.jsonl": "{\"step\": 1, \"return\": 2}\n{\"step\": 2, \"ret{\"step\": 3}\n{\"step\": 4, \"return\": 5}\n"},
			want:     "m.jsonl|||unknown return by step|{[1 4] [2 5]}",
			warnings: []string{"m.jsonl:2: the line is not a JSON object"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.options.Reps = cmp.Or(c.options.Reps, 100)
			r := c.drop.analyze(t, c.options)
			if got := describe(r); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
			checkWarnings(t, r, c.warnings...)
		})
	}
}

func TestUTF16GivesTheSameRuns(t *testing.T) {
	clean := files{"a.csv": "algorithm\tseed\tstep\treturn\r\nRésumé\t1\t1\t2,5\r\nRésumé\t1\t2\t3,5\r\n"}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean["a.csv"])
		r := files{"a.csv": text}.analyze(t, quick)
		if checkWarnings(t, r); err != nil || describe(r) != "Résumé||1|unknown return by step|{[1 2] [2.5 3.5]}" {
			t.Errorf("%v: %s", err, describe(r))
		}
	}
}

func TestEquallyLikelyReturnsAreAskedAboutOnce(t *testing.T) {
	const log = "step,red_reward,blue_reward\n1,1.5,7.5\n2,2.5,6.5\n"
	drop, chosen := files{"a_1.csv": log, "a_2.csv": log}, quick
	if r := drop.analyze(t, quick); len(r.runs) != 0 || len(r.Warnings) != 1 || !warns(r, `"red_reward" and "blue_reward" could be the return; choose the y column (--y), to score 2 runs`) {
		t.Errorf("%d runs, and %v", len(r.runs), r.Warnings)
	}
	chosen.Y = "blue_reward"
	if r := drop.analyze(t, chosen); len(r.runs) != 2 || r.runs[0].Returns.Y.Name != chosen.Y || warns(r, "could be") {
		t.Errorf("with --y: %d runs, and %v", len(r.runs), r.Warnings)
	}
	only(t, files{"copies.csv": "step,red_reward,blue_reward\n1,1.5,1.5\n2,2.5,2.5\n"}.analyze(t, quick))
}

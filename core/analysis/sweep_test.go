package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/packing"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/chart"
)

// addRun adds a run whose return rises to a score.
func (f files) addRun(folder, settings string, score float64) {
	f[folder+"/progress.csv"] = fmt.Sprintf("time/total_timesteps,rollout/ep_rew_mean\n100,0\n200,%g\n300,%g\n", score, score)
	if settings != "" {
		f[folder+"/config.json"] = `{"algo": "ppo", "env_id": "CartPole-v1", ` + settings + "}"
	}
}

// search is a random one in which the score peaks at a learning rate of 0.001, and tanh is a little better.
func search(trials, seeds int) files {
	drop, random := files{}, rand.New(rand.NewPCG(5, 6))
	for trial := range trials {
		power, gamma, steps := -5+4*random.Float64(), 0.9+0.1*random.Float64(), 64<<random.IntN(3)
		for seed := range seeds {
			drop.addRun(fmt.Sprintf("trial_%d/seed%d", trial, seed),
				fmt.Sprintf(`"seed": %d, "lr": %g, "gamma": %g, "n_steps": %d, "batch": %d, "net": {"activation": %q}`, seed, math.Pow(10, power), gamma, steps, 8*steps, []string{"relu", "tanh"}[trial%2]),
				500-100*(power+3)*(power+3)+100*float64(trial%2)+5*random.NormFloat64())
		}
	}
	return drop
}

func settingNames(s *report.Sweep) []string {
	return collect.Map(s.Importance, func(i report.Importance) string { return strings.Join(append([]string{i.Setting}, i.With...), "+") })
}

func groupNames(r *Report) []string {
	return collect.Map(r.Groups, func(g report.Group) string { return g.Name })
}

func TestTheSharedSweepFollowsItsLearningRate(t *testing.T) {
	s := sharedCase(t, "sweep", nil).analyze(t, quick).Sweep
	if first := s.Importance[0]; first.Setting != "learning_rate" || first.Low < 0.5 || s.Importance[1].High > 0.2 {
		t.Errorf("importance = %+v", s.Importance)
	}
	if best := s.Trials[0]; len(s.Trials) != 10 || best.Name != "ppo ent_coef=0.0008941 gamma=0.9679 learning_rate=0.00876" || !agree(best.Score.Point, 46.9, 1e-3) {
		t.Errorf("the best of %d trials is %+v", len(s.Trials), best)
	}
}

func TestASweepFindsAPeak(t *testing.T) {
	drop := search(30, 2)
	s := drop.analyze(t, quick).Sweep
	checkTexts(t, "settings", s.Settings, "batch", "gamma", "lr", "n_steps", "net.activation")
	checkTexts(t, "what mattered", settingNames(s)[:2], "lr", "net.activation")
	if !slices.Contains(settingNames(s), "batch+n_steps") {
		t.Errorf("importance = %+v", s.Importance)
	}
	best := s.Trials[0]
	if lr := best.Settings["lr"].(float64); lr < 3e-4 || lr > 3e-3 || best.Settings["net.activation"] != "tanh" || best.Score.Low == nil || best.Runs[0] != best.Name+"/seed0" {
		t.Errorf("the best trial is %+v", best)
	}
	if !slices.IsSortedFunc(s.Trials, func(a, b report.SweepTrial) int { return int(1e6 * (b.Score.Point - a.Score.Point)) }) {
		t.Error("the trials are out of order")
	}
	axes := map[string]chart.Axis{}
	for _, f := range gridOf(t, drop.open(t).draw("", "sweep"), "sweep:settings").Figures {
		axes[f.XLabel] = f.X
	}
	if !axes["lr"].Log || axes["gamma"].Log || !slices.Equal(axes["activation"].Categories, []string{"relu", "tanh"}) {
		t.Errorf("axes = %+v", axes)
	}
}

func TestImportanceIsSilentWhereItCannotTell(t *testing.T) {
	same := files{}
	for i := range 10 {
		same.addRun(fmt.Sprint("t", i), fmt.Sprint(`"seed": 1, "lr": `, i+1), 500)
	}
	for note, drop := range map[string]files{"at least 8 trials": search(7, 3), "the same score": same} {
		if s := drop.analyze(t, quick).Sweep; len(s.Importance) > 0 || !strings.Contains(s.Note, note) {
			t.Errorf("importance = %+v, note = %q", s.Importance, s.Note)
		}
	}
}

func TestSeedsTasksAndAlgorithmsAloneAreNoSweep(t *testing.T) {
	drop := files{}
	for i, settings := range []string{
		`"algo": "ppo", "env_id": "Ant-v4", "lr": 1, "seed": 1`, `"algo": "ppo", "env_id": "Ant-v4", "lr": 1, "seed": 2`,
		`"algo": "ppo", "env_id": "Hopper-v4", "lr": 2, "seed": 1`, `"algo": "sac", "env_id": "Ant-v4", "lr": 3, "tau": 0.1, "seed": 1`,
	} {
		drop.addRun(fmt.Sprint("r", i), "", 1)
		drop[fmt.Sprint("r", i, "/config.json")] = "{" + settings + "}"
	}
	if s := drop.analyze(t, quick).Sweep; s != nil || drop.open(t).list("").Sweep {
		t.Errorf("sweep = %+v", s)
	}
}

func TestSettingsInNamesAndColumnsMakeASweep(t *testing.T) {
	named := files{}
	named.addRun("ppo_lr=0.01_act=relu_seed=1", "", 1)
	named.addRun("ppo_lr=1e-4_act=tanh_seed=2", "", 2)
	long := files{"all.csv": "lr,gamma,seed,step,return\n.1,.9,1,1,2\n.1,.9,1,2,3\n.2,.8,1,1,2\n.2,.8,1,2,5\n"}
	for want, drop := range map[string]files{"map[act:tanh lr:0.0001]": named, "map[gamma:0.8 lr:0.2]": long} {
		if got := fmt.Sprint(drop.analyze(t, quick).Sweep.Trials[0].Settings); got != want {
			t.Errorf("the best trial has %s, want %s", got, want)
		}
	}
}

func TestTrialsAreRankedFairly(t *testing.T) {
	drop := files{}
	for seed := range 2 {
		for lr, score := range []float64{100, 150, 90} {
			drop.addRun(fmt.Sprint(lr, "/", seed), fmt.Sprintf(`"lr": %d, "seed": %d`, lr, seed), score)
		}
		drop[fmt.Sprint("2/", seed, "/progress.csv")] = "time/total_timesteps,rollout/ep_rew_mean\n100,900\n"
	}
	drop["1/1/progress.csv"] = "time/total_timesteps,rollout/ep_rew_mean\n100,0\n200,nan\n300,nan\n"
	checkTexts(t, "trials", collect.Map(tableOf(t, drop.open(t).draw("", "sweep"), "sweep:trials").Rows, func(row []chart.Cell) string {
		return row[0].Text + "|" + row[1].Text
	}), "1|ppo lr=0", "2|ppo lr=1 (1 diverged)", "|ppo lr=2")
}

func TestTasksAreNormalisedBeforeTrialsAreRanked(t *testing.T) {
	drop := files{}
	for task, scores := range map[string][]float64{"Ant-v4": {9000, 1000}, "Hopper-v4": {10, 20}, "Swimmer-v4": {3, 4}} {
		for lr, score := range scores {
			drop.addRun(fmt.Sprint(task, "/", lr), "", score)
			drop[fmt.Sprint(task, "/", lr, "/config.json")] = fmt.Sprintf(`{"algo": "ppo", "env_id": %q, "lr": %d, "gamma": 0.9}`, task, lr)
		}
	}
	if best := drop.analyze(t, quick).Sweep.Trials[0]; best.Name != "ppo lr=1" || !agree(best.Score.Point, 2.0/3, 1e-9) {
		t.Errorf("the best trial is %+v", best)
	}
}

func TestAGroupIsNamedByAllThatSetsItApart(t *testing.T) {
	drop := files{}
	drop.addRun("a", `"seed": 1, "lr": 0.000123456789012, "gamma": 0.99996123456, "optimizer": {"lr": 0.000123456789012}`, 1)
	drop.addRun("b", `"seed": 1, "lr": 0.01, "gamma": 0.9, "optimizer": {"lr": 0.01}`, 2)
	checkTexts(t, "groups", groupNames(drop.analyze(t, quick)), "ppo gamma=0.9 lr=0.01", "ppo gamma=0.99996 lr=0.0001235")
	checkTexts(t, "groups", groupNames(drop.analyze(t, Options{Reps: 100, GroupBy: []string{"lr"}})), "lr=0.0001235", "lr=0.01")
	// A stored view knows a group by the one setting that was needed.
	checkTexts(t, "lines", lineNames(drop.open(t).panel(`"version": 1, "names": {"ppo gamma=0.9": "mine"}`)), "mine", "ppo gamma=0.99996 lr=0.0001235")
	checkTexts(t, "groups", groupNames(search(3, 2).analyze(t, quick)), "trial_0", "trial_1", "trial_2")
}

func TestBrushesFilterTheRuns(t *testing.T) {
	o := search(30, 2).open(t)
	const brushes = `"brushes": {"lr": {"min": 0.0001}, "net.activation": {"values": ["tanh"]}, "(score)": {"min": 500}, "gone": {"max": 0}}`
	all := must(o.Report(t.Context(), viewOf(t, "")))(t).Sweep.Trials
	want := collect.Filter(all, func(t report.SweepTrial) bool {
		return t.Settings["lr"].(float64) >= 1e-4 && t.Settings["net.activation"] == "tanh" && t.Score.Point >= 500
	})
	r := must(o.Report(t.Context(), viewOf(t, brushes)))(t)
	if len(want) < 2 || len(r.Sweep.Trials) != len(want) || len(r.Runs) != 2*len(want) || len(o.panel(brushes).Lines) != len(want) {
		t.Errorf("%d trials and %d runs, want %d trials", len(r.Sweep.Trials), len(r.Runs), len(want))
	}
	d := o.draw(brushes, "sweep")
	lines := gridOf(t, d, "sweep:parallel").Figures[0].Lines
	if faint := collect.Filter(lines, func(l chart.Line) bool { return l.Faint }); len(lines) != 30 || len(faint) != 30-len(want) {
		t.Errorf("%d of %d lines are faint", len(faint), len(lines))
	}
	if m := d.Method; m.Brushes != "score from 500, lr from 0.0001, net.activation tanh" || m.Runs+m.Filtered != 60 {
		t.Errorf("method = %+v", m)
	}
}

func TestALinkHoldsTheSweep(t *testing.T) {
	lab := sharedCase(t, "slm-lab/v5-search", new(any))
	for name, c := range map[string]struct {
		drop   files
		fields string
	}{
		"brushed":   {search(12, 2), `"brushes": {"lr": {"max": 0.01}}`},
		"in panels": {search(12, 2), `"panel_by": ["activation"]`},
		"regrouped": {search(12, 2), `"group_by": ["n_steps"]`},
		"SLM Lab":   {lab, `"rank_by": "stability"`},
	} {
		for _, points := range []int{0, 2} {
			o, v := c.drop.open(t), viewOf(t, `"section": "sweep", `+c.fields)
			pack := must(o.Pack(t.Context(), v, packing.Options{Points: points}))(t)
			whole := must(o.Draw(t.Context(), v, DrawOptions{Sections: []string{"sweep"}}))(t)
			copied := must(files{"link": string(pack.Data)}.open(t).Draw(t.Context(), pack.View, DrawOptions{Sections: []string{"sweep"}}))(t)
			for _, table := range whole.Tables {
				checkTexts(t, name, printed(tableOf(t, copied, table.ID)), printed(table)...)
			}
			if len(whole.Tables) == 0 || len(copied.Grids[0].Figures[0].Lines) != len(whole.Grids[0].Figures[0].Lines) {
				t.Errorf("%s: the parallel coordinates differ", name)
			}
		}
	}
}

func TestAnSLMLabSearchIsASweep(t *testing.T) {
	for _, name := range []string{"v2.2-search", "v3.2-search", "v4.1-search", "v5-search"} {
		drop := sharedCase(t, "slm-lab/"+name, new(any))
		r := drop.analyze(t, quick)
		checkTexts(t, name, collect.Map(r.Sweep.Trials, func(t report.SweepTrial) string { return t.Name }),
			collect.Map(r.Experiment.TrialOrder, func(n int) string { return fmt.Sprint("trial ", n) })...)
		if !strings.Contains(r.Sweep.Measure, r.Experiment.SortedBy) || len(r.Sweep.Settings) == 0 {
			t.Errorf("%s: %+v", name, r.Sweep)
		}
	}
	if s := sharedCase(t, "slm-lab/v5-search", new(any)).analyze(t, Options{Reps: 100, RankBy: "score"}).Sweep; !agree(s.Trials[0].Score.Point, 139.9, 1e-3) {
		t.Errorf("by score: %+v", s)
	}
}

func TestOfVeryManyGroupsOnlyTheBestAreResampled(t *testing.T) {
	drop := search(60, 2)
	r := drop.analyze(t, quick)
	for i, trial := range r.Sweep.Trials {
		if a := r.Aggregates[trial.Name]; (a.IQM.Low != nil) != (i < 20) || !agree(a.Mean.Point, trial.Score.Point, 1e-9) {
			t.Errorf("trial %d has %+v", i, a)
		}
	}
	if table := tableOf(t, drop.open(t).draw("", "compare"), "aggregates"); len(table.Rows) != 20 || !strings.Contains(table.About, "Of 60 groups, the 20") {
		t.Errorf("%d rows: %s", len(table.Rows), table.About)
	}
}

func TestAGuessIsShownUntilItIsSettled(t *testing.T) {
	o := files{"a.csv": "step,mean_reward_total,avg_score\n1,2,3\n2,3,4\n"}.open(t)
	what := func(fields string) []string {
		return collect.Map(o.list(fields).Guesses, func(g report.Guess) string { return g.What })
	}
	checkTexts(t, "guesses", what(""), "return", "unit")
	checkTexts(t, "guesses", what(`"corrections": [{"runs": ["a.csv"], "y": "avg_score"}]`), "unit")
	checkTexts(t, "guesses", what(`"x": "step", "y": "avg_score"`))
	if r := must(o.Report(t.Context(), viewOf(t, "")))(t); len(r.Warnings) != 1 || !warns(r, "(--y)") || !says(r.Notes, "(--x)") || o.panel("").XLabel != "steps" {
		t.Errorf("warnings = %+v, notes = %q", r.Warnings, r.Notes)
	}
}

func TestATableWithATrialInEachRowIsASweep(t *testing.T) {
	for table, trials := range map[string]int{
		"lr,final_return\n0.0001,150.5\n0.0003,480.5\n0.001,210.5\n":                      3,
		"lr,gamma,eval/mean_reward\n0.001,0.99,210.5\n0.0003,0.9,480.5\n0.01,0.95,22.5\n": 3,
		"trial,learning_rate,score\n0,0.001,210.5\n1,0.0003,480.5\n2,0.01,22.5\n":         3,
		"seed,lr,score\n1,0.001,480.5\n2,0.001,480.5\n1,0.01,22.5\n2,0.01,23.5\n":         2,
		"reward,lr,clip_range\n22.5,0.003,0.3\n210.5,0.002,0.2\n480.5,0.001,0.1\n":        0,
		"seed,reward,lr\n1,22.5,0.003\n1,210.5,0.004\n1,150.5,0.002\n1,480.5,0.001\n":     0,
	} {
		switch r := (files{"results.csv": table}).analyze(t, quick); {
		case trials == 0:
			only(t, r)
		case r.Sweep == nil || len(r.Sweep.Trials) != trials || r.Sweep.Trials[0].Score.Point != 480.5:
			t.Errorf("%q gives %+v", table, r.Sweep)
		}
	}
}

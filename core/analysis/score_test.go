package analysis

import (
	"context"
	"errors"
	"testing"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/view"
)

var uneven = files{
	"a_1.csv": "step,return\n0,0\n50,80\n100,40\n",
	"a_2.csv": "step,return\n0,0\n50,20\n100,60\n110,1000\n",
	"a_3.csv": "step,return\n0,0\n10,500\n",
}

func scores(r *Report) []float64 {
	return collect.Map(collect.Filter(r.runs, runset.HasScore), runset.ScoreOf)
}

func TestScoresAreTakenAtACommonBudget(t *testing.T) {
	for kind, want := range map[string][]float64{"final": {40, 60}, "best": {80, 60}, "auc": {50, 25}} {
		r := uneven.analyze(t, Options{Score: kind, Reps: 100})
		checkValues(t, kind, scores(r), want...)
		if short := r.Scoring.Short; r.Scoring.Budgets[""] != 100 || len(short) != 1 || short[0] != (report.ShortRun{Run: "a_3.csv", LastX: 10, Budget: 100}) {
			t.Errorf("scoring = %+v", r.Scoring)
		}
	}
	checkValues(t, "at 50", scores(uneven.analyze(t, Options{Budget: 50})), 80, 20)
	checkValues(t, "over the last 60%", scores(uneven.analyze(t, Options{Window: 0.6})), 60, 40)
	if r := uneven.analyze(t, Options{Budget: 1e6}); len(r.Scoring.Short) != 3 || len(r.Aggregates) != 0 {
		t.Errorf("past every run's end: %+v, %+v", r.Scoring, r.Aggregates)
	}
}

func TestNormalising(t *testing.T) {
	drop := files{"scores.csv": "algorithm,task,seed,score\nx,ALE/Pong-v5,1,1\ny,ALE/Pong-v5,1,3\nx,BankHeist,1,3000\ny,BankHeist,1,1000\n"}
	checkWarnings(t, drop.analyze(t, Options{Normalize: "none"}), "very different scales")
	r := drop.analyze(t, Options{Normalize: "minmax"})
	checkValues(t, "minmax", []report.Number{r.Aggregates["x"].Mean.Point, r.Improvement["x > y"].Point}, 0.5, 0.5)
	r = drop.analyze(t, Options{Baselines: "\ufeffGame;Human;Random\r\npong;2,5;0,5\r\nbank_heist;4000;0\r\n"})
	checkWarnings(t, r)
	checkValues(t, "by baselines", []report.Number{r.Aggregates["x"].Mean.Point, r.Aggregates["y"].OptimalityGap.Point}, 0.5, 0.375)
	r = drop.analyze(t, Options{Baselines: "Pong,0,4\nBoxing,0,1\n"})
	checkWarnings(t, r, "do not list BankHeist")
	checkValues(t, "on the listed task", []report.Number{r.Aggregates["y"].Mean.Point}, 0.75)
	r = drop.analyze(t, Options{Baselines: "game,random,human\n,points,points\nPong,0,4\nBankHeist,14,\n"})
	checkWarnings(t, r, "score of BankHeist is empty or not a number")
	checkValues(t, "with a row of units and an empty cell", []report.Number{r.Aggregates["y"].Mean.Point}, 0.75)
	checkWarnings(t, drop.analyze(t, Options{Baselines: "game,random,human\nBoxing,0,1\nBankHeist,0,4\nPong,tbd,4\n"}), "score of ALE/Pong-v5 is empty or not a number")
}

func TestUnlikeCurvesAreFlagged(t *testing.T) {
	drop := files{"a/monitor.csv": "#{\"t_start\": 1}\nr,l,t\n2,5,1\n4,5,2\n", "b/progress.csv": "time/total_timesteps,rollout/ep_rew_mean\n5,1\n10,2\n"}
	checkWarnings(t, drop.analyze(t, quick), "--episode-mean 100")
	r := drop.analyze(t, Options{EpisodeMean: 100})
	checkWarnings(t, r)
	checkValues(t, "scores", scores(r), 3, 2)
}

func TestLowerIsBetterForAnError(t *testing.T) {
	drop := files{"a.csv": "step,eval/episode_pose_error\n1,3\n2,1\n3,2\n", "b.csv": "step,eval/episode_pose_error\n1,9\n2,8\n3,7\n"}
	r := drop.analyze(t, Options{Score: "best"})
	checkValues(t, "best, and improvement", append(scores(r), float64(r.Improvement["a > b"].Point)), 1, 7, 1)
}

func TestWrongOptionsAreRefused(t *testing.T) {
	for _, options := range []Options{
		{Score: "last"}, {Role: "test"}, {Normalize: "z"}, {Budget: -1}, {Window: 2}, {Reps: 5}, {GroupBy: []string{"regex:("}}, {TaskBy: []string{"folder:0"}},
		{Baselines: "task,low,high\nA,1,1\n"}, {Baselines: "task,low\nA,1\n"}, {Baselines: "task,low,high\nA,0,1\na,0,2\n"},
		{LabBaselines: map[string][]float64{"": {1, 2}}},
	} {
		if err := options.Validate(); !errors.Is(err, view.ErrOptions) {
			t.Errorf("%+v: error = %v", options, err)
		}
	}
}

func TestEveryStageCanBeCancelledFromItsProgress(t *testing.T) {
	for _, stage := range []string{"reading", "finding curves", "resampling"} {
		ctx, cancel := context.WithCancel(t.Context())
		progress := func(now string, done, total int64) {
			if now == stage {
				cancel()
			}
			if done > total {
				t.Errorf("%s: %d of %d", now, done, total)
			}
		}
		logs, err := Load(ctx, []Source{{FS: uneven.fs()}}, LoadOptions{Progress: progress})
		if err == nil {
			_, err = logs.Analyze(ctx, Options{Progress: progress})
		}
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: error = %v", stage, err)
		}
	}
}

func TestOneShortRunOfTwoSetsNoBudget(t *testing.T) {
	const short, whole = "step,return\n38,1\n76,1\n", "step,return\n50,1\n100,1\n"
	drop := files{"ppo_1.csv": short, "ppo_2.csv": whole}
	checkValues(t, "alone", []float64{float64(drop.analyze(t, quick).Scoring.Budgets[""])}, 76)
	drop["sac_1.csv"], drop["sac_2.csv"] = whole, whole
	checkValues(t, "beside a whole group", []float64{float64(drop.analyze(t, quick).Scoring.Budgets[""])}, 100)
}

package analysis

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/packing"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

func misleading(t *testing.T, name string) opened {
	return sharedCase(t, "misleading/"+name, nil).open(t)
}

func (o opened) report(fields string) *Report {
	o.t.Helper()
	return must(o.Report(o.t.Context(), viewOf(o.t, fields)))(o.t)
}

// logOf writes values at steps 100, 200 and so on.
func logOf(values string) string {
	text := "step,return\n"
	for i, v := range strings.Fields(values) {
		text += fmt.Sprintf("%d,%s\n", 100*(i+1), v)
	}
	return text
}

func means(r *Report) (all []float64) {
	for _, g := range r.Groups {
		for _, task := range g.Tasks {
			all = append(all, math.Round(float64(task.Mean.Point)))
		}
	}
	return all
}

// checkEveryResultSays looks at the text beside each table and figure of the comparison.
func checkEveryResultSays(t *testing.T, d *chart.Document, fragment string) {
	t.Helper()
	for _, about := range slices.Concat(collect.Map(d.Tables, func(t chart.Table) string { return t.About }), collect.Map(d.Grids, func(p chart.Grid) string { return p.About })) {
		if !strings.Contains(about, fragment) {
			t.Errorf("%q does not say %q", about, fragment)
		}
	}
}

func TestAShortRunOrGroupDoesNotCutTheOthers(t *testing.T) {
	logs := misleading(t, "one-short-run")
	r := logs.report("")
	checkValues(t, "PPO and SAC", means(r), 503, 902)
	if r.Scoring.Budgets["Hopper-v4"] != 1e6 || len(r.Scoring.Short) != 1 {
		t.Fatalf("scoring = %+v", r.Scoring)
	}
	checkEveryResultSays(t, logs.draw("", "compare"), r.Scoring.Short[0].Run+" (ends at 760,000)")

	logs = misleading(t, "one-short-group")
	checkValues(t, "PPO and SAC", means(logs.report("")), 202, 947)
	checkEveryResultSays(t, logs.draw("", "compare"), "Unfinished: td3 on Hopper-v4")
}

func TestBetweenTwoGroupsTheShorterSetsTheBudget(t *testing.T) {
	logs := files{"a.csv": logOf("1 2"), "b.csv": logOf("1 3 5 7")}.open(t)
	checkValues(t, "scores", scores(logs.report("")), 2, 3)
	checkEveryResultSays(t, logs.draw("", "compare"), "past the budget is not scored: b (1 run, up to 400)")
}

func TestARunThatEndsWithinItsLastEpisodeOfTheBudgetIsScored(t *testing.T) {
	r := files{"a_1.csv": "step,return\n500,1\n950,2\n", "a_2.csv": "step,return\n600,1\n1000,3\n", "a_3.csv": "step,return\n400,1\n1000,4\n"}.analyze(t, quick)
	checkValues(t, "scores", scores(r), 2, 3, 4)
}

func TestALastEvaluationAFewStepsPastTheBudgetCounts(t *testing.T) {
	logs := files{"a.csv": "step,return\n5003,1\n10004,8\n", "b.csv": "step,return\n5001,2\n10021,9\n"}
	checkValues(t, "final", scores(logs.analyze(t, quick)), 8, 9)
	checkValues(t, "best", scores(logs.analyze(t, Options{Score: "best"})), 8, 9)
	checkValues(t, "at a given budget", scores(logs.analyze(t, Options{Budget: 10004})), 8, 2)
}

func TestDivergedSeedsCountAtTheWorstReturn(t *testing.T) {
	for name, want := range map[string]int{"most-seeds-diverge": 3, "two-seeds-diverge": 2} {
		logs := misleading(t, name)
		r := logs.report("")
		worst := slices.Min(collect.Map(r.Runs, func(run report.Run) report.Number { return run.Series[0].MinY }))
		diverged := collect.Filter(r.Runs, func(run report.Run) bool { return run.Diverged != nil })
		checkValues(t, name, collect.Map(diverged, func(run report.Run) report.Number { return *run.Score }), slices.Repeat([]float64{float64(worst)}, want)...)
		if r.Scoring.Budgets["Hopper-v4"] != 1e6 || len(r.Scoring.Short) > 0 {
			t.Errorf("%s: scoring = %+v", name, r.Scoring)
		}
		checkEveryResultSays(t, logs.draw(""), diverged[0].Name+" (at ")
		sac := logs.panel("").Lines[1]
		if end := sac.Y[len(sac.Y)-1]; !agree(end, r.Groups[1].Tasks[0].Mean.Point, 0.05) || sac.Marks[0].Kind != chart.Diverged {
			t.Errorf("%s: the line ends at %g with marks %v, and the table has %+v", name, end, sac.Marks, r.Groups[1])
		}
	}
}

func TestASeedThatCrashedDoesNotSetTheBudgetBeforeTheOthersDiverge(t *testing.T) {
	logs := files{
		"ppo_1.csv": logOf("1 2 3 4"), "ppo_2.csv": logOf("1 2 3 4"),
		"sac_1.csv": logOf("5 9"), "sac_2.csv": logOf("5 9 nan nan"), "sac_3.csv": logOf("5 9 -nan(ind) -nan(ind)"),
	}.open(t)
	checkValues(t, "PPO and SAC", means(logs.report("")), 4, 1)
	for _, points := range []int{0, 3} {
		packed := files{"pack": string(must(logs.Pack(t.Context(), View{}, packing.Options{Points: points}))(t).Data)}.open(t)
		checkValues(t, "PPO and SAC, packed", means(packed.report("")), 4, 1)
	}
}

func TestASeedWithNoFiniteValueInAHomeMadeTableHasDiverged(t *testing.T) {
	for table, want := range map[string][]float64{
		"algorithm,seed,score\nppo,1,10\nppo,2,12\nsac,1,20\nsac,2,nan\nsac,3,-inf\nsac,4,\n": {10, 12, 20, 10, 10},
		"step,seed_1,seed_2,seed_3\n1,3,nan,4\n2,5,nan,nan\n":                                 {5, 3, 3},
		"algorithm,seed_1,seed_2,seed_3\nppo,1,2,3\nsac,4,5,nan\n":                            {1, 2, 3, 4, 5}, // padding
	} {
		logs := files{"a.csv": table}.open(t)
		for _, points := range []int{-1, 0, 3} {
			if points >= 0 {
				logs = files{"pack": string(must(logs.Pack(t.Context(), View{}, packing.Options{Points: points}))(t).Data)}.open(t)
			}
			logs.draw("")
			checkValues(t, fmt.Sprintf("%q, packed to %d points", table, points), scores(logs.report("")), want...)
		}
	}
}

func TestWhatCountsAsDivergence(t *testing.T) {
	for values, want := range map[string]float64{
		"1 2 3 nan":                                   400,
		"nan nan nan 1 2 nan nan":                     600,
		"1 nan 2 nan 3 -inf":                          600,
		"1 nan nan 2 nan nan 3 nan nan nan":           800,
		"nan nan nan nan":                             100,
		"inf inf":                                     100,
		"1 2 nan nan 3":                               0,
		"1 nan nan 2 nan nan 3 nan nan":               0,
		"nan nan 1 nan":                               0,
		"1 nan 2 nan nan nan 3 4 nan nan nan nan nan": 0,
	} {
		logs := files{"a_1.csv": logOf(values), "a_2.csv": logOf("-5 1 2 3 4 5 6 7 8 9")}.open(t)
		for _, points := range []int{-1, 0, 3} {
			if points >= 0 {
				logs = files{"pack": string(must(logs.Pack(t.Context(), View{}, packing.Options{Points: points}))(t).Data)}.open(t)
			}
			run, got := logs.report("").Runs[0], 0.0
			if run.Diverged != nil {
				got = float64(*run.Diverged)
			}
			if logs.draw(""); got != want || want > 0 && *run.Score != -5 {
				t.Errorf("%s, packed to %d points: diverged at %g, want %g", values, points, got, want)
			}
		}
	}
}

func TestDivergenceAfterTheBudgetLeavesTheScore(t *testing.T) {
	checkValues(t, "score", scores(files{"a.csv": logOf("1 2 3 nan")}.analyze(t, Options{Budget: 300})), 3)
}

func TestTasksAreNormalisedUnlessTheyShareAScale(t *testing.T) {
	r := misleading(t, "unequal-scales").report("")
	if a, b := r.Aggregates["A"], r.Aggregates["B"]; b.IQM.Point <= a.IQM.Point || b.Mean.Point <= a.Mean.Point {
		t.Errorf("A has %+v and B %+v", a, b)
	}
	for _, c := range []struct {
		column, first, second string
		high                  float64
		raw                   bool
	}{
		{"score", "Ant-v4", "Hopper-v4", 900, false},
		{"score", "Ant-v4", "Ant-v4", 900, true},
		{"score", "Ant-v4", "Hopper-v4", 0.9, true},
		{"normalized_score", "Ant-v4", "Hopper-v4", 90, true},
		{"score", "cheetah-run", "dm_control/ball_in_cup-catch-v0", 900, true},
		{"score", "cheetah-run", "Hopper-v4", 900, false},
	} {
		table := fmt.Sprintf("algorithm,task,seed,%s\nx,%s,1,0.5\nx,%s,2,%g\n", c.column, c.first, c.second, c.high)
		if got := (files{"scores.csv": table}).analyze(t, quick).Scoring.Normalisation; (got == "none") != c.raw {
			t.Errorf("%+v: the normalisation is %q", c, got)
		}
	}
}

func TestTheFigureEndsWhereTheTableDoes(t *testing.T) {
	logs := misleading(t, "few-evaluations")
	d := must(logs.Draw(t.Context(), View{Options: quick}, DrawOptions{}))(t)
	table := tableOf(t, d, "scores")
	for column, f := range d.Grids[0].Figures {
		for row, line := range f.Lines {
			end, cell := len(line.X)-1, table.Rows[row][column+1]
			checkValues(t, f.Title+" "+line.Name, []float64{line.Y[end], line.Low[end], line.High[end]}, float64(*cell.Value), float64(*cell.Low), float64(*cell.High))
		}
	}
	if long := must(ablation(2, 200).open(t).Draw(t.Context(), View{}, DrawOptions{Sections: []string{"curves"}}))(t); long.Grids[0].Figures[0].Lines[0].Raw == nil {
		t.Error("a curve of 200 points is not smoothed")
	}
}

func TestATasksMeanHasStudentsInterval(t *testing.T) {
	mean := files{"a_1.csv": logOf("1"), "a_2.csv": logOf("2"), "a_3.csv": logOf("6")}.analyze(t, quick).Groups[0].Tasks[0].Mean
	half := 4.302652729749462 * math.Sqrt(7.0/3) // t at 0.975 with 2 degrees of freedom, from tables
	checkValues(t, "interval", []report.Number{*mean.Low, *mean.High}, 3-half, 3+half)
}

func TestSampleEfficiencyHasOneGrid(t *testing.T) {
	r := files{"a.csv": logOf("1 2 3 4"), "b.csv": "step,return\n130,1\n270,2\n400,3\n"}.analyze(t, quick)
	if a, b := r.SampleEfficiency["a"].Step, r.SampleEfficiency["b"].Step; len(a) == 0 || !slices.Equal(a, b) {
		t.Errorf("steps: %v and %v", a, b)
	}
}

func TestRunsOfUnnamedDifferentTasksAreFlagged(t *testing.T) {
	const doubt = "do not look like one task's"
	checkEveryResultSays(t, misleading(t, "no-task-named").draw(""), doubt)
	overlapping := files{
		"a_1.csv": logOf("-1300 -1200 -900 -400 -200"), "a_2.csv": logOf("-1250 -1100 -800 -300 -180"),
		"a_3.csv": logOf("-500 -490 -300 -150 -90"), "a_4.csv": logOf("-500 -450 -250 -120 -85"),
	}
	checkWarnings(t, overlapping.analyze(t, quick), doubt)
	checkWarnings(t, files{"a_1.csv": logOf("20 22 21 25 24"), "a_2.csv": logOf("23 60 200 450 500")}.analyze(t, quick))
}

func TestTheMethodAccountsForEveryRun(t *testing.T) {
	m := ablation(2, 5).open(t).draw(`"filter": "ppo", "hidden": ["ppo/lr0.01/Ant-v4/seed1"], "excluded": {"sac/lr0.01/Ant-v4/seed1": "", "ppo/lr0.01/Ant-v4/seed2": ""}`, "curves").Method
	checkValues(t, "used, excluded, filtered, unticked", []float64{float64(m.Runs), float64(len(m.Excluded)), float64(m.Filtered), float64(len(m.Unticked))}, 6, 2, 7, 1)
}

func TestAReducedCurveIsACoarserOneOfTheSameShape(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		const length = 1e6
		rate, points := rapid.Float64Range(1, 5).Draw(r, "rate"), rapid.IntRange(8, 60).Draw(r, "points")
		from := rapid.Float64Range(0.02, 0.9).Draw(r, "from") * length
		to := min(from+rapid.Float64Range(0.02, 0.5).Draw(r, "width")*length, 0.99*length)
		drop := files{}
		for seed := range rapid.IntRange(1, 4).Draw(r, "runs") {
			text, step := []byte("step,return\n"), rapid.IntRange(900, 2500).Draw(r, "step")
			for x := step; x <= length; x += step {
				text = fmt.Appendf(text, "%d,%g\n", x, float64(500+200*seed)*(1-math.Exp(-rate*float64(x)/length)))
			}
			drop[fmt.Sprintf("a_%d.csv", seed+1)] = string(text)
		}
		v, curves := View{Zoom: []float64{from, to}}, DrawOptions{Sections: []string{"curves"}}
		logs := drop.open(t)
		pack := must(logs.Pack(t.Context(), v, packing.Options{Points: points}))(r)
		full := must(logs.Draw(t.Context(), v, curves))(r).Grids[0].Figures[0].Lines[0]
		reduced := must(files{"pack": string(pack.Data)}.open(t).Draw(t.Context(), pack.View, curves))(r).Grids[0].Figures[0].Lines[0]
		want, got := stats.Curve{X: full.X, Y: full.Y}, stats.Curve{X: reduced.X, Y: reduced.Y}
		tolerance := 0.04*(want.At(to)-want.At(from)) + 0.005*200*float64(len(drop)-1) // of the rise, and of the seeds' spread for rounding
		for x := from; x < to; x += (to - from) / 100 {
			if !(math.Abs(got.At(x)-want.At(x)) <= tolerance) {
				r.Fatalf("at %g it is %g, want %g ± %g", x, got.At(x), want.At(x), tolerance)
			}
		}
		start, _ := slices.BinarySearch(got.X, from)
		end, _ := slices.BinarySearch(got.X, to)
		if !slices.IsSorted(got.Y[start:end]) {
			r.Fatalf("a rising curve became %v", got.Y[start:end])
		}
	})
}

func TestAJoinedRunKeepsWhereItDivergedAndHowFarItWentOn(t *testing.T) {
	for _, parts := range [][2]string{
		{"100,5\n", "200,9\n201,nan\n400,nan\n"},
		{"100,5\n200,9\n", "201,nan\n400,nan\n"},
		{"100,5\n200,9\n201,nan\n", "300,nan\n400,nan\n"},
	} {
		start, rest := "step,return\n"+parts[0], "step,return\n"+parts[1]
		r := files{
			"ppo_1.csv": logOf("1 2 3 4"), "ppo_2.csv": logOf("1 2 3 4"), "sac_1.csv": logOf("5 9"),
			"sac_2.csv": start, "sac_3.csv": rest, "sac_4.csv": start, "sac_5.csv": rest,
		}.open(t).report(`"joined": [["sac_2.csv", "sac_3.csv"], ["sac_4.csv", "sac_5.csv"]]`)
		checkValues(t, rest+"budget", []float64{float64(r.Scoring.Budgets[""])}, 400)
		checkValues(t, rest+"PPO and SAC", means(r), 4, 1)
		checkValues(t, rest+"diverged at", []float64{float64(*r.Runs[len(r.Runs)-1].Diverged)}, 201)
	}
}

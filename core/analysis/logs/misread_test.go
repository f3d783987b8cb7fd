package logs_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/analysis/logs"
)

// firstReturns gives the returns of each run.
func firstReturns(drop *logs.Drop) string {
	var all [][]float64
	for _, run := range drop.Runs {
		_, c := best(run)
		_, y := points(c)
		all = append(all, y)
	}
	return fmt.Sprint(all)
}

func TestASeedThatIsSavedAsTextIsStillTheSeed(t *testing.T) {
	for _, seed := range []string{`11`, `"11"`} {
		drop := files{"sacred/1/config.json": `{"seed": ` + seed + `}`, "sacred/1/progress.csv": "step,return\n1,5\n2,7\n"}.read(t)
		if got := asJSON(t, drop.Runs[0].Seed); got != "11" {
			t.Errorf("%s gives the seed %s", seed, got)
		}
	}
}

func TestALastLineWithNoNewline(t *testing.T) {
	const sb3 = "time/total_timesteps,rollout/ep_rew_mean\n"
	for text, kept := range map[string]bool{
		"step,return\n1,480.0\n2,481.5\n3,479.25\n4,4":             false,
		"step,return\n1,480.0\n2,481.5\n3,479.25\n4,483":           false,
		"step,return\n1,480.0\n2,481.5\n3,479.25\n4,483.":          false,
		"step,return\n1,480.0\n2,481.5\n3,479.25\n4,483.0":         true,
		"step,return\n1,480\n2,481\n3,479\n4,48":                   false,
		"step,return\n1,-480\n2,-481\n3,-479\n4,-":                 false,
		"step,return\n1,120\n2,101\n3,110\n4,95":                   true,
		"step,return\n1,480.5\n2,481.5\n3,479.25\n4,483":           true,
		"step,return\n1,0.810\n2,0.822\n3,0.835\n4,0.8":            false,
		"step,return\n1,0.81234567\n2,0.8223456\n3,0.8323456\n4,0": false,
		"step,return\n1,1e-3\n2,2e-3\n3,3e-3\n4,4e-":               false,
		"step;return\n1;480,0\n2;481,5\n3;479,0\n4;4":              false,
		"return,step\n1,10000\n2,20000\n3,30000\n4,400":            false,
		sb3 + "1,9\n2,500\n3,90\n4,48":                             false,
		sb3 + "1,9.25\n2,50.75\n3,90.5\n4,48.2":                    false,
		sb3 + "1,9.25\n2,50.75\n3,90.5\n4,48.25":                   true,
	} {
		drop := files{"a.csv": text}.read(t)
		if rows, said := drop.Runs[0].Sheets[0].Rows, problems(drop); (rows == 4) != kept || (said == nil) != kept {
			t.Errorf("%q: %d rows, %q", text, rows, said)
		}
	}
}

func TestAFollowedRowWaitsForItsNewline(t *testing.T) {
	for name, text := range map[string]string{
		"a.csv":   "step,return\n1,5\n2,7\n3,483.25\n",
		"a.jsonl": `{"step":1,"return":5}` + "\n" + `{"step":2,"return":7}` + "\n" + `{"step":3,"return":483.25}` + "\n",
	} {
		cache, lastLine := &logs.Cache{}, strings.LastIndexByte(text[:len(text)-1], '\n')+1
		for size := lastLine; size <= len(text); size++ {
			tree := files{name: text[:size]}.fs()
			tree[name].ModTime = time.Unix(int64(100+size), 0)
			drop, want := readFS(t, tree, logs.Options{Following: time.Unix(50, 0), Cache: cache}), "[[5 7]]"
			if size == len(text) {
				want = "[[5 7 483.25]]"
			}
			if got := firstReturns(drop); got != want || problems(drop) != nil {
				t.Errorf("%q: %s, %q", text[:size], got, problems(drop))
			}
		}
	}
}

func TestAFollowedFileThatHasComeToRestKeepsAWholeLastLine(t *testing.T) {
	tree, cache := files{"a.csv": "step,return\n1,5\n2,7"}.fs(), &logs.Cache{}
	tree["a.csv"].ModTime = time.Unix(100, 0)
	for i, want := range []string{"[[5]]", "[[5 7]]"} {
		if got := firstReturns(readFS(t, tree, logs.Options{Following: time.Unix(int64(50+100*i), 0), Cache: cache})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestScoresWithDecimalCommas(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		separator := rapid.SampledFrom([]string{";", "\t", "|"}).Draw(rt, "separator")
		keys := rapid.SampledFrom([]string{"algorithm", "algorithm task", "algorithm task seed", "task seed"}).Draw(rt, "keys")
		text, want := strings.ReplaceAll(keys+" score\n", " ", separator), [][]float64{}
		for i, score := range rapid.SliceOfN(rapid.IntRange(-99999, 99999), 2, 6).Draw(rt, "scores") {
			cells := strings.NewReplacer("algorithm", fmt.Sprint("A", i), "task", "Hopper", "seed", fmt.Sprint(i), " ", separator).Replace(keys)
			text += cells + separator + strings.Replace(fmt.Sprintf("%.2f\n", float64(score)/100), ".", ",", 1)
			want = append(want, []float64{float64(score) / 100})
		}
		if got := firstReturns(files{"scores.csv": text}.read(t)); got != fmt.Sprint(want) {
			rt.Fatalf("%q: %s", text, got)
		}
	})
}

func TestRowsThatLackAKeyOrTheirOwnLine(t *testing.T) {
	for text, want := range map[string]string{
		"env,step,return\n,1,1\nA,2,2\nA,3,3\n":                            "[[1 2 3]]",
		"env,seed,step,return\nA,1,1,1\n,,2,2\nA,1,3,3\n,2,1,4\nA,2,2,5\n": "[[1 2 3] [4 5]]",
		"env,step,return\nA,1,1\nA,2,2\n,1,3\nB,2,4\n":                     "[[1 2] [3 4]]",
		"env,step,return\nA,1,1\nB,1,2\n,2,3\nB,2,4\nA,3,5\n":              "[[1 3 5] [2 4]]",
		"env,step,return\nA,1,1\nA,2,2\n,1,3\n,2,4\n":                      "[[1 2] [3 4]]",
		"env,step,return,eval_return\nA,1,1,\n,1,,7\nA,2,2,\n,2,,8\n":      "[[7 8]]",
		"#{\"t_start\": 1}\nr,l,t12.0,12,0.3\n9.0,9,0.5\n":                 "[[12 9]]",
		"r,l,t-12.5,12,0.3\n":                                              "[[-12.5]]",
		"step\treturn100\t2.5\n200\t3\n":                                   "[[2.5 3]]",
	} {
		if got := firstReturns(files{"a.csv": text}.read(t)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestMisleadingLogs(t *testing.T) {
	for name, want := range map[string]struct {
		runs, points int
		y            string
		last         float64 // of the last run, or 0
	}{
		"task-missing-once":      {1, 8, "episode_return", 2373.75},
		"purged-evaluations":     {1, 1, "", 30},
		"purged-from-zero":       {1, 100, "", 0},
		"add-scalars":            {6, 0, "return/eval", 0},
		"add-scalars-statistics": {3, 0, "reward/mean", 0},
	} {
		drop := shared(t, "misleading/"+name).read(t)
		_, c := best(drop.Runs[len(drop.Runs)-1])
		_, y := points(c)
		if len(drop.Runs) != want.runs || want.points > 0 && len(y) != want.points || want.y != "" && c.Y.Name != want.y ||
			want.last != 0 && y[len(y)-1] != want.last || problems(drop) != nil {
			t.Errorf("%s: %s", name, describe(drop))
		}
	}
	if sizes := groups(shared(t, "misleading/add-scalars").report(t)); !maps.Equal(sizes, map[string]int{"dqn": 3, "ppo": 3}) {
		t.Error(sizes)
	}
	if said := problems(shared(t, "misleading/cut-in-last-number").read(t)); len(said) != 1 || !strings.Contains(said[0], "seems cut") {
		t.Error(said)
	}
}

func TestALoggedNaNIsNotAnEmptyCell(t *testing.T) {
	for name, text := range map[string]string{
		"a.csv":   "step,return\n1,nan\n2,\n3,1\n4,NaN\n",
		"a.jsonl": "{\"step\":1,\"return\":NaN}\n{\"step\":2,\"return\":null}\n{\"step\":3,\"return\":1}\n{\"step\":4,\"return\":NaN}\n",
	} {
		if _, c := best(files{name: text}.read(t).Runs[0]); !slices.Equal(c.Y.NaNs(), []int32{0, 3}) {
			t.Errorf("%s: NaN in rows %v", name, c.Y.NaNs())
		}
	}
	if _, c := best(files{"a.csv": "step,return,loss\n1,nan,2\n2,nan,3\n"}.read(t).Runs[0]); c.X.Name != "step" || len(c.Y.NaNs()) != 2 {
		t.Errorf("a return that is never finite: %+v", c)
	}
}

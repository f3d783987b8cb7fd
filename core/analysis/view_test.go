package analysis

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/chart"
)

func TestAViewOfVersion1StillOpens(t *testing.T) {
	saved := must(os.ReadFile("testdata/view-1.json"))(t)
	v := must(view.Parse(saved))(t)
	var before, after map[string]any
	_ = json.Unmarshal(saved, &before)
	before["version"] = 2.0
	if _ = json.Unmarshal(must(json.Marshal(v))(t), &after); !reflect.DeepEqual(before, after) {
		t.Errorf("saving it again gives %v", after)
	}
	d := must(ablation(3, 20).open(t).Draw(t.Context(), v, DrawOptions{}))(t)
	loss := gridOf(t, d, "curves:loss")
	f := loss.Figures[0]
	checkTexts(t, "texts", []string{loss.Title, f.Title, f.XLabel, f.YLabel}, "Loss", "Hopper-v4 batch=64", "Episodes", "")
	checkTexts(t, "lines", lineNames(f), "Ours", "ppo lr=0.001", "ppo lr=0.01", "sac lr=0.001")
	checkValues(t, "x axis", []float64{*f.X.Min, *f.X.Max}, 4, 30)
	if l := f.Lines[0]; l.Color != "#112233" || l.Runs != 2 || l.Dash == f.Lines[3].Dash || !f.Y.Log || loss.Columns != 1 {
		t.Errorf("the first line is %s, %s, dash %d", l.Legend(), l.Color, l.Dash)
	}
	if ant := gridOf(t, d, "curves:(return)").Figures[0]; len(ant.Rules) != 2 || len(f.Rules) != 1 {
		t.Errorf("rules: %v and %v", ant.Rules, f.Rules)
	}
	if want := []chart.Exclusion{{Run: "ppo/lr0.001/Ant-v4/seed2", Reason: "wrong reward scale"}}; !reflect.DeepEqual(d.Method.Excluded, want) || d.Method.Runs != 21 {
		t.Errorf("method = %+v", d.Method)
	}
}

func TestAViewOfVersion1KeepsItsSmoothingAndRawScores(t *testing.T) {
	for text, want := range map[string]string{
		`{"version": 1}`: `{"version":2,"normalize":"none","smoothing":0.6}`,
		`{"version": 1, "normalize": "minmax", "smoothing": 0}`: `{"version":2,"normalize":"minmax","smoothing":0}`,
		`{"version": 2}`: `{"version":2}`,
		`{}`:             `{"version":2}`,
	} {
		if got := must(json.Marshal(must(view.Parse([]byte(text)))(t)))(t); string(got) != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestAViewOfVersion2Opens(t *testing.T) {
	v := must(view.Parse(must(os.ReadFile("testdata/view-2.json"))(t)))(t)
	d := must(ablation(3, 20).open(t).Draw(t.Context(), v, DrawOptions{}))(t)
	checkTexts(t, "lines", lineNames(d.Grids[0].Figures[0]), "Ours", "ppo lr=0.01", "sac lr=0.001")
	if d.Grids[0].Figures[0].Lines[0].Raw != nil || !strings.Contains(tableOf(t, d, "aggregates").About, "normalised as") {
		t.Error("it has the defaults of version 1")
	}
}

func TestTheFirstViewIsOnlyItsVersion(t *testing.T) {
	if text := must(json.Marshal(View{}))(t); string(text) != `{"version":2}` {
		t.Errorf("it is %s", text)
	}
}

func TestAnEditedViewMayHaveCommentsAndTrailingCommas(t *testing.T) {
	v := must(view.Parse([]byte("// figure 2\n{\"version\": 1.0, \"filter\": \"a//b\", \"reps\": 1e3,}")))(t)
	if v.Filter != "a//b" || v.Reps != 1000 {
		t.Errorf("%+v", v)
	}
}

func TestBadViewsAreRefusedByName(t *testing.T) {
	for text, want := range map[string]string{
		`{"version": 3, "shape": "new"}`:            "newer release",
		`{"smothing": 0.5}`:                         `"smothing"`,
		`[1]`:                                       "not a saved view",
		`{"filter": "ppo"`:                          "not a saved view",
		`{"filter": "ppo("}`:                        "the filter is not a regular expression: missing closing )",
		"{\n\"reps\": 100\n\"x\": 1}":               "line 3",
		"":                                          "not a saved view",
		`{"smoothing": 1}`:                          "below 1",
		`{"zoom": [2, 1]}`:                          "lower and a higher",
		`{"x_scale": {"log": true, "min": 0}}`:      "above 0",
		`{"styles": {"a": {"color": "url(x)"}}}`:    "#0072B2",
		`{"joined": [["a", "b"], ["b", "c"]]}`:      "joined twice",
		`{"reps": 1e9}`:                             "between 100 and",
		`{"reps": 100.5}`:                           "cannot be read",
		`{"grids": {"profile": {"columns": 1000}}}`: "from 1 to 12",
		`{"export": {"width": 900}}`:                "width",
	} {
		if _, err := view.Parse([]byte(text)); !errors.Is(err, view.ErrOptions) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
	if v := must(view.Parse([]byte("\ufeff{\"filter\": \"é\"}\r\n")))(t); v.Filter != "é" {
		t.Errorf("after a byte-order mark the filter is %q", v.Filter)
	}
}

func TestTheRunList(t *testing.T) {
	drop := ablation(10, 20)
	first := "logs/ppo/lr0.001/Ant-v4/seed"
	drop[first+"1/progress.csv"] = "step,return\n100,1\n200,2\n"
	drop[first+"2/progress.csv"] += "2100,42"
	drop[first+"3/progress.csv"] += "2100,42,1700000063,nan,nan\n"
	drop[first+"4/progress.csv"] = "step,train/loss,entropy\n100,1,1\n"
	list := drop.open(t).list("")
	checkTexts(t, "statuses", collect.Map(list.Runs[:5], func(r RunRow) string { return r.Status }), "ended early", "cut short", "diverged", "no return", "read")
	checkTexts(t, "labels", []string{list.Runs[1].Label, list.Runs[9].Label}, "ppo/lr0.001/Ant-v4/seed2", "ppo/lr0.001/Ant-v4/seed10")
	checkTexts(t, "settings", list.Settings, "algorithm", "lr")
	checkTexts(t, "values", list.Runs[0].Values, "ppo", "0.001")
	checkTexts(t, "groups", collect.Map(list.Groups, func(g runset.GroupRow) string { return g.Key }), "ppo lr=0.001", "ppo lr=0.01", "sac lr=0.001", "sac lr=0.01")
	id := func(c runset.Choice) string { return c.ID }
	checkTexts(t, "metrics", collect.Map(list.Metrics, id), "(return)", "entropy", "return", "time", "train/loss")
	checkTexts(t, "axes", collect.Map(list.Axes, id), "(steps)", "(episodes)", "(time)")
	checkTexts(t, "keys", collect.Map(list.Keys, id), "algorithm", "task", "seed", "folder:-4", "folder:-3", "folder:-2", "folder:-1", "lr", "run")
	if len(list.Formats) != 2 || len(list.Joinable) > 0 {
		t.Errorf("formats %+v, joinable %q", list.Formats, list.Joinable)
	}
}

func TestNoRunsGiveEmptyLists(t *testing.T) {
	empty := files{"notes.md": "hello"}.open(t)
	for _, value := range []any{empty.list(""), empty.draw(""), ablation(1, 3).open(t).draw(`"only": [""]`)} {
		if text := must(json.Marshal(value))(t); strings.Contains(string(text), "null") {
			t.Errorf("%s", text)
		}
	}
}

func TestFilterSelectionAndExclusion(t *testing.T) {
	logs := ablation(2, 5).open(t)
	for fields, want := range map[string][2]int{
		`"filter": "PPO"`:                                    {8, 8},
		`"filter": "^ppo.*seed2$"`:                           {4, 4},
		`"filter": "lr=0.01$"`:                               {8, 8},
		`"filter": "algorithm=s"`:                            {8, 8},
		`"filter": "logs"`:                                   {0, 0},
		`"filter": "ours", "names": {"sac lr=0.01": "Ours"}`: {4, 4},
		`"filter": "pilot", "run_names": {"ppo/lr0.01/Ant-v4/seed1": "Pilot"}`:      {1, 1},
		`"only": ["logs/ppo/lr0.01/Ant-v4/seed1", "gone", "seed1"]`:                 {16, 1},
		`"hidden": ["a.zip/logs/ppo/lr0.01/Ant-v4/seed1"]`:                          {16, 15},
		`"filter": "ppo", "excluded": {"ppo/lr0.01/Ant-v4/seed1": "", "other": ""}`: {8, 7},
	} {
		if s := must(logs.Select(t.Context(), viewOf(t, fields)))(t); [2]int{len(s.Matched), len(s.Used)} != want {
			t.Errorf("%s: %d match and %d are used, want %v", fields, len(s.Matched), len(s.Used), want)
		}
	}
	if d := logs.draw(`"excluded": {"other": ""}`, "curves"); !says(d.Notes, "other, which is not among the runs") {
		t.Errorf("notes = %q", d.Notes)
	}
}

func TestColoursStayWithTheirGroups(t *testing.T) {
	drop := ablation(1, 5)
	logs := drop.open(t)
	want := logs.panel("").Lines[3]
	if got := logs.panel(`"filter": "sac lr=0.01"`).Lines[0]; got.Color != want.Color {
		t.Errorf("filtering moves %s from %s to %s", want.Name, want.Color, got.Color)
	}
	stored := `"styles": ` + string(must(json.Marshal(logs.list("").Styles))(t))
	drop["logs/a2c/Ant-v4/seed1/progress.csv"] = "step,return\n1,2\n"
	grown := drop.open(t)
	lines := grown.panel(stored).Lines
	if lines[4].Color != want.Color || len(grown.list(stored).Styles) != 1 || len(collect.Filter(lines, func(l chart.Line) bool { return l.Color == lines[0].Color })) != 1 {
		t.Errorf("with a new group: %+v", grown.list(stored).Groups)
	}
}

func TestChoicesFollowAGroupWhoseKeyGrows(t *testing.T) {
	logs := files{"first/mine/seed1.csv": "step,return\n1,2\n", "a/other/seed1.csv": "step,return\n1,2\n"}.open(t)
	g := logs.list(`"names": {"mine": "Ours"}, "order": ["mine"], "styles": {"mine": {"color": "#112233"}}`).Groups[0]
	checkTexts(t, "group", []string{g.Key, g.Name, g.Color}, "first/mine", "Ours", "#112233")
}

func TestANameIsFoundUnderAnyNumberOfFolders(t *testing.T) {
	deep := strings.Repeat("a/", 1_000_000)
	index := runset.NewNameIndex([]string{"ppo/seed1.csv", deep + "sac/seed1.csv"})
	if found := index.All([]string{deep + "ppo/seed1.csv", "a/sac/seed1.csv", "seed1.csv", deep}); !slices.Equal(found, []int{0, 1}) {
		t.Errorf("found %v", found)
	}
	if n := len(runset.EndsOf(deep)); n != runset.MaxEnds {
		t.Errorf("%d ends of a name are compared", n)
	}
}

func TestGroupsOntoColourDashAndPanel(t *testing.T) {
	logs := ablation(2, 5).open(t)
	l := logs.panel(`"dash_by": ["lr"]`).Lines
	if l[0].Color != l[1].Color || l[0].Dash == l[1].Dash || l[0].Color == l[2].Color || l[0].Dash != l[2].Dash {
		t.Errorf("by dash: %+v", logs.list(`"dash_by": ["lr"]`).Groups)
	}
	d := logs.draw(`"group_by": ["regex:logs/(\\w+)"], "panel_by": ["folder:3"]`)
	checkTexts(t, "panels", collect.Map(d.Grids[0].Figures, func(f chart.Figure) string { return f.Title }), "Ant-v4 lr0.001", "Ant-v4 lr0.01", "Hopper-v4 lr0.001", "Hopper-v4 lr0.01")
	checkTexts(t, "lines", lineNames(d.Grids[0].Figures[0]), "ppo", "sac")
	if rows := tableOf(t, d, "scores").Rows; len(rows) != 4 || rows[0][1].N != 2 {
		t.Errorf("panels are pooled as seeds: %q", printed(tableOf(t, d, "scores")))
	}
	checkTexts(t, "tasks as lines", lineNames(logs.panel(`"group_by": ["task"]`)), "Ant-v4", "Hopper-v4")
	merged := logs.panel(`"names": {"ppo lr=0.001": "PPO", "ppo lr=0.01": "PPO"}, "order": ["sac lr=0.01"]`)
	if checkTexts(t, "merged", lineNames(merged), "sac lr=0.01", "PPO", "sac lr=0.001"); merged.Lines[1].Runs != 4 {
		t.Errorf("the merged group has %d runs", merged.Lines[1].Runs)
	}
}

func TestCorrectionsAndAliases(t *testing.T) {
	logs := files{
		"a/Pong-v4/seed1.csv":  "step,return,pi_loss\n1,10,0.5\n2,20,0.3\n",
		"b/Pong-v5/seed1.csv":  "step,frames_seen,gain,Actor Loss,lr\n7,1,30,0.7,1\n8,2,40,0.1,1\n",
		"b/Pong-v5/seed2.csv":  "step,frames_seen,gain,Actor Loss,lr\n7,1,50,0.9,1\n8,2,60,0.3,1\n",
		"b/Pong-v5/readme.pdf": "",
	}.open(t)
	if f := logs.panel(`"metrics": ["Actor Loss"]`); f.Lines[0].Runs != 2 {
		t.Errorf("runs with no return draw %s", f.Lines[0].Legend())
	}
	fields := `"task_aliases": {"Pong-v4": "Pong", "Pong-v5": "Pong"}, "column_aliases": {"gain": "(return)", "pi_loss": "loss", "actor_loss": "loss"},
		"corrections": [{"runs": ["b/Pong-v5/seed1.csv", "b/Pong-v5/seed2.csv"], "x": "frames_seen", "group": "mine"}]`
	d := logs.draw(fields+`, "metrics": ["(return)", "loss"]`, "curves")
	// The corrected column is not known to count steps, so it has a panel of its own.
	checkValues(t, "return", d.Grids[0].Figures[1].Lines[0].Y, 40, 50)
	checkValues(t, "its x", d.Grids[0].Figures[1].Lines[0].X, 1, 2)
	checkValues(t, "loss", append(d.Grids[1].Figures[0].Lines[0].Y, d.Grids[1].Figures[1].Lines[0].Y...), 0.5, 0.3, 0.8, 0.2)
	checkTexts(t, "group", lineNames(d.Grids[0].Figures[1]), "mine")
	checkTexts(t, "panel", []string{d.Grids[0].Figures[0].Title}, "Pong (environment steps)")
	one := logs.panel(strings.Replace(fields, `{"gain":`, `{"frames_seen": "env_steps", "gain":`, 1) + `, "metrics": ["loss"]`)
	checkTexts(t, "with x aliased to a known counter", lineNames(one), "a", "mine")
}

func TestAnyAxis(t *testing.T) {
	logs := files{
		"a/progress.csv": "step,epoch,timestamp,return,kl\n10,1,1700000005,1,0.3\n20,2,1700000009,2,0.1\n",
		"b/monitor.csv":  "#{\"t_start\": 1.5}\nr,l,t\n5,10,0.5\n7,30,1.25\n",
	}.open(t)
	for fields, want := range map[string][]float64{
		`"filter": "^a", "axis": "(iterations)"`:             {1, 2},
		`"filter": "^a", "axis": "(time)"`:                   {0, 4},
		`"filter": "^a", "axis": "return", "pinned": ["kl"]`: {1, 2},
		`"filter": "^b"`:                                     {10, 40},
		`"filter": "^b", "axis": "(episodes)"`:               {1, 2},
		`"filter": "^b", "axis": "(time)", "metrics": ["l"]`: {0.5, 1.25},
	} {
		checkValues(t, fields, logs.panel(fields).Lines[0].X, want...)
	}
	if d := logs.draw(`"axis": "(iterations)"`, "curves"); !says(d.Notes, "along iterations in 1 of the 2 runs") {
		t.Errorf("notes = %q", d.Notes)
	}
}

func TestAJoinedRunIsOneSeed(t *testing.T) {
	logs := files{
		"ppo/seed1/progress.csv":        "step,return,loss\n10,1,9\n20,2,8\n30,3,7\n",
		"ppo/seed1_resume/progress.csv": "step,return,loss\n25,4,6\n40,5,5\n",
		"ppo/seed1_third/progress.csv":  "step,return,loss\n10,6,4\n12,7,3\n",
		"ppo/seed2/progress.csv":        "step,return,loss\n10,1,1\n52,9,1\n",
	}.open(t)
	if got := logs.list("").Joinable; !reflect.DeepEqual(got, [][]string{{"ppo/seed1", "ppo/seed1_resume"}}) {
		t.Errorf("joinable = %q", got)
	}
	joined := `"joined": [["ppo/seed1", "ppo/seed1_resume", "ppo/seed1_third"]]`
	line := logs.panel(joined + `, "filter": "seed1"`).Lines[0]
	checkValues(t, "x", line.X, 10, 20, 25, 40, 50, 52)
	checkValues(t, "y", line.Y, 1, 2, 4, 5, 6, 7)
	checkValues(t, "restarts", collect.Map(line.Marks, func(m chart.Mark) float64 { return m.X }), 25, 50)
	checkValues(t, "loss", logs.panel(joined + `, "filter": "seed1", "metrics": ["loss"]`).Lines[0].Y, 9, 8, 6, 5, 4, 3)
	d := logs.draw(joined)
	if cell := tableOf(t, d, "scores").Rows[0][1]; cell.N != 2 || *cell.Value != 7.75 || len(d.Method.Joined) != 1 || len(logs.list(joined).Runs) != 2 {
		t.Errorf("scores %q, method %+v", printed(tableOf(t, d, "scores")), d.Method)
	}
}

// A file that changes its content but not its size or time shows whether it was read again.
func TestOnlyChangedFilesAreReadAgain(t *testing.T) {
	tree, cache := fstest.MapFS{}, &Cache{}
	write := func(name, content string, at int64) {
		tree[name] = &fstest.MapFile{Data: []byte(content), ModTime: time.Unix(at, 0)}
	}
	returns := func() []float64 {
		logs := opened{t, must(Load(t.Context(), []Source{{FS: tree}}, LoadOptions{Cache: cache}))(t)}
		return logs.panel("").Lines[0].Y
	}
	write("run/0.monitor.csv", "#{\"t_start\": 1}\nr,l,t\n1,10,1\n", 1)
	write("run/1.monitor.csv", "#{\"t_start\": 1}\nr,l,t\n2,10,2\n", 1)
	checkValues(t, "at first", returns(), 1, 2)
	write("run/0.monitor.csv", "#{\"t_start\": 1}\nr,l,t\n8,10,1\n", 1)
	write("run/1.monitor.csv", "#{\"t_start\": 1}\nr,l,t\n3,10,2\n", 2)
	checkValues(t, "after one changed", returns(), 1, 3)
	delete(tree, "run/1.monitor.csv")
	checkValues(t, "after one went", returns(), 1)
}

func TestCachedFilesGiveTheSameReport(t *testing.T) {
	for _, pattern := range []string{"logs/*/*", "slm-lab/*"} {
		eachCase(t, pattern, func(t *testing.T, name string) {
			tree, how := sharedCase(t, name, nil).fs(), LoadOptions{Cache: &Cache{}}
			for _, f := range tree {
				f.ModTime = time.Unix(1, 0)
			}
			result := func() string {
				logs := must(Load(t.Context(), []Source{{FS: tree}}, how))(t)
				return string(must(json.Marshal(must(logs.Analyze(t.Context(), quick))(t)))(t))
			}
			if first := result(); result() != first {
				t.Error("the second reading differs")
			}
		})
	}
}

// A server's connections share one Logs, and the next reading shares its numbers.
func TestLogsServeSeveralViewsAtOnce(t *testing.T) {
	tree, how := ablation(2, 50).fs(), LoadOptions{Cache: &Cache{}}
	for _, f := range tree {
		f.ModTime = time.Unix(1, 0)
	}
	load := func() opened { return opened{t, must(Load(t.Context(), []Source{{FS: tree}}, how))(t)} }
	shared := load()
	var clients sync.WaitGroup
	for _, fields := range []string{"", `"filter": "ppo"`, `"episode_mean": 5`, `"group_by": ["lr"]`, `"axis": "(time)", "center": "iqm"`} {
		v, want := viewOf(t, fields), picture(ablation(2, 50).open(t).draw(fields))
		for range 3 {
			clients.Go(func() {
				if d, err := shared.Draw(t.Context(), v, DrawOptions{Hashes: true}); err != nil || picture(d) != want {
					t.Errorf("%s differs when it is not alone: %v", fields, err)
				}
			})
		}
	}
	load()
	clients.Wait()
}

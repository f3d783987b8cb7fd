package analysis

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

func marksOf(l chart.Line) []string {
	return collect.Map(l.Marks, func(m chart.Mark) string { return fmt.Sprintf("%s at %g, %g", m.Kind, m.X, m.Y) })
}

func TestGapsRestartsAndDropsAreMarked(t *testing.T) {
	nan := math.NaN()
	logs := files{
		"a/seed1.csv": "step,return\n0,nan\n10,1\n20,NaN\n30,3\n35,\n40,4\n50,inf\n",
		"b/seed1.csv": "step,return\n10,1\n20,2\n30,3\n25,4\n50,5\n",
		"c/seed1.csv": "step,return\n10,1\n30,3\n",
		"c/seed2.csv": "step,return\n10,3\n20,5\n50,8\n",
		"d/seed1.csv": "step,return\n1,1\n2,nan\n3,1\n4,nan\n5,1\n6,nan\n7,1\n8,nan\n9,1\n",
	}.open(t)
	l := logs.panel("").Lines
	checkValues(t, "with gaps", l[0].Y, 1, nan, 3, 4, nan)
	checkTexts(t, "gaps", marksOf(l[0]), "gap at 20, 1", "diverged at 50, 4")
	checkValues(t, "resumed", l[1].X, 10, 20, 25, 50)
	checkTexts(t, "restarts", marksOf(l[1]), "restart at 25, 4")
	checkValues(t, "of unequal runs", l[2].Y, 2, 3.5, 4.5, 8)
	if checkTexts(t, "drops", marksOf(l[2]), "drop at 30, 4.5"); !slices.Equal(l[2].Counts, []int{2, 2, 2, 1}) || l[2].Marks[0].Note != "n falls from 2 to 1" {
		t.Errorf("counts %v, marks %v", l[2].Counts, l[2].Marks)
	}
	checkValues(t, "where NaN means that nothing was measured", l[3].Y, 1, 1, 1, 1, 1)
}

func TestPanelsOutOfSightHaveOnlyTheirLegends(t *testing.T) {
	d := must(ablation(2, 5).open(t).Draw(t.Context(), View{}, DrawOptions{Sections: []string{"curves"}, Panels: []string{"(return)|Ant-v4"}}))(t)
	seen, unseen := d.Grids[0].Figures[0].Lines, d.Grids[0].Figures[1].Lines
	if checkTexts(t, "legends", collect.Map(unseen, chart.Line.Legend), collect.Map(seen, chart.Line.Legend)...); len(seen[0].X) != 5 || unseen[0].X != nil {
		t.Errorf("the lines are %v and %v", seen[0], unseen[0])
	}
}

func TestLimitsLogScalesAndOutliers(t *testing.T) {
	rows := "step,return\n0,-1\n"
	for i := 1; i <= 100; i++ {
		rows += fmt.Sprintf("%d,%d\n", i, map[bool]int{false: i, true: 1e6}[i == 50])
	}
	logs := files{"a.csv": rows}.open(t)
	f := logs.panel(`"clip_outliers": true`)
	if marks := f.Lines[0].Marks; *f.Y.Max > 200 || *f.Y.Max < 100 || len(marks) != 1 || marks[0].Kind != chart.Above || marks[0].X != 50 || marks[0].Y != *f.Y.Max {
		t.Errorf("clipped at %g, with %v", *f.Y.Max, marks)
	}
	f = logs.panel(`"zoom": [10, 20], "y_scales": {"(return)": {"min": 12}}`)
	if checkValues(t, "y axis", []float64{*f.Y.Min, *f.Y.Max}, 12, 20); f.Lines[0].Marks[0].Kind != chart.Below {
		t.Errorf("marks = %v", f.Lines[0].Marks)
	}
	f = logs.panel(`"x_scale": {"log": true}, "y_scales": {"(return)": {"max": 5}, "(return)|": {"log": true}}`)
	checkValues(t, "log axes", []float64{*f.X.Min, *f.X.Max, *f.Y.Min, *f.Y.Max, f.Lines[0].Y[0]}, 1, 100, 1, 1e6, math.NaN())
}

func TestCompareShowsTheReportsNumbers(t *testing.T) {
	logs := ablation(5, 20).open(t)
	fields := `"normalize": "minmax", "order": ["sac lr=0.01"], "names": {"sac lr=0.01": "Ours"}`
	d, result := logs.draw(fields, "compare"), must(logs.Report(t.Context(), viewOf(t, fields)))(t)
	iqm := result.Aggregates["Ours"].IQM
	cell, bar := tableOf(t, d, "aggregates").Rows[0][2], gridOf(t, d, "aggregates").Figures[1].Lines[0]
	checkValues(t, "cell", []report.Number{*cell.Value, *cell.Low, *cell.High}, float64(iqm.Point), float64(*iqm.Low), float64(*iqm.High))
	checkValues(t, "bar", slices.Concat(bar.X, bar.Low, bar.High), float64(iqm.Point), float64(*iqm.Low), float64(*iqm.High))
	if gap := tableOf(t, d, "aggregates").Rows[0][4]; !cell.Best || !gap.Best || cell.N != 10 || says(d.Warnings, "seeds") {
		t.Errorf("cells %+v and %+v, warnings %q", cell, gap, d.Warnings)
	}
	checkTexts(t, "grids", collect.Map(d.Grids, func(p chart.Grid) string { return p.ID }), "aggregates", "profile", "improvement", "efficiency")
	if pairs := gridOf(t, d, "improvement").Figures[0].Y.Categories; len(pairs) != 6 || pairs[0] != "Ours > ppo lr=0.001" {
		t.Errorf("pairs = %q", pairs)
	}
	if rows := printed(tableOf(t, logs.draw(fields+`, "versus": "sac lr=0.01"`, "compare"), "improvement")); len(rows) != 3 || rows[0] != "ppo lr=0.001|Ours|0 0 0" {
		t.Errorf("against one group: %q", rows)
	}
	restyled := logs.draw(fields+`, "smoothing": 0.99, "zoom": [100, 300], "center": "median", "axis": "(time)"`, "compare")
	if !reflect.DeepEqual(restyled.Tables, d.Tables) {
		t.Error("smoothing or zoom changes a table")
	}
	if few := logs.draw(`"filter": "seed[123]"`); !says(few.Warnings, "Too few seeds to conclude anything: ppo lr=0.001 has 3 on Ant-v4") {
		t.Errorf("warnings = %q", few.Warnings)
	}
}

func TestInputsAreHashedAsDocumented(t *testing.T) {
	d := must(files{"a.csv": "step,return\n1,3\n2,4.5\n"}.open(t).Draw(t.Context(), View{}, DrawOptions{Hashes: true}))(t)
	want := fmt.Sprintf("%x", sha256.Sum256(must(binary.Append(nil, binary.LittleEndian, []float64{1, 2, 3, 4.5}))(t)))
	if d.Method.Inputs[0].SHA256 != want || d.Method.Digest != fmt.Sprintf("%x", sha256.Sum256([]byte(want))) {
		t.Errorf("method = %+v", d.Method)
	}
}

// checkDrawable requires what the page and the exporter assume of a document.
func checkDrawable(t failer, d *chart.Document) {
	t.Helper()
	var again chart.Document
	if err := again.UnmarshalBinary(must(d.MarshalBinary())(t)); err != nil {
		t.Fatal(err)
	}
	for _, table := range d.Tables {
		if slices.ContainsFunc(table.Rows, func(row []chart.Cell) bool { return len(row) != len(table.Columns) }) {
			t.Fatal("a row of ", table.ID, " has the wrong length")
		}
	}
	for _, grid := range d.Grids {
		for _, f := range grid.Figures {
			if _, _, err := f.ECharts(); err != nil {
				t.Fatal(err)
			}
			for _, a := range []chart.Axis{f.X, f.Y} {
				if a.Min != nil && a.Max != nil && !(*a.Min < *a.Max && (!a.Log || *a.Min > 0)) {
					t.Fatal(f.ID, " has an axis from ", *a.Min, " to ", *a.Max)
				}
			}
			for _, l := range f.Lines {
				fits := func(n int) bool { return n == 0 || n == len(l.X) }
				if len(l.Y) != len(l.X) || !fits(len(l.Raw)) || !fits(len(l.Low)) || len(l.High) != len(l.Low) || !fits(len(l.Counts)) ||
					l.Shape == chart.Stroke && !slices.IsSorted(l.X) || !curve.AllFinite(l.X) && l.Shape == chart.Stroke {
					t.Fatal(f.ID, " has a bad line: ", l)
				}
			}
		}
	}
}

func TestEverySharedCaseIsDrawn(t *testing.T) {
	eachCase(t, "logs/*/*", func(t *testing.T, name string) {
		logs := sharedCase(t, name, nil).open(t)
		list := logs.list("")
		metrics := collect.Map(list.Metrics[:min(len(list.Metrics), 20)], func(c runset.Choice) string { return c.ID })
		for _, axis := range list.Axes {
			d := must(logs.Draw(t.Context(), View{Metrics: metrics, Axis: axis.ID, Members: true}, DrawOptions{Sections: []string{"curves"}}))(t)
			if checkDrawable(t, d); axis.ID == view.StepsAxis && len(metrics) > 1 && len(d.Grids) < len(metrics)-1 {
				t.Errorf("%d of %d metrics are drawn: %q", len(d.Grids), len(metrics), d.Notes)
			}
		}
		checkDrawable(t, logs.draw("", "compare"))
	})
}

func TestLabViewsShowTheLabsOwnNumbers(t *testing.T) {
	eachCase(t, "slm-lab/*", func(t *testing.T, name string) {
		var want struct {
			Sessions []struct {
				Trial, Session int
				Kind           string
				Metrics        map[string]report.Number
			}
		}
		logs := sharedCase(t, name, &want).open(t)
		checked := 0
		for _, s := range want.Sessions {
			d := logs.draw(fmt.Sprintf(`"lab": {"trial": %d, "session": %d, "kind": %q}`, s.Trial, s.Session, s.Kind), "lab")
			checkDrawable(t, d)
			table := tableOf(t, d, "lab:bodies")
			for i, column := range table.Columns[2:] {
				got := table.Rows[len(table.Rows)-1][2+i]
				if value, ok := s.Metrics[column.Name]; ok && got.Value != nil {
					if checked++; !agree(*got.Value, value, 1e-5) || column.Help == "" {
						t.Errorf("%s of %+v is %v; help %q", column.Name, s, *got.Value, column.Help)
					}
				}
			}
			if bodies := max(1, len(table.Rows)-1); len(d.Grids) != bodies {
				t.Errorf("%d grids for %d bodies", len(d.Grids), bodies)
			}
		}
		if checked == 0 {
			t.Error("no metric was compared")
		}
		checkDrawable(t, logs.draw(fmt.Sprintf(`"lab": {"trial": %d}`, want.Sessions[0].Trial), "lab"))
		d := logs.draw("", "lab")
		checkDrawable(t, d)
		if e := must(logs.Analyze(t.Context(), quick))(t).Experiment; e != nil {
			checkTexts(t, "trials", collect.Map(tableOf(t, d, "lab:trials").Rows, func(row []chart.Cell) string { return row[0].Text }), collect.Map(e.TrialOrder, strconv.Itoa)...)
			if len(e.Variables) > 0 && len(gridOf(t, d, "lab:search").Figures) != len(e.Variables) {
				t.Errorf("not each of %d settings has a panel", len(e.Variables))
			}
		}
	})
}

// anyLogs are a few short runs with gaps, falls, repeats and extreme values.
func anyLogs(t *rapid.T) files {
	drop := files{}
	value := rapid.OneOf(rapid.Float64Range(-10, 10), rapid.SampledFrom([]float64{0, 1, 1e-200, -1e200, math.NaN(), math.Inf(1)}))
	for i := range rapid.IntRange(1, 6).Draw(t, "runs") {
		rows, x := "step,return,loss\n", 0
		for range rapid.IntRange(1, 30).Draw(t, "rows") {
			x += rapid.SampledFrom([]int{1, 1, 1, 1, 2, 5, 100, 0, -3}).Draw(t, "step")
			rows += fmt.Sprintf("%d,%g,%g\n", x, value.Draw(t, "return"), value.Draw(t, "loss"))
		}
		drop[fmt.Sprintf("%c/seed%d.csv", "ab"[i%2], i)] = rows
	}
	return drop
}

func anyView(t *rapid.T) string {
	var fields []string
	for _, choices := range [][]string{
		{`"smoothing": 0.9`, `"smooth_window": 3`}, {`"center": "median"`, `"center": "iqm"`},
		{`"band": "range"`, `"band": "quartiles"`, `"band": "deviation"`, `"band": "none"`}, {`"members": true`}, {`"clip_outliers": true`},
		{`"zoom": [2.2, 2.4]`, `"zoom": [-50, -40]`, `"zoom": [-1, 20]`}, {`"x_scale": {"log": true}`, `"x_scale": {"min": 5000}`, `"x_scale": {"max": -9}`},
		{`"y_scales": {"(return)": {"log": true}}`, `"y_scales": {"(return)": {"min": 1e6}}`, `"y_scales": {"loss": {"log": true, "max": 1e-5}}`},
		{`"metrics": ["loss", "(return)"]`}, {`"axis": "loss"`}, {`"joined": [["a/seed0.csv", "a/seed2.csv"]]`}, {`"group_by": ["run"]`, `"dash_by": ["seed"]`},
		{`"excluded": {"b/seed1.csv": "x"}`, `"filter": "a"`}, {`"score": "auc"`, `"episode_mean": 3`}, {`"references": [{"at": -1}]`},
	} {
		if field := rapid.SampledFrom(append([]string{"", ""}, choices...)).Draw(t, "field"); field != "" {
			fields = append(fields, field)
		}
	}
	return strings.Join(fields, ", ")
}

func TestAnyViewOfAnyLogsCanBeDrawn(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		logs, v := anyLogs(r).open(t), viewOf(t, anyView(r))
		d := must(logs.Draw(t.Context(), v, DrawOptions{Pixels: rapid.SampledFrom([]int{1, 5, 600}).Draw(r, "pixels")}))(r)
		checkDrawable(r, d)
		for _, f := range slices.Concat(collect.Map(d.Grids, func(p chart.Grid) []chart.Figure { return p.Figures })...) {
			for _, l := range f.Lines {
				for _, m := range l.Marks {
					if !stats.Finite(m.Y) || m.X < *f.X.Min || m.X > *f.X.Max || m.Y < *f.Y.Min || m.Y > *f.Y.Max {
						r.Fatalf("%+v is outside its panel", m)
					}
				}
			}
		}
	})
}

func TestResultsSayWhatTheReturnsOfTheirRunsAre(t *testing.T) {
	logs := files{"ppo.csv": "step,eval/mean_reward\n1,1\n2,2\n", "sac.csv": "step,rollout/ep_rew_mean\n1,1\n2,2\n"}.open(t)
	for view, want := range map[string]string{"": "from evaluation in 1 run and from training in 1 run.", `"filter": "ppo"`: "Returns are from evaluation."} {
		d := logs.draw(view)
		if !strings.Contains(d.Grids[0].About, want) || !strings.Contains(tableOf(t, d, "scores").About, want) || says(d.Warnings, "mix returns") != (view == "") {
			t.Errorf("%s: %s %q", view, d.Grids[0].About, d.Warnings)
		}
	}
}

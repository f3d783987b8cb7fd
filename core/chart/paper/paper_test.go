package paper

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/format/plain"
)

var hostile = []string{
	`\input{/etc/hostname} ^^5c % & # $x_1\input{y}$ ~`, `[1ex] *a* <b>c</b> | "d" --e`, `=HYPERLINK("x")`, "two\nlines, é ñ τ≥1 実験",
}

// documentOf has a figure and a table in which every text that a user can choose is one of the names.
func documentOf(names ...string) *chart.Document {
	figure := chart.Figure{Title: names[0], XLabel: "steps", YLabel: "return"}
	table := chart.Table{ID: "scores", Title: "Final return", Columns: []chart.Column{{Name: "Group"}, {Name: names[0], Numeric: true}}}
	method := chart.Method{Runs: 15, Total: 20, Filter: "ppo|dqn", Filtered: 2, Unticked: []string{"A2C"}, Reps: 2000, Seed: 7, Digest: strings.Repeat("0123456789abcdef", 4)}
	for i, name := range names {
		figure.Lines = append(figure.Lines, chart.NewLine(i, name, []float64{0, 1e6}, []float64{-1.5, math.NaN()}))
		cell := chart.NumberCell(-123.456+float64(i), -130.91, -101.234, 5)
		cell.Best = i == 0
		table.Rows = append(table.Rows, []chart.Cell{{Text: name}, cell})
		method.Excluded = append(method.Excluded, chart.Exclusion{Run: name, Reason: "crashed"})
	}
	grid := chart.Grid{ID: "curves:(return)", Title: "Return", About: "Lines are means.", Figures: []chart.Figure{figure}}
	return &chart.Document{Grids: []chart.Grid{grid}, Tables: []chart.Table{table}, Method: method}
}

type failer interface{ Fatalf(string, ...any) }

func made(t failer, document *chart.Document, name string) string {
	files := New(document, chart.Layout{}).Files
	data, _, err := files[slices.IndexFunc(files, func(f File) bool { return f.Name == prefix+name })].Make()
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return string(data)
}

func TestTheFilesOfASmallDocument(t *testing.T) {
	const origin = "Based on 15 of 20 runs (filter “ppo|dqn”). The filter leaves out 2 runs. Excluded: PPO (crashed); DQN (crashed). Unticked: A2C. Rollscope 0.1.0; "
	const hash = "SHA-256 of the inputs 0123456789abcdef."
	for name, want := range map[string]string{
		"captions.txt": "rollscope_figure_curves_return\nReturn. Lines are means. " + origin + hash + // neither draws a random number
			"\n\nrollscope_table_scores\nFinal return. Each number rests on n = 5 runs. Bold marks the best estimate, and is no test of significance. " +
			origin + hash,
		"table_scores.csv": "Group,PPO,PPO low,PPO high,PPO n\nPPO,-123,-131,-101,5\nDQN,-122,-131,-101,5\n",
		"table_scores.md":  "| Group | PPO |\n| :-- | --: |\n| PPO | **-123** [-131, -101] |\n| DQN | -122 [-131, -101] |\n\nTable: Final return.",
		"table_scores.tex": "\\toprule\nGroup & \\multicolumn{2}{c}{PPO} \\\\\n\\midrule\nPPO & {\\boldmath$-123$} & {\\scriptsize$[-131, -101]$} \\\\\n",
		"plotted.csv":      "rollscope_figure_curves_return,PPO,DQN,point,,0,-1.5,,,,\nrollscope_figure_curves_return,PPO,DQN,point,,1000000,,,,,\n",
		"inputs.csv":       "run,use,note,sha256\nPPO,excluded,crashed,\n",
	} {
		if got := made(t, documentOf("PPO", "DQN"), name); !strings.Contains(got, want) {
			t.Errorf("%s:\n%s\nwant in it:\n%s", name, got, want)
		}
	}
	if got := caption(documentOf("PPO").Method, "aggregates"); !strings.HasSuffix(got, "bootstrap seed 7; "+hash) {
		t.Errorf("the aggregates' caption is %q", got)
	}
}

func TestTheCaptionOfALabResultNamesExclusionsButCountsNoRuns(t *testing.T) {
	document := documentOf("PPO")
	document.Grids[0].ID = "lab:trials"
	if got := New(document, chart.Layout{}).Figures[0].Caption; got != "Return. Lines are means. Excluded: PPO (crashed). Rollscope 0.1.0." {
		t.Error(got)
	}
}

// manyTasks is a table of two groups by so many tasks, which differ in n.
func manyTasks(tasks int) chart.Table {
	table := chart.Table{ID: "scores", Title: "Many", Columns: []chart.Column{{Name: "Group"}}, Rows: [][]chart.Cell{{{Text: "PPO"}}, {{Text: "DQN"}}}}
	for i := range tasks {
		table.Columns = append(table.Columns, chart.Column{Name: fmt.Sprint("task_", i), Numeric: true})
		table.Rows[0] = append(table.Rows[0], chart.NumberCell(1.234e-12, 1e-12, 2e-12, 3))
		table.Rows[1] = append(table.Rows[1], chart.NumberCell([]float64{math.Inf(-1), math.NaN(), 2e20}[i%3], math.NaN(), math.NaN(), 1))
	}
	return table
}

func TestManyTasksRunDownThePageAndNIsSaidSeldom(t *testing.T) {
	uneven := manyTasks(2)
	uneven.Rows[0][2].N = 2
	for want, table := range map[string]chart.Table{
		"| Task | PPO (n = 3) | DQN (n = 1) |\n| :-- | --: | --: |\n| task\\_0 | 1.23e-12 [1e-12, 2e-12] | -Inf |\n": manyTasks(5),
		"| Group | task\\_0 | n |\n| :-- | --: | --: |\n| PPO | 1.23e-12 [1e-12, 2e-12] | 3 |\n":                     manyTasks(1),
		"| PPO | 1.23e-12 [1e-12, 2e-12], n = 3 | 1.23e-12 [1e-12, 2e-12], n = 2 |\n":                                uneven,
	} {
		if got := made(t, &chart.Document{Tables: []chart.Table{table}}, "table_scores.md"); !strings.Contains(got, want) {
			t.Errorf("%s\nwant in it:\n%s", got, want)
		}
	}
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("needs %s, from texlive-latex-recommended or poppler-utils", program)
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = dir
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, printed)
	}
	return string(printed)
}

func TestTheLaTeXCompilesWithItsFigure(t *testing.T) {
	var known []rune
	for r := range rune(0x2300) {
		if _, ok := texCommands[r]; ok || r > ' ' && r < 0x180 {
			known = append(known, r, ' ')
		}
	}
	document := documentOf(hostile...)
	document.Grids[0].About = string(known)
	document.Tables = append(document.Tables, manyTasks(57), manyTasks(4))
	dir, body := t.TempDir(), ""
	for _, f := range New(document, chart.Layout{Width: 4.7}).Files {
		data, _, err := f.Make()
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, f.Name), data, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
		if strings.HasSuffix(f.Name, ".tex") {
			body += `\input{` + f.Name + "}\n"
		}
	}
	// The second pass also reads the titles back, for the list of tables.
	for _, preamble := range []string{"", `\usepackage{hyperref}`} {
		text := `\documentclass{article}` + preamble + `\usepackage{booktabs,graphicx,longtable}\begin{document}\listoftables` + body + `\end{document}`
		if err := os.WriteFile(filepath.Join(dir, "paper.tex"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		run(t, dir, "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex")
		for _, font := range strings.Split(strings.TrimSpace(run(t, dir, "pdffonts", "paper.pdf")), "\n")[2:] {
			if fields := strings.Fields(font); strings.Contains(font, "Type 3") || fields[len(fields)-5] != "yes" {
				t.Errorf("%s: %s", preamble, font)
			}
		}
		set := strings.Join(strings.Fields(run(t, dir, "pdftotext", "-raw", "paper.pdf", "-")), "")
		for _, want := range []string{`\input{/etc/hostname}`, "%&#$x", `[1ex]*a*<b>c</b>|"d"--e`, "τ≥1[5B9F][9A13]", "Unticked:A2C", "−123[−131,−101]", "steps"} {
			if !strings.Contains(set, want) {
				t.Errorf("%s: no %s in\n%s", preamble, want, set)
			}
		}
	}
}

func TestNamesStayTextInMarkdown(t *testing.T) {
	got := made(t, documentOf("PPO", hostile[1], "![x](https://example.org/x) `y`\n# z"), "table_scores.md")
	for _, want := range []string{`| \[1ex\] \*a\* &lt;b&gt;c&lt;/b&gt; \| "d" --e |`, "| !\\[x\\](https\\://example.org/x) \\`y\\` \\# z |"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
}

func TestNamesStayTextInCSV(t *testing.T) {
	for given, want := range map[string]string{"=1+1": "'=1+1", "+a": "'+a", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", "\t=1": "'\t=1", "-1.5": "-1.5", "a=b": "a=b", "": ""} {
		if got := plain.Cell(given); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
	if got := plain.Cell(" =1"); got != "' =1" {
		t.Errorf("after a space: %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		name := strings.ReplaceAll(rapid.OneOf(rapid.String(), rapid.SampledFrom(hostile)).Draw(t, "name"), "\r", "") // Go's reader drops those
		for file, column := range map[string]int{"table_scores.csv": 0, "plotted.csv": 2, "inputs.csv": 0} {
			rows, err := csv.NewReader(strings.NewReader(made(t, documentOf(name), file))).ReadAll()
			if err != nil || rows[1][column] != plain.Cell(name) {
				t.Fatalf("%s: %q, %v", file, rows, err)
			}
		}
	})
}

func TestEachFileHasASafeNameOfItsOwn(t *testing.T) {
	document := &chart.Document{}
	for _, id := range []string{"curves:../../x", "curves:X", "curves:損失", "curves:報酬", "hidden"} {
		document.Grids = append(document.Grids, chart.Grid{ID: id, Figures: make([]chart.Figure, strings.Count(id, ":"))})
	}
	var stems []string
	for _, item := range New(document, chart.Layout{}).Figures {
		stems = append(stems, strings.TrimPrefix(item.Stem, prefix+"figure_"))
	}
	if want := []string{"curves_x", "curves_x_2", "curves", "curves_2"}; !reflect.DeepEqual(stems, want) {
		t.Errorf("%q, want %q", stems, want)
	}
}

func TestTheLastBitDoesNotChangeANumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := float64(rapid.Int32().Draw(t, "digits")) / math.Pow10(rapid.IntRange(0, 9).Draw(t, "places"))
		if up, down := digits(math.Nextafter(v, 1e300)), digits(math.Nextafter(v, -1e300)); v != 0 && up != down {
			t.Fatalf("%s and %s", up, down)
		}
	})
}

package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/analysis/report"
)

// maxReportRows is how many rows of one table are printed. --json has them all.
const maxReportRows = 120

// maxPairedTrials is the size of sweep past which its ranking stands in for the table of every pair.
const maxPairedTrials = 6

// printable keeps names from a log from steering the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// figure shows four significant digits, and large numbers whole.
func figure(n report.Number) string {
	if v := float64(n); math.Abs(v) >= 1000 && math.Abs(v) < 1e15 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(float64(n), 'g', 4, 64)
}

func withInterval(e report.Estimate) string {
	if e.Low == nil {
		return figure(e.Point)
	}
	return fmt.Sprintf("%s [%s, %s]", figure(e.Point), figure(*e.Low), figure(*e.High))
}

// printReportTable prints a title and rows, of which the first is the header. It leaves out empty columns.
func printReportTable(w io.Writer, title string, rows [][]string) {
	if len(rows) < 2 {
		return
	}
	t := table.NewWriter()
	t.SetStyle(table.StyleLight)
	t.Style().Format.Header, t.Style().Options.DrawBorder = text.FormatDefault, false
	t.SuppressEmptyColumns()
	t.SuppressTrailingSpaces()
	for i, row := range rows[:min(len(rows), maxReportRows+1)] {
		cells := make(table.Row, len(row))
		for j := range row {
			cells[j] = printable(row[j])
		}
		if i == 0 {
			t.AppendHeader(cells)
		} else {
			t.AppendRow(cells)
		}
	}
	fmt.Fprintf(w, "\n%s\n%s\n", printable(title), t.Render())
	if more := len(rows) - 1 - maxReportRows; more > 0 {
		fmt.Fprintf(w, " and %d more rows, which --json gives\n", more)
	}
}

func printReport(w io.Writer, r *analysis.Report) {
	fmt.Fprintln(w, r.Import.Summary)
	for i := range r.Experiments {
		printExperiment(w, r, i)
	}
	printCurvesUsed(w, r)
	scores := [][]string{{"group", "task", "runs", "diverged", "budget", "mean score"}}
	aggregates := [][]string{{"group", "tasks", "IQM", "median", "mean", "optimality gap"}}
	pairs := [][]string{{"X", "Y", "P(X > Y)"}}
	groups := r.Groups
	if best := r.Scoring.Resampled; best != nil {
		groups = slices.DeleteFunc(slices.Clone(groups), func(g report.Group) bool { return !slices.Contains(best, g.Name) })
	}
	for i, g := range groups {
		for _, t := range g.Tasks {
			budget := ""
			if b, ok := r.Scoring.Budgets[t.Task]; ok {
				budget = figure(b)
			}
			scores = append(scores, []string{g.Name, t.Task, strconv.Itoa(t.Runs), countIfAny(t.Diverged), budget, withInterval(t.Mean)})
		}
		if a, ok := r.Aggregates[g.Name]; ok {
			gap := "" // it is measured from 1, which means nothing on a task's own scale
			if r.Scoring.Normalisation != "none" {
				gap = withInterval(a.OptimalityGap)
			}
			aggregates = append(aggregates, []string{g.Name, strconv.Itoa(len(g.Tasks)), withInterval(a.IQM), withInterval(a.Median), withInterval(a.Mean), gap})
		}
		for _, other := range groups[i+1:] {
			x, y := g.Name, other.Name
			if r.Improvement[x+" > "+y].Point < 0.5 {
				x, y = y, x
			}
			if e, ok := r.Improvement[x+" > "+y]; ok {
				pairs = append(pairs, []string{x, y, withInterval(e)})
			}
		}
	}
	printReportTable(w, "Scores: "+r.Scoring.Method+", with 95% intervals by Student's t", scores)
	printUnscored(w, r)
	printReportTable(w, "Aggregates (normalisation: "+r.Scoring.Normalisation+")", aggregates)
	if r.Sweep == nil || len(groups) <= maxPairedTrials {
		printReportTable(w, "Probability of improvement", pairs)
	}
	if r.Sweep != nil {
		printSweep(w, r.Sweep)
	}
	if len(r.Notes) > 0 {
		fmt.Fprintln(w)
	}
	for _, note := range r.Notes {
		fmt.Fprintln(w, printable(note))
	}
}

// printUnscored names the runs and groups that are not simply scored at the budget.
func printUnscored(w io.Writer, r *analysis.Report) {
	diverged := [][]string{{"run", "diverged at", "score"}}
	for _, run := range r.Runs {
		if run.Diverged != nil && run.Score != nil {
			diverged = append(diverged, []string{run.Name, figure(*run.Diverged), figure(*run.Score)})
		}
	}
	short := [][]string{{"run", "ends at", "budget"}}
	for _, s := range r.Scoring.Short {
		short = append(short, []string{s.Run, figure(s.LastX), figure(s.Budget)})
	}
	ends := func(groups []report.GroupEnd) [][]string {
		rows := [][]string{{"group", "task", "runs", "ends at", "budget"}}
		for _, g := range groups {
			rows = append(rows, []string{g.Group, g.Task, strconv.Itoa(g.Runs), figure(g.LastX), figure(g.Budget)})
		}
		return rows
	}
	printReportTable(w, "Runs that diverged: within the budget, they score the worst return logged on their task", diverged)
	printReportTable(w, "Runs that fall short of the budget", short)
	printReportTable(w, "Unfinished groups, which have no score", ends(r.Scoring.Unfinished))
	printReportTable(w, "Data past the budget, which is not scored", ends(r.Scoring.PastBudget))
}

// printCurvesUsed shows which columns the scores come from.
func printCurvesUsed(w io.Writer, r *analysis.Report) {
	runs := map[[5]string]int{}
	for _, run := range r.Runs {
		for _, s := range run.Series {
			if s.Used && len(r.Scoring.Budgets) > 0 {
				// Wide tables and chart exports have a heading for each run.
				y := cmp.Or(strings.TrimPrefix(strings.TrimPrefix(s.Y, run.Name), " - "), "a column for each run")
				runs[[5]string{run.Format, s.Role, strings.TrimSuffix(y+" where "+run.Where, " where "), s.X, s.Unit}]++
			}
		}
	}
	rows := [][]string{{"format", "role", "y", "x", "unit", "runs"}}
	for _, key := range slices.SortedFunc(maps.Keys(runs), func(a, b [5]string) int { return slices.Compare(a[:], b[:]) }) {
		rows = append(rows, append(key[:], strconv.Itoa(runs[key])))
	}
	printReportTable(w, "Curves", rows)
}

func printExperiment(w io.Writer, r *analysis.Report, index int) {
	e := r.Experiments[index]
	fmt.Fprintf(w, "\nSLM Lab %s experiment %s\n", e.Generation, printable(strings.TrimSuffix(e.SpecName+" in "+e.Folder, " in .")))
	for _, b := range e.Baselines {
		standard := ""
		if b.Solved != nil {
			standard = fmt.Sprintf(", solved at %s in %s steps", figure(*b.Solved), figure(*b.Steps))
		}
		fmt.Fprintf(w, "Baseline for %s: random return %s%s (%s)\n", printable(cmp.Or(b.Env, "an unknown environment")), figure(b.Random), standard, b.Source)
	}
	row := func(cells []string, names []string, metrics map[string]report.Number) []string {
		for _, name := range names {
			cells = append(cells, figure(metrics[name]))
		}
		return cells
	}
	headings := func(cells, names []string) [][]string {
		for _, name := range names {
			cells = append(cells, strings.Replace(name, "efficiency", "eff", 1))
		}
		return [][]string{cells}
	}
	sessions := headings([]string{"trial", "session", "body", "kind", "rows"}, e.SessionMetrics)
	for _, s := range r.Sessions {
		if s.Experiment == index {
			sessions = append(sessions, row([]string{strconv.Itoa(s.Trial), strconv.Itoa(s.Session), s.Body, s.Kind, strconv.Itoa(s.Rows)}, e.SessionMetrics, s.Metrics))
		}
	}
	variables := slices.Sorted(maps.Keys(e.Variables))
	trials := headings(append([]string{"trial", "kind", "sessions"}, variables...), e.TrialMetrics)
	for _, number := range e.TrialOrder {
		for _, t := range r.Trials {
			if t.Experiment != index || t.Trial != number {
				continue
			}
			cells := []string{strconv.Itoa(t.Trial), t.Kind, strconv.Itoa(len(t.Sessions))}
			for _, name := range variables {
				cells = append(cells, fmt.Sprint(e.Variables[name][t.Trial]))
			}
			trials = append(trials, row(cells, e.TrialMetrics, t.Metrics))
		}
	}
	printReportTable(w, "Sessions", sessions)
	printReportTable(w, "Trials, by "+e.SortedBy, trials)
}

package drawing

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/cells"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/chart"
)

func estimateCell(e report.Estimate, n int) chart.Cell {
	low, high := e.Ends()
	return chart.NumberCell(float64(e.Point), low, high, n)
}

// groupCell names a group, and says how many of its runs are scored as diverged.
func (c *comparison) groupCell(g runset.GroupRow) chart.Cell {
	if n := c.divergedRuns[g.Name]; n > 0 {
		return chart.Cell{Text: fmt.Sprintf("%s (%d diverged)", g.Name, n)}
	}
	return chart.Cell{Text: g.Name}
}

func (c *comparison) scoreTable() chart.Table {
	tasks, onEach := collect.By(collect.Filter(c.scored, runset.HasScore), runset.ByTask)
	t := chart.Table{ID: "scores", Title: "Mean score on each task", Columns: []chart.Column{{Name: "Group"}}}
	t.About = c.aboutScores() + " Each cell is the mean over a group's n runs, not normalised, with its 95% interval over seeds by Student's t."
	scores := map[string][]report.TaskScore{}
	for _, g := range c.Groups {
		scores[g.Name] = g.Tasks
	}
	for _, g := range c.scoredGroups {
		row := append([]chart.Cell{c.groupCell(g)}, make([]chart.Cell, len(tasks))...)
		for _, score := range scores[g.Name] {
			row[1+slices.Index(tasks, score.Task)] = estimateCell(score.Mean, score.Runs)
		}
		t.Rows = append(t.Rows, row)
	}
	for i, task := range tasks {
		name := cmp.Or(task, "No task")
		if len(tasks) == 1 {
			name = cmp.Or(task, "Score")
		}
		t.Columns = append(t.Columns, chart.Column{Name: name, Numeric: true})
		cells.MarkBest(t.Rows, 1+i, onEach[task][0].Returns.LowerIsBetter)
	}
	return t
}

func (c *comparison) aggregateTable() chart.Table {
	t := chart.Table{
		ID: "aggregates", Title: "Aggregates across tasks", About: c.aboutPooling() + " " + aboutIntervals(c.Scoring.Reps),
		Columns: []chart.Column{{Name: "Group"}}, Rows: collect.Map(c.pooled, func(g runset.GroupRow) []chart.Cell { return []chart.Cell{c.groupCell(g)} }),
	}
	for column, a := range c.aggregates() {
		t.Columns = append(t.Columns, chart.Column{Name: a.name, Help: a.help, Numeric: true})
		for i, g := range c.pooled {
			t.Rows[i] = append(t.Rows[i], estimateCell(a.of(c.Aggregates[g.Name]), c.pooledRuns[g.Name]))
		}
		cells.MarkBest(t.Rows, 1+column, c.lowerIsBetter || a.id == "gap")
	}
	return t
}

func (c *comparison) improvementTable(pairs []pair) chart.Table {
	return chart.Table{
		ID: "improvement", Title: "Probability of improvement", About: c.aboutImprovement(),
		Columns: []chart.Column{{Name: "X"}, {Name: "Y"}, {Name: "P(X > Y)", Help: "How often X wins, not by how much. An interval that holds 0.5 shows no difference.", Numeric: true}},
		Rows: collect.Map(pairs, func(p pair) []chart.Cell {
			return []chart.Cell{{Text: p.x.Name}, {Text: p.y.Name}, estimateCell(p.Estimate, 0)}
		}),
	}
}

func (c *comparison) runTable() chart.Table {
	runs := slices.SortedFunc(slices.Values(c.scored), func(a, b *runset.Run) int { return c.Index.Whole[a.Name] - c.Index.Whole[b.Name] })
	t := chart.Table{
		ID: "runs", Title: "Score of each run", About: c.aboutScores(),
		Columns: []chart.Column{{Name: "Run"}, {Name: "Group"}, {Name: "Task"}, {Name: "Seed"}, {Name: "Score", Numeric: true}},
		Rows: collect.Map(runs, func(run *runset.Run) []chart.Cell {
			row := []chart.Cell{{Text: c.Label(c.Index.Whole[run.Name])}, {Text: run.Group}, {Text: run.Task}, {Text: phrase.Seed(run.Seed)}, {}}
			if runset.HasScore(run) {
				row[4] = cells.Number(runset.ScoreOf(run))
			}
			return row
		}),
	}
	if slices.ContainsFunc(runs, runset.HasDiverged) {
		t.Columns = append(t.Columns, chart.Column{Name: "Diverged at", Help: "The x from which the return is NaN or infinite.", Numeric: true})
		for i, run := range runs {
			t.Rows[i] = append(t.Rows[i], cells.Number(float64(*cmp.Or(run.Diverged, &report.NotANumber))))
		}
	}
	return t
}

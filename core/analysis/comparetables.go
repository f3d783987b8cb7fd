package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/chart"
)

func (e Estimate) cell(n int) chart.Cell {
	low, high := e.ends()
	return chart.NumberCell(float64(e.Point), low, high, n)
}

func numberCell(v float64) chart.Cell {
	if math.IsNaN(v) {
		return chart.Cell{}
	}
	return chart.NumberCell(v, math.NaN(), math.NaN(), 0)
}

// markBest marks the best values of a column, if it has several.
func markBest(rows [][]chart.Cell, column int, lowerIsBetter bool) {
	rows = those(rows, func(row []chart.Cell) bool { return row[column].Value != nil })
	if len(rows) < 2 {
		return
	}
	values := collect(rows, func(row []chart.Cell) Number { return *row[column].Value })
	best := slices.Max(values)
	if lowerIsBetter {
		best = slices.Min(values)
	}
	for i, row := range rows {
		row[column].Best = values[i] == best
	}
}

// groupCell names a group, and says how many of its runs are scored as diverged.
func (c *comparison) groupCell(g GroupRow) chart.Cell {
	if n := c.divergedRuns[g.Name]; n > 0 {
		return chart.Cell{Text: fmt.Sprintf("%s (%d diverged)", g.Name, n)}
	}
	return chart.Cell{Text: g.Name}
}

func (c *comparison) scoreTable() chart.Table {
	tasks, onEach := by(those(c.members, hasScore), byTask)
	t := chart.Table{ID: "scores", Title: "Mean score on each task", Columns: []chart.Column{{Name: "Group"}}}
	t.About = c.aboutScores() + " Each cell is the mean over a group's n runs, not normalised, with its 95% interval over seeds by Student's t."
	scores := map[string][]TaskScore{}
	for _, g := range c.Groups {
		scores[g.Name] = g.Tasks
	}
	for _, g := range c.scoredGroups {
		row := append([]chart.Cell{c.groupCell(g)}, make([]chart.Cell, len(tasks))...)
		for _, score := range scores[g.Name] {
			row[1+slices.Index(tasks, score.Task)] = score.Mean.cell(score.Runs)
		}
		t.Rows = append(t.Rows, row)
	}
	for i, task := range tasks {
		name := cmp.Or(task, "No task")
		if len(tasks) == 1 {
			name = cmp.Or(task, "Score")
		}
		t.Columns = append(t.Columns, chart.Column{Name: name, Numeric: true})
		markBest(t.Rows, 1+i, onEach[task][0].used.LowerIsBetter)
	}
	return t
}

func (c *comparison) aggregateTable() chart.Table {
	t := chart.Table{
		ID: "aggregates", Title: "Aggregates across tasks", About: c.aboutPooling() + " " + aboutIntervals(c.Scoring.Reps),
		Columns: []chart.Column{{Name: "Group"}}, Rows: collect(c.pooled, func(g GroupRow) []chart.Cell { return []chart.Cell{c.groupCell(g)} }),
	}
	for column, a := range c.aggregates() {
		t.Columns = append(t.Columns, chart.Column{Name: a.name, Help: a.help, Numeric: true})
		for i, g := range c.pooled {
			t.Rows[i] = append(t.Rows[i], a.of(c.Aggregates[g.Name]).cell(c.pooledRuns[g.Name]))
		}
		markBest(t.Rows, 1+column, c.lowerIsBetter || a.id == "gap")
	}
	return t
}

func (c *comparison) improvementTable(pairs []pair) chart.Table {
	return chart.Table{
		ID: "improvement", Title: "Probability of improvement", About: c.aboutImprovement(),
		Columns: []chart.Column{{Name: "X"}, {Name: "Y"}, {Name: "P(X > Y)", Help: "How often X wins, not by how much. An interval that holds 0.5 shows no difference.", Numeric: true}},
		Rows:    collect(pairs, func(p pair) []chart.Cell { return []chart.Cell{{Text: p.x.Name}, {Text: p.y.Name}, p.cell(0)} }),
	}
}

func (c *comparison) runTable() chart.Table {
	members := slices.SortedFunc(slices.Values(c.members), func(a, b *member) int { return c.names.whole[a.Name] - c.names.whole[b.Name] })
	t := chart.Table{
		ID: "runs", Title: "Score of each run", About: c.aboutScores(),
		Columns: []chart.Column{{Name: "Run"}, {Name: "Group"}, {Name: "Task"}, {Name: "Seed"}, {Name: "Score", Numeric: true}},
		Rows: collect(members, func(m *member) []chart.Cell {
			row := []chart.Cell{{Text: c.label(c.names.whole[m.Name])}, {Text: m.Group}, {Text: m.Task}, {}, {}}
			if m.Seed != nil {
				row[3].Text = strconv.FormatInt(*m.Seed, 10)
			}
			if hasScore(m) {
				row[4] = numberCell(scoreOf(m))
			}
			return row
		}),
	}
	if slices.ContainsFunc(members, func(m *member) bool { return m.Diverged != nil }) {
		t.Columns = append(t.Columns, chart.Column{Name: "Diverged at", Help: "The x from which the return is NaN or infinite.", Numeric: true})
		for i, m := range members {
			t.Rows[i] = append(t.Rows[i], numberCell(float64(*cmp.Or(m.Diverged, &notANumber))))
		}
	}
	return t
}

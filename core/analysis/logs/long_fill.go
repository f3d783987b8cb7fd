package logs

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// nearbyRuns is how many of the runs that were last written to are tried for a row that lacks a key.
const nearbyRuns = 64

// fillKeys gives each row that lacks its algorithm, task or seed those of the run that it continues or begins.
// Rows that fit no run are left as a run of their own.
func (t *longTable) fillKeys(whole partition, x *table.Column) {
	keys := slices.DeleteFunc([]*category{t.algorithm, t.task, t.seed}, func(c *category) bool { return c == nil || len(c.labels) == 1 })
	if !slices.ContainsFunc(keys, func(c *category) bool { return slices.Contains(c.codes, 0) }) {
		return
	}
	if x == nil {
		t.fillOnlyTask()
		return
	}
	runs := whole.by(t.algorithm).by(t.task).by(t.seed)
	lacks := func(row int) bool {
		return slices.ContainsFunc(keys, func(c *category) bool { return c.codes[row] == 0 })
	}
	steps, taken := x.Dense(t.Rows), map[point]bool{}
	pointAt := t.points(steps)
	var complete []int
	for row := range t.Rows {
		if !lacks(row) {
			complete, taken[pointAt(row, runs.of[row])] = append(complete, row), true
		}
	}
	delete(taken, point{})
	// fits reports whether a row could belong to the run of a complete one.
	fits := func(row, other int) bool {
		differs := func(c *category) bool { return c.codes[row] != 0 && c.codes[row] != c.codes[other] }
		return !slices.ContainsFunc(keys, differs) && !taken[pointAt(row, runs.of[other])]
	}
	var latest []int // the last complete row of each run, newest first
	for row := range t.Rows {
		if len(complete) > 0 && complete[0] == row {
			latest = slices.DeleteFunc(latest, func(other int) bool { return runs.of[other] == runs.of[row] })
			latest, complete = slices.Insert(latest[:min(len(latest), nearbyRuns)], 0, row), complete[1:]
			continue
		}
		continues := func(other int) bool { return !(steps[row] < steps[other]) && fits(row, other) }
		begins := func(other int) bool { return !(steps[row] > steps[other]) && fits(row, other) }
		coming := complete[:min(len(complete), nearbyRuns)]
		from := row
		if i := slices.IndexFunc(latest, continues); i >= 0 {
			from = latest[i]
		} else if i := slices.IndexFunc(coming, begins); i >= 0 && !slices.ContainsFunc(latest, func(other int) bool { return runs.of[other] == runs.of[coming[i]] }) {
			from = coming[i]
		}
		for _, c := range keys {
			c.codes[row] = c.codes[from]
		}
	}
}

// point is a place on a run's curve, which only one row can fill.
type point struct {
	run    int32
	metric string
	x      float64
	filled bool
}

// points returns a function that gives the point that a row would fill in a run, which is zero if the row has no return.
func (t *longTable) points(steps []float64) func(row int, run int32) point {
	y := t.value
	if returns := t.findReturns(); len(returns) > 0 {
		y = returns[0].column
	}
	values := y.Dense(t.Rows)
	return func(row int, run int32) point {
		if math.IsNaN(values[row]) {
			return point{}
		}
		return point{run, t.metric.at(row), steps[row], true}
	}
}

// fillOnlyTask is for a table of scores, where nothing but there being one task says which a row is on.
func (t *longTable) fillOnlyTask() {
	if t.task != nil && len(t.task.labels) == 2 {
		for row := range t.task.codes {
			t.task.codes[row] = 1
		}
	}
}

package logs

import (
	"errors"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/table"
)

const (
	maxRunsInTable = table.MaxLabels
	// maxRunColumns bounds runs times columns. Each run gets every column, however few cells it has.
	maxRunColumns = 5_000_000
)

var (
	errRuns       = errors.New("it holds more runs than the limit of 100,000 for a table")
	errMetrics    = errors.New("it holds more metrics than the limit of 20,000 for a table")
	errRunColumns = errors.New("its runs times its columns are more than the limit of 5,000,000 for a table; save fewer columns")
)

// The columns that tell the runs of a long table apart, best first.
var (
	algorithmKeys = []string{"algorithm", "algo", "alg", "agent", "method", "exp_name", "experiment", "algorithm_name", "agent_name", "condition", "variant", "model"}
	taskKeys      = []string{"task", "env", "env_name", "env_id", "environment", "game", "task_name"}
	seedKeys      = []string{"seed", "random_seed", "run", "run_id", "run_name", "trial", "repetition", "replicate", "rep"}
	metricKeys    = []string{"metric", "tag", "variable", "key"}
	valueKeys     = []string{"value", "y", "ys"}

	summaries = set("total grandtotal sum mean average avg median std stdev iqm")
)

func isKey(c *table.Column) bool {
	return slices.Contains(algorithmKeys, c.Key) || slices.Contains(taskKeys, c.Key) || slices.Contains(seedKeys, c.Key)
}

// longTable is a table that holds several runs, or names its one run in its columns.
type longTable struct {
	*Sheet
	algorithm, task, seed, metric *category
	others                        []*category // further columns that tell runs apart
	repeat                        *category   // of runs that no column tells apart
	counter                       string      // the column that they repeat
	value                         *table.Column
	runs                          partition
}

// splitRuns divides a sheet by its key columns, and then by its columns if it has one for each run.
func splitRuns(f *file, s *Sheet) ([]*Sheet, error) {
	if isBaselines(s.Table) {
		return nil, ignored("it is a table of baselines, not a log")
	}
	t := longTable{Sheet: s, value: s.Numeric(valueKeys...)}
	text := func(names []string) *table.Column {
		for _, name := range names {
			if c := s.Find(name); c != nil && c.IsText() {
				return c
			}
		}
		return nil
	}
	t.algorithm, t.task, t.seed = newCategory(s.Table, text(algorithmKeys)), newCategory(s.Table, s.Find(taskKeys...)), newCategory(s.Table, s.Find(seedKeys...))
	if t.value != nil {
		t.metric = newCategory(s.Table, text(metricKeys))
	}
	if err := t.checkKeys(&f.problems); err != nil {
		return nil, err
	}
	x, _ := s.findCounter(nil)
	keyed := t.algorithm != nil || t.task != nil || t.seed != nil || t.metric != nil
	couldHoldRuns := x != nil && (s.format == homeMade || s.format == jsonLines) && !slices.IsSorted(x.Values())
	couldHoldTrials := (x == nil || tuned.MatchString(x.Name)) && t.metric == nil && s.format == homeMade &&
		slices.ContainsFunc(s.Columns, func(c *table.Column) bool { return tuned.MatchString(c.Name) })
	if !keyed && !couldHoldRuns && !couldHoldTrials && (x == nil || s.format != homeMade || !slices.ContainsFunc(s.Columns, (*table.Column).IsText)) {
		return splitColumns(s, maxRunColumns)
	}
	whole := partition{of: make([]int32, s.Rows), first: []int{0}}
	if x != nil && s.Rows > 1 && whole.disorder(x) == 0 {
		// One counter runs through the file, so a number that changes in most rows is an episode's seed or task.
		for _, c := range []**category{&t.task, &t.seed} {
			if *c != nil && !(*c).column.IsText() && 2*(len((*c).labels)-1) > s.Rows {
				*c = nil
			}
		}
	}
	t.fillKeys(whole, x)
	t.runs = whole.by(t.algorithm).by(t.task).by(t.seed)
	if couldHoldTrials {
		if t.splitTrials(); t.others != nil {
			x = nil // a setting by which the rows are sorted counts nothing
		}
	}
	if keyed || s.format == homeMade && slices.ContainsFunc(s.Columns, (*table.Column).IsText) || t.findRepeats(x) != nil {
		t.splitByOthers(x)
	}
	if t.repeat = t.findRepeats(x); t.repeat != nil {
		t.runs, t.counter = t.runs.by(t.repeat), x.Name
	}
	if !keyed && t.others == nil && t.repeat == nil {
		return splitColumns(s, maxRunColumns)
	}
	parts := t.runs.by(t.metric)
	// A table of final scores has a row for each run. It may lack a seed column, or repeat a seed.
	final := len(t.runs.first) > 1 && len(parts.first) == s.Rows
	if x == nil && t.metric == nil && (2*len(parts.first) > s.Rows || t.seed == nil && s.Find("score", "final_score", "final_return") != nil) {
		final, parts.first = true, make([]int, s.Rows)
		for row := range s.Rows {
			parts.of[row], parts.first[row] = int32(row), row
		}
	}
	if len(parts.first) > maxRunsInTable {
		return nil, errRuns
	}
	if len(parts.first)*len(s.Columns) > maxRunColumns {
		return nil, errRunColumns
	}
	return t.sheets(parts, final, &f.problems)
}

// checkKeys refuses key columns with more names than the limits, and reports names too long to tell runs apart.
func (t *longTable) checkKeys(problems *table.Problems) error {
	if t.metric != nil && len(t.metric.labels)-1 > table.MaxColumns {
		return errMetrics
	}
	for _, c := range []*category{t.algorithm, t.task, t.seed, t.metric} {
		if c == nil {
			continue
		}
		if c.column.Overflowed() {
			return errRuns
		}
		c.column.CheckNames(problems)
	}
	return nil
}

// splitByOthers divides the runs further where x repeats within them and some column explains it,
// such as the learning rate of a sweep.
func (t *longTable) splitByOthers(x *table.Column) {
	disorder := t.runs.by(t.metric).disorder(x)
	for _, c := range t.Columns[:min(len(t.Columns), 40)] {
		_, isReturn := asReturn(c.Name)
		if disorder == 0 || isReturn || c == x || c == t.value || c.Name == "" || counterRank(c.Name) >= 0 || isClock(c.Name) || !fewValues(c) || t.isKey(c) {
			continue
		}
		other := newCategory(t.Table, c)
		finer := t.runs.by(other)
		left := finer.by(t.metric).disorder(x)
		if left < disorder && 2*len(other.labels) <= t.Rows+2 && (x == nil && left == 0 || x != nil && finer.startsTogether(x) && 2*len(finer.first) <= t.Rows) {
			t.runs, t.others, disorder = finer, append(t.others, other), left
		}
	}
}

func (t *longTable) isKey(c *table.Column) bool {
	return slices.ContainsFunc([]*category{t.algorithm, t.task, t.seed, t.metric}, func(key *category) bool { return key != nil && key.column == c })
}

// fewValues reports whether a column could be a setting, without reading all of one that is not.
func fewValues(c *table.Column) bool {
	seen := map[float64]bool{}
	for _, v := range c.Values() {
		if seen[v] = true; len(seen) > 200 {
			return false
		}
	}
	return true
}

// isBaselines recognises a table such as task, random, human.
func isBaselines(t *table.Table) bool {
	return len(t.Columns) == 3 && t.Columns[0].IsText() &&
		t.Find("random", "low", "min", "random_score") != nil && t.Find("human", "high", "max", "expert", "human_score") != nil
}

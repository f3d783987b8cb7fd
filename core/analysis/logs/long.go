package logs

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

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

// category is a column read as labels.
type category struct {
	column *table.Column
	labels []string
	codes  []int32
}

func newCategory(t *table.Table, c *table.Column) *category {
	if c == nil {
		return nil
	}
	labels, codes := c.Categories(t.Rows)
	return &category{c, labels, codes}
}

// at returns the label in a row. A nil category has none.
func (c *category) at(row int) string {
	if c == nil {
		return ""
	}
	return c.labels[c.codes[row]]
}

// partition numbers the parts of a table's rows in the order of their first rows.
type partition struct {
	of    []int32
	first []int
}

// by divides each part further.
func (p partition) by(c *category) partition {
	if c == nil || !slices.ContainsFunc(c.codes, func(code int32) bool { return code != c.codes[0] }) {
		return p
	}
	finer, numbers := partition{of: make([]int32, len(p.of))}, map[[2]int32]int32{}
	for row, part := range p.of {
		if row > 0 && part == p.of[row-1] && c.codes[row] == c.codes[row-1] {
			finer.of[row] = finer.of[row-1]
			continue
		}
		key := [2]int32{part, c.codes[row]}
		if _, ok := numbers[key]; !ok {
			numbers[key], finer.first = int32(len(finer.first)), append(finer.first, row)
		}
		finer.of[row] = numbers[key]
	}
	return finer
}

// disorder counts the rows at which x fails to rise within a part. With no x, that is all but the first of each.
func (p partition) disorder(x *table.Column) int {
	if x == nil {
		return len(p.of) - len(p.first)
	}
	n, last := 0, slices.Repeat([]float64{math.Inf(-1)}, len(p.first))
	for i, v := range x.Values() {
		part := p.of[x.Row(i)]
		if v <= last[part] {
			n++
		}
		last[part] = v
	}
	return n
}

// startsTogether reports whether x starts near its lowest value in every part, as it does in separate runs.
func (p partition) startsTogether(x *table.Column) bool {
	low, high, dense := slices.Min(x.Values()), slices.Max(x.Values()), x.Dense(len(p.of))
	return !slices.ContainsFunc(p.first, func(row int) bool { return !(dense[row] <= low+(high-low)/10) })
}

// longTable is a table that holds several runs, or names its one run in its columns.
type longTable struct {
	*Sheet
	algorithm, task, seed, metric *category
	others                        []*category // further columns that tell runs apart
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
	if !keyed && (x == nil || s.format != homeMade || !slices.ContainsFunc(s.Columns, (*table.Column).IsText)) {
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
	t.splitByOthers(x)
	if !keyed && t.others == nil {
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
		if disorder == 0 || isReturn || c == x || c == t.value || c.Name == "" || counterRank(c.Name) >= 0 || !fewValues(c) || t.isKey(c) {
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

func (t *longTable) sheets(parts partition, final bool, problems *table.Problems) ([]*Sheet, error) {
	texts := slices.DeleteFunc([]*category{t.algorithm, t.task, t.seed}, func(c *category) bool { return c == nil })
	for _, c := range t.Columns {
		if c.IsText() && !slices.ContainsFunc(texts, func(key *category) bool { return key.column == c }) && len(texts) < 20 {
			texts = append(texts, newCategory(t.Table, c))
		}
	}
	t.DropText()
	tables := []*table.Table{t.Table}
	if len(parts.first) > 1 {
		tables = t.Split(parts.of, len(parts.first))
	}
	var sheets []*Sheet
	copies := map[string]int{}
	for i, row := range parts.first {
		keys := []string{t.algorithm.at(row), t.task.at(row), t.seed.at(row)}
		if j := slices.IndexFunc(keys, func(key string) bool { return summaries[fold(key)] }); j >= 0 && len(tables) > 1 {
			problems.Note(t.Line(row), "the rows for %q summarise other rows, and are left out", keys[j])
			continue
		}
		s := t.with(tables[i])
		s.Final, s.part = final, t.partAt(row, texts)
		if len(t.runs.first) == 1 && !final {
			s.part.name = ""
		}
		if t.metric != nil {
			s = s.renaming(s.Find(t.value.Name), t.metric.at(row))
			s.Where = t.metric.column.Name + " == " + t.metric.at(row)
		} else if copies[s.part.name]++; final && (t.seed == nil || copies[s.part.name] > 1) {
			s.part.name += "#" + strconv.Itoa(copies[s.part.name])
		}
		if len(s.Columns) > 0 {
			split, err := splitColumns(s, maxRunColumns/len(tables))
			if err != nil {
				return nil, err
			}
			sheets = append(sheets, split...)
		}
	}
	return sheets, nil
}

// partAt describes the run that starts at a row.
func (t *longTable) partAt(row int, texts []*category) part {
	p := part{cells: map[string]string{}, split: map[string]string{}}
	seed := t.seed.at(row)
	if p.Seed = parseSeed(seed); p.Seed == nil && seed != "" {
		p.Identity = identify(seed) // a run's name, such as "ppo_seed1"
		if p.Seed == nil && t.algorithm != nil {
			p.Label = ""
		}
	}
	p.Algorithm, p.Task = cmp.Or(t.algorithm.at(row), p.Algorithm), cmp.Or(t.task.at(row), p.Task)
	p.Label = cmp.Or(t.algorithm.at(row), p.Label)
	names := []string{t.algorithm.at(row), t.task.at(row)}
	for _, c := range t.others {
		names, p.split[c.column.Name] = append(names, c.column.Name+"="+c.at(row)), c.at(row)
	}
	p.name = strings.Join(slices.DeleteFunc(append(names, seed), func(name string) bool { return name == "" }), "/")
	p.labelled = t.algorithm != nil
	for _, c := range texts {
		p.cells[c.column.Key] = c.at(row)
	}
	return p
}

// isBaselines recognises a table such as task, random, human.
func isBaselines(t *table.Table) bool {
	return len(t.Columns) == 3 && t.Columns[0].IsText() &&
		t.Find("random", "low", "min", "random_score") != nil && t.Find("human", "high", "max", "expert", "human_score") != nil
}

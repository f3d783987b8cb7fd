package logs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
)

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
	p.name = strings.Join(slices.DeleteFunc(append(names, seed, t.repeat.at(row)), func(name string) bool { return name == "" }), "/")
	if t.repeat.at(row) != "" {
		p.repeats = t.counter
	}
	p.labelled = t.algorithm != nil
	for _, c := range texts {
		p.cells[c.column.Key] = c.at(row)
	}
	return p
}

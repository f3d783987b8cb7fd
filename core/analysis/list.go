package analysis

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/logs"
)

// maxSettings bounds the columns of the run list.
const maxSettings = 100

// List returns the runs, groups and metrics.
func (l *Logs) List(ctx context.Context, view View) (*RunList, error) {
	s, err := l.stage(ctx, view)
	if err != nil {
		return nil, err
	}
	c := s.catalogue()
	tasks, _ := by(those(s.runs, func(m *member) bool { return m.task != "" }), func(m *member) string { return m.task })
	list := &RunList{
		Import: s.found.Import, Reduced: l.reduced(), View: l.packedView(), Runs: s.rows(),
		Warnings: collect(s.found.Warnings, func(w Warning) Warning { return Warning{w.File, w.Line, flags.ReplaceAllString(w.Message, "")} }),
		Groups:   append([]GroupRow{}, s.groups...), Tasks: append([]string{}, tasks...), Styles: s.newStyles,
		Settings: append([]string{}, c.settings...), Metrics: c.metrics, Axes: c.axes, Keys: c.keys, Formats: c.formats, Joinable: c.joinable,
		Labs: s.labRows(),
	}
	if slices.ContainsFunc(list.Runs, func(run RunRow) bool { return run.Points >= fewestSmoothed }) {
		list.Smoothing = defaultSmoothing
	}
	return list, nil
}

func (s *scene) rows() []RunRow {
	cut := map[string]bool{}
	for _, f := range s.found.Import.Files {
		cut[f.File] = f.Status == string(logs.CutShort)
	}
	all := make([]int, len(s.runs))
	for i := range all {
		all[i] = i
	}
	scored := map[string]bool{}
	for _, m := range s.scored(all).members {
		scored[m.Name] = hasScore(m)
	}
	return collect(all, func(i int) RunRow {
		m := s.runs[i]
		row := RunRow{Name: m.Name, Label: s.label(i), Group: m.Group, Task: m.Task, Seed: m.Seed, Format: m.Format, Status: "no return", Values: s.catalogue().values[i]}
		if m.parts != nil {
			row.Parts = collect(m.parts, nameOf)
		}
		if m.used == nil {
			return row
		}
		row.Points, row.LastX = len(m.used.points.X), Number(lastX(m))
		switch {
		case m.Diverged != nil:
			row.Status = "diverged"
		case slices.ContainsFunc(m.source.Sheets, func(s *logs.Sheet) bool { return cut[s.File] }):
			row.Status = string(logs.CutShort)
		case !scored[m.Name]:
			row.Status = "ended early"
		default:
			row.Status = string(logs.Whole)
		}
		return row
	})
}

// catalogue is the part of a RunList that follows from the arrangement alone.
type catalogue struct {
	settings            []string
	values              [][]string // of each run, beside settings
	metrics, axes, keys []Choice
	formats             []FormatRow
	joinable            [][]string
}

func (a *arrangement) newCatalogue() *catalogue {
	c := &catalogue{joinable: joinable(a.runs), metrics: a.listMetrics(), axes: a.listAxes(), formats: a.listFormats()}
	c.findSettings(a.runs)
	c.keys = a.listKeys(c)
	return c
}

// findSettings finds those that could change a result and differ between runs. The most telling are
// those that most runs have, and among them those with the fewest values.
func (c *catalogue) findSettings(runs []*member) {
	values, holders := map[string]map[string]bool{}, map[string]int{}
	settings := collect(runs, func(m *member) map[string]string {
		if len(m.source.Configuration) == 0 {
			return m.source.Cells
		}
		return m.source.Configuration
	})
	for _, own := range settings {
		for name, value := range own {
			if holders[name]++; values[name] == nil {
				values[name] = map[string]bool{}
			}
			values[name][value] = true
		}
	}
	maps.DeleteFunc(values, func(_ string, distinct map[string]bool) bool { return len(distinct) < 2 })
	c.settings = slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(holders[b]-holders[a], len(values[a])-len(values[b]), strings.Count(a, ".")-strings.Count(b, "."), logs.Compare(a, b))
	})
	c.settings = c.settings[:min(len(c.settings), maxSettings)]
	c.values = collect(settings, func(own map[string]string) []string {
		return collect(c.settings, func(name string) string { return own[name] })
	})
}

func (a *arrangement) listMetrics() []Choice {
	returns, others := Choice{ID: returnMetric, Label: "Return"}, map[string]*Choice{}
	isMetric := map[string]bool{}
	for _, m := range a.runs {
		if m.used != nil {
			returns.Runs++
		}
		counted := map[string]bool{}
		for _, part := range m.pieces() {
			for _, sheet := range part.source.Sheets {
				for _, column := range sheet.Columns {
					shown := a.aliases.of(column)
					if _, known := isMetric[shown.key]; !known {
						isMetric[shown.key] = logs.IsMetric(shown.name)
					}
					if shown.name == returnMetric {
						addOnce(&returns.Columns, column.Name)
					}
					if column.Len() == 0 || sheet.Final || !isMetric[shown.key] {
						continue
					}
					if others[shown.key] == nil {
						others[shown.key] = &Choice{ID: shown.name, Label: shown.name}
					}
					if shown.key != column.Key {
						addOnce(&others[shown.key].Columns, column.Name)
					}
					if !counted[shown.key] {
						counted[shown.key] = true
						others[shown.key].Runs++
					}
				}
			}
		}
	}
	return append([]Choice{returns}, collect(slices.SortedFunc(maps.Keys(others), logs.Compare), func(key string) Choice { return *others[key] })...)
}

func (a *arrangement) listAxes() []Choice {
	axes := []Choice{{ID: stepsAxis, Label: "Steps", Runs: len(a.runs)}, {ID: episodesAxis, Label: "Episodes"}, {ID: iterationAxis, Label: "Iterations"}, {ID: timeAxis, Label: "Elapsed time"}}
	for i := 1; i < len(axes); i++ {
		for _, m := range a.runs {
			if slices.ContainsFunc(m.curves, func(c *curve) bool { return c.Role == m.used.Role && c.sheet.Counts(c.Curve, countedAxes[axes[i].ID]) }) {
				axes[i].Runs++
			}
		}
	}
	return those(axes, func(axis Choice) bool { return axis.Runs > 0 || axis.ID == stepsAxis })
}

func (a *arrangement) listFormats() []FormatRow {
	rows, places := []FormatRow{}, map[[3]string]int{}
	for i, m := range a.runs {
		kind := [3]string{m.Format}
		if m.used != nil {
			kind[1], kind[2] = m.used.X.Name, m.used.Y.Name
		}
		if _, ok := places[kind]; !ok {
			places[kind], rows = len(rows), append(rows, FormatRow{Format: kind[0], X: kind[1], Y: kind[2]})
		}
		row := &rows[places[kind]]
		if row.Runs = append(row.Runs, i); !slices.Equal(row.Columns, m.Columns) {
			for _, name := range m.Columns {
				addOnce(&row.Columns, name)
			}
		}
	}
	return rows
}

// listKeys suggests the keys that tell some runs apart. Folders are counted from the end where all runs are equally
// deep, as that stays true when they are reached by another path.
func (a *arrangement) listKeys(c *catalogue) []Choice {
	choices := []Choice{{ID: "algorithm", Label: "Algorithm"}, {ID: "task", Label: "Task"}, {ID: "seed", Label: "Seed"}}
	depths := append(collect(a.runs, func(m *member) int { return strings.Count(m.Name, "/") + 1 }), 0)
	deepest, level := slices.Max(depths), !slices.ContainsFunc(depths, func(d int) bool { return d != 0 && d != depths[0] })
	for n := strings.Count(a.folder, "/") + 1; n <= deepest; n++ {
		position, example := n, strings.Split(a.runs[slices.Index(depths, deepest)].Name, "/")[n-1]
		if level {
			position = n - deepest - 1
		}
		choices = append(choices, Choice{ID: "folder:" + strconv.Itoa(position), Label: "Folder, as in " + example})
	}
	keys, _ := parseKeys(collect(choices, func(c Choice) string { return c.ID }))
	telling := []Choice{}
	for i, k := range keys {
		values := map[string]bool{}
		for _, m := range a.runs {
			if value, ok := k.of(m); ok {
				values[value] = true
				choices[i].Runs++
			}
		}
		if len(values) > 1 {
			telling = append(telling, choices[i])
		}
	}
	for i, name := range c.settings {
		if !slices.ContainsFunc(choices, func(c Choice) bool { return c.ID == name }) {
			telling = append(telling, Choice{ID: name, Label: name, Runs: len(those(c.values, func(values []string) bool { return values[i] != "" }))})
		}
	}
	return append(telling, Choice{ID: "run", Label: "Each run", Runs: len(a.runs)})
}

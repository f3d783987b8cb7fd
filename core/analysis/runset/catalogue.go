package runset

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/view"
)

// maxSettings bounds the columns of the run list.
const maxSettings = 100

// catalogue is the part of a RunList that follows from the arrangement alone.
type catalogue struct {
	Settings            []string
	Values              [][]string // of each run, beside settings
	Metrics, Axes, Keys []Choice
	Formats             []FormatRow
	Joinable            [][]string
}

func (a *Arrangement) newCatalogue() *catalogue {
	c := &catalogue{Joinable: joinable(a.Runs), Metrics: a.listMetrics(), Axes: a.listAxes(), Formats: a.listFormats()}
	c.findSettings(a.Runs)
	c.Keys = a.listKeys(c)
	return c
}

// findSettings finds those that could change a result and differ between runs. The most telling are
// those that most runs have, and among them those with the fewest values.
func (c *catalogue) findSettings(runs []*Run) {
	values, holders := map[string]map[string]bool{}, map[string]int{}
	settings := collect.Map(runs, func(run *Run) map[string]string {
		if len(run.Source.Configuration) == 0 {
			return run.Source.Cells
		}
		return run.Source.Configuration
	})
	for _, own := range settings {
		for name, value := range own {
			holders[name]++
			if values[name] == nil {
				values[name] = map[string]bool{}
			}
			values[name][value] = true
		}
	}
	maps.DeleteFunc(values, func(_ string, distinct map[string]bool) bool { return len(distinct) < 2 })
	c.Settings = slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(holders[b]-holders[a], len(values[a])-len(values[b]), strings.Count(a, ".")-strings.Count(b, "."), logs.Compare(a, b))
	})
	c.Settings = c.Settings[:min(len(c.Settings), maxSettings)]
	c.Values = collect.Map(settings, func(own map[string]string) []string {
		return collect.Map(c.Settings, func(name string) string { return own[name] })
	})
}

func (a *Arrangement) listMetrics() []Choice {
	returns, others := Choice{ID: view.Return, Label: "Return"}, map[string]*Choice{}
	isMetric := map[string]bool{}
	for _, run := range a.Runs {
		if run.Returns != nil {
			returns.Runs++
		}
		counted := map[string]bool{}
		for _, part := range run.Pieces() {
			for _, sheet := range part.Source.Sheets {
				for _, column := range sheet.Columns {
					shown := a.aliases.of(column)
					if _, known := isMetric[shown.key]; !known {
						isMetric[shown.key] = logs.IsMetric(shown.name)
					}
					if shown.name == view.Return {
						collect.AddOnce(&returns.Columns, column.Name)
					}
					if column.Len() == 0 || sheet.Final || !isMetric[shown.key] {
						continue
					}
					if others[shown.key] == nil {
						others[shown.key] = &Choice{ID: shown.name, Label: shown.name}
					}
					if shown.key != column.Key {
						collect.AddOnce(&others[shown.key].Columns, column.Name)
					}
					if !counted[shown.key] {
						counted[shown.key] = true
						others[shown.key].Runs++
					}
				}
			}
		}
	}
	return append([]Choice{returns}, collect.Map(slices.SortedFunc(maps.Keys(others), logs.Compare), func(key string) Choice { return *others[key] })...)
}

func (a *Arrangement) listAxes() []Choice {
	axes := []Choice{{ID: view.StepsAxis, Label: "Steps", Runs: len(a.Runs)}, {ID: view.EpisodesAxis, Label: "Episodes"}, {ID: view.IterationAxis, Label: "Iterations"}, {ID: view.TimeAxis, Label: "Elapsed time"}}
	for i := 1; i < len(axes); i++ {
		for _, run := range a.Runs {
			if slices.ContainsFunc(run.Candidates, func(c *curve.Curve) bool {
				return c.Role == run.Returns.Role && c.Sheet.Counts(c.Curve, CountedAxes[axes[i].ID])
			}) {
				axes[i].Runs++
			}
		}
	}
	return collect.Filter(axes, func(axis Choice) bool { return axis.Runs > 0 || axis.ID == view.StepsAxis })
}

func (a *Arrangement) listFormats() []FormatRow {
	rows, places := []FormatRow{}, map[[3]string]int{}
	for i, run := range a.Runs {
		kind := [3]string{run.Format}
		if run.Returns != nil {
			kind[1], kind[2] = run.Returns.X.Name, run.Returns.Y.Name
		}
		if _, ok := places[kind]; !ok {
			places[kind] = len(rows)
			rows = append(rows, FormatRow{Format: kind[0], X: kind[1], Y: kind[2]})
		}
		row := &rows[places[kind]]
		row.Runs = append(row.Runs, i)
		if !slices.Equal(row.Columns, run.Columns) {
			for _, name := range run.Columns {
				collect.AddOnce(&row.Columns, name)
			}
		}
	}
	return rows
}

// listKeys suggests the keys that tell some runs apart. Folders are counted from the end where all runs are equally
// deep, as that stays true when they are reached by another path.
func (a *Arrangement) listKeys(c *catalogue) []Choice {
	choices := []Choice{{ID: "algorithm", Label: "Algorithm"}, {ID: "task", Label: "Task"}, {ID: "seed", Label: "Seed"}}
	depths := append(collect.Map(a.Runs, func(run *Run) int { return strings.Count(run.Name, "/") + 1 }), 0)
	deepest := slices.Max(depths)
	level := !slices.ContainsFunc(depths, func(d int) bool { return d != 0 && d != depths[0] })
	for n := strings.Count(a.CommonFolder, "/") + 1; n <= deepest; n++ {
		position, example := n, strings.Split(a.Runs[slices.Index(depths, deepest)].Name, "/")[n-1]
		if level {
			position = n - deepest - 1
		}
		choices = append(choices, Choice{ID: "folder:" + strconv.Itoa(position), Label: "Folder, as in " + example})
	}
	keys, _ := view.ParseKeys(collect.Map(choices, func(c Choice) string { return c.ID }))
	telling := []Choice{}
	for i, k := range keys {
		values := map[string]bool{}
		for _, run := range a.Runs {
			if value, ok := run.ValueOf(k); ok {
				values[value] = true
				choices[i].Runs++
			}
		}
		if len(values) > 1 {
			telling = append(telling, choices[i])
		}
	}
	for i, name := range c.Settings {
		if !slices.ContainsFunc(choices, func(c Choice) bool { return c.ID == name }) {
			telling = append(telling, Choice{ID: name, Label: name, Runs: len(collect.Filter(c.Values, func(values []string) bool { return values[i] != "" }))})
		}
	}
	return append(telling, Choice{ID: "run", Label: "Each run", Runs: len(a.Runs)})
}

// Choice is a metric, an axis or a key to group by.
type Choice struct {
	ID    string `json:"id"` // what a view calls it
	Label string `json:"label"`
	Runs  int    `json:"runs"` // how many have it
	// Columns names the logged columns that an alias has put under a metric.
	Columns []string `json:"columns,omitempty"`
}

// FormatRow is the runs of one format that use the same columns. X and Y are "" where no return was found.
type FormatRow struct {
	Format  string   `json:"format"`
	X       string   `json:"x"`
	Y       string   `json:"y"`
	Runs    []int    `json:"runs"` // indices into RunList.Runs
	Columns []string `json:"columns"`
}

package logs

import (
	"errors"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// A history export is one run with plain names.
var _ = register(&format{name: "wandb", recognise: isWandbHistory, exported: true})

func isWandbHistory(t *table.Table) bool { return t.Has("_step") && !t.Has("training_iteration") }

// A runs table has a row for each run, and does not say which columns are settings and which results.
var _ = register(&format{
	name:      "wandb",
	recognise: func(t *table.Table) bool { return t.Has("Name", "State", "Created") },
	prepare: func(*file, *Sheet) ([]*Sheet, error) {
		return nil, errors.New("it is a Weights & Biases runs table, which has no curves; export a chart as CSV instead")
	},
})

// A chart export has the columns "<run> - <metric>", most with two more that end in __MIN and __MAX.
var wandbChart = register(&format{
	name: "wandb",
	recognise: func(t *table.Table) bool {
		curves := 0
		for _, c := range t.Columns {
			if strings.Contains(c.Name, " - ") {
				if curves++; isBound(c) {
					return true
				}
			}
		}
		return curves > 0 && curves == len(t.Columns)-1 && counterRank(t.Columns[0].Name) >= 0
	},
	exported: true,
	prepare:  splitChart,
})

func isBound(c *table.Column) bool {
	return strings.HasSuffix(c.Key, "__min") || strings.HasSuffix(c.Key, "__max")
}

func splitChart(_ *file, s *Sheet) ([]*Sheet, error) {
	var sheets []*Sheet
	byRun := map[string]*Sheet{}
	x := s.Columns[max(0, slices.IndexFunc(s.Columns, func(c *table.Column) bool { return c.Name != "" && !isBound(c) && !s.Has(c.Name+"__MIN") }))]
	for _, c := range s.Columns {
		if c == x || c.Len() == 0 || c.Name == "" || isBound(c) {
			continue
		}
		run, name := "", c.Name
		if i := strings.LastIndex(c.Name, " - "); i >= 0 {
			run, name = c.Name[:i], c.Name[i+len(" - "):]
		}
		if table.Key(name) == "_step" {
			continue
		}
		sheet := byRun[run]
		if sheet == nil {
			sheet = s.with(s.View(x))
			id, madeUp := identifyTitle(run)
			if sheet.part.name, sheet.part.Identity = run, id; madeUp {
				sheet.part.Label = run
			}
			// That column is x whatever it is called. Step counts calls of wandb.log.
			if sheet.format = (&format{name: "wandb", x: []axis{{x.Name, unitOf(x.Name)}}}); x.Key == "step" {
				sheet.format.x[0].unit = calls
			}
			sheets, byRun[run] = append(sheets, sheet), sheet
		}
		y, low, high := c.Renamed(name), s.Find(c.Name+"__MIN"), s.Find(c.Name+"__MAX")
		sheet.Adopt(y)
		if low.Len() > 0 && high.Len() > 0 && (strings.Contains(run, ": ") || !slices.Equal(low.Values(), high.Values())) {
			if sheet.Ranges == nil {
				sheet.Ranges = map[*table.Column][2]*table.Column{}
			}
			sheet.Ranges[y], sheet.part.Seed, sheet.part.Label = [2]*table.Column{low, high}, nil, run
		}
	}
	if sheets == nil {
		return nil, errNoData
	}
	return sheets, nil
}

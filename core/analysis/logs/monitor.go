package logs

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
)

const cumulativeLength = "(cumulative l)"

var monitor = register(&format{
	name: "monitor",
	recognise: func(t *table.Table) bool {
		return t.Has("r", "l") && (t.Has("t") || slices.ContainsFunc(t.Preamble, monitorStart.MatchString))
	},
	rank:    1,
	prepare: prepareMonitor,
})

// The first line is JSON, but a spreadsheet saves it as cells with their quotes doubled.
var (
	monitorStart = regexp.MustCompile(`(?i)t_start"*\s*:\s*(\d+(?:\.\d+)?)`)
	monitorEnv   = regexp.MustCompile(`(?i)env_id"*\s*:\s*"+([^"]+)"`)
)

// isBareMonitor recognises a monitor file that was opened for appending, and so has no header.
func isBareMonitor(e entry, t *table.Table) bool {
	return t.Headerless && len(t.Columns) == 3 &&
		(strings.Contains(strings.ToLower(path.Base(e.name)), "monitor") || slices.ContainsFunc(t.Preamble, monitorStart.MatchString))
}

func prepareMonitor(f *file, s *Sheet) ([]*Sheet, error) {
	first := strings.Join(s.Preamble, " ")
	if m := monitorStart.FindStringSubmatch(first); m != nil {
		s.start, _ = strconv.ParseFloat(m[1], 64)
	}
	if m := monitorEnv.FindStringSubmatch(first); m != nil && m[1] != "None" {
		s.part.Task = m[1]
	}
	if s.Headerless {
		f.problems.Note(s.Line(0), "there is no header; the columns are taken to be r, l and t")
		var named []*table.Column
		for i, name := range []string{"r", "l", "t"} {
			named = append(named, s.Columns[i].Renamed(name))
			named[i].Heading = name
		}
		s.Table = s.View(named...)
	}
	f.problems.Explain(s.Line(s.Rows-1), "so the step totals after it are too low")
	s.Curves = []Curve{} // mergeWorkers finds them
	return []*Sheet{s}, nil
}

// mergeWorkers makes one sheet of a run's monitor files of each role, with the episodes in the order
// in which they ended.
func mergeWorkers(sheets []*Sheet) []*Sheet {
	var merged, training, evaluation []*Sheet
	for _, s := range sheets {
		switch {
		case s.format != monitor:
			merged = append(merged, s)
		case s.role == Eval:
			evaluation = append(evaluation, s)
		default:
			training = append(training, s)
		}
	}
	if training != nil {
		merged = append(merged, episodesOf(training, Train, Steps))
	}
	if evaluation != nil {
		merged = append(merged, episodesOf(evaluation, Eval, evaluationSteps))
	}
	return merged
}

func episodesOf(workers []*Sheet, role Role, unit string) *Sheet {
	s := workers[0]
	if len(workers) > 1 {
		s = s.with(byEndTime(workers))
		s.File = path.Join(path.Dir(s.File), "*.monitor.csv")
	}
	x := s.AddValues(cumulativeLength, runningTotal(s.Find("l").Dense(s.Rows)))
	s.Curves = []Curve{{X: x, Y: s.Find("r"), Unit: unit, Role: role, Kind: Episode}}
	return s
}

// runningTotal sums episodes' lengths, of which some may be missing.
func runningTotal(lengths []float64) []float64 {
	totals, total := make([]float64, len(lengths)), 0.0
	for i, length := range lengths {
		if length > 0 {
			total += length
		}
		totals[i] = total
	}
	return totals
}

func byEndTime(workers []*Sheet) *table.Table {
	known := slices.MaxFunc(workers, func(a, b *Sheet) int { return cmp.Compare(a.start, b.start) }).start
	all := concat(workers)
	ends, order := slices.Clone(all.Find("t").Dense(all.Rows)), make([]int, 0, all.Rows)
	for _, w := range workers {
		for range w.Rows {
			ends[len(order)] += cmp.Or(w.start, known)
			order = append(order, len(order))
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(ends[a], ends[b]), a-b) })
	return all.Select(order)
}

func concat(sheets []*Sheet) *table.Table {
	var tables []*table.Table
	for _, s := range sheets {
		tables = append(tables, s.Table)
	}
	return table.Concat(tables)
}

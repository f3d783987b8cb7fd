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
func isBareMonitor(f *file, t *table.Table) bool {
	return t.Headerless && len(t.Columns) == 3 &&
		(strings.Contains(strings.ToLower(path.Base(f.name)), "monitor") || slices.ContainsFunc(t.Preamble, monitorStart.MatchString))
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
	workers := map[bool][]*Sheet{}
	sheets = slices.DeleteFunc(sheets, func(s *Sheet) bool {
		if s.format == monitor {
			workers[s.role == Eval] = append(workers[s.role == Eval], s)
		}
		return s.format == monitor
	})
	for _, eval := range []bool{false, true} {
		if workers[eval] == nil {
			continue
		}
		s := workers[eval][0]
		if len(workers[eval]) > 1 {
			s = s.with(byEndTime(workers[eval]))
			s.File = path.Join(path.Dir(s.File), "*.monitor.csv")
		}
		totals, total := make([]float64, s.Rows), 0.0
		for row, length := range s.Find("l").Dense(s.Rows) {
			if length > 0 {
				total += length
			}
			totals[row] = total
		}
		curve := Curve{X: s.AddValues(cumulativeLength, totals), Y: s.Find("r"), Unit: Steps, Role: Train, Kind: Episode}
		if eval {
			curve.Role, curve.Unit = Eval, evaluationSteps
		}
		s.Curves = []Curve{curve}
		sheets = append(sheets, s)
	}
	return sheets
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

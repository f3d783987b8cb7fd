package paper

import (
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/format/plain"
)

type sheet struct {
	text strings.Builder
	rows *csv.Writer
}

func newSheet(header ...string) *sheet {
	s := &sheet{}
	s.rows = csv.NewWriter(&s.text)
	s.add(header...)
	return s
}

func (s *sheet) add(cells ...string) {
	for i, cell := range cells {
		cells[i] = plain.Cell(cell)
	}
	_ = s.rows.Write(cells) // a builder cannot fail
}

func (s *sheet) String() string {
	s.rows.Flush()
	return s.text.String()
}

// csvTable keeps the table's own rows, and gives the ends of intervals and n columns of their own.
func csvTable(table chart.Table) string {
	parts := []struct {
		suffix string
		of     func(chart.Cell) string
	}{
		{"", func(c chart.Cell) string { return c.Text }},
		{" low", func(c chart.Cell) string { return c.LowText }},
		{" high", func(c chart.Cell) string { return c.HighText }},
		{" n", func(c chart.Cell) string { return positive(c.N) }},
	}
	var header []string
	rows := make([][]string, len(table.Rows))
	for i, column := range table.Columns {
		for _, part := range parts {
			if part.suffix == "" || slices.ContainsFunc(table.Rows, func(row []chart.Cell) bool { return part.of(row[i]) != "" }) {
				header = append(header, column.Name+part.suffix)
				for j, row := range table.Rows {
					rows[j] = append(rows[j], part.of(row[i]))
				}
			}
		}
	}
	s := newSheet(header...)
	for _, row := range rows {
		s.add(row...)
	}
	return s.String()
}

func positive(n int) string {
	if n <= 0 {
		return ""
	}
	return strconv.Itoa(n)
}

// plotted has a row for each point of each figure.
func plotted(grids []chart.Grid, figures []Item) string {
	s := newSheet("figure", "panel", "line", "part", "label", "x", "y", "unsmoothed", "low", "high", "n")
	for _, item := range figures {
		for _, f := range grids[slices.IndexFunc(grids, func(p chart.Grid) bool { return p.ID == item.ID })].Figures {
			add := func(line, part, label string, numbers ...string) {
				s.add(slices.Concat([]string{item.Stem, f.Title, line, part, label}, numbers, make([]string, 6-len(numbers)))...)
			}
			for _, l := range f.Lines {
				for i, x := range l.X {
					n := l.Runs
					if l.Counts != nil {
						n = l.Counts[i]
					}
					add(l.Name, "point", labelOf(f, l, i), digits(x), digits(l.Y[i]), digitsAt(l.Raw, i), digitsAt(l.Low, i), digitsAt(l.High, i), positive(n))
				}
				for _, member := range l.Members {
					for i, x := range member.X {
						add(l.Name, "run", member.Run, digits(x), digits(member.Y[i]))
					}
				}
				for _, mark := range l.Marks {
					add(l.Name, "mark", mark.Note, digits(mark.X), digits(mark.Y))
				}
			}
			for _, rule := range f.Rules {
				if rule.Vertical {
					add("", "reference", rule.Label, digits(rule.At))
				} else {
					add("", "reference", rule.Label, "", digits(rule.At))
				}
			}
		}
	}
	return s.String()
}

// labelOf is the name of a point, or of its category.
func labelOf(f chart.Figure, l chart.Line, i int) string {
	categories, at := f.Y.Categories, l.Y[i]
	if categories == nil {
		categories, at = f.X.Categories, l.X[i]
	}
	at = math.Round(at)
	switch {
	case l.Labels != nil:
		return l.Labels[i]
	case at >= 0 && at < float64(len(categories)):
		return categories[int(at)]
	}
	return ""
}

// digits writes a whole number in full and any other to 8 digits. Processors differ in the last bit, which would
// decide a value that lies halfway, so it is rounded to 12 first. A missing value is empty.
func digits(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	if whole := math.Round(v); math.Abs(v) < 1e15 && math.Abs(v-whole) <= 1e-14*math.Abs(v) {
		return strconv.FormatFloat(whole+0, 'f', 0, 64)
	}
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 12, 64), 64)
	return strconv.FormatFloat(v, 'g', 8, 64)
}

func digitsAt(values []float64, i int) string {
	if values == nil {
		return ""
	}
	return digits(values[i])
}

// inputs lists each run that was used with its hash, and each that was joined, excluded or unticked.
func inputs(m chart.Method) string {
	s := newSheet("run", "use", "note", "sha256")
	for _, input := range m.Inputs {
		s.add(input.Run, "used", "", input.SHA256)
	}
	for _, parts := range m.Joined {
		for _, part := range parts[1:] {
			s.add(part, "joined", "continues "+parts[0], "")
		}
	}
	for _, e := range m.Excluded {
		s.add(e.Run, "excluded", e.Reason, "")
	}
	for _, run := range m.Unticked {
		s.add(run, "unticked", "", "")
	}
	return s.String()
}

package table

import (
	"slices"
	"strconv"

	"golang.org/x/text/unicode/norm"

	"github.com/rollscope/rollscope/core/format/plain"
)

// Text is kept because it may name a run. Text that is longer or more varied than this cannot.
const (
	maxLabelBytes = 500
	// MaxLabels is the most distinct texts that a column keeps.
	MaxLabels = 100_000
)

// SetText gives the column text in a row after all of its others.
func (c *Column) SetText(row int, text []byte) {
	if n := len(c.texts.values); n > 0 && c.labels[c.texts.values[n-1]] == string(text) {
		c.texts.add(row, c.texts.values[n-1])
		return
	}
	code, known := c.codes[string(text)]
	if !known {
		if len(text) > maxLabelBytes || len(c.labels) == MaxLabels {
			c.prose++
			return
		}
		if c.codes == nil {
			c.codes = map[string]int32{}
		}
		code = int32(len(c.labels))
		c.labels = append(c.labels, string(text))
		c.codes[c.labels[code]] = code
	}
	c.texts.add(row, code)
}

// IsText reports whether the column holds more text than numbers.
func (c *Column) IsText() bool { return len(c.texts.values)+c.prose > c.Len() }

// CheckNames reports the text that the column did not keep, for a caller that reads it as names.
func (c *Column) CheckNames(problems *Problems) {
	if c.prose > 0 {
		problems.Lose(0, "in %d of its rows, column %q is read as empty: a name may have at most %d bytes", c.prose, c.Name, maxLabelBytes)
	}
}

// Overflowed reports whether the column had more than [MaxLabels] distinct texts.
func (c *Column) Overflowed() bool { return len(c.labels) == MaxLabels && c.prose > 0 }

// Categories returns the distinct cells of the column as text, and for each of n rows an index into
// them. The first is always "", for the rows that are empty. Labels that differ only as [Key] allows are one.
func (c *Column) Categories(n int) (labels []string, codes []int32) {
	labels, codes = []string{""}, make([]int32, n)
	byKey, merged := map[string]int32{}, make([]int32, len(c.labels))
	for i, label := range c.labels {
		key := Key(label)
		if byKey[key] == 0 {
			byKey[key], labels = int32(len(labels)), append(labels, plain.Visible(norm.NFC.String(label)))
		}
		merged[i] = byKey[key]
	}
	for i, code := range c.texts.values {
		codes[c.texts.row(i)] = merged[code]
	}
	seen := map[float64]int32{}
	for i, v := range c.numbers.values {
		if i > 0 && v == c.numbers.values[i-1] {
			codes[c.Row(i)] = codes[c.Row(i-1)]
			continue
		}
		if seen[v] == 0 {
			seen[v] = int32(len(labels))
			labels = append(labels, strconv.FormatFloat(v, 'f', -1, 64))
		}
		codes[c.Row(i)] = seen[v]
	}
	return labels, codes
}

// DropText releases the text of every column.
func (t *Table) DropText() {
	for _, c := range t.Columns {
		c.texts, c.labels, c.codes = cells[int32]{}, nil, nil
	}
}

// Split moves the numbers of each row to the table numbered part[row], of n, and leaves t empty.
func (t *Table) Split(part []int32, n int) []*Table {
	tables := make([]*Table, n)
	for i := range tables {
		tables[i] = &Table{}
	}
	newRow := make([]int32, t.Rows)
	for row, p := range part {
		newRow[row] = int32(tables[p].NewRow(t.Line(row)))
	}
	for _, c := range t.Columns {
		if c.Len() == 0 && c.nans == nil {
			continue
		}
		counts := make([]int, n)
		for i := range c.Len() {
			counts[part[c.Row(i)]]++
		}
		parts := make([]*Column, n)
		for p, table := range tables {
			parts[p] = &Column{Name: c.Name, Key: c.Key, Heading: c.Heading, numbers: cells[float64]{values: make([]float64, 0, counts[p])}}
			table.Adopt(parts[p])
		}
		for i, v := range c.numbers.values {
			parts[part[c.Row(i)]].Set(int(newRow[c.Row(i)]), v)
		}
		for _, row := range c.nans {
			parts[part[row]].nans = append(parts[part[row]].nans, newRow[row])
		}
		c.numbers = cells[float64]{}
	}
	return tables
}

// View returns a table of some of the columns, which shares their cells.
func (t *Table) View(columns ...*Column) *Table {
	view := &Table{Rows: t.Rows, lines: t.lines}
	for _, c := range columns {
		view.Adopt(c)
	}
	return view
}

// Clone returns a table that shares the cells of t, but can be emptied or given columns without changing it.
func (t *Table) Clone() *Table {
	clone := *t
	clone.Columns, clone.byKey = nil, nil
	for _, c := range t.Columns {
		clone.Adopt(new(*c))
	}
	return &clone
}

// Select returns a table of the numbers in the given rows, in that order, and leaves t empty.
func (t *Table) Select(rows []int) *Table {
	selected := &Table{}
	for _, row := range rows {
		selected.NewRow(t.Line(row))
	}
	for _, c := range t.Columns {
		dense, to := c.Dense(t.Rows), selected.Add(c.Name)
		to.numbers.values = make([]float64, 0, min(c.Len(), len(rows)))
		for i, row := range rows {
			if _, logged := slices.BinarySearch(c.nans, int32(row)); logged {
				to.nans = append(to.nans, int32(i))
			}
			to.Set(i, dense[row])
		}
		c.numbers = cells[float64]{}
	}
	return selected
}

// Concat returns the numbers of the tables, one below another, with columns matched by name.
// It leaves the tables empty.
func Concat(tables []*Table) *Table {
	all, sizes, byName := &Table{}, map[string]int{}, map[string]*Column{}
	for _, t := range tables {
		for _, c := range t.Columns {
			sizes[c.Key] += c.Len()
		}
	}
	for _, t := range tables {
		for _, from := range t.Columns {
			to := byName[from.Key]
			if to == nil {
				to = all.Add(from.Name)
				byName[from.Key], to.numbers.values = to, make([]float64, 0, sizes[from.Key])
			} else if t.Find(from.Name) != from {
				continue // a second column of that name
			}
			for i, v := range from.numbers.values {
				to.Set(all.Rows+from.Row(i), v)
			}
			for _, row := range from.nans {
				to.nans = append(to.nans, int32(all.Rows)+row)
			}
			from.numbers = cells[float64]{}
		}
		all.Rows += t.Rows
	}
	return all
}

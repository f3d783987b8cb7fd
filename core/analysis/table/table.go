// Package table holds a log as named columns, and reads one from delimited text as people save it.
package table

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rollscope/rollscope/core/format/plain"
)

// Table is a set of columns over numbered rows.
type Table struct {
	Columns []*Column
	Rows    int

	// Preamble holds the lines above the header as they were written, and Above their cells.
	Preamble []string
	Above    [][]string
	// Headerless is set where the first line is data. The columns are then "column 1" and so on.
	Headerless bool

	byKey map[string]*Column
	lines []lineMark
}

// lineMark says that from this row on, each row is one line further down the file.
type lineMark struct{ row, line int32 }

// Key folds a column name so that letter case, padding and spaces for underscores do not matter.
func Key(name string) string {
	return strings.ReplaceAll(strings.ToLower(norm.NFC.String(strings.TrimSpace(name))), " ", "_")
}

// squeeze drops the underscores within a key, so that "Average Ep Ret" is found as "AverageEpRet".
func squeeze(key string) string {
	return key[:min(1, len(key))] + strings.ReplaceAll(key[min(1, len(key)):], "_", "")
}

// Add appends an empty column, even if one has that name already.
func (t *Table) Add(name string) *Column {
	name = plain.Visible(name)
	c := &Column{Name: name, Key: Key(name), Heading: name}
	t.Adopt(c)
	return c
}

// Adopt appends a column whose rows are numbered like those of t.
func (t *Table) Adopt(c *Column) {
	if t.byKey == nil {
		t.byKey = map[string]*Column{}
	}
	t.Columns = append(t.Columns, c)
	if key := squeeze(c.Key); t.byKey[key] == nil {
		t.byKey[key] = c
	}
	if other := t.byKey[c.Key]; other == nil || other.Key != c.Key {
		t.byKey[c.Key] = c
	}
}

// AddValues appends a column with a value for each row. NaN is a missing value.
func (t *Table) AddValues(name string, values []float64) *Column {
	c := t.Add(name)
	c.numbers.values = make([]float64, 0, len(values))
	for row, v := range values {
		c.Set(row, v)
	}
	t.Rows = max(t.Rows, len(values))
	return c
}

// AddLogged is AddValues for values that a program logged, as by [Column.Log]. The column may share them.
func (t *Table) AddLogged(name string, values []float64) {
	c := t.Add(name)
	t.Rows = max(t.Rows, len(values))
	if !slices.ContainsFunc(values, math.IsNaN) {
		c.numbers.values = slices.Clip(values)
		return
	}
	for row, v := range values {
		c.Log(row, v)
	}
}

// Find returns the column with the first of the names that the table has, or nil.
func (t *Table) Find(names ...string) *Column {
	for _, name := range names {
		key := Key(name)
		if c := cmp.Or(t.byKey[key], t.byKey[squeeze(key)]); c != nil {
			return c
		}
	}
	return nil
}

// Numeric is like Find, but passes over columns that hold no number.
func (t *Table) Numeric(names ...string) *Column {
	for _, name := range names {
		if c := t.Find(name); c.Len() > 0 {
			return c
		}
	}
	return nil
}

// Has reports whether the table has all of the columns.
func (t *Table) Has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return t.Find(name) == nil })
}

// NewRow starts a row that comes from the given line of a file (0 if it has none) and returns its number.
func (t *Table) NewRow(line int) int {
	if line > 0 && t.Line(t.Rows) != line {
		t.lines = append(t.lines, lineMark{int32(t.Rows), int32(line)})
	}
	t.Rows++
	return t.Rows - 1
}

// Line returns the line of the file from which a row comes, or 0.
func (t *Table) Line(row int) int {
	after := len(t.lines)
	if after > 0 && int(t.lines[after-1].row) > row {
		after = sort.Search(after, func(i int) bool { return int(t.lines[i].row) > row })
	}
	if after == 0 {
		return 0
	}
	mark := t.lines[after-1]
	return int(mark.line) + row - int(mark.row)
}

// Reserve makes room for a file of size bytes, of which the rows so far took read, and returns the
// number of rows at which to call it again. One allocation of the right size has a far lower peak
// than the repeated growth of append.
func (t *Table) Reserve(read, size int64) (again int) {
	if size <= read {
		return math.MaxInt
	}
	// Later rows may be far longer, so the whole is estimated only from a sixteenth of it.
	factor := max(1.02*float64(size)/float64(read), 1.1)
	if factor > 32 {
		factor = min(factor/16, 256)
	}
	for _, c := range t.Columns {
		c.numbers.resize(factor)
		c.texts.resize(factor)
	}
	return int(float64(t.Rows)*factor) - 1
}

// Trim releases spare room.
func (t *Table) Trim() {
	for _, c := range t.Columns {
		if n := len(c.numbers.values); cap(c.numbers.values) > n+n/5+8 {
			c.numbers.resize(1)
		}
	}
}

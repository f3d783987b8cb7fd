package logs

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/table"
)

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

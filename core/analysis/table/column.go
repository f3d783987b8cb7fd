package table

import (
	"iter"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/format/plain"
)

// Column holds the numbers and the text of one column. A missing cell takes no space.
type Column struct {
	Name    string // what the column holds
	Key     string // Name folded by Key
	Heading string // what the file calls it, which differs from Name after [Column.Renamed]

	numbers cells[float64]
	nans    []int32      // the rows in which NaN was logged, as opposed to nothing
	texts   cells[int32] // indices into labels
	labels  []string
	codes   map[string]int32
	prose   int // how many text cells were too long or too varied to keep
}

// cells holds values by row. rows stays nil while no row has been missed.
type cells[T any] struct {
	values []T
	rows   []int32
}

func (c *cells[T]) add(row int, v T) {
	if c.rows != nil || len(c.values) != row {
		c.addRow(row)
	}
	c.values = append(c.values, v)
}

func (c *cells[T]) addRow(row int) {
	if c.rows == nil {
		c.rows = make([]int32, len(c.values), cap(c.values))
		for i := range c.rows {
			c.rows[i] = int32(i)
		}
	}
	c.rows = append(c.rows, int32(row))
}

func (c *cells[T]) row(i int) int {
	if c.rows == nil {
		return i
	}
	return int(c.rows[i])
}

// resize gives the cells room for exactly factor times their number.
func (c *cells[T]) resize(factor float64) {
	room := int(float64(len(c.values)) * factor)
	c.values = append(make([]T, 0, room), c.values...)
	if c.rows != nil {
		c.rows = append(make([]int32, 0, room), c.rows...)
	}
}

// Set gives the column a number in a row after all of its others. NaN is left out as missing.
func (c *Column) Set(row int, v float64) {
	if !math.IsNaN(v) {
		c.numbers.add(row, v)
	}
}

// Log is Set for a value that a program logged. The row of a NaN is remembered.
func (c *Column) Log(row int, v float64) {
	if c.Set(row, v); math.IsNaN(v) {
		c.nans = append(c.nans, int32(row))
	}
}

// NaNs returns, in order, the rows in which NaN was logged.
func (c *Column) NaNs() []int32 { return c.nans }

// At returns the number in a row, or NaN.
func (c *Column) At(row int) float64 {
	i := row
	if !c.Complete() {
		i, _ = slices.BinarySearch(c.numbers.rows, int32(row))
	}
	if i < c.Len() && c.Row(i) == row {
		return c.numbers.values[i]
	}
	return math.NaN()
}

// Len returns how many numbers the column holds. A nil column holds none.
func (c *Column) Len() int {
	if c == nil {
		return 0
	}
	return len(c.numbers.values)
}

// Values returns the numbers without the gaps between them. The caller must not change them.
func (c *Column) Values() []float64 { return c.numbers.values }

// Row returns the row of the i-th number.
func (c *Column) Row(i int) int { return c.numbers.row(i) }

// Dense returns a value for each of the first n rows, NaN where there is none.
// The caller must not change them.
func (c *Column) Dense(n int) []float64 {
	if c.Len() >= n && n > 0 && c.numbers.rows == nil {
		return c.numbers.values[:n:n]
	}
	dense := slices.Repeat([]float64{math.NaN()}, n)
	for i := 0; i < c.Len() && c.Row(i) < n; i++ {
		dense[c.Row(i)] = c.numbers.values[i]
	}
	return dense
}

// Pairs yields the row and the two numbers wherever both columns have one.
func Pairs(x, y *Column) iter.Seq2[int, [2]float64] {
	return func(yield func(int, [2]float64) bool) {
		i := 0
		for j, v := range y.numbers.values {
			row := y.Row(j)
			if x.numbers.rows == nil {
				i = row
			}
			for i < x.Len() && x.Row(i) < row {
				i++
			}
			if i < x.Len() && x.Row(i) == row && !yield(row, [2]float64{x.numbers.values[i], v}) {
				return
			}
		}
	}
}

// Holds reports whether the column's last number, or its last NaN, is in the given row.
func (c *Column) Holds(row int) bool {
	return c.Len() > 0 && c.Row(c.Len()-1) == row || len(c.nans) > 0 && int(c.nans[len(c.nans)-1]) == row
}

// Complete reports whether the column has a number in every row up to its last one.
func (c *Column) Complete() bool { return c.numbers.rows == nil }

// Renamed returns a column with the same cells and heading under another name.
func (c *Column) Renamed(name string) *Column {
	renamed := *c
	renamed.Name = plain.Visible(name)
	renamed.Key = Key(renamed.Name)
	return &renamed
}

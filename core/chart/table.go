package chart

import (
	"math"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/stats"
)

// Table is rows of results. Each row has a cell for each column, and its first cell names it.
type Table struct {
	// ID is "scores", "aggregates", "improvement", "runs", or "sweep:" or "lab:" and a name.
	ID    string `json:"id"`
	Title string `json:"title"`
	// About says in whole sentences what the numbers are, and by what method.
	About   string   `json:"about"`
	Columns []Column `json:"columns"`
	Rows    [][]Cell `json:"rows"`
}

// Column heads a column of a table.
type Column struct {
	Name    string `json:"name"`
	Help    string `json:"help,omitempty"` // what the numbers mean
	Numeric bool   `json:"numeric,omitempty"`
}

// Cell is text, or a number with its interval. An empty cell has no text.
type Cell struct {
	// Text, LowText and HighText are as they should be printed: a number is rounded to what its interval supports.
	Text     string `json:"text"`
	LowText  string `json:"low_text,omitempty"`
	HighText string `json:"high_text,omitempty"`
	// Value is nil for text, and Low and High where there is no interval. They keep 12 digits, on which processors agree.
	Value *jsonnum.Float `json:"value,omitempty"`
	Low   *jsonnum.Float `json:"low,omitempty"`
	High  *jsonnum.Float `json:"high,omitempty"`
	N     int            `json:"n,omitempty"`    // how many runs the number rests on
	Best  bool           `json:"best,omitempty"` // among the groups in its column
}

// NumberCell returns the cell of a value from n runs. low and high are NaN where it has no interval.
//
// With an interval, all three are rounded at the second digit of its half-width. Without, the value keeps four digits.
func NumberCell(value, low, high float64, n int) Cell {
	exact := func(v float64) *jsonnum.Float { return new(jsonnum.Float(stats.Round(v, 12))) }
	c := Cell{Value: exact(value), N: n}
	c.Text = significant(float64(*c.Value))
	if !stats.Finite(high - low) {
		return c
	}
	c.Low, c.High = exact(low), exact(high)
	format := significant
	if half := stats.Round(float64(*c.High-*c.Low)/2, 6); half > 1e-9*math.Abs(value) {
		format = func(v float64) string { return roundAt(v, exponent(half, 2)-1) }
	}
	c.Text = format(float64(*c.Value))
	c.LowText = format(float64(*c.Low))
	c.HighText = format(float64(*c.High))
	return c
}

// exponent returns the power of ten of the first digit of v, once it is rounded to so many.
func exponent(v float64, digits int) int {
	_, text, _ := strings.Cut(strconv.FormatFloat(v, 'e', digits-1, 64), "e")
	power, _ := strconv.Atoi(text)
	return power
}

func significant(v float64) string {
	if power := exponent(v, 4); power >= 4 && power < 9 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v+0, 'g', 4, 64)
}

// roundAt writes v as a multiple of 10 to the given power.
func roundAt(v float64, power int) string {
	unit := math.Pow10(power)
	v = math.Round(v/unit) * unit
	if v == 0 {
		v = 0 // not −0
	}
	if power < -7 || power > 9 {
		return strconv.FormatFloat(v, 'g', max(1, exponent(v, 12)-power+1), 64)
	}
	return strconv.FormatFloat(v, 'f', max(0, -power), 64)
}

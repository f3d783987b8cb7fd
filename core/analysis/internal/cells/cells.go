// Package cells fills the tables of results.
package cells

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/chart"
)

// Number returns the cell of a value with no interval. That of NaN is empty.
func Number(v float64) chart.Cell {
	if math.IsNaN(v) {
		return chart.Cell{}
	}
	return chart.NumberCell(v, math.NaN(), math.NaN(), 0)
}

// MarkBest marks the best values of a column, if it has several.
func MarkBest(rows [][]chart.Cell, column int, lowerIsBetter bool) {
	rows = collect.Filter(rows, func(row []chart.Cell) bool { return row[column].Value != nil })
	if len(rows) < 2 {
		return
	}
	values := collect.Map(rows, func(row []chart.Cell) report.Number { return *row[column].Value })
	best := slices.Max(values)
	if lowerIsBetter {
		best = slices.Min(values)
	}
	for i, row := range rows {
		row[column].Best = values[i] == best
	}
}

// Texts returns a cell for each text.
func Texts(texts ...string) []chart.Cell {
	return collect.Map(texts, func(text string) chart.Cell { return chart.Cell{Text: text} })
}

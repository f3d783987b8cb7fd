package lesson

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/format/plain"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// classCSV holds the first measure, with a row for each point of each run.
func classCSV(runs []entry, setups []checked) string {
	f := setups[0].file
	header := []string{"name", "lesson", "seed"}
	for _, c := range f.Controls {
		header = append(header, c.Key)
	}
	if f.Grid != nil {
		header = append(header, "grid")
	}
	rows := [][]string{append(header, "hash", "reproduced", "same_as", f.Unit, f.Measures[0].Key)}
	for i, s := range setups {
		run := runs[i]
		row := []string{plain.Cell(run.Name), s.Lesson, fmt.Sprint(s.Seed)}
		for _, c := range f.Controls {
			row = append(row, fmt.Sprint(s.Settings[c.Key]))
		}
		if f.Grid != nil {
			row = append(row, plain.Cell(strings.Join(s.Grid, "/")))
		}
		reproduced := ""
		if run.Reproduced != nil {
			reproduced = strconv.FormatBool(*run.Reproduced)
		}
		row = append(row, plain.Cell(run.Hash), reproduced, plain.Cell(run.SameAs))
		for _, p := range run.Points {
			y := ""
			if demo.Finite(p.Y[0]) {
				y = strconv.FormatFloat(float64(p.Y[0]), 'g', -1, 32)
			}
			rows = append(rows, append(slices.Clip(row), strconv.FormatInt(p.X, 10), y))
		}
	}
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(rows) // a builder takes every write
	return text.String()
}

package runset

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"strconv"

	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/format/plain"
)

// PointsHeader is the first line of a table of points.
const PointsHeader = "run,group,task,seed,metric,x,value\n"

// WritePoints writes a CSV file with a row for each point. Numbers keep all of their digits, and NaN is an empty cell.
func WritePoints(w io.Writer, curves []Points) error {
	out := bufio.NewWriterSize(w, 1<<20)
	_, _ = out.WriteString(PointsHeader) // the writer keeps its first error
	for _, c := range curves {
		names := report.CSV("", [][]string{{plain.Cell(c.Run), plain.Cell(c.Group), plain.Cell(c.Task), phrase.Seed(c.Seed), plain.Cell(c.Metric)}})
		row := bytes.TrimSuffix(names.Data, []byte("\n"))
		namesEnd := len(row)
		for i, x := range c.X {
			row = append(appendCell(appendCell(row[:namesEnd], x), c.Values[i]), '\n')
			if _, err := out.Write(row); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

// appendCell adds a comma and a number. A whole number has no exponent, so that a column of steps is read as integers.
func appendCell(row []byte, v float64) []byte {
	row = append(row, ',')
	switch {
	case math.IsNaN(v):
		return row
	case v == math.Trunc(v) && math.Abs(v) < 1e15:
		return strconv.AppendInt(row, int64(v), 10)
	}
	return strconv.AppendFloat(row, v, 'g', -1, 64)
}

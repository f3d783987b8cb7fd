package report

import (
	"bytes"
	"encoding/csv"
	"math"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/chart"
)

// OutputFile is a file of results: its bytes or, for a PNG, the panels to draw side by side.
type OutputFile struct {
	Name    string // a relative path, with slashes
	Data    []byte
	Figures []chart.Figure
}

// ExportedDigits leaves out the last few, which differ between processors.
const ExportedDigits = 12

// CSVNumber writes a number for a table. A missing value is empty.
func CSVNumber(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(v, 'g', ExportedDigits, 64)), "+")
}

// CSV returns a file of rows, whose cells are already safe for a spreadsheet.
func CSV(name string, rows [][]string) OutputFile {
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // a buffer cannot fail
	return OutputFile{Name: name, Data: text.Bytes()}
}

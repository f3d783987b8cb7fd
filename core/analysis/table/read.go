package table

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// ErrNotTable is returned for text in which no rows and columns can be found.
var ErrNotTable = errors.New("not a table")

const (
	// MaxColumns is the most columns that a table may have.
	MaxColumns     = 20_000
	maxQuotedLines = 200 // how many lines a quoted cell may span
	// FirstReserve is the number of rows after which a reader first calls [Table.Reserve].
	FirstReserve = 256
)

var errTooWide = fmt.Errorf("it has more than the limit of %d columns", MaxColumns)

// Options says how a table is read.
type Options struct {
	Size    int64 // of the text in bytes, or 0 if unknown
	Decimal byte  // the decimal mark, or 0 to find it
	// EndsLines, if set, reports whether the program that writes such a header ends every line.
	EndsLines func(*Table) bool
}

type reader struct {
	*Table
	splitter
	numerals
	lines    *Lines
	problems *Problems
	header   []*Column // by position in the header that is in force
	cells    []cell
	values   []float64
	options  Options
	first    [][]string // the fields of the first rows, which show how numbers are written
}

// Read reads delimited text. Lines that cannot be read are left out and recorded in problems.
func Read(lines *Lines, options Options, problems *Problems) (*Table, error) {
	if line := lines.partHeader(); line > 0 {
		problems.Note(line, "the header and the first row share a line, and are read as two")
	}
	head := lines.Peek(sampleLines)
	s := sniff(head)
	h := s.header()
	// Text without numbers is a table only if it is a header with nothing below it.
	if s.numbers == 0 && (h < 0 || h != len(head)-1) {
		return nil, ErrNotTable
	}
	r := &reader{Table: &Table{Headerless: h < 0}, splitter: splitter{separator: s.separator}, lines: lines, problems: problems, options: options}
	first := h
	if r.Headerless {
		first = slices.IndexFunc(s.cells, func(cells []cell) bool { return slices.ContainsFunc(cells, cell.isNumber) })
	}
	if len(s.fields[first]) > MaxColumns {
		return nil, errTooWide
	}
	for i := range first {
		lines.Next()
		r.Preamble, r.Above = append(r.Preamble, string(head[i].Text)), append(r.Above, s.fields[i])
	}
	for i, name := range s.fields[first] {
		if r.Headerless {
			name = fmt.Sprintf("column %d", i+1)
		}
		r.header = append(r.header, r.Add(name))
	}
	data := s.fields[first:]
	if !r.Headerless {
		lines.Next()
		data = data[1:]
	}
	r.first = data
	sure := true
	if r.mark = options.Decimal; r.mark == 0 {
		r.mark, sure = s.decimalMark(data)
	}

	reserveAt := FirstReserve
	for line, ok := lines.Next(); ok; line, ok = lines.Next() {
		if r.readLine(line); len(r.Columns) > MaxColumns { // a later header can add some
			return nil, errTooWide
		}
		if r.Rows >= reserveAt {
			reserveAt = r.Reserve(lines.read, options.Size)
		}
	}
	lines.Finish(problems)
	if !sure {
		r.reportDoubt(head[len(head)-len(data):], data)
	}
	r.Trim()
	r.CheckText(head[first].Number, problems)
	return r.Table, nil
}

func (r *reader) readLine(line Line) {
	if c := line.Text[0]; (c == '#' || c == '"') && isComment(line.Text) {
		return
	}
	if line.Ended && r.readNumbers(line) || !r.scanCells(line) && !r.splitCells(line) {
		return
	}
	numbers, texts := 0, 0
	for _, c := range r.cells {
		if c.isNumber() {
			numbers++
		} else if c.text != nil {
			texts++
		}
	}
	if texts > 0 && r.takeHeader(line, numbers, texts) {
		return
	}
	if numbers+texts == 0 && len(bytes.Trim(line.Text, " \t\","+string(r.separator))) == 0 {
		return // an empty row, as a spreadsheet saves it
	}
	width := len(r.cells)
	for width > len(r.header) && !r.cells[width-1].isNumber() && r.cells[width-1].text == nil {
		width--
	}
	for width < len(r.header) && r.header[len(r.header)-1].Name == "" && r.header[width].Name == "" {
		r.cells, width = append(r.cells, cell{value: math.NaN()}), width+1
	}
	switch {
	case width < len(r.header) && !line.Ended:
		r.problems.Lose(line.Number, "the last line is incomplete (%d of %d fields) and is left out", width, len(r.header))
		return
	case width == len(r.header) && !line.Ended && r.isCut(line):
		r.problems.Lose(line.Number, "the last line has no newline and seems cut inside its last cell, so it is left out; if it is whole, end the line")
		return
	case width != len(r.header):
		r.problems.Lose(line.Number, "wrong number of fields (%d, but the header has %d); the line is left out", width, len(r.header))
		return
	}
	row := r.NewRow(line.Number)
	for i, column := range r.header {
		switch c := &r.cells[i]; {
		case c.text != nil:
			column.SetText(row, c.text)
		case c.nan:
			column.Log(row, c.value)
		default:
			column.Set(row, c.value)
		}
	}
}

// readNumbers reads a whole row of plain numbers and empty cells, which nearly every line is, and reports whether it was one.
func (r *reader) readNumbers(line Line) bool {
	text, i := line.Text, 0
	if r.separator == ' ' || r.separator == r.mark || len(text) < len(r.header) {
		return false
	}
	r.values = slices.Grow(r.values[:0], len(r.header))[:len(r.header)]
	for j := range r.values {
		v, end := scanNumber(text, i, r.mark)
		if end == i {
			v = math.NaN()
		}
		if last := j == len(r.values)-1; last != (end == len(text)) || !last && text[end] != r.separator {
			return false
		}
		r.values[j], i = v, end+1
	}
	row := r.NewRow(line.Number)
	for j, column := range r.header {
		if v, numbers := r.values[j], &column.numbers; numbers.rows == nil && len(numbers.values) == row && !math.IsNaN(v) {
			numbers.values = append(numbers.values, v) // what Set would do, without its two calls
		} else {
			column.Set(row, v)
		}
	}
	return true
}

// scanCells reads a line that has no quoted cell, without allocating.
func (r *reader) scanCells(line Line) bool {
	text, cells, separator := line.Text, r.cells[:0], r.separator
	if separator == ' ' || separator == r.mark {
		return false
	}
	for i := 0; i <= len(text); i++ {
		v, end := scanNumber(text, i, r.mark)
		if end > i && (end == len(text) || text[end] == separator) {
			cells, i = append(cells, cell{value: v}), end
			continue
		}
		for end < len(text) && text[end] != separator {
			end++
		}
		c := r.parse(text[i:end], line.Number)
		if c.text != nil && c.text[0] == '"' {
			return false
		}
		cells, i = append(cells, c), end
	}
	r.cells = cells
	return true
}

// splitCells reads any other line. An open quote joins the next lines only if that makes one
// whole row, so that a stray quote costs one line and not the rest of the file.
func (r *reader) splitCells(line Line) bool {
	quotes := bytes.Count(line.Text, []byte{'"'})
	fields, err := r.split(line.Text)
	if quotes%2 == 1 {
		joined := bytes.Clone(line.Text)
		err = errors.New("a quote is never closed")
		if !line.Ended {
			err = errors.New("the last line is incomplete")
		}
		for i, next := range r.lines.Peek(maxQuotedLines) {
			joined = append(append(joined, '\n'), next.Text...)
			if quotes += bytes.Count(next.Text, []byte{'"'}); quotes%2 == 1 {
				continue
			}
			if whole, _ := r.split(joined); len(whole) == len(r.header) {
				fields, err = whole, nil
				for range i + 1 {
					r.lines.Next()
				}
			}
			break
		}
	}
	if err != nil {
		r.problems.Lose(line.Number, "%v; the line is left out", err)
		return false
	}
	r.cells = r.cells[:0]
	for _, field := range fields {
		r.cells = append(r.cells, r.parse([]byte(field), line.Number))
	}
	return true
}

// takeHeader makes the line the header from here on, if it repeats known column names.
func (r *reader) takeHeader(line Line, numbers, texts int) bool {
	if numbers > 0 {
		return false
	}
	known := 0
	for _, c := range r.cells {
		if c.text != nil && r.Find(string(c.text)) != nil {
			known++
		}
	}
	if known < min(2, len(r.header)) && 2*known < texts || known == 0 {
		return false
	}
	var header []*Column
	used := map[*Column]bool{}
	for i, c := range r.cells {
		column := r.Find(string(c.text))
		if i < len(r.header) && r.header[i].Key == Key(string(c.text)) {
			column = r.header[i]
		}
		if column == nil || used[column] {
			column = r.Add(string(c.text))
		}
		header, used[column] = append(header, column), true
	}
	if !slices.Equal(header, r.header) {
		r.problems.Note(line.Number, "the header changes here; columns are matched by name from this line on")
	}
	r.header = header
	return true
}

// reportDoubt names a number that has two readings, where nothing else shows the decimal mark.
func (r *reader) reportDoubt(lines []Line, data [][]string) {
	reading := "with a thousands separator"
	if r.doubt == "" && r.separator == ';' && r.mark == '.' {
		for i, fields := range slices.Backward(data) {
			if j := slices.IndexFunc(fields, twoReadings.MatchString); j >= 0 {
				r.doubt, r.doubtAt, reading = fields[j], lines[i].Number, "with a decimal point"
			}
		}
	}
	if r.doubt != "" {
		r.problems.Note(r.doubtAt, "%s is ambiguous, as the other numbers do not settle whether the decimal mark is a point or a comma; "+
			"it is read %s (set the mark with --decimal)", r.doubt, reading)
	}
}

// CheckText reports text in columns of numbers, and names that did not decode as UTF-8.
func (t *Table) CheckText(headerLine int, problems *Problems) {
	garbled := func(name string) bool { return strings.ContainsRune(name, utf8.RuneError) }
	warned := false
	for _, c := range t.Columns {
		names := append([]string{c.Name}, c.labels...)
		if i := slices.IndexFunc(names, garbled); i >= 0 && !warned {
			problems.Note(headerLine, "the file is not UTF-8, so the name %q is garbled; save it as UTF-8", names[i])
			warned = true
		}
		if len(c.labels) == 0 || c.IsText() || strings.ContainsAny(c.labels[0][:min(1, len(c.labels[0]))], "[{(") {
			continue
		}
		others := ""
		if n := len(c.texts.values) - 1; n > 0 {
			others = fmt.Sprintf(", as are %d more", n)
		}
		problems.Lose(t.Line(c.texts.row(0)), "%q in column %q is not a number and is left out%s", c.labels[0], c.Name, others)
	}
}

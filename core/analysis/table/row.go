package table

import (
	"bytes"
	"errors"
	"math"
	"slices"
)

func (r *Reader) readLine(line Line) {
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
func (r *Reader) readNumbers(line Line) bool {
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
func (r *Reader) scanCells(line Line) bool {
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
func (r *Reader) splitCells(line Line) bool {
	quotes := bytes.Count(line.Text, []byte{'"'})
	fields, err := r.split(line.Text)
	if quotes%2 == 1 {
		joined := bytes.Clone(line.Text)
		err = errors.New("a quote is never closed")
		if !line.Ended {
			err = errors.New("the last line is incomplete")
		}
		coming := r.lines.Peek(maxQuotedLines)
		for i, next := range coming {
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
		r.openQuote = r.openQuote || quotes%2 == 1 && len(coming) < maxQuotedLines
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
func (r *Reader) takeHeader(line Line, numbers, texts int) bool {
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

package table

import (
	"bytes"
	"encoding/csv"
	"math"
	"regexp"
	"slices"
	"strings"
)

// sampleLines is how many lines show the separator, the header and the decimal mark.
const sampleLines = 60

// splitter divides lines into fields. A space as the separator stands for any run of blanks.
type splitter struct {
	separator byte
	source    bytes.Reader
	quoted    *csv.Reader
}

// split returns the trimmed fields of a record.
func (s *splitter) split(text []byte) ([]string, error) {
	if s.separator == ' ' {
		return strings.Fields(string(text)), nil
	}
	var fields []string
	if bytes.IndexByte(text, '"') < 0 {
		fields = strings.Split(string(text), string(s.separator))
	} else {
		if s.quoted == nil {
			s.quoted = csv.NewReader(&s.source)
			s.quoted.Comma, s.quoted.FieldsPerRecord = rune(s.separator), -1
			s.quoted.LazyQuotes, s.quoted.TrimLeadingSpace = true, s.separator != '\t'
		}
		s.source.Reset(text)
		var err error
		if fields, err = s.quoted.Read(); err != nil || bytes.IndexByte(text, '\n') >= 0 {
			s.quoted = nil // it may hold lines that it has not used
		}
		if err != nil {
			return nil, err
		}
	}
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	return fields, nil
}

// sample is the first lines of a file, split by one separator.
type sample struct {
	separator      byte
	lines          []Line
	fields         [][]string
	cells          [][]cell
	numbers, texts int
}

// cellError matches what a spreadsheet saves for a formula that failed, such as #DIV/0!.
var cellError = regexp.MustCompile(`^#(N/A|NV\b|[A-Z][A-Z/0]+[!?])`)

func isComment(text []byte) bool {
	text = bytes.TrimLeft(text, ` "`)
	return len(text) > 0 && text[0] == '#' && !cellError.Match(text)
}

func newSample(lines []Line, separator byte) sample {
	s, split, n := sample{separator: separator, lines: lines}, splitter{separator: separator}, numerals{mark: '.'}
	s.fields, s.cells = make([][]string, 0, len(lines)), make([][]cell, 0, len(lines))
	for _, line := range lines {
		// NumPy writes the header as a comment. A comment that holds JSON is never one.
		text := bytes.TrimLeft(line.Text, "#")
		fields, _ := split.split(text)
		if isComment(line.Text) && bytes.Contains(text, []byte("{")) {
			fields = nil
		}
		cells := make([]cell, len(fields))
		for i, field := range fields {
			cells[i] = n.parse([]byte(field), 0)
			if cells[i].isNumber() {
				s.numbers++
			} else if cells[i].text != nil {
				s.texts++
			}
		}
		s.fields, s.cells = append(s.fields, fields), append(s.cells, cells)
	}
	return s
}

// sniff returns the lines split by the separator that turns most of them into numbers.
func sniff(lines []Line) sample {
	var best sample
	for _, separator := range []byte("\t;|,") {
		if slices.ContainsFunc(lines, func(l Line) bool { return bytes.IndexByte(l.Text, separator) >= 0 }) {
			if s := newSample(lines, separator); best.separator == 0 || s.beats(best) {
				best = s
			}
		}
	}
	if best.numbers == 0 {
		if s := newSample(lines, ' '); s.numbers > 0 && s.numbers >= s.texts {
			return s
		}
	}
	if h := best.header(); best.separator == ',' && h >= 0 && len(best.fields[h]) == 1 {
		if one := newSample(lines, ';'); one.numbers >= len(lines)-h-1 {
			return one // a single column with decimal commas
		}
	}
	return best
}

// beats reports whether the sample is better split than another. Decimal commas also split lines into numbers, but not the header.
func (s sample) beats(other sample) bool {
	if s.numbers == 0 || other.numbers == 0 {
		return s.numbers > 0
	}
	if fits := s.fitsHeader(); fits != other.fitsHeader() {
		return fits
	}
	return s.numbers-s.texts > other.numbers-other.texts
}

// fitsHeader reports whether there is a header of several names, and most lines below it have as many fields.
func (s sample) fitsHeader() bool {
	h := s.header()
	if h < 0 || len(s.fields[h]) < 2 {
		return false
	}
	below, fitting := s.fields[h+1:], 0
	for _, fields := range below {
		if len(fields) == len(s.fields[h]) {
			fitting++
		}
	}
	return 2*fitting > len(below)
}

// numericColumns reports which columns hold mostly numbers from their first number on.
func (s sample) numericColumns() (numeric []bool, count int) {
	var balance []int
	for _, cells := range s.cells {
		for i, c := range cells {
			if i == len(numeric) {
				numeric, balance = append(numeric, false), append(balance, 0)
			}
			if c.isNumber() {
				numeric[i] = true
				balance[i]++
			} else if c.text != nil && numeric[i] {
				balance[i]--
			}
		}
	}
	for i := range numeric {
		if numeric[i] = numeric[i] && balance[i] >= 0; numeric[i] {
			count++
		}
	}
	return numeric, count
}

// header returns which line is the header, or -1. Of the lines above the data, it is the one
// that has text over the most columns of numbers.
func (s sample) header() int {
	numeric, numericCount := s.numericColumns()
	best, bestScore := -1, 0
	for line, cells := range s.cells {
		names, numbers, filled := 0, 0, 0
		for i, c := range cells {
			if s.fields[line][i] != "" {
				filled++
			}
			if numeric[i] && c.isNumber() {
				numbers++
			} else if numeric[i] && c.text != nil {
				names++
			}
		}
		// Numbers after an empty first cell are the upper levels of a pandas header, if a header follows.
		if names == 0 && numbers >= min(2, max(1, numericCount)) && (s.fields[line][0] != "" || bestScore >= 2<<16) {
			break
		}
		// A title can have as many commas as the header, but it has spaces after them, or stands apart.
		score, spaced := names<<16+filled, []byte{s.separator, ' '}
		replacesTitle := best >= 0 && (s.lines[line].Number > s.lines[best].Number+1 ||
			bytes.Contains(s.lines[best].Text, spaced) && !bytes.Contains(s.lines[line].Text, spaced))
		if (score > bestScore || replacesTitle && names == bestScore>>16) && (names > 0 || numericCount == 0 && filled > 1) {
			best, bestScore = line, score
		}
	}
	return best
}

// decimalMark returns the mark that the data lines show, and whether they settle it.
// Where they do not, semicolons suggest decimal commas.
func (s sample) decimalMark(data [][]string) (mark byte, sure bool) {
	var n numerals
	points, commas := false, false
	for _, fields := range data {
		for _, field := range fields {
			if v, end := scanNumber([]byte(field), 0, '.'); end == len(field) && (len(field) > 8 || math.Abs(v) < 1) {
				n.count(field)
			} else if strings.ContainsAny(field, ".,") && len(field) < 40 {
				if _, ok := n.formatted(field, 0); ok {
					points, commas = points || strings.Contains(field, "."), commas || strings.Contains(field, ",")
				}
			}
		}
		if n.points+n.commas > 200 {
			break
		}
	}
	switch {
	case n.commas > n.points, n.commas > 0 && s.separator == ';':
		return ',', n.points == 0
	case n.points > 0:
		return '.', n.commas == 0
	case s.separator == ';' && (commas || !points):
		return ',', commas
	}
	return '.', s.separator != ';' && points
}

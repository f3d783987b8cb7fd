package table

import (
	"errors"
	"fmt"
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
	Decimal byte // the decimal mark, or 0 to find it
	// EndsLines, if set, reports whether the program that writes such a header ends every line.
	EndsLines func(*Table) bool
}

// Reader reads delimited text into its table.
type Reader struct {
	*Table
	splitter
	numerals
	lines      *Lines
	problems   *Problems
	header     []*Column // by position in the header that is in force
	cells      []cell
	values     []float64
	options    Options
	first      [][]string // the fields of the first rows, which show how numbers are written
	firstLines []Line
	headerLine int
	sure       bool // of the decimal mark
	sampled    bool // the file had all the lines that settle its dialect
	openQuote  bool // a quote may be closed by lines still to come
}

// Read reads a whole table.
func Read(lines *Lines, options Options, problems *Problems) (*Table, error) {
	r, err := NewReader(lines, options, problems)
	if err != nil {
		return nil, err
	}
	err = r.ReadRows(lines, 0, problems)
	r.Finish(problems)
	return r.Table, err
}

// NewReader finds the separator, the header and the decimal mark, and reads up to the first row.
func NewReader(lines *Lines, options Options, problems *Problems) (*Reader, error) {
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
	r := &Reader{Table: &Table{Headerless: h < 0}, splitter: splitter{separator: s.separator}, options: options, sampled: len(head) == sampleLines}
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
	r.first, r.firstLines, r.headerLine = data, head[len(head)-len(data):], head[first].Number
	if r.mark, r.sure = options.Decimal, true; r.mark == 0 {
		r.mark, r.sure = s.decimalMark(data)
	}
	return r, nil
}

// ReadRows adds rows from a file of size bytes. Lines that cannot be read are left out and recorded in problems.
func (r *Reader) ReadRows(lines *Lines, size int64, problems *Problems) error {
	r.lines, r.problems = lines, problems
	reserveAt := max(FirstReserve, 2*r.Rows)
	for line, ok := lines.Next(); ok; line, ok = lines.Next() {
		if r.readLine(line); len(r.Columns) > MaxColumns { // a later header can add some
			return errTooWide
		}
		if r.Rows >= reserveAt {
			reserveAt = r.Reserve(lines.read, size)
		}
	}
	lines.Finish(problems)
	return nil
}

// Settled reports whether more lines would leave the rows so far as they are.
func (r *Reader) Settled() bool { return r.sampled && !r.openQuote }

// Finish records what is doubtful in the rows so far.
func (r *Reader) Finish(problems *Problems) {
	if !r.sure {
		r.reportDoubt(problems)
	}
	r.CheckText(r.headerLine, problems)
}

// reportDoubt names a number that has two readings, where nothing else shows the decimal mark.
func (r *Reader) reportDoubt(problems *Problems) {
	doubt, line, reading := r.doubt, r.doubtAt, "with a thousands separator"
	if r.doubt == "" && r.separator == ';' && r.mark == '.' {
		for i, fields := range slices.Backward(r.first) {
			if j := slices.IndexFunc(fields, twoReadings.MatchString); j >= 0 {
				doubt, line, reading = fields[j], r.firstLines[i].Number, "with a decimal point"
			}
		}
	}
	if doubt != "" {
		problems.Note(line, "%s is ambiguous, as the other numbers do not settle whether the decimal mark is a point or a comma; "+
			"it is read %s (set the mark with --decimal)", doubt, reading)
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
		problems.Note(t.Line(c.texts.row(0)), "%q in column %q is not a number and is left out%s", c.labels[0], c.Name, others)
	}
}

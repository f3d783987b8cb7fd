package logs

import (
	"cmp"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// format is how one program lays out a table.
type format struct {
	name string
	// recognise reports whether a table is of this format. No two formats may claim one table.
	recognise func(*table.Table) bool
	// x and returns name columns, best first. Other formats know these returns too, as tags and keys.
	x       []axis
	returns []metric
	// noReturn, if set, is said of a table with none of the returns, and no other column is tried.
	noReturn string
	role     Role // of every return in it, if it has only one kind
	// exported is set for a file that a web page saves. Programs end every line of their logs, but pages may not.
	exported bool
	// tracker is set for the files of a logger that a run may use beside others, and that continue one another.
	tracker bool
	// rank orders the sheets of one run; the lowest is preferred.
	rank int
	// prepare, if set, adjusts the sheet, or divides it among several runs.
	prepare func(*file, *Sheet) ([]*Sheet, error)
}

type axis struct{ name, unit string }

type metric struct {
	name          string
	role          Role
	kind          Kind
	step          string // what the step at which it is logged counts, if not what its library's does
	lowerIsBetter bool
}

var (
	formats []*format
	// homeMade is the format of a table that no other claims.
	homeMade = &format{name: "plain"}
)

func register(f *format) *format {
	formats = append(formats, f)
	return f
}

// asOneRun prepares a sheet whose rows are all of one run.
func asOneRun(_ *file, s *Sheet) ([]*Sheet, error) { return []*Sheet{s}, nil }

// having returns a test for any one of the columns.
func having(names ...string) func(*table.Table) bool {
	return func(t *table.Table) bool { return t.Find(names...) != nil }
}

// formatOf returns the format that claims a table, or nil.
func (e entry) formatOf(t *table.Table) *format {
	if isBareMonitor(e, t) {
		return monitor
	}
	for _, format := range formats {
		if format.recognise != nil && format.recognise(t) {
			return format
		}
	}
	return nil
}

// endsLines reports whether the table is by a program that ends every line.
func (e entry) endsLines(t *table.Table) bool {
	format := e.formatOf(t)
	return format != nil && !format.exported
}

// addTable recognises a table, and turns it into one sheet for each run in it.
func (f *file) addTable(t *table.Table, otherwise *format) error {
	s := &Sheet{Table: t, File: f.name, format: cmp.Or(f.formatOf(t), otherwise), role: cmp.Or(otherwise.role, roleOfFile(f.entry)), fromJSON: otherwise == jsonLines}
	// Console output can look like a table for a few lines, but a log of that name is one throughout.
	ragged := len(f.problems.List()) > 3 || len(t.Preamble) > 3
	if s.format == homeMade && consoleOutput.MatchString(f.name) && (ragged || len(s.findReturns()) == 0 && len(t.Columns) > 2) {
		return notLog{"it is a program's console output, not a table"}
	}
	return f.addSheet(s)
}

func (f *file) addSheet(s *Sheet) error {
	if f.format = s.format.name; s.Rows == 0 || len(s.Columns) == 0 {
		return errNoData
	}
	prepare := s.format.prepare
	if prepare == nil {
		prepare = splitRuns
	}
	sheets, err := prepare(f, s)
	s.DropText()
	for _, sheet := range sheets {
		if sheet.Format = s.format.name; sheet.Curves == nil {
			sheet.findCurves()
		}
	}
	f.sheets = append(f.sheets, sheets...)
	return err
}

// with returns a sheet of the same file that holds another table.
func (s *Sheet) with(t *table.Table) *Sheet {
	other := *s
	other.Table = t
	return &other
}

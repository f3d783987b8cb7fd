package logs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/format/loosejson"
)

const (
	maxDocumentBytes = 256 << 20
	// maxNameBytes bounds the keys above a value, which are repeated in the name of each value under them.
	maxNameBytes = 1000
)

var (
	jsonLines       = &format{name: "jsonl"}
	errLongDocument = tooLarge("it is larger than", maxDocumentBytes, "a JSON document that is not JSON Lines")
	startsArray     = regexp.MustCompile(`^\[\s*([\[{\]]|$)`)
)

func (f *file) readJSON(in content, text *bufio.Reader) error {
	lines := table.NewLines(text)
	if f.isJSONLines(lines.Peek(5)) {
		lines.Growing = f.isGrowing()
		return (&jsonLog{scanner: scanner{records: newRecords()}}).read(f, in, lines)
	}
	if in.size > maxDocumentBytes {
		return errLongDocument
	}
	var whole []byte
	at := 1
	for line, ok := lines.Next(); ok; line, ok = lines.Next() {
		// Blank lines are put back so that an error's line is the file's.
		for ; at < line.Number; at++ {
			whole = append(whole, '\n')
		}
		if whole = append(whole, line.Text...); len(whole) > maxDocumentBytes { // the size of a gzip file's content is an estimate
			return errLongDocument
		}
	}
	if lines.Err() != nil {
		return lines.Err()
	}
	var value any
	err := loosejson.Unmarshal(whole, &value)
	if syntax, ok := errors.AsType[*loosejson.SyntaxError](err); ok {
		return lineError{syntax.Line, fmt.Errorf("it is not valid JSON: %w", syntax.Err)}
	} else if err != nil {
		return err
	}
	return f.addDocument(value)
}

// lineError is the fault of a whole file that shows at one line.
type lineError struct {
	line int
	error
}

func (f *file) isJSONLines(head []table.Line) bool {
	ext := f.extension()
	if len(head) == 0 || isLabDocument(f.entry) || startsArray.Match(head[0].Text) {
		return false
	}
	if ext == ".jsonl" || ext == ".ndjson" {
		return true
	}
	objects := 0
	for _, line := range head {
		if text := bytes.TrimRight(line.Text, " \t"); text[0] == '{' && text[len(text)-1] == '}' {
			objects++
		}
	}
	if len(head) == 1 {
		return objects == 1 && (f.stem() == "result" || f.stem() == "progress")
	}
	return objects > 0
}

// records is a table built from JSON objects. Nested keys are joined by slashes.
type records struct {
	*table.Table
	columns map[string]*table.Column
	// lost says which keys were left out for a limit, if any were.
	lost string
}

var tooManyKeys = fmt.Sprintf("keys past the limit of %d", table.MaxColumns)

func newRecords() *records {
	return &records{Table: &table.Table{}, columns: map[string]*table.Column{}}
}

func (t *records) addRecord(row int, prefix string, record map[string]any) {
	if len(prefix) > maxNameBytes {
		t.lost = fmt.Sprintf("keys whose names pass the limit of %d bytes", maxNameBytes)
		return
	}
	for _, key := range slices.Sorted(maps.Keys(record)) {
		if inner, ok := record[key].(map[string]any); ok {
			t.addRecord(row, prefix+key+"/", inner)
		} else {
			t.set(row, prefix+key, record[key])
		}
	}
}

func (t *records) set(row int, name string, value any) {
	if text, ok := value.(string); ok {
		value = literal(text)
	}
	number, isNumber := value.(float64)
	text, isText := value.(string)
	if truth, ok := value.(bool); ok {
		if isNumber = true; truth {
			number = 1
		}
	}
	column := t.columns[name]
	if !isText && !isNumber {
		return
	}
	if column == nil {
		if len(t.Columns) == table.MaxColumns {
			t.lost = tooManyKeys
			return
		}
		column = t.Add(name)
		t.columns[name] = column
	}
	if isText {
		column.SetText(row, []byte(text))
	} else if !column.Holds(row) {
		column.Log(row, number)
	}
}

func (f *file) addRecords(t *records, otherwise *format) error {
	if t.lost != "" {
		f.problems.Lose(0, "%s are left out", t.lost)
	}
	t.CheckText(0, &f.problems)
	return f.addTable(t.Table, otherwise)
}

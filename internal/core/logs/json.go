package logs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/titanous/json5"

	"github.com/rollscope/rollscope/internal/core/table"
)

const (
	maxDepth         = 100
	maxDocumentBytes = 256 << 20
)

var (
	jsonLines = register(&format{
		name: "jsonl",
		returns: []metric{ // Dreamer's
			{name: "eval_episode/score", role: Eval, kind: Episode},
			{name: "eval_return", role: Eval},
			{name: "episode/score", role: Train, kind: Episode},
		},
	})
	startsArray = regexp.MustCompile(`^\[\s*([\[{\]]|$)`)
	errTooDeep  = limitError{fmt.Errorf("it nests deeper than the limit of %d levels", maxDepth)}
)

// decodeJSON accepts what Python writes and people type: bare NaN, and trailing commas.
func decodeJSON(text []byte) (value any, err error) {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxDepth && nestsTooDeep(text) {
		return nil, errTooDeep
	}
	err = json5.Unmarshal(text, &value)
	return value, err
}

func nestsTooDeep(text []byte) bool {
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > maxDepth
}

func (f *file) readJSON(text *bufio.Reader, size int64) error {
	lines := table.NewLines(text)
	if f.isJSONLines(lines.Peek(5)) {
		return f.readJSONLines(lines, size)
	}
	if size > maxDocumentBytes {
		return tooLarge("it is larger than", maxDocumentBytes, "a JSON document that is not JSON Lines")
	}
	var whole []byte
	at := 1
	for line, ok := lines.Next(); ok; line, ok = lines.Next() {
		// Blank lines are put back so that an error's line is the file's.
		for ; at < line.Number; at++ {
			whole = append(whole, '\n')
		}
		whole = append(whole, line.Text...)
	}
	if lines.Err() != nil {
		return lines.Err()
	}
	value, err := decodeJSON(whole)
	if syntax, ok := errors.AsType[*json5.SyntaxError](err); ok {
		line := 1 + bytes.Count(whole[:min(int(syntax.Offset), len(whole))], []byte("\n"))
		return lineError{line, fmt.Errorf("it is not valid JSON: %w", err)}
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

func (f *file) readJSONLines(lines *table.Lines, size int64) error {
	t := newRecords()
	reserveAt := table.FirstReserve
	for line, ok := lines.Next(); ok; line, ok = lines.Next() {
		value, err := decodeJSON(line.Text)
		record, isObject := value.(map[string]any)
		switch {
		case errors.Is(err, errTooDeep):
			f.problems.Lose(line.Number, "%v; the line is left out", err)
		case err != nil && !line.Ended:
			f.problems.Lose(line.Number, "the last line is incomplete and is left out")
		case err != nil || !isObject:
			f.problems.Lose(line.Number, "the line is not a JSON object and is left out")
		default:
			// RLlib repeats its settings on every line.
			if config, ok := record["config"].(map[string]any); ok {
				f.settings = config
				delete(record, "config")
			}
			t.addRecord(t.NewRow(line.Number), "", record)
		}
		if t.Rows >= reserveAt {
			reserveAt = t.Reserve(lines.Offset(), size)
		}
	}
	lines.Finish(&f.problems)
	return f.addRecords(t)
}

// records is a table built from JSON objects. Nested keys are joined by slashes.
type records struct {
	*table.Table
	columns map[string]*table.Column
	full    bool
}

func newRecords() *records {
	return &records{Table: &table.Table{}, columns: map[string]*table.Column{}}
}

func (t *records) addRecord(row int, prefix string, record map[string]any) {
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
	if !isText && (!isNumber || column == nil && math.IsNaN(number)) {
		return
	}
	if column == nil {
		if t.full = len(t.Columns) == table.MaxColumns; t.full {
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

func (f *file) addRecords(t *records) error {
	if t.Trim(); t.full {
		f.problems.Lose(0, "keys past the limit of %d are left out", table.MaxColumns)
	}
	t.CheckText(0, &f.problems)
	return f.addTable(t.Table, jsonLines)
}

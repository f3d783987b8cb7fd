package logs

import (
	"bufio"
	"errors"

	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/format/loosejson"
)

// jsonLog is a file of JSON Lines that is being read.
type jsonLog struct {
	textLog
	scanner
	settings map[string]any
}

func (j *jsonLog) readOn(f *file, in content) error {
	return decoded(in, func(text *bufio.Reader) error { return j.read(f, in, j.lines(f, text)) })
}

func (j *jsonLog) read(f *file, in content, lines *table.Lines) error {
	reserveAt := max(table.FirstReserve, 2*j.Rows)
	for line, ok := lines.Next(); ok; line, ok = lines.Next() {
		if !j.addFamiliar(line) {
			j.addLine(line, &f.problems)
		}
		if j.Rows >= reserveAt {
			reserveAt = j.Reserve(lines.Offset(), in.size)
		}
	}
	lines.Finish(&f.problems)
	f.settings = j.settings
	return f.addRecords(&records{Table: f.pause(j, j.Table, j.stop(lines, in)), lost: j.lost}, jsonLines)
}

// addLine reads any line.
func (j *jsonLog) addLine(line table.Line, problems *table.Problems) {
	var value any
	err := loosejson.Unmarshal(line.Text, &value)
	record, isObject := value.(map[string]any)
	switch {
	case errors.Is(err, loosejson.ErrTooDeep):
		problems.Lose(line.Number, "%v; the line is left out", err)
	case err != nil && !line.Ended:
		problems.Lose(line.Number, "the last line is incomplete and is left out")
	case err != nil || !isObject:
		problems.Lose(line.Number, "the line is not a JSON object and is left out")
	default:
		if config, ok := record[configKey].(map[string]any); ok {
			j.settings = config
			delete(record, configKey)
		}
		j.addRecord(j.NewRow(line.Number), "", record)
	}
}

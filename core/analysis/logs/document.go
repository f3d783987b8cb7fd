package logs

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/table"
)

var (
	// ownSteps is the format of lists that have their own steps, as Sacred saves them.
	ownSteps = &format{name: "sacred", tracker: true, rank: 2, prepare: asOneRun}

	// stepSuffixes end the name of a list that holds the steps of another.
	stepSuffixes = []string{"_T", "_steps", "_step", "_timesteps", "_x"}
)

// addDocument takes what it can from a whole JSON document.
func (f *file) addDocument(value any) error {
	object, isObject := value.(map[string]any)
	if !isObject {
		items, _ := value.([]any)
		return f.addRecords(recordsOf(items), jsonLines)
	}
	if object["transformers_version"] != nil || object["peft_type"] != nil {
		return aModel // Hugging Face's description of a network, which says nothing of its training
	}
	if isLabDocument(f.entry) || isSettingsName(f.entry) {
		f.format, f.settings = "settings", object
		return nil
	}
	if all := seriesIn(object); len(all) > table.MaxColumns {
		return errMetrics
	} else if all != nil {
		if f.stem() == "info" {
			f.home = folderOf(f.name)
		}
		return f.addSheet(&Sheet{Table: tableOf(all), File: f.name, format: ownSteps})
	}
	if t := evaluationsIn(object); t.Rows > 0 {
		return f.addRecords(t, marlEval)
	}
	for _, t := range tablesIn(object) {
		if !couldBeLog(t.Table) || len(f.sheets) > 0 && t.Rows == 1 {
			continue
		}
		if err := f.addRecords(t, jsonLines); err != nil {
			return err
		}
	}
	if f.sheets == nil {
		return ignored("it is JSON, but neither a log nor a run's settings")
	}
	return nil
}

// couldBeLog reports whether a table within a document has a return, or a counter for whatever else it holds.
func couldBeLog(t *table.Table) bool {
	s := &Sheet{Table: t, format: homeMade}
	return len(s.findReturns()) > 0 || t.Rows > 1 && len(t.Columns) > 1 && s.counterOptions(nil) != nil
}

// numberIn returns a number, which jsonpickle wraps if it is NumPy's, or the mean of a list of them.
func numberIn(value any) (float64, bool) {
	switch v := value.(type) {
	case float64:
		return v, true
	case string:
		number, ok := literal(v).(float64)
		return number, ok
	case map[string]any:
		return numberIn(v["value"])
	case []any:
		sum := 0.0
		for _, item := range v {
			n, ok := numberIn(item)
			if !ok {
				return 0, false
			}
			sum += n
		}
		return sum / float64(len(v)), len(v) > 0
	}
	return 0, false
}

// seriesIn reads {NAME: {steps: [...], values: [...]}}, or lists such as NAME beside NAME_T.
func seriesIn(object map[string]any) (all []series) {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		values, _ := object[name].([]any)
		var steps []any
		for _, suffix := range stepSuffixes {
			if list, ok := object[name+suffix].([]any); ok && steps == nil {
				steps = list
			}
		}
		if inner, ok := object[name].(map[string]any); ok {
			values, _ = inner["values"].([]any)
			steps, _ = inner["steps"].([]any)
		}
		s := series{name: name}
		for i := range min(len(steps), len(values)) {
			step, hasStep := numberIn(steps[i])
			if v, ok := numberIn(values[i]); ok && hasStep && !math.IsNaN(step) {
				s.steps, s.values = append(s.steps, step), append(s.values, v)
			}
		}
		// "episode" beside "episode_steps" is two columns of one table, whose second does not count.
		if s.steps != nil && (object[name+"_T"] != nil || slices.IsSorted(s.steps) && counterRank(name) < 0 || !isList(object[name])) {
			all = append(all, s)
		}
	}
	return all
}

func isList(value any) bool { _, ok := value.([]any); return ok }

// maxDocumentTables is how many tables of one JSON object are tried.
const maxDocumentTables = 20

// tablesIn returns a table for each list of records in an object, such as Hugging Face's log_history, and one for its lists
// of numbers of each length, longest first.
func tablesIn(object map[string]any) (tables []*records) {
	ofLength := map[int]*records{}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		items, _ := object[name].([]any)
		hasNumber := slices.ContainsFunc(items, func(item any) bool { _, ok := numberIn(item); return ok })
		switch {
		case len(items) == 0, len(tables) == maxDocumentTables && (!hasNumber || ofLength[len(items)] == nil):
			continue
		case !hasNumber:
			tables = append(tables, recordsOf(items))
			continue
		case ofLength[len(items)] == nil:
			ofLength[len(items)] = newRecords()
			ofLength[len(items)].Rows = len(items)
			tables = append(tables, ofLength[len(items)])
		}
		for row, item := range items {
			if v, ok := numberIn(item); ok {
				ofLength[len(items)].set(row, name, v)
			}
		}
	}
	slices.SortStableFunc(tables, func(a, b *records) int { return cmp.Compare(b.Rows, a.Rows) })
	return tables
}

// recordsOf reads a list of objects, or TensorBoard's JSON export.
func recordsOf(items []any) *records {
	t := newRecords()
	for _, item := range items {
		switch item := item.(type) {
		case []any:
			if len(item) == 3 {
				t.addRecord(t.NewRow(0), "", map[string]any{"Wall time": item[0], "Step": item[1], "Value": item[2]})
			}
		case map[string]any:
			t.addPoints(item)
		}
	}
	return t
}

// maxCurveKeys bounds the keys beside xs and ys, which are repeated at every point.
const maxCurveKeys = 100

// addPoints adds a record, or a row for each point of Dreamer's {task, method, seed, xs, ys}.
func (t *records) addPoints(item map[string]any) {
	xs, _ := item["xs"].([]any)
	ys, isCurve := item["ys"].([]any)
	if !isCurve {
		t.addRecord(t.NewRow(0), "", item)
	}
	keys := slices.Sorted(maps.Keys(item))
	if isCurve && len(keys) > maxCurveKeys {
		keys, t.lost = keys[:maxCurveKeys], fmt.Sprintf("a curve's keys past the limit of %d", maxCurveKeys)
	}
	for i := range min(len(xs), len(ys)) {
		row := t.NewRow(0)
		for _, key := range keys {
			t.set(row, key, item[key])
		}
		t.set(row, "xs", xs[i])
		t.set(row, "ys", ys[i])
	}
}

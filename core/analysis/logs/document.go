package logs

import (
	"fmt"
	"maps"
	"slices"
)

// addDocument takes what it can from a whole JSON document.
func (f *file) addDocument(value any) error {
	object, isObject := value.(map[string]any)
	switch {
	case isObject && (isLabDocument(f.entry) || isSettingsName(f.entry)):
		f.format, f.settings = "settings", object
		return nil
	case isObject:
		if t := listsAsColumns(object); t.Rows > 0 && len((&Sheet{Table: t.Table, format: homeMade}).findReturns()) > 0 {
			return f.addRecords(t)
		}
		return ignored("it is JSON, but neither a log nor a run's settings")
	}
	t := newRecords()
	items, _ := value.([]any)
	for _, item := range items {
		switch item := item.(type) {
		case []any: // TensorBoard's JSON export
			if len(item) == 3 {
				t.addRecord(t.NewRow(0), "", map[string]any{"Wall time": item[0], "Step": item[1], "Value": item[2]})
			}
		case map[string]any:
			t.addPoints(item)
		}
	}
	return f.addRecords(t)
}

// listsAsColumns reads an object such as {"step": [...], "return": [...]}.
func listsAsColumns(object map[string]any) *records {
	t := newRecords()
	for _, name := range slices.Sorted(maps.Keys(object)) {
		values, _ := object[name].([]any)
		for row, v := range values {
			if _, isNumber := v.(float64); isNumber {
				t.set(row, name, v)
				t.Rows = max(t.Rows, row+1)
			}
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

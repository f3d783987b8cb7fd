package logs

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/format/loosejson"
)

const (
	wandbMagic  = ":W&B"
	wandbHeader = 7 // the magic, two more bytes of it, and a version
)

// The fields of a Record, in wandb_internal.proto.
const (
	historyField = 2
	configField  = 5
	metricField  = 12
	runField     = 17
)

var wandbRun = &format{name: "wandb", tracker: true, rank: 4, prepare: asOneRun}

// wandbLog is what the records of a .wandb file have said so far.
type wandbLog struct {
	*records
	id          string
	settings    map[string]any
	stepMetrics map[string]string
	media       map[string]bool // the keys of pictures, histograms and the like, whose numbers are no metrics
	name        []byte
	offset      int64
}

func (f *file) readWandb(in content) error {
	f.format = wandbRun.name
	head, _ := in.Peek(wandbHeader)
	if len(head) < wandbHeader {
		return errNoData
	}
	if version := head[wandbHeader-1]; version != 0 {
		return fmt.Errorf("it is a Weights & Biases run of version %d, and only version 0 is read; export its history as CSV", version)
	}
	_, _ = in.Discard(wandbHeader)
	w := &wandbLog{records: newRecords(), settings: map[string]any{}, stepMetrics: map[string]string{}, media: map[string]bool{}, offset: wandbHeader}
	return w.readOn(f, in)
}

func (w *wandbLog) readOn(f *file, in content) error {
	start, reserveAt := w.offset, max(table.FirstReserve, 2*w.Rows)
	read := int64(0)
	w.offset = f.readChunks(in, start, func(record []byte) {
		w.addRecord(record)
		if read += int64(len(record)) + chunkHeader; w.Rows >= reserveAt {
			reserveAt = w.Reserve(start+read, in.size)
		}
	})
	t := f.pause(w, w.Table, w.offset)
	if w.lost != "" {
		f.problems.Lose(0, "%s are left out", w.lost)
	}
	if t.Rows == 0 && f.problems.List() == nil {
		return byProduct("it holds no data: nothing was logged")
	}
	columns := slices.DeleteFunc(t.Columns, func(c *table.Column) bool { return w.media[folderOf(c.Name)] })
	slices.SortFunc(columns, func(a, b *table.Column) int { return cmp.Compare(a.Name, b.Name) }) // they come in any order
	// Each start of a resumed run has a folder of its own, named for the time and the id.
	folder := folderOf(f.name)
	if strings.HasSuffix(folder, "-"+w.id) {
		folder = folderOf(folder)
	}
	f.home, f.settings = path.Join(folder, "run-"+cmp.Or(fold(w.id), f.stem())), maps.Clone(w.settings)
	return f.addSheet(&Sheet{Table: t.View(columns...), File: f.name, format: wandbRun, home: f.home, stepMetrics: maps.Clone(w.stepMetrics)})
}

func (w *wandbLog) addRecord(record []byte) {
	for f := range fields(record) {
		switch f.id {
		case historyField:
			w.addHistory(f.bytes)
		case configField:
			w.addConfig(f.bytes)
		case metricField:
			if name, step := child(f.bytes, 1), child(f.bytes, 4); len(step) > 0 && len(w.stepMetrics) < table.MaxColumns {
				w.stepMetrics[string(name)] = string(step)
			}
		case runField:
			w.id = string(child(f.bytes, 1))
			w.addConfig(child(f.bytes, 4))
			for name, id := range map[string]protowire.Number{"project": 3, "group": 6, "job_type": 7, "run_name": 8} {
				if text := child(f.bytes, id); len(text) > 0 {
					w.settings["wandb."+name] = string(text)
				}
			}
		}
	}
}

// item reads a key, or nested keys, and the JSON of its value. The name lasts until the next call.
func (w *wandbLog) item(item []byte, separator byte) (name, value []byte) {
	if name, value, ok := plainItem(item); ok {
		return name, value
	}
	w.name = w.name[:0]
	var f field
	for len(item) > 0 {
		switch item = f.next(item); f.id {
		case 1, 2:
			if len(w.name) > 0 {
				w.name = append(w.name, separator)
			}
			w.name = append(w.name, f.bytes...)
		case 16:
			value = f.bytes
		}
	}
	return w.name, value
}

// plainItem reads an item that is one short key and then a short value, as nearly all are.
func plainItem(item []byte) (name, value []byte, ok bool) {
	const key, nestedKey, valueTag = 1<<3 | 2, 2<<3 | 2, "\x82\x01" // the tags of fields 1, 2 and 16
	if len(item) < 2 || len(item) > 0x80 || item[0] != key && item[0] != nestedKey {
		return nil, nil, false
	}
	end := 2 + int(item[1])
	if end+3 > len(item) || string(item[end:end+2]) != valueTag || end+3+int(item[end+2]) != len(item) {
		return nil, nil, false
	}
	return item[2:end], item[end+3:], true
}

func (w *wandbLog) addHistory(history []byte) {
	row, step := w.NewRow(0), []byte(nil)
	var f field
	for len(history) > 0 {
		if history = f.next(history); f.id == 2 {
			step = f.bytes
		} else if f.id == 1 {
			name, value := w.item(f.bytes, '/')
			w.addValue(row, name, value)
		}
	}
	if column := w.columns["_step"]; step != nil && (column == nil || !column.Holds(row)) {
		f.next(step)
		w.set(row, "_step", float64(f.number))
	}
}

func (w *wandbLog) addValue(row int, name, text []byte) {
	v, end := table.ScanNumber(text, 0)
	if column := w.columns[string(name)]; column != nil && end > 0 && end == len(text) {
		if !column.Holds(row) {
			column.Log(row, v)
		}
		return
	}
	if key, isType := strings.CutSuffix(string(name), "/_type"); isType && len(w.media) < table.MaxColumns {
		w.media[key] = true
	}
	// Python writes "NaN" in quotes where it may not write it bare. Other text, and lists, are no metrics.
	if len(text) == 0 || text[0] == '[' || text[0] == '"' && len(text) > len(`"-Infinity"`) {
		return
	}
	var value any
	if loosejson.Unmarshal(text, &value) == nil {
		w.addNumbers(row, string(name), value)
	}
}

// addNumbers adds the numbers of a value, which older versions leave nested.
func (w *wandbLog) addNumbers(row int, name string, value any) {
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if v["_type"] == nil && len(name) <= maxNameBytes {
				w.addNumbers(row, name+"/"+key, v[key])
			}
		}
	case string:
		if number, ok := literal(v).(float64); ok {
			w.set(row, name, number)
		}
	default:
		w.set(row, name, value)
	}
}

func (w *wandbLog) addConfig(config []byte) {
	for f := range fields(config) {
		name, text := w.item(f.bytes, '.')
		var value any
		switch {
		case strings.HasPrefix(string(name), "_wandb"):
		case f.id == 2:
			delete(w.settings, string(name))
		case f.id == 1 && loosejson.Unmarshal(text, &value) == nil:
			w.settings[string(name)] = value
		}
	}
}

package logs

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/table"
)

const (
	eventStep      = "(step)"
	eventTime      = "(wall time)"
	recordHeader   = 12       // the length and its checksum
	maxRecordBytes = 64 << 20 // a longer record is a video or a graph
)

var events = register(&format{
	name:    "tfevents",
	x:       []axis{{eventStep, Steps}},
	tracker: true,
	rank:    3,
	prepare: asOneRun,
})

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func maskedChecksum(data []byte) uint32 {
	return bits.RotateLeft32(crc32.Checksum(data, castagnoli), -15) + 0xa282ead8
}

func checksumMatches(data, sum []byte) bool {
	return maskedChecksum(data) == binary.LittleEndian.Uint32(sum)
}

func isRecordHeader(head []byte) bool {
	return len(head) >= recordHeader && checksumMatches(head[:8], head[8:])
}

// eventTable gathers scalars into rows. A row lasts until the step changes or a tag repeats.
type eventTable struct {
	*table.Table
	steps, times *table.Column
	tags         map[string]*table.Column
	recent       [32]*table.Column // by the length of the tag, which spares most looks into the map
	step         int64
	settings     map[string]any
	purges       []purge
	offset       int64 // up to which the file has been read
	tooManyTags  bool
}

func newEventTable() *eventTable {
	t := &eventTable{Table: &table.Table{}, tags: map[string]*table.Column{}, settings: map[string]any{}}
	t.steps, t.times = t.Add(eventStep), t.Add(eventTime)
	return t
}

// readEvents reads a TensorBoard event file. After damage it carries on at the next valid record.
func (f *file) readEvents(in content) error { return newEventTable().readOn(f, in) }

func (t *eventTable) readOn(f *file, in content) error {
	offset := t.offset
	var long []byte
	for reserveAt := max(table.FirstReserve, 2*t.Rows); ; {
		buffered, _ := in.Peek(min(in.Buffered(), plainBatch))
		used, _ := in.Discard(t.addPlainEvents(buffered))
		offset += int64(used)
		head, err := in.Peek(recordHeader)
		if len(head) == 0 && errors.Is(err, io.EOF) {
			break
		}
		if err == nil && !isRecordHeader(head) {
			start := offset
			for ; err == nil && !isRecordHeader(head); head, err = in.Peek(recordHeader) {
				_, _ = in.Discard(1)
				offset++
			}
			if err != nil {
				f.endsBadly = true
				f.problems.Lose(0, "the file is damaged from byte %d to its end, which is left out", start)
				break
			}
			f.problems.Lose(0, "bytes %d to %d are damaged and are left out", start, offset)
		}
		size := 0
		var record []byte
		if err == nil {
			size = recordHeader + int(min(binary.LittleEndian.Uint64(head), 1<<40)) + 4
			switch {
			case size <= in.Size():
				record, err = in.Peek(size)
			case size <= maxRecordBytes:
				long = slices.Grow(long[:0], size)[:size]
				_, err = io.ReadFull(in, long)
				record = long
			default:
				_, err = in.Discard(size)
			}
		}
		if err != nil {
			f.reportEnd(offset, true, err)
			break
		}
		if record != nil && checksumMatches(record[recordHeader:size-4], record[size-4:]) {
			t.addEvent(record[recordHeader : size-4])
		} else if record != nil {
			f.problems.Lose(0, "the record at byte %d is damaged and is left out", offset)
			if size <= in.Size() {
				size = nextRecord(record) // a writer may have died within it, and another appended
			}
		}
		if offset += int64(size); size <= in.Size() {
			_, _ = in.Discard(size)
		}
		if t.Rows >= reserveAt {
			reserveAt = t.Reserve(offset, in.size)
		}
	}
	t.offset = offset
	return f.addEvents(t)
}

// nextRecord returns where another record starts within a damaged one, or its length.
func nextRecord(record []byte) int {
	for i := 1; i < len(record); i++ {
		if isRecordHeader(record[i:min(i+recordHeader, cap(record))]) {
			return i
		}
	}
	return len(record)
}

func (f *file) addEvents(t *eventTable) error {
	scalars := f.pause(t, t.Table, t.offset)
	if t.tooManyTags {
		f.problems.Lose(0, "tags past the limit of %d are left out", table.MaxColumns)
	}
	if f.format, f.purges = events.name, t.purges; len(t.settings) > 0 {
		f.settings = maps.Clone(t.settings)
		// PyTorch writes hyperparameters to a file of their own, with one value for each metric.
		if t.Rows <= 1 {
			return nil
		}
	}
	if t.Rows == 0 && f.problems.List() == nil {
		return byProduct("it holds no data: no scalar was logged")
	}
	return f.addSheet(&Sheet{Table: scalars, File: f.name, format: events, role: roleOfFile(f.entry)})
}

func (t *eventTable) addEvent(event []byte) {
	var time float64
	var step int64
	var summary, sessionLog []byte
	for f := range fields(event) {
		switch f.id {
		case 1:
			time = math.Float64frombits(f.number)
		case 2:
			step = int64(f.number)
		case 5:
			summary = f.bytes
		case 7:
			sessionLog = f.bytes
		}
	}
	if startsSession(sessionLog) {
		t.purges = append(t.purges, purge{t.Rows, float64(step)})
		t.step = math.MinInt64 // the next scalar starts a row
	}
	for value := range fields(summary) {
		if tag, v, ok := t.readValue(value.bytes); ok {
			t.addScalar(tag, step, time, v)
		}
	}
}

func (t *eventTable) addScalar(tag []byte, step int64, time, v float64) {
	recent := &t.recent[len(tag)%len(t.recent)]
	if *recent == nil || (*recent).Name != string(tag) {
		*recent = t.tags[string(tag)]
	}
	column := *recent
	if column == nil {
		if t.tooManyTags = len(t.tags) == table.MaxColumns; t.tooManyTags {
			return
		}
		column = t.Add(string(tag))
		t.tags[column.Name] = column
	}
	if t.Rows == 0 || step != t.step || column.Holds(t.Rows-1) {
		row := t.NewRow(0)
		t.step = step
		t.steps.Set(row, float64(step))
		t.times.Set(row, time)
	}
	column.Log(t.Rows-1, v)
}

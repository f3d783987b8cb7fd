package logs

import (
	"encoding/binary"
	"fmt"
	"math"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"pgregory.net/rapid"
)

func TestPlainEventsAreReadAsAnyOther(t *testing.T) {
	cells := func(events *eventTable) (text string) {
		for _, c := range events.Columns {
			text += fmt.Sprint(c.Name, c.Dense(events.Rows), c.NaNs())
		}
		return text
	}
	rapid.Check(t, func(t *rapid.T) {
		quick, general := newEventTable(), newEventTable()
		for range 5 {
			tag, step := rapid.StringMatching(`[ab]{1,3}`).Draw(t, "tag"), rapid.Uint64().Draw(t, "step")
			event := protowire.AppendFixed64([]byte{1<<3 | 1}, math.Float64bits(1.7e9))
			if step > 0 {
				event = protowire.AppendVarint(append(event, 2<<3), step)
			}
			value := protowire.AppendFixed32(append(protowire.AppendString([]byte{1<<3 | 2}, tag), 2<<3|5), rapid.Uint32().Draw(t, "value"))
			event = protowire.AppendBytes(append(event, 5<<3|2), protowire.AppendBytes([]byte{1<<3 | 2}, value))
			altered := rapid.Bool().Draw(t, "altered")
			if altered {
				event[rapid.IntRange(0, len(event)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "to")
			}
			record := binary.LittleEndian.AppendUint64(nil, uint64(len(event)))
			record = binary.LittleEndian.AppendUint32(append(binary.LittleEndian.AppendUint32(record, maskedChecksum(record)), event...), maskedChecksum(event))

			damaged := append([]byte{}, record...)
			damaged[rapid.IntRange(0, len(record)-1).Draw(t, "damaged")] ^= 4
			if quick.addPlainEvents(damaged)+quick.addPlainEvents(record[:len(record)-1]) > 0 {
				t.Fatal("a damaged or cut record is read")
			}
			if quick.addPlainEvents(record) > 0 {
				general.addEvent(event)
			} else if !altered && step < 1<<63 {
				t.Fatal("a plain event is not read")
			}
		}
		if cells(quick) != cells(general) {
			t.Fatalf("%s, want %s", cells(quick), cells(general))
		}
	})
}

package logs

import (
	"encoding/binary"
	"math"
)

// A plain event is what PyTorch and tensorboardX write for a scalar: a time, a step unless it is 0, and one tag with a simple value.
// Nearly every record of a large file is one, and reading it field by field costs several times as much in WebAssembly.
const (
	maxPlainEvent = 127 // bytes, so that every length within it takes one
	// plainFrame is what surrounds the tag: three field numbers with their lengths, and then the value's number and four bytes.
	plainFrame = 11
	// plainBatch is how many bytes are read between looks at whether the table needs more room.
	plainBatch = 16 << 10
)

// plainHeaders holds the checksum of each length that a plain event can have.
var plainHeaders = func() (sums [maxPlainEvent + 1]uint32) {
	for length := range sums {
		sums[length] = maskedChecksum(binary.LittleEndian.AppendUint64(nil, uint64(length)))
	}
	return sums
}()

// addPlainEvents reads the whole and undamaged plain events at the start of some bytes, and returns how many bytes those are.
func (t *eventTable) addPlainEvents(data []byte) (used int) {
	for len(data)-used > recordHeader {
		record := data[used:]
		length := binary.LittleEndian.Uint64(record)
		if length > maxPlainEvent || length <= 9+plainFrame || len(record) < recordHeader+int(length)+4 || binary.LittleEndian.Uint32(record[8:]) != plainHeaders[length] {
			break
		}
		event := record[recordHeader : recordHeader+length]
		summary, step := event[9:], uint64(0)
		if summary[0] == 2<<3 {
			i := 1
			for ; i < 9 && summary[i] >= 0x80; i++ {
				step |= uint64(summary[i]&0x7F) << (7 * (i - 1))
			}
			if summary[i] >= 0x80 {
				break
			}
			summary, step = summary[i+1:], step|uint64(summary[i])<<(7*(i-1))
		}
		n := len(summary)
		plain := event[0] == 1<<3|1 && n > plainFrame && summary[n-5] == 2<<3|5 &&
			summary[0] == 5<<3|2 && int(summary[1]) == n-2 && summary[2] == 1<<3|2 && int(summary[3]) == n-4 && summary[4] == 1<<3|2 && int(summary[5]) == n-plainFrame
		if !plain || maskedChecksum(event) != binary.LittleEndian.Uint32(record[recordHeader+length:]) {
			break
		}
		time, value := math.Float64frombits(binary.LittleEndian.Uint64(event[1:])), math.Float32frombits(binary.LittleEndian.Uint32(summary[n-4:]))
		t.addScalar(summary[6:n-5], int64(step), time, float64(value))
		used += recordHeader + int(length) + 4
	}
	return used
}

package logs

import (
	"encoding/binary"
	"maps"
	"math"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/rollscope/rollscope/core/format/loosejson"
)

// readValue reads one Summary.Value of an event. It returns a scalar, and keeps any settings.
func (t *eventTable) readValue(value []byte) (tag []byte, v float64, isScalar bool) {
	var tensor, metadata []byte
	for f := range fields(value) {
		switch f.id {
		case 1:
			tag = f.bytes
		case 2:
			v, isScalar = float64(math.Float32frombits(uint32(f.number))), true
		case 8:
			tensor = f.bytes
		case 9:
			metadata = f.bytes
		}
	}
	switch {
	case isScalar:
	case string(tag) == "_hparams_/session_start_info":
		t.readHParams(metadata)
	case string(tag) == "hyperparameters/text_summary", string(tag) == "hyperparameters":
		t.readMarkdown(string(child(tensor, 8)))
	case string(tag) == "args/text_summary": // Hugging Face's
		var args map[string]any
		if loosejson.Unmarshal(child(tensor, 8), &args) == nil {
			maps.Copy(t.settings, args)
		}
	case len(tag) > 0 && tag[0] != '_':
		v, isScalar = tensorScalar(tensor)
	}
	return tag, v, isScalar
}

// child returns the message or string at a path of field numbers.
func child(message []byte, path ...protowire.Number) []byte {
	for _, id := range path {
		var found []byte
		for f := range fields(message) {
			if f.id == id {
				found = f.bytes
			}
		}
		message = found
	}
	return message
}

// tensorScalar returns the value of a numeric TensorProto with one element.
func tensorScalar(tensor []byte) (float64, bool) {
	const float32Type, float64Type, int32Type, int64Type = 1, 2, 3, 9
	var dtype uint64
	var data field
	for f := range fields(tensor) {
		switch f.id {
		case 1:
			dtype = f.number
		case 2:
			for dim := range fields(f.bytes) {
				for size := range fields(dim.bytes) {
					if size.id == 1 && size.number != 1 {
						return 0, false
					}
				}
			}
		case 4, 5, 6, 7, 10: // tensor_content, and the lists of floats, doubles, int32 and int64
			data = f
		}
	}
	word := data.number
	switch {
	case data.id == 0:
		return 0, false
	case data.kind != protowire.BytesType:
	case data.id >= 7:
		word, _ = protowire.ConsumeVarint(data.bytes)
	case len(data.bytes) == 4 && (dtype == float32Type || dtype == int32Type):
		word = uint64(binary.LittleEndian.Uint32(data.bytes))
	case len(data.bytes) == 8 && (dtype == float64Type || dtype == int64Type):
		word = binary.LittleEndian.Uint64(data.bytes)
	default:
		return 0, false
	}
	switch dtype {
	case float32Type:
		return float64(math.Float32frombits(uint32(word))), true
	case float64Type:
		return math.Float64frombits(word), true
	case int32Type:
		return float64(int32(word)), true
	}
	return float64(int64(word)), dtype == int64Type
}

// readHParams reads SummaryMetadata.plugin_data.content.session_start_info.hparams, a map of
// google.protobuf.Value.
func (t *eventTable) readHParams(metadata []byte) {
	for pair := range fields(child(metadata, 1, 2, 3)) {
		if pair.id != 1 {
			continue
		}
		name := string(child(pair.bytes, 1))
		for f := range fields(child(pair.bytes, 2)) {
			switch f.id {
			case 2:
				t.settings[name] = math.Float64frombits(f.number)
			case 3:
				t.settings[name] = string(f.bytes)
			case 4:
				t.settings[name] = f.number != 0
			}
		}
	}
}

// readMarkdown reads CleanRL's table of |param|value| rows.
func (t *eventTable) readMarkdown(text string) {
	for line := range strings.Lines(text) {
		name, value, ok := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), "|"), "|"), "|")
		if name = strings.TrimSpace(name); ok && name != "param" && strings.Trim(name, "-:") != "" {
			t.settings[name] = literal(strings.TrimSpace(value))
		}
	}
}

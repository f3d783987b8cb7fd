package logs

import "google.golang.org/protobuf/encoding/protowire"

// field is one field of a protocol buffer. Its value is in number or in bytes, by its type.
type field struct {
	id     protowire.Number
	kind   protowire.Type
	number uint64
	bytes  []byte
}

// next reads the first field of a message, and returns the rest. At the end, or at a fault, id is 0.
func (f *field) next(message []byte) []byte {
	// Most fields are short texts or messages, whose tag and length take a byte each.
	if len(message) > 2 && message[0] < 0x80 && message[0]&7 == byte(protowire.BytesType) && message[1] < 0x80 && int(message[1]) <= len(message)-2 {
		end := 2 + int(message[1])
		*f = field{id: protowire.Number(message[0] >> 3), kind: protowire.BytesType, bytes: message[2:end]}
		return message[end:]
	}
	id, kind, n := protowire.ConsumeTag(message)
	if *f = (field{}); n < 0 {
		return nil
	}
	switch message = message[n:]; kind {
	case protowire.VarintType:
		f.number, n = protowire.ConsumeVarint(message)
	case protowire.Fixed64Type:
		f.number, n = protowire.ConsumeFixed64(message)
	case protowire.BytesType:
		f.bytes, n = protowire.ConsumeBytes(message)
	case protowire.Fixed32Type:
		var v uint32
		v, n = protowire.ConsumeFixed32(message)
		f.number = uint64(v)
	default:
		n = -1
	}
	if n < 0 {
		return nil
	}
	f.id, f.kind = id, kind
	return message[n:]
}

// fields yields the fields of a message.
func fields(message []byte) func(yield func(field) bool) {
	return func(yield func(field) bool) {
		var f field
		for rest := message; len(rest) > 0; {
			if rest = f.next(rest); f.id == 0 || !yield(f) {
				return
			}
		}
	}
}

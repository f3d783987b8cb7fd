package exchange

import (
	"cmp"
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
)

// The numbers of the fields of onnx.proto that are used here.
const (
	modelVersion, modelProducer, modelGraph, modelOpset, modelMetadata        = 1, 2, 7, 8, 14
	opsetVersion, entryKey, entryValue                                        = 2, 1, 2
	graphNode, graphName, graphInitializer, graphInput, graphOutput           = 1, 2, 5, 11, 12
	nodeInput, nodeOutput, nodeOp, nodeAttribute, nodeDomain                  = 1, 2, 4, 5, 7
	attributeName, attributeFloat, attributeInt, attributeTensor              = 1, 2, 3, 5
	attributeType                                                             = 20
	tensorDims, tensorType, tensorFloats, tensorName, tensorRaw, tensorDouble = 1, 2, 4, 8, 9, 10
	tensorExternal, tensorLocation                                            = 13, 14
	valueName, valueType, typeTensor, typeElement, typeShape                  = 1, 2, 1, 1, 2
	shapeDim, dimValue, dimName                                               = 1, 1, 2

	// Kinds of tensor elements, and of attributes.
	elementFloat, elementInt64, elementDouble = 1, 7, 11
	kindInt                                   = 2
)

const maxFields = 1 << 21

// message holds the occurrences of each field of a protocol buffer. A number is kept as it is written.
type message map[protowire.Number][][]byte

// parser keeps its first error, and bounds the memory of all the messages that it reads.
type parser struct {
	fields int
	err    error
}

func (p *parser) fail(format string, args ...any) { p.err = cmp.Or(p.err, fmt.Errorf(format, args...)) }

var errDamaged = errors.New("the ONNX file is cut short or damaged")

func (p *parser) parse(raw []byte) message {
	m := message{}
	for len(raw) > 0 && p.err == nil {
		number, kind, tag := protowire.ConsumeTag(raw)
		size := -1
		if tag > 0 && kind != protowire.StartGroupType {
			size = protowire.ConsumeFieldValue(number, kind, raw[tag:])
		}
		if size < 0 {
			p.err = errDamaged
			break
		}
		value := raw[tag : tag+size]
		if kind == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		m[number], raw = append(m[number], value), raw[tag+size:]
		if p.fields++; p.fields > maxFields {
			p.fail("the ONNX file is over the limit of %d fields", maxFields)
		}
	}
	return m
}

func (m message) bytes(field protowire.Number) []byte {
	if all := m[field]; len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

func (m message) text(field protowire.Number) string { return string(m.bytes(field)) }

func (m message) integer(field protowire.Number) int64 {
	n, _ := protowire.ConsumeVarint(m.bytes(field))
	return int64(n)
}

// integers reads the first few values of a repeated field, packed or not.
func (m message) integers(field protowire.Number) (values []int64) {
	const few = 8
	for _, raw := range m[field] {
		for n, size := protowire.ConsumeVarint(raw); size > 0 && len(values) < few; n, size = protowire.ConsumeVarint(raw) {
			values, raw = append(values, int64(n)), raw[size:]
		}
	}
	return values
}

// encoded is a message being written.
type encoded []byte

func (e encoded) bytes(field protowire.Number, value []byte) encoded {
	return protowire.AppendBytes(protowire.AppendTag(e, field, protowire.BytesType), value)
}

func (e encoded) text(field protowire.Number, value string) encoded {
	return e.bytes(field, []byte(value))
}

func (e encoded) integer(field protowire.Number, value int) encoded {
	return protowire.AppendVarint(protowire.AppendTag(e, field, protowire.VarintType), uint64(value))
}

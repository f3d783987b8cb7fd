// Package pickle reads Python's pickles, of protocols 2 to 5, as data. A call is recorded and never made.
//
// No length in a pickle is trusted, and values share the input's bytes, so memory is bounded by the limit on instructions.
package pickle

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

const maxInstructions = 1 << 20

// A value is nil, a bool, an int64, a float64, a string, a []byte, a Name or an *Object.
type (
	// Name is a class or a function, without its module.
	Name string

	// Object is a container or the result of a call. Objects can form cycles.
	Object struct {
		Maker  Name           // what was called; empty for a plain container
		Items  []any          // the elements, or the call's arguments
		Fields map[string]any // the entries whose keys are text
		State  any            // what the object was built from
	}
)

// Item is the i-th of a value's Items, or nil.
func Item(value any, i int) any {
	if o, ok := value.(*Object); ok && i < len(o.Items) {
		return o.Items[i]
	}
	return nil
}

// Open gives an object, or an empty one if value is of another kind.
func Open(value any) *Object {
	if o, ok := value.(*Object); ok {
		return o
	}
	return &Object{}
}

// Attribute is what an instance's state holds under name, or nil.
func Attribute(value any, name string) any { return Open(Open(value).State).Fields[name] }

var errDamaged = errors.New("the pickle is cut short or damaged")

type machine struct {
	rest   []byte
	stack  []any
	marks  []int
	memo   map[uint64]any
	failed bool
}

// Decode reads a pickle.
func Decode(file []byte) (any, error) {
	m := &machine{rest: file, memo: map[uint64]any{}}
	for range maxInstructions {
		op := byte(m.number(1))
		if op == '.' && len(m.stack) == 1 {
			return m.pop(), nil
		}
		if !m.step(op) || m.failed {
			return nil, errDamaged
		}
	}
	return nil, fmt.Errorf("the pickle is over the limit of %d instructions", maxInstructions)
}

// step follows one instruction, and reports whether it is a known one. The comments give the names in Python's pickletools.
func (m *machine) step(op byte) bool {
	switch op {
	case 0x80: // PROTO
		m.take(1)
	case 0x95: // FRAME
		m.take(8)
	case '(': // MARK
		m.marks = append(m.marks, len(m.stack))
	case '0': // POP
		m.pop()
	case '1': // POP_MARK
		m.popMark()
	case 'N': // NONE
		m.push(nil)
	case 0x88, 0x89: // NEWTRUE, NEWFALSE
		m.push(op == 0x88)
	case 'K', 'M': // BININT1, BININT2
		m.push(int64(m.number(widths[op])))
	case 'J': // BININT
		m.push(int64(int32(m.number(4))))
	case 'G': // BINFLOAT
		var bits [8]byte
		copy(bits[:], m.take(8))
		m.push(math.Float64frombits(binary.BigEndian.Uint64(bits[:])))
	case 0x8c, 'X', 0x8d: // SHORT_BINUNICODE, BINUNICODE, BINUNICODE8
		m.push(string(m.take(m.number(widths[op]))))
	case 'C', 'B', 0x8e, 0x96, 0x8a, 0x8b: // the BINBYTES, BYTEARRAY8, and the LONGs, which stay bytes
		m.push(m.take(m.number(widths[op])))
	case 0x98: // READONLY_BUFFER
	case ')', ']', '}', 0x8f: // EMPTY_TUPLE, EMPTY_LIST, EMPTY_DICT, EMPTY_SET
		m.push(&Object{})
	case 0x85, 0x86, 0x87: // TUPLE1, TUPLE2, TUPLE3
		m.push(&Object{Items: m.popFrom(len(m.stack) - int(op-0x84))})
	case 'Q': // BINPERSID, whose key stands for the object
	case 't', 0x91: // TUPLE, FROZENSET
		m.push(&Object{Items: m.popMark()})
	case 'a': // APPEND
		m.extend(m.popFrom(len(m.stack) - 1))
	case 'e', 0x90: // APPENDS, ADDITEMS
		m.extend(m.popMark())
	case 's': // SETITEM
		m.set(m.popFrom(len(m.stack) - 2))
	case 'u': // SETITEMS
		m.set(m.popMark())
	case 'q', 'r': // BINPUT, LONG_BINPUT
		m.memo[m.number(widths[op])] = m.top()
	case 0x94: // MEMOIZE
		m.memo[uint64(len(m.memo))] = m.top()
	case 'h', 'j': // BINGET, LONG_BINGET
		m.push(m.memo[m.number(widths[op])])
	case 'c': // GLOBAL
		m.line()
		m.push(Name(m.line()))
	case 0x93: // STACK_GLOBAL
		name, _ := m.pop().(string)
		m.pop()
		m.push(Name(name))
	case 'R', 0x81: // REDUCE, NEWOBJ
		arguments := Open(m.pop())
		maker, _ := m.pop().(Name)
		m.push(&Object{Maker: cmp.Or(maker, "?"), Items: arguments.Items})
	case 'b': // BUILD
		state := m.pop()
		Open(m.top()).State = state
	default:
		return false
	}
	return true
}

// widths are the bytes of the number that follows an instruction.
var widths = [256]uint64{
	'K': 1, 'M': 2, 0x8c: 1, 'X': 4, 0x8d: 8, 'C': 1, 'B': 4, 0x8e: 8, 0x96: 8, 0x8a: 1, 0x8b: 4, 'q': 1, 'r': 4, 'h': 1, 'j': 4,
}

func (m *machine) take(n uint64) (taken []byte) {
	if n > uint64(len(m.rest)) {
		m.failed = true
		return nil
	}
	taken, m.rest = m.rest[:n], m.rest[n:]
	return taken
}

func (m *machine) number(width uint64) uint64 {
	var bits [8]byte
	copy(bits[:], m.take(width))
	return binary.LittleEndian.Uint64(bits[:])
}

func (m *machine) line() string {
	line, rest, found := bytes.Cut(m.rest, []byte{'\n'})
	m.rest, m.failed = rest, m.failed || !found
	return string(line)
}

func (m *machine) push(value any) { m.stack = append(m.stack, value) }

func (m *machine) top() any {
	if len(m.stack) == 0 {
		m.failed = true
		return nil
	}
	return m.stack[len(m.stack)-1]
}

func (m *machine) pop() any {
	value := m.top()
	m.stack = m.stack[:max(0, len(m.stack)-1)]
	return value
}

func (m *machine) popFrom(start int) (values []any) {
	if start < 0 || start > len(m.stack) {
		m.failed = true
		return nil
	}
	values, m.stack = slices.Clone(m.stack[start:]), m.stack[:start]
	return values
}

func (m *machine) popMark() []any {
	start := -1
	if last := len(m.marks) - 1; last >= 0 {
		start, m.marks = m.marks[last], m.marks[:last]
	}
	return m.popFrom(start)
}

// extend adds to a list or a set. The items of another kind of container, such as a deque, are dropped: its Items are arguments.
func (m *machine) extend(values []any) {
	if o := Open(m.top()); o.Maker == "" {
		o.Items = append(o.Items, values...)
	}
}

func (m *machine) set(pairs []any) {
	o := Open(m.top())
	if o.Fields == nil {
		o.Fields = map[string]any{}
	}
	for i := 0; i+1 < len(pairs); i += 2 {
		if key, ok := pairs[i].(string); ok && len(key) <= maxKey {
			o.Fields[key] = pairs[i+1]
		}
	}
}

// maxKey keeps one long text, used again and again as a key, from taking hours to hash.
const maxKey = 1024

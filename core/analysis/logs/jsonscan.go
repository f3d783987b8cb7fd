package logs

import (
	"bytes"
	"math"

	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/format/loosejson"
)

// configKey holds the settings that RLlib repeats on every line.
const configKey = "config"

// scanner reads the lines of JSON that hold no new key straight into their columns, which is ten times as fast as decoding them.
// It changes nothing until it has seen a whole line, and leaves anything unusual to the decoder.
type scanner struct {
	*records
	root   jsonKey
	keys   int
	line   int
	cells  []jsonCell
	config []byte // as last written
}

// jsonKey is a key that some line had.
type jsonKey struct {
	quoted []byte // as written, from its opening quote to its value
	name   string // with the keys above it
	column *table.Column
	seen   int // the last line that had it

	inner       map[string]*jsonKey
	first, next *jsonKey // the key that last came first within it, and the one that last followed it
}

type jsonCell struct {
	key    *jsonKey
	number float64
	other  any // if it is no number
}

// addFamiliar reads a line, if it can.
func (s *scanner) addFamiliar(line table.Line) bool {
	text := bytes.TrimSpace(line.Text)
	s.line, s.cells = s.line+1, s.cells[:0]
	if text[0] != '{' || s.object(text, 0, &s.root, 1) != len(text) {
		return false
	}
	row := s.NewRow(line.Number)
	for i := range s.cells {
		if c := &s.cells[i]; c.other != nil {
			s.set(row, c.key.name, c.other)
		} else if !c.key.column.Holds(row) {
			c.key.column.Log(row, c.number)
		}
	}
	return true
}

func skipSpaces(text []byte, i int) int {
	for i < len(text) && text[i] == ' ' {
		i++
	}
	return i
}

// object reads the object at text[i]. Like the other steps, it returns where that ends, or -1.
func (s *scanner) object(text []byte, i int, parent *jsonKey, depth int) int {
	if i = skipSpaces(text, i+1); i < len(text) && text[i] == '}' {
		return i + 1
	}
	for expected := &parent.first; depth <= loosejson.MaxDepth; {
		key := *expected
		if key == nil || !bytes.HasPrefix(text[i:], key.quoted) {
			key = s.key(text[i:], parent)
		}
		if key == nil || key.seen == s.line {
			return -1
		}
		*expected, expected, key.seen = key, &key.next, s.line
		if i = s.value(text, i+len(key.quoted), key, depth); i < 0 || i == len(text) {
			return -1
		}
		switch text[i] {
		case '}':
			return i + 1
		case ',':
			i = skipSpaces(text, i+1)
		default:
			return -1
		}
	}
	return -1
}

// key returns the key with which text starts, or nil.
func (s *scanner) key(text []byte, parent *jsonKey) *jsonKey {
	end := stringEnd(text, 0)
	if end < 0 || end == len(text) || text[end] != ':' {
		return nil
	}
	quoted := text[:skipSpaces(text, end+1)]
	if key := parent.inner[string(quoted)]; key != nil {
		return key
	}
	var name string
	if s.keys > 2*table.MaxColumns || len(parent.name) >= maxNameBytes || loosejson.Unmarshal(text[:end], &name) != nil {
		return nil
	}
	if parent != &s.root {
		name = parent.name + "/" + name
	}
	if parent.inner == nil {
		parent.inner = map[string]*jsonKey{}
	}
	s.keys++
	parent.inner[string(quoted)] = &jsonKey{quoted: bytes.Clone(quoted), name: name}
	return parent.inner[string(quoted)]
}

var jsonWords = []struct {
	text  string
	value float64
}{{"NaN", math.NaN()}, {"true", 1}, {"false", 0}, {"Infinity", math.Inf(1)}, {"-Infinity", math.Inf(-1)}}

func (s *scanner) value(text []byte, i int, key *jsonKey, depth int) int {
	cell := jsonCell{key: key}
	end := 0
	if cell.number, end = table.ScanNumber(text, i); end == i {
		switch rest := text[i:]; {
		case len(rest) == 0:
			return -1
		case bytes.HasPrefix(rest, []byte("null")):
			return i + len("null")
		case rest[0] == '[':
			return nestedEnd(text, i, depth)
		case rest[0] == '{' && key.name == configKey:
			return s.sameConfig(text, i)
		case rest[0] == '{':
			return s.object(text, i, key, depth+1)
		case rest[0] == '"':
			if end = stringEnd(text, i); end < 0 || bytes.IndexByte(text[i:end], '\\') >= 0 {
				return -1
			}
			if cell.other = string(text[i+1 : end-1]); end == i+2 {
				return end
			}
		}
		for _, word := range jsonWords {
			if bytes.HasPrefix(text[i:], []byte(word.text)) {
				cell.number, end = word.value, i+len(word.text)
			}
		}
	}
	if key.column == nil {
		key.column = s.columns[key.name]
	}
	if end == i || key.column == nil {
		return -1
	}
	s.cells = append(s.cells, cell)
	return end
}

// sameConfig passes over settings that the line before had too.
func (s *scanner) sameConfig(text []byte, i int) int {
	if s.config != nil && bytes.HasPrefix(text[i:], s.config) {
		return i + len(s.config)
	}
	if end := nestedEnd(text, i, 1); end > 0 {
		s.config = bytes.Clone(text[i:end])
	}
	return -1
}

// stringEnd returns where the string at text[i] ends.
func stringEnd(text []byte, i int) int {
	if i == len(text) || text[i] != '"' {
		return -1
	}
	for i++; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return -1
}

// nestedEnd returns where the list or object at text[i] ends.
func nestedEnd(text []byte, i, depth int) int {
	for open := 0; i >= 0 && i < len(text) && depth+open <= loosejson.MaxDepth; i++ {
		switch text[i] {
		case '"':
			if i = stringEnd(text, i) - 1; i < 0 {
				return -1
			}
		case '\'', '/':
			return -1
		case '[', '{':
			open++
		case ']', '}':
			if open--; open == 0 {
				return i + 1
			}
		}
	}
	return -1
}

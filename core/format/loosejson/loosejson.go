// Package loosejson reads JSON as Python writes it and people type it: with comments, trailing commas, single quotes and bare NaN.
package loosejson

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/titanous/json5"
)

// MaxDepth is how deep lists and objects may nest. The decoder follows them by recursion.
const MaxDepth = 100

// ErrTooDeep is the error for text past MaxDepth.
var ErrTooDeep = fmt.Errorf("it nests deeper than the limit of %d levels", MaxDepth)

// A SyntaxError is a fault in the text itself, as opposed to a value of the wrong type.
type SyntaxError struct {
	Line int // from 1
	Err  error
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// Unmarshal decodes UTF-8 text, as encoding/json would.
func Unmarshal(text []byte, into any) error {
	text, err := screen(text)
	if err != nil {
		return err
	}
	err = json5.Unmarshal(text, into)
	if syntax, ok := errors.AsType[*json5.SyntaxError](err); ok {
		return &SyntaxError{lineAt(text, int(syntax.Offset)), err}
	}
	return err
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}

// screen checks the depth, and returns the text with blanks for its comments. The decoder would end a block comment
// at the first slash after any star, and would then see brackets that were not counted.
func screen(text []byte) ([]byte, error) {
	depth, copied := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"', '\'':
			for i++; i < len(text) && text[i] != c; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			if depth++; depth > MaxDepth {
				return nil, ErrTooDeep
			}
		case ']', '}':
			depth--
		case '/':
			n := commentLength(text[i:])
			if n == 0 {
				return nil, &SyntaxError{lineAt(text, i), errors.New(`"/" starts no comment, or one that is never closed`)}
			}
			if !copied {
				text, copied = bytes.Clone(text), true
			}
			for j, b := range text[i : i+n] {
				if b != '\n' {
					text[i+j] = ' '
				}
			}
			i += n - 1
		}
	}
	return text, nil
}

// commentLength is the length of the comment that text starts with, or 0.
func commentLength(text []byte) int {
	if bytes.HasPrefix(text, []byte("//")) {
		if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
			return end
		}
		return len(text)
	}
	if rest, ok := bytes.CutPrefix(text, []byte("/*")); ok {
		if end := bytes.Index(rest, []byte("*/")); end >= 0 {
			return end + 4
		}
	}
	return 0
}

package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

const maxLineBytes = 64 << 20

// Line is one line of text without its ending.
type Line struct {
	Text   []byte
	Number int
	Ended  bool // false for a last line with no newline
}

// Lines reads text line by line, whether lines end in LF, CR LF, CR CR LF or CR.
type Lines struct {
	// Growing is set for a file that is still being written. A last line then waits for its newline.
	Growing bool

	in      *bufio.Reader
	end     byte
	number  int
	read    int64
	waiting int64 // bytes of a line that was held back
	within  bool  // the last line was given without its newline
	long    []byte
	unread  []Line
	err     error
}

// NewLines returns a reader of the lines of UTF-8 text.
func NewLines(in *bufio.Reader) *Lines {
	l := &Lines{in: in, end: '\n'}
	if head, _ := in.Peek(in.Size()); bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head, '\r') >= 0 {
		l.end = '\r'
	}
	return l
}

// Next returns the next line that is not blank. Its text lasts until the next call.
func (l *Lines) Next() (Line, bool) {
	if n := len(l.unread); n > 0 {
		line := l.unread[n-1]
		l.unread = l.unread[:n-1]
		return line, line.Ended || !l.Growing
	}
	for l.err == nil {
		text := l.slice()
		if l.err != nil && (l.Growing || !errors.Is(l.err, io.EOF)) {
			l.waiting = int64(len(text))
			break // the line may stop anywhere, even inside a number
		}
		if len(text) == 0 {
			break
		}
		l.number++
		l.within = l.err != nil
		l.read += int64(len(text))
		// A crash can leave a run of zero bytes where a block was never written.
		for n := len(text); n > 0 && (text[n-1] == '\n' || text[n-1] == '\r' || text[n-1] == 0); n-- {
			text = text[:n-1]
		}
		if len(text) > 0 && text[0]-'0' < 10 || len(bytes.TrimSpace(text)) > 0 { // most lines start with a digit
			return Line{text, l.number, l.err == nil}, true
		}
	}
	return Line{}, false
}

func (l *Lines) slice() (text []byte) {
	text, l.err = l.in.ReadSlice(l.end)
	if l.err == nil || !errors.Is(l.err, bufio.ErrBufferFull) {
		return text
	}
	l.long = append(l.long[:0], text...)
	for errors.Is(l.err, bufio.ErrBufferFull) {
		text, l.err = l.in.ReadSlice(l.end)
		if l.long = append(l.long, text...); len(l.long) > maxLineBytes {
			l.err = fmt.Errorf("a line is longer than the limit of %d MB", maxLineBytes>>20)
		}
	}
	return l.long
}

// StartAt says that the text follows so many bytes and lines of a file.
func (l *Lines) StartAt(offset int64, lines int) { l.read, l.number = offset, lines }

// Count returns how many lines have been read, blank ones too.
func (l *Lines) Count() int { return l.number }

// Waiting returns how many bytes past the offset wait for a newline.
func (l *Lines) Waiting() int64 { return l.waiting }

// AtLineStart reports whether the offset follows a line feed.
func (l *Lines) AtLineStart() bool { return !l.within && l.end == '\n' }

// Offset returns how many bytes of text have been read.
func (l *Lines) Offset() int64 { return l.read }

// Err returns why the lines stopped, or nil if they have not or the file ended.
func (l *Lines) Err() error {
	if errors.Is(l.err, io.EOF) {
		return nil
	}
	return l.err
}

// Peek returns up to n of the coming lines without using them up.
func (l *Lines) Peek(n int) []Line {
	lines, copied := make([]Line, 0, n), len(l.unread)
	for len(lines) < n {
		line, ok := l.Next()
		if !ok {
			break
		}
		if len(lines) >= copied {
			line.Text = bytes.Clone(line.Text)
		}
		lines = append(lines, line)
	}
	l.unread = slices.Grow(l.unread, len(lines))
	for _, line := range slices.Backward(lines) {
		l.unread = append(l.unread, line)
	}
	return lines
}

// Finish records why the lines stopped, unless they reached the end of the file.
func (l *Lines) Finish(p *Problems) {
	if l.Err() != nil {
		p.Lose(l.number+1, "reading stops here: %v", l.err)
	}
}

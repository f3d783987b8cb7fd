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

// Problem is something wrong at a line of a file (0 if no line is to blame).
type Problem struct {
	Line    int
	Message string
	Lost    bool // some of the file's data was left out
}

// Problems collects the problems of one file. Past the first few it only counts them.
type Problems struct {
	list []Problem
	more Problem
	n    int
}

const maxProblems = 20

// Note records a problem that loses no data.
func (p *Problems) Note(line int, format string, args ...any) { p.add(line, false, format, args) }

// Lose records that data was left out.
func (p *Problems) Lose(line int, format string, args ...any) { p.add(line, true, format, args) }

func (p *Problems) add(line int, lost bool, format string, args []any) {
	if len(p.list) < maxProblems {
		p.list = append(p.list, Problem{line, fmt.Sprintf(format, args...), lost})
		return
	}
	if p.n++; p.n == 1 {
		p.more.Line = line
	}
	p.more.Lost = p.more.Lost || lost
}

// Explain adds a consequence to the first loss above a line.
func (p *Problems) Explain(line int, consequence string) {
	if i := slices.IndexFunc(p.list, func(p Problem) bool { return p.Lost && p.Line < line }); i >= 0 {
		p.list[i].Message += ", " + consequence
	}
}

// List returns the problems in the order found.
func (p *Problems) List() []Problem {
	if p.n == 0 {
		return p.list
	}
	p.more.Message = fmt.Sprintf("%d more problems in this file, from here on, are not listed", p.n)
	return append(slices.Clip(p.list), p.more)
}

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

	in     *bufio.Reader
	end    byte
	number int
	read   int64
	long   []byte
	unread []Line
	err    error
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
		return line, true
	}
	for l.err == nil {
		text := l.slice()
		if l.err != nil && (l.Growing || !errors.Is(l.err, io.EOF)) {
			break // the line may stop anywhere, even inside a number
		}
		l.number++
		l.read += int64(len(text))
		// A crash can leave a run of zero bytes where a block was never written.
		for n := len(text); n > 0 && (text[n-1] == '\n' || text[n-1] == '\r' || text[n-1] == 0); n-- {
			text = text[:n-1]
		}
		if len(bytes.TrimSpace(text)) > 0 {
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
	var lines []Line
	for len(lines) < n {
		line, ok := l.Next()
		if !ok {
			break
		}
		line.Text = bytes.Clone(line.Text)
		lines = append(lines, line)
	}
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

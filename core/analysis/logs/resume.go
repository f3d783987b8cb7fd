package logs

import (
	"bufio"
	"hash/crc32"
	"io"

	"github.com/rollscope/rollscope/core/analysis/table"
)

const (
	// minResumedBytes is the size below which a file is simply read again.
	minResumedBytes = 64 << 10
	// checkedBytes at its start, and as many before its old end, show that a file has only grown.
	checkedBytes = 4 << 10
)

// resumer is the reader of a log that can take more of it.
type resumer interface {
	// readOn reads the bytes that follow those read so far, and gives the file the sheets of them all.
	readOn(f *file, in content) error
}

// bookmark is where the reading of a followed file stopped.
type bookmark struct {
	reader   resumer
	offset   int64
	problems table.Problems // up to there
	sum      uint32
}

// canResume reports whether the file is worth the memory of a bookmark.
func (f *file) canResume() bool {
	return !f.options.Following.IsZero() && f.depth == 0 && !f.inflated && f.size >= minResumedBytes
}

// pause ends a reading that has filled a table up to an offset, or up to no place that it can go on from if that is 0.
// It returns a table that the caller may use up.
func (f *file) pause(reader resumer, t *table.Table, offset int64) *table.Table {
	if !f.canResume() || offset == 0 || f.endsBadly {
		t.Trim()
		return t
	}
	f.bookmark = &bookmark{reader: reader, offset: offset, problems: f.problems.Clone()}
	return t.Clone()
}

// sumBefore returns a checksum of the file's first bytes, and of those before an offset.
func sumBefore(source io.ReaderAt, offset int64) (sum uint32, ok bool) {
	part := make([]byte, min(checkedBytes, offset))
	for _, at := range []int64{0, offset - int64(len(part))} {
		if n, _ := source.ReadAt(part, at); n < len(part) {
			return 0, false
		}
		sum = crc32.Update(sum, castagnoli, part)
	}
	return sum, true
}

// readNew reads what the file has gained since its bookmark or, if it has changed in another way, all of it.
func (f *file) readNew(m *meter, random io.ReaderAt) error {
	read := f.readContent
	if b := f.bookmark; b != nil && random != nil {
		if sum, ok := sumBefore(random, b.offset); ok && sum == b.sum {
			m.Reader, f.problems = io.NewSectionReader(random, b.offset, max(0, f.size-b.offset)), b.problems.Clone()
			read = func(in content) error { return b.reader.readOn(f, in) }
		}
	}
	f.bookmark = nil
	err := buffered(m, func(in *bufio.Reader) error { return read(content{in, random, f.size, m}) })
	if b := f.bookmark; b != nil {
		kept := false
		if random != nil && m.failed == nil {
			b.sum, kept = sumBefore(random, b.offset)
		}
		if !kept {
			f.bookmark = nil
		}
	}
	return err
}

// textLog is the place in a file of lines up to which it has been read.
type textLog struct {
	offset int64
	line   int
}

// lines returns the lines that follow.
func (t *textLog) lines(f *file, text *bufio.Reader) *table.Lines {
	lines := table.NewLines(text)
	lines.Growing = f.isGrowing()
	lines.StartAt(t.offset, t.line)
	return lines
}

// stop notes where lines have ended, and returns that offset, or 0 if reading cannot go on from there. It cannot within a line, or
// if decoding has changed the number of bytes.
func (t *textLog) stop(lines *table.Lines, in content) int64 {
	whole := lines.Offset()-t.offset+lines.Waiting() == in.meter.read && lines.AtLineStart()
	if t.offset, t.line = lines.Offset(), lines.Count(); !whole {
		return 0
	}
	return t.offset
}

// delimitedLog is a table of text that is being read.
type delimitedLog struct {
	textLog
	*table.Reader
}

func (d *delimitedLog) readOn(f *file, in content) error {
	return decoded(in, func(text *bufio.Reader) error { return d.read(f, in, d.lines(f, text)) })
}

func (d *delimitedLog) read(f *file, in content, lines *table.Lines) error {
	if err := d.ReadRows(lines, in.size, &f.problems); err != nil {
		return err
	}
	offset := d.stop(lines, in)
	if !d.Settled() {
		offset = 0
	}
	t := f.pause(d, d.Table, offset)
	d.Finish(&f.problems)
	return f.addTable(t, homeMade)
}

package logs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/work"
)

// file is an entry and what was read from it. Where err is set, nothing was.
type file struct {
	entry
	options  Options
	format   string
	problems table.Problems

	sheets   []*Sheet
	settings map[string]any // nested, as saved
	purges   []purge        // of an event file
	pack     *Drop          // of a pack
	growing  bool           // it was read as one that is still being written
	home     string         // the folder of its run, where that is not the one in which it lies
	done     bool           // it was read, now or earlier
	members  []entry        // of an archive
	closer   io.Closer      // what the members are read through
}

// stem returns the file's name without its folder and extensions.
func (e entry) stem() string {
	name := strings.TrimSuffix(path.Base(e.name), ".gz")
	return name[:len(name)-len(e.extension())]
}

func (e entry) extension() string {
	ext := strings.ToLower(path.Ext(strings.TrimSuffix(e.name, ".gz")))
	if len(ext) < 2 || ext[1] < 'a' || ext[1] > 'z' || strings.ContainsAny(ext, "_- ") || !isASCII(ext) {
		return "" // as in "lr=0.1"
	}
	return ext
}

func isASCII(s string) bool { return !strings.ContainsFunc(s, func(r rune) bool { return r > 127 }) }

// Read reads the sources. It fails only if it is cancelled or there are too many files.
func Read(ctx context.Context, sources []Source, options Options) (*Drop, error) {
	entries, err := list(ctx, sources)
	if err != nil {
		return nil, err
	}
	options.Cache.begin(entries, options)
	var files []*file
	defer func() {
		for _, f := range files {
			if f.closer != nil {
				_ = f.closer.Close() // it was only read
			}
		}
	}()
	sizes := map[string]int64{}
	var done, total int64
	// Each round reads the members of the archives that the last one found.
	for len(entries) > 0 {
		if len(files)+len(entries) > maxFiles {
			return nil, errTooManyFiles
		}
		for _, e := range entries {
			files, sizes[e.name] = append(files, &file{entry: e, options: options}), e.size
		}
		round := files[len(files)-len(entries):]
		for _, f := range round {
			if f.screen(sizes); f.err == nil && !options.Cache.supply(f) {
				total += f.size
			}
		}
		err := work.Each(ctx, len(round), func(n int64) { options.Progress(done+n, total) }, func(i int, tick work.Tick) error {
			return round[i].read(tick)
		})
		if err != nil {
			return nil, err
		}
		done, entries = total, nil
		for _, f := range round {
			options.Cache.keep(f)
			entries = append(entries, f.newMembers(sizes)...)
		}
	}
	slices.SortStableFunc(files, func(a, b *file) int { return Compare(a.name, b.name) })
	return assemble(files), nil
}

// screen settles the files that need not be opened.
func (f *file) screen(sizes map[string]int64) {
	if f.err != nil {
		return
	}
	if plain, zipped := strings.CutSuffix(f.name, ".gz"); zipped && sizes[plain] > 0 {
		f.err = ignored("it is a compressed copy of " + path.Base(plain))
	} else {
		f.err = screenName(f.entry)
	}
}

// meter counts the bytes read from a file as progress, and stops reading when the work is cancelled.
type meter struct {
	io.Reader
	tick      work.Tick
	left      int64
	cancelled error
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	counted := min(int64(n), m.left)
	if m.left, m.cancelled = m.left-counted, m.tick(counted); m.cancelled != nil {
		return n, m.cancelled
	}
	return n, withoutPath(err)
}

var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 128<<10) }}

// buffered calls read with a buffered reader of in.
func buffered(in io.Reader, read func(*bufio.Reader) error) error {
	buffer := buffers.Get().(*bufio.Reader)
	buffer.Reset(in)
	defer buffers.Put(buffer)
	defer buffer.Reset(nil)
	return read(buffer)
}

// read reads the file. Its own faults go to f.err; the error returned is that of cancellation.
func (f *file) read(tick work.Tick) error {
	if f.err != nil || f.done {
		return nil
	}
	source, err := f.open()
	if err != nil {
		f.err = withoutPath(err)
		return tick(f.size)
	}
	m := &meter{Reader: source, tick: tick, left: f.size}
	f.err = buffered(m, func(in *bufio.Reader) error {
		random, _ := source.(io.ReaderAt)
		return f.readContent(content{in, random, f.size, false, tick})
	})
	if f.closer = source; f.members == nil {
		f.closer, _ = nil, source.Close()
	}
	if f.err != nil {
		f.sheets, f.settings = nil, nil
	}
	if m.cancelled != nil {
		return m.cancelled
	}
	f.done, f.growing = true, f.isGrowing()
	return tick(m.left)
}

// isGrowing reports whether a program may still be writing the file.
func (f *file) isGrowing() bool {
	return !f.options.Following.IsZero() && f.depth == 0 && f.changed > f.options.Following.UnixNano()
}

// content is the bytes of a file.
type content struct {
	*bufio.Reader
	random   io.ReaderAt // nil for a stream
	size     int64       // an estimate, if inflated
	inflated bool
	tick     work.Tick
}

func (f *file) readContent(in content) error {
	head, err := in.Peek(1024)
	switch {
	case len(head) == 0 && !errors.Is(err, io.EOF):
		return err
	case len(head) == 0:
		return errNoData
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return f.readZip(in)
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return f.readGzip(in)
	}
	isPack := bytes.HasPrefix(head, []byte(packMagic))
	if err := screenContent(head); err != nil && !isPack {
		return err
	}
	if !in.inflated && f.size > f.options.MaxFileBytes {
		return tooLarge("it is larger than", f.options.MaxFileBytes, "a log file")
	}
	if isPack {
		return f.readPack(in)
	}
	if isRecordHeader(head) || strings.Contains(path.Base(f.name), "tfevents") && bytes.IndexByte(head, 0) >= 0 {
		return f.readEvents(in)
	}
	decoded := transform.NewReader(in, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	return buffered(decoded, func(text *bufio.Reader) error { return f.readText(text, in.size) })
}

func (f *file) readText(text *bufio.Reader, size int64) error {
	head, _ := text.Peek(1024)
	start := bytes.TrimSpace(head)
	switch ext := f.extension(); {
	case bytes.IndexByte(head[:min(len(head), 16)], 0) >= 0:
		return notLog{"it is binary data of no known log format (or UTF-16 with no byte-order mark)"}
	case ext == ".yml" || ext == ".yaml":
		return f.readYAML(text)
	case len(start) > 0 && (start[0] == '{' || start[0] == '[' && startsArray.Match(start)), ext == ".jsonl":
		return f.readJSON(text, size)
	}
	lines := table.NewLines(text)
	lines.Growing = f.isGrowing()
	t, err := table.Read(lines, table.Options{Size: size, Decimal: f.options.Decimal, EndsLines: f.endsLines}, &f.problems)
	switch {
	case err == nil:
		return f.addTable(t, homeMade)
	case lines.Err() != nil:
		return lines.Err()
	case len(start) == 0:
		return errNoData
	case errors.Is(err, table.ErrNotTable):
		return notLog{"it is not a log: it holds no table of numbers, JSON Lines or TensorBoard events"}
	}
	return err
}

// limitError is the error for input past a limit.
type limitError struct{ error }

func tooLarge(what string, limit int64, of string) error {
	size := fmt.Sprintf("%d bytes", limit)
	for _, unit := range []struct {
		bytes int64
		name  string
	}{{1e6, "MB"}, {1 << 20, "MB"}, {1e9, "GB"}, {1 << 30, "GB"}} {
		if limit%unit.bytes == 0 {
			size = fmt.Sprintf("%d %s", limit/unit.bytes, unit.name)
		}
	}
	return limitError{fmt.Errorf("%s the limit of %s for %s", what, size, of)}
}

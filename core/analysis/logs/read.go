package logs

import (
	"bufio"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/work"
)

// file is an entry and what was read from it. Where err is set, nothing was.
type file struct {
	entry
	options  Options
	format   string
	problems table.Problems

	sheets    []*Sheet
	settings  map[string]any // nested, as saved
	purges    []purge        // of an event file
	series    *series        // of a metric in MLflow's store
	inStore   string         // its name within a folder of that store
	bookmark  *bookmark      // of a followed file
	endsBadly bool           // its last record is reported as lost, though more bytes could make it whole
	inflated  bool           // it is compressed
	pack      *Drop          // of a pack
	growing   bool           // it was read as one that is still being written
	home      string         // the folder of its run, where that is not the one in which it lies
	done      bool           // it was read, now or earlier
	members   []entry        // of an archive
	closer    io.Closer      // what the members are read through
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
		store := storeFolders(sizes)
		round := files[len(files)-len(entries):]
		for _, f := range round {
			if f.screen(sizes, store); f.err == nil && !options.Cache.supply(f) {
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
func (f *file) screen(sizes map[string]int64, store map[string]bool) {
	if f.err != nil {
		return
	}
	if plain, zipped := strings.CutSuffix(f.name, ".gz"); zipped && sizes[plain] > 0 {
		f.err = ignored("it is a compressed copy of " + path.Base(plain))
	} else if f.home, f.inStore = placeInStore(f.name, store); f.inStore != "" {
		f.err = f.screenStore()
	} else {
		f.err = screenName(f.entry)
	}
}

// meter counts the bytes read from a file as progress, and stops reading when the work is cancelled.
type meter struct {
	io.Reader
	tick      work.Tick
	left      int64
	read      int64
	cancelled error
	failed    error // other than by ending
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if m.read += int64(n); err != nil && !errors.Is(err, io.EOF) {
		m.failed = err
	}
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
	random, _ := source.(io.ReaderAt)
	f.err = f.readNew(m, random)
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

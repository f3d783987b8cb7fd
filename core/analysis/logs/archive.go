package logs

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/rollscope/rollscope/core/format/plain"
)

const (
	maxExpandedBytes = 4 << 30
	maxArchiveDepth  = 2 // an archive may hold archives, but those may not
)

var errExpands = tooLarge("it expands past", maxExpandedBytes, "an archive")

// roomLeft returns how much more the outermost archive around the file may expand.
func (f *file) roomLeft() *atomic.Int64 {
	if f.room == nil {
		f.room = new(atomic.Int64)
		f.room.Store(maxExpandedBytes)
	}
	return f.room
}

func (f *file) readZip(in content) error {
	if in.random == nil {
		if in.size > f.options.MaxFileBytes {
			return tooLarge("it is larger than", f.options.MaxFileBytes, "an archive within an archive")
		}
		whole, err := io.ReadAll(in)
		if err != nil {
			return err
		}
		in.random, in.size = bytes.NewReader(whole), int64(len(whole))
	}
	// Members are never written to disk, so a name that leads out of the archive does no harm.
	archive, err := zip.NewReader(in.random, in.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("the archive is cut or damaged (%w)", err)
	}
	var expanded uint64
	for _, member := range archive.File {
		expanded += min(member.UncompressedSize64, maxExpandedBytes+1)
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(archive.File, func(m *zip.File) bool { return slices.Contains(names, m.Name) })
	}
	switch {
	case has("_stable_baselines3_version", "policy.pth", "parameter_list", "archive/data.pkl"):
		return aModel
	case has("xl/workbook.xml", "META-INF/manifest.xml"):
		return errWorkbook
	case f.extension() == ".npz" && !has("results.npy"):
		return byProduct("it holds NumPy arrays, but not the timesteps and results of evaluations")
	case f.roomLeft().Add(-int64(expanded)) < 0:
		f.room.Add(int64(expanded))
		return errExpands
	case has("results.npy") && has("timesteps.npy"):
		return f.readEvaluations(archive)
	case f.depth == maxArchiveDepth:
		return errors.New("archives may nest only one deep; unpack the outer one")
	}
	f.format = "zip"
	for _, member := range archive.File {
		name := path.Clean("/" + strings.ReplaceAll(member.Name, `\`, "/"))
		if member.Mode().IsRegular() && !slices.ContainsFunc(strings.Split(name, "/"), Hidden) {
			e := entry{name: f.name + plain.Visible(name), size: int64(member.UncompressedSize64), open: member.Open, changed: f.changed, origin: f.origin, depth: f.depth + 1, room: f.room}
			if member.Flags&1 != 0 {
				e.err = errors.New("it is encrypted; unpack the archive first")
			}
			f.members = append(f.members, e)
		}
	}
	if f.members == nil {
		return errNoData
	}
	return nil
}

// newMembers returns the members of an archive, without those that lie unpacked beside it.
func (f *file) newMembers(sizes map[string]int64) []entry {
	for i, member := range f.members {
		inner := strings.TrimPrefix(member.name, f.name)
		beside := []string{path.Join(path.Dir(f.name), f.stem(), inner), path.Join(path.Dir(f.name), inner)}
		for _, name := range beside {
			if size, ok := sizes[name]; ok && size == member.size {
				f.members[i].err = ignored("it is a copy of " + name)
			}
		}
	}
	return f.members
}

func (f *file) readGzip(in content) error {
	if f.inflated {
		return errors.New("it is compressed twice; unpack it once")
	}
	f.inflated = true
	limit, tooMuch := f.roomLeft().Load(), errExpands
	if f.options.MaxFileBytes < limit {
		limit, tooMuch = f.options.MaxFileBytes, tooLarge("it expands past", f.options.MaxFileBytes, "a log file")
	}
	size, err := f.inflatedSize(in, limit)
	if err != nil {
		return err
	}
	if size > limit {
		return tooMuch
	}
	stream, err := gzip.NewReader(in.Reader)
	if err != nil {
		return fmt.Errorf("the compressed file is cut or damaged (%w)", err)
	}
	limited := &io.LimitedReader{R: cutAware{stream}, N: limit + 1}
	err = buffered(limited, func(inflated *bufio.Reader) error {
		return f.readContent(content{inflated, nil, size, in.meter})
	})
	if limited.N == 0 || f.room.Add(limited.N-limit-1) < 0 {
		return tooMuch
	}
	return err
}

// inflatedSize estimates the size of a gzip file's content from its first megabyte. Near the limit it
// counts instead, so that a file past it is refused before any memory is spent on it.
func (f *file) inflatedSize(in content, limit int64) (int64, error) {
	source, err := f.open()
	if err != nil {
		return 0, withoutPath(err)
	}
	defer source.Close()
	m := &meter{Reader: source, left: f.size, tick: func(int64) error { return in.meter.tick(0) }}
	stream, err := gzip.NewReader(m)
	if err != nil {
		return 0, nil // reading it says what is wrong
	}
	n, err := io.CopyN(io.Discard, stream, 1<<20)
	if estimate := float64(n) * float64(f.size) / float64(max(1, f.size-m.left)); err == nil && estimate < float64(limit)/2 {
		return int64(estimate), nil
	}
	more, _ := io.CopyN(io.Discard, stream, limit+1-n)
	return n + more, m.cancelled
}

// cutAware says in plain words that a compressed stream ends early.
type cutAware struct{ io.Reader }

func (c cutAware) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the compressed file is cut short")
	}
	return n, err
}

package logs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/rollscope/rollscope/core/format/plain"
)

const maxFiles = 50_000

var errTooManyFiles = errors.New("there are more files than the limit of 50,000; choose a smaller folder")

// entry is a file that has been found and not yet read.
type entry struct {
	name    string
	size    int64
	changed int64 // when it, or the archive that holds it, was last written; 0 if that is not known
	open    func() (io.ReadCloser, error)
	err     error  // why it cannot be opened
	origin  string // the path of the folder that was given, if name leaves it out
	chosen  bool   // it was given by itself, not found in a folder

	depth int           // how many archives hold it
	room  *atomic.Int64 // how many more bytes the outermost of them may expand to
}

// Hidden reports whether a file or folder belongs to a tool or an operating system, and is passed over.
func Hidden(name string) bool {
	return strings.HasPrefix(name, ".") && name != ".hydra" && name != ".summary" ||
		slices.Contains([]string{"__MACOSX", "__pycache__", "node_modules", "Thumbs.db", "desktop.ini"}, name)
}

type walker struct {
	ctx context.Context
	Source
	origin  string
	roots   []string // the folders being listed: the source, and the targets of links out of it
	entries []entry
}

// list returns the files of the sources, each once.
func list(ctx context.Context, sources []Source) ([]entry, error) {
	w := walker{ctx: ctx}
	for _, source := range sources {
		w.Source, w.Path = source, cmp.Or(source.Path, ".")
		info, err := fs.Stat(w.FS, w.Path)
		if err == nil && info.IsDir() {
			if w.origin, w.roots = "", []string{w.Path}; w.Name == "" && w.Path != "." {
				w.origin = w.Path
			}
			if err := w.folder(w.Path, w.Name); err != nil {
				return nil, err
			}
			continue
		}
		if w.origin = ""; w.Name == "" && path.Dir(w.Path) != "." {
			w.origin = path.Dir(w.Path)
		}
		w.add(w.Path, cmp.Or(w.Name, path.Base(w.Path)), info, err)
		w.entries[len(w.entries)-1].chosen = true
	}
	if len(w.entries) > maxFiles {
		return nil, errTooManyFiles
	}
	slices.SortStableFunc(w.entries, func(a, b entry) int { return Compare(a.name, b.name) })
	return slices.CompactFunc(w.entries, func(a, b entry) bool { return a.name == b.name }), nil
}

func (w *walker) folder(dir, name string) error {
	children, err := fs.ReadDir(w.FS, dir)
	if err != nil {
		w.add(dir, cmp.Or(name, "."), nil, err)
	}
	for _, child := range children {
		if Hidden(child.Name()) {
			continue
		}
		at, called := path.Join(dir, child.Name()), path.Join(name, child.Name())
		info, err := fs.Stat(w.FS, at)
		if err != nil || !info.IsDir() {
			w.add(at, called, info, err)
		} else if child.IsDir() || w.follow(at) {
			if err := w.folder(at, called); err != nil {
				return err
			}
		}
		if len(w.entries) > maxFiles {
			return errTooManyFiles
		}
	}
	return w.ctx.Err()
}

// follow reports whether a link leads to a folder that is not listed anyway.
func (w *walker) follow(link string) bool {
	target, err := fs.ReadLink(w.FS, link)
	if !path.IsAbs(target) {
		target = path.Join(path.Dir(link), target)
	}
	target = cmp.Or(strings.Trim(path.Clean(target), "/"), ".")
	if err != nil || slices.ContainsFunc(w.roots, func(root string) bool { return within(target, root) || within(root, target) }) {
		return false
	}
	w.roots = append(w.roots, target)
	return true
}

// within reports whether name is the folder or lies under it.
func within(name, folder string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}

func (w *walker) add(at, name string, info fs.FileInfo, err error) {
	files := w.FS
	e := entry{name: plain.Visible(name), origin: plain.Visible(w.origin), err: withoutPath(err), open: func() (io.ReadCloser, error) { return files.Open(at) }}
	if err == nil {
		if !info.ModTime().IsZero() {
			e.changed = info.ModTime().UnixNano()
		}
		if e.size = info.Size(); !info.Mode().IsRegular() {
			e.err = errors.New("it is not a regular file")
		}
	}
	w.entries = append(w.entries, e)
}

// withoutPath drops the file system's own name for a file, which the report replaces.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("it cannot be read: %w", pathErr.Err)
	}
	return err
}

// Compare orders names as people do, with 2 before 10 and 0.001 before 0.01.
func Compare(a, b string) int {
	digits := func(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
	for x, y := a, b; x != "" && y != ""; {
		switch {
		case x[0]-'0' < 10 && y[0]-'0' < 10:
			n, m := digits(x), digits(y)
			longer := cmp.Compare(n, m)
			if whole, isFraction := strings.CutSuffix(a[:len(a)-len(x)], "0."); isFraction && (whole == "" || whole[len(whole)-1]-'0' >= 10) {
				longer = 0
			}
			if c := cmp.Or(longer, strings.Compare(x[:n], y[:m])); c != 0 {
				return c
			}
			x, y = x[n:], y[m:]
		case x[0] != y[0]:
			return cmp.Compare(x[0], y[0])
		default:
			x, y = x[1:], y[1:]
		}
	}
	return cmp.Compare(len(a), len(b))
}

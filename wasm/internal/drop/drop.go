// Package drop presents a flat list of files, as a browser hands them over, as an fs.FS that reads them on demand.
package drop

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// blockSize is how much is read at once. Each read waits on another process of the browser, so small ones are slow.
const blockSize = 1 << 20

// A File is one file of a drop.
type File struct {
	Path    string // with slashes
	Size    int64
	Content io.ReaderAt
	Changed time.Time // zero if it is not known
}

// FS returns the tree that holds files. Its open files are also an io.ReaderAt and an io.Seeker, as archives need.
func FS(files []File) fs.FS {
	t := tree{".": {name: "."}}
	for _, f := range files {
		t.add(f.Path, &node{name: path.Base(f.Path), size: f.Size, changed: f.Changed, content: f.Content})
	}
	for _, n := range t {
		slices.SortFunc(n.children, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	return t
}

type tree map[string]*node

func (t tree) add(name string, n *node) {
	t[name] = n
	parent := path.Dir(name)
	if t[parent] == nil {
		t.add(parent, &node{name: path.Base(parent)})
	}
	t[parent].children = append(t[parent].children, fs.FileInfoToDirEntry(n))
}

func (t tree) Open(name string) (fs.File, error) {
	switch n := t[name]; {
	case n == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	case n.IsDir():
		return &folder{handle{n}, n.children}, nil
	default:
		return file{handle{n}, io.NewSectionReader(&blockReader{node: n}, 0, n.size)}, nil
	}
}

// A node is a file or, without content, a folder. It is its own fs.FileInfo.
type node struct {
	name     string
	size     int64
	changed  time.Time
	content  io.ReaderAt
	children []fs.DirEntry
}

func (n *node) Name() string       { return n.name }
func (n *node) Size() int64        { return n.size }
func (n *node) IsDir() bool        { return n.content == nil }
func (n *node) ModTime() time.Time { return n.changed }
func (n *node) Sys() any           { return nil }

func (n *node) Mode() fs.FileMode {
	if n.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type handle struct{ node *node }

func (h handle) Stat() (fs.FileInfo, error) { return h.node, nil }
func (h handle) Close() error               { return nil }

type file struct {
	handle
	*io.SectionReader
}

type folder struct {
	handle
	unread []fs.DirEntry
}

func (f *folder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.node.name, Err: errors.New("it is a folder")}
}

func (f *folder) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(f.unread) {
		count = len(f.unread)
	}
	entries := slices.Clone(f.unread[:count])
	f.unread = f.unread[count:]
	return entries, nil
}

// A blockReader keeps the block that it read last. Its SectionReader asks for nothing past the end of the file.
type blockReader struct {
	node  *node
	start int64
	block []byte
}

func (r *blockReader) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		if offset < r.start || offset >= r.start+int64(len(r.block)) {
			size := int(min(blockSize, r.node.size-offset))
			r.start, r.block = offset, slices.Grow(r.block[:0], size)[:size]
			if read, err := r.node.content.ReadAt(r.block, offset); read < size {
				r.block = nil
				return n, err
			}
		}
		copied := copy(p[n:], r.block[offset-r.start:])
		n, offset = n+copied, offset+int64(copied)
	}
	return n, nil
}

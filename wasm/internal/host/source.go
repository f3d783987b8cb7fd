//go:build js

package host

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"syscall/js"
	"time"

	"github.com/rollscope/rollscope/wasm/internal/drop"
)

// source returns the files that the page has offered under id.
func source(id string) (fs.FS, error) {
	offered := shell.Call("files", id)
	if offered.IsUndefined() {
		return nil, fmt.Errorf("the page has offered no files as %q", id)
	}
	files := make([]drop.File, offered.Length())
	for i := range files {
		entry := offered.Index(i)
		file := entry.Get("file")
		files[i] = drop.File{Path: entry.Get("path").String(), Size: int64(file.Get("size").Float()), Content: browserFile{file}}
		// A Blob has no time, and so is never taken for one that was read before.
		if at := file.Get("lastModified"); at.Type() == js.TypeNumber && at.Float() > 0 {
			files[i].Changed = time.UnixMilli(int64(at.Float()))
		}
	}
	return drop.FS(files), nil
}

// A browserFile reads a JavaScript File.
type browserFile struct{ file js.Value }

func (f browserFile) ReadAt(p []byte, offset int64) (int, error) {
	read := shell.Call("read", f.file, offset, offset+int64(len(p)))
	if read.Type() == js.TypeString {
		return 0, errors.New(read.String())
	}
	if n := js.CopyBytesToGo(p, read); n < len(p) {
		return n, io.ErrUnexpectedEOF
	}
	return len(p), nil
}

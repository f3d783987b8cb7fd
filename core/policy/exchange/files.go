package exchange

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/policy"
)

var errNotRegular = errors.New("it is not a regular file")

// A File is one that [Find] found.
type File struct {
	Name string
	Size int64
}

// Find lists the policy files that root is or holds. A zip of a run counts as a folder, so a name may lead through one.
// Find goes by the name, so that a damaged file gets its error when it is read, and otherwise by the content. It goes on past a
// folder that cannot be read, and returns those errors too.
func Find(folder fs.FS, root string) (files []File, failures error) {
	_ = fs.WalkDir(folder, root, func(name string, entry fs.DirEntry, err error) error {
		failures = errors.Join(failures, err)
		if err == nil && !entry.IsDir() && !isHidden(name) {
			files = append(files, In(folder, name)...)
		}
		return nil
	})
	return files, failures
}

// In lists the policies in one file: itself, those of a zipped run, or none.
func In(folder fs.FS, name string) []File {
	info, err := fs.Stat(folder, name)
	switch {
	case err != nil && hasPolicyExtension(name):
		return []File{{Name: name}}
	case err != nil || !info.Mode().IsRegular():
		return nil
	}
	itself := []File{{name, info.Size()}}
	if hasPolicyExtension(name) {
		return itself
	}
	file, err := openAt(folder, name)
	if err != nil && hasExtension(name, ".zip") {
		return itself
	} else if err != nil {
		return nil
	}
	defer file.Close()
	if recognise(file, file.size) {
		return itself
	}
	if !hasExtension(name, ".zip") {
		return nil
	}
	archive, err := zip.NewReader(file, file.size)
	if err != nil {
		return nil
	}
	var members []File
	for _, member := range archive.File {
		if hasPolicyExtension(member.Name) && !isHidden(member.Name) && fs.ValidPath(member.Name) {
			members = append(members, File{name + "/" + member.Name, int64(member.UncompressedSize64)})
		}
	}
	return members
}

// recognise reports whether a file is of Stable-Baselines3 or ONNX, perhaps cut short. It reads little of it.
func recognise(file io.ReaderAt, size int64) bool {
	head := make([]byte, 64)
	n, _ := file.ReadAt(head, 0) // a shorter file leaves a shorter head
	if !isZip(head[:n]) {
		return isONNX(head[:n])
	}
	archive, err := zip.NewReader(file, size)
	if err != nil {
		const firstName = 30
		return bytes.HasPrefix(head[firstName:], []byte("data"))
	}
	return findEntry(archive, weightsEntry) != nil
}

// Load is [Read] for a source whose File is yet to be read from its Folder, under a name such as [Find] gives.
func Load(source Source) (*Imported, error) {
	if zipped, member, ok := splitAtZip(source.Folder, source.Name); ok {
		file, err := openAt(source.Folder, zipped)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if source.Folder, err = zip.NewReader(file, file.size); err != nil {
			return nil, errZipDamaged
		}
		source.Root, source.Name = path.Join(source.Root, zipped), member
	}
	var err error
	if source.File, err = readFile(source.Folder, source.Name, policy.MaxBytes); err != nil {
		return nil, err
	}
	return Read(source)
}

// splitAtZip divides a name that leads through a zip file.
func splitAtZip(folder fs.FS, name string) (zipped, member string, ok bool) {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if !hasExtension(dir, ".zip") {
			continue
		}
		if info, err := fs.Stat(folder, dir); err == nil && !info.IsDir() {
			return dir, strings.TrimPrefix(name, dir+"/"), true
		}
	}
	return "", "", false
}

// open refuses what is not a regular file, since opening a named pipe waits for a writer. Its errors do not name the file.
func open(folder fs.FS, name string) (file fs.File, size int64, err error) {
	info, err := fs.Stat(folder, name)
	if err == nil && !info.Mode().IsRegular() {
		return nil, 0, errNotRegular
	}
	if err == nil {
		file, err = folder.Open(name)
	}
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, 0, withPath.Err
	} else if err != nil {
		return nil, 0, err
	}
	return file, info.Size(), nil
}

type randomAccess struct {
	io.Closer
	io.ReaderAt
	size int64
}

func openAt(folder fs.FS, name string) (*randomAccess, error) {
	file, size, err := open(folder, name)
	if err != nil {
		return nil, err
	}
	content, ok := file.(io.ReaderAt)
	if !ok {
		return nil, errors.Join(errors.New("it lies in a zip file: unpack that first"), file.Close())
	}
	return &randomAccess{file, content, size}, nil
}

// readFile refuses a file of more than limit bytes unread.
func readFile(folder fs.FS, name string, limit int64) ([]byte, error) {
	file, size, err := open(folder, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size < 0 || size > limit {
		return nil, fmt.Errorf("its %d bytes are over the limit of %d for such a file", size, limit)
	}
	content := make([]byte, size)
	_, err = io.ReadFull(file, content)
	return content, err
}

// readHead gives the first bytes of a file, or none if it cannot be read.
func readHead(folder fs.FS, name string, size int64) []byte {
	file, _, err := open(folder, name)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, size))
	return head
}

func isHidden(name string) bool { return strings.HasPrefix(path.Base(name), ".") }

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

func hasPolicyExtension(name string) bool { return hasExtension(name, policy.Extension, ".onnx") }

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

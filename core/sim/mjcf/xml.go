package mjcf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// reader parses a model's files into one tree.
type reader struct {
	fsys   fs.FS
	folder string
	files  []File
	size   int
}

// readModel returns the model's root element, with each include replaced by what it includes.
func readModel(fsys fs.FS, name string) (*element, []File, error) {
	r := reader{fsys: fsys, folder: path.Dir(name)}
	file, err := r.read(path.Base(name))
	if err != nil {
		return nil, nil, err
	}
	root := parse(file)
	if root.Element != "mujoco" {
		root.refuse("an MJCF model starts with <mujoco>")
	}
	r.expand(root, 1)
	return root, r.files, nil
}

func (r *reader) read(name string) (File, error) {
	full := path.Join(r.folder, name)
	info, err := fs.Stat(r.fsys, full)
	if errors.Is(err, fs.ErrNotExist) {
		return File{}, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	if err != nil {
		return File{}, err
	}
	if !info.Mode().IsRegular() {
		return File{}, fmt.Errorf("%s is not a file", name)
	}
	if info.Size() > int64(MaxBytes-r.size) {
		return File{}, fmt.Errorf("%s: a model's XML may have at most %d MiB in all", name, MaxBytes>>20)
	}
	data, err := fs.ReadFile(r.fsys, full)
	if err != nil {
		return File{}, err
	}
	file := File{name, data}
	r.size += len(data)
	r.files = append(r.files, file)
	return file, nil
}

// expand replaces the includes below an element.
func (r *reader) expand(e *element, depth int) {
	if depth > MaxDepth {
		e.refuse("elements may be nested at most %d deep", MaxDepth)
	}
	var children []*element
	for _, child := range e.children {
		if child.Element != "include" {
			r.expand(child, depth+1)
			children = append(children, child)
			continue
		}
		included := r.include(child)
		r.expand(included, depth)
		children = append(children, included.children...)
	}
	e.children = children
}

// include returns the root of the file that an include names.
func (r *reader) include(e *element) *element {
	var written string
	e.require("file")
	e.text("file", &written)
	e.finish()
	e.checkCount(len(r.files), MaxFiles, "files")

	// MuJoCo looks in the model's folder, and then beside the file that includes.
	name, beside := joinPath(".", written), joinPath(path.Dir(e.File), written)
	if !r.holds(name) && r.holds(beside) {
		name = beside
	}
	if !fs.ValidPath(name) {
		e.refuse("%s is outside the model's folder", written)
	}
	if slices.ContainsFunc(r.files, func(f File) bool { return f.Name == name }) {
		e.refuse("%s is already part of the model: includes may not repeat or form a loop", written)
	}
	file, err := r.read(name)
	if err != nil {
		e.refuse("%v", err)
	}
	return parse(file)
}

func (r *reader) holds(name string) bool {
	if !fs.ValidPath(name) {
		return false
	}
	_, err := fs.Stat(r.fsys, path.Join(r.folder, name))
	return err == nil
}

// joinPath follows a path from a folder, unless it is absolute. Either kind of slash will do.
func joinPath(folder, written string) string {
	written = strings.ReplaceAll(written, `\`, "/")
	if path.IsAbs(written) {
		return written
	}
	return path.Join(folder, written)
}

// parse returns the root element of one file.
func parse(file File) *element {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file.Data) // these decoders replace and never fail
	decoder := xml.NewDecoder(bytes.NewReader(withoutComments(text)))
	// MuJoCo pays no heed to the encoding that is declared.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	document := &element{Source: Source{file.Name, 1, "mujoco"}}
	open := []*element{document}
	for {
		parent := open[len(open)-1]
		line, _ := decoder.InputPos()
		here := Source{file.Name, line, parent.Element}
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			here.Line = syntax.Line
			here.refuse("malformed XML: %s", syntax.Msg)
		}
		if err != nil {
			here.refuse("%v", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			here.Element = token.Name.Local
			if len(open) > MaxDepth {
				here.refuse("elements may be nested at most %d deep", MaxDepth)
			}
			child := &element{Source: here, attributes: slices.DeleteFunc(token.Attr, namesSchema)}
			parent.children = append(parent.children, child)
			open = append(open, child)
		case xml.EndElement:
			open = open[:len(open)-1]
		}
	}
	if len(document.children) == 0 {
		document.refuse("the file has no XML element")
	}
	if len(document.children) > 1 {
		document.children[1].refuse("this lies after the end of <%s>", document.children[0].Element)
	}
	return document.children[0]
}

// namesSchema is true of the attributes by which an editor finds a schema.
func namesSchema(a xml.Attr) bool {
	return a.Name.Space == "xmlns" || a.Name.Space == "http://www.w3.org/2001/XMLSchema-instance"
}

// withoutComments leaves only the line breaks of each comment. Models have rules of dashes in them, which XML forbids and MuJoCo allows.
func withoutComments(data []byte) []byte {
	var kept []byte
	for {
		before, rest, _ := bytes.Cut(data, []byte("<!--"))
		comment, after, closed := bytes.Cut(rest, []byte("-->"))
		if !closed {
			return append(kept, data...)
		}
		kept = append(kept, before...)
		kept = append(kept, bytes.Repeat([]byte("\n"), bytes.Count(comment, []byte("\n")))...)
		data = after
	}
}

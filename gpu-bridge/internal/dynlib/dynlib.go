// Package dynlib loads C libraries at run time, so that one binary built without cgo runs with or without them.
package dynlib

import (
	"bytes"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Library is a loaded library. It stays loaded, since drivers leave threads and exit handlers behind.
type Library struct{ handle uintptr }

// Open loads a library by its path, or by a bare name that the system's loader looks up.
func Open(name string) (Library, error) {
	handle, err := open(name)
	return Library{handle}, err
}

// Bind fills a struct of functions, each from the symbol in its field's tag, as in `c:"cuInit"`.
func (l Library) Bind(functions any) error {
	for field, function := range reflect.ValueOf(functions).Elem().Fields() {
		name := field.Tag.Get("c")
		address, err := symbol(l.handle, name)
		if err != nil {
			return fmt.Errorf("it has no function %s", name)
		}
		purego.RegisterFunc(function.Addr().Interface(), address)
	}
	return nil
}

// String is the text in a buffer that C has filled.
func String(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(bytes.TrimSpace(text))
}

// StringAt is the text that C keeps at an address.
func StringAt(text *byte) string {
	n := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(text), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(text, n))
}

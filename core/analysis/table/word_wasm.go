package table

import "unsafe"

// wordAt returns the eight bytes at text[i], the first of them lowest. WebAssembly is little-endian and
// needs no alignment, but the compiler would load the bytes one by one.
func wordAt(text []byte, i int) uint64 {
	_ = text[i+7]
	return *(*uint64)(unsafe.Pointer(&text[i]))
}

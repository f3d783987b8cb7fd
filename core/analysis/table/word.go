//go:build !wasm

package table

import "encoding/binary"

// wordAt returns the eight bytes at text[i], the first of them lowest.
func wordAt(text []byte, i int) uint64 { return binary.LittleEndian.Uint64(text[i:]) }

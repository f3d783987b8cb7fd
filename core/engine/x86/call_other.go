//go:build !amd64

package x86

// Widths lists what this processor and system can run, widest first.
func Widths() []Width { return nil }

func call(*byte, *uint32, *uint32, *uint32) { panic("x86: not an amd64 processor") }

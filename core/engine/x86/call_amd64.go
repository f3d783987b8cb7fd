package x86

import "golang.org/x/sys/cpu"

// Widths lists what this processor and system can run, widest first.
func Widths() []Width {
	var widths []Width
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		widths = append(widths, AVX512)
	}
	if cpu.X86.HasAVX2 {
		widths = append(widths, AVX2)
	}
	return widths
}

//go:noescape
func call(code *byte, global, local, constants *uint32)

//go:build !arm64

package neon

func call(*byte, *uint32, *uint32, *uint32) { panic("neon: not an arm64 processor") }

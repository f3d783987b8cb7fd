package neon

//go:noescape
func call(code *byte, global, local, constants *uint32)

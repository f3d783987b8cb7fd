package native

// flushCaches makes every core fetch the code anew. An Arm instruction cache does not see what was written as data.
func flushCaches(code []byte) error {
	flushRange(&code[0], len(code))
	return nil
}

// flushRange needs a start that is on a cache line, as that of a page is.
//
//go:noescape
func flushRange(start *byte, bytes int)

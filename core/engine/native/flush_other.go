//go:build unix && !(arm64 && (linux || darwin))

package native

// flushCaches has nothing to do on x86, whose instruction cache sees every write.
func flushCaches([]byte) error { return nil }

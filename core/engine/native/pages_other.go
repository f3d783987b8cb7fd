//go:build unix && !linux

package native

func preferLargePages([]byte) {}

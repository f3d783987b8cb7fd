//go:build unix

package native

import (
	"cmp"
	"errors"

	"golang.org/x/sys/unix"
)

func mapZeros(bytes int) ([]byte, error) {
	mapped, err := unix.Mmap(-1, 0, bytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil {
		preferLargePages(mapped)
	}
	return mapped, err
}

// mapCode copies code to memory that is first writable and then executable, never both. On Apple silicon only memory that is
// both at once needs MAP_JIT, and only a program signed with the hardened runtime needs an entitlement.
func mapCode(code []byte) ([]byte, error) {
	mapped, err := mapZeros(len(code) + 1)
	if err != nil {
		return nil, err
	}
	copy(mapped, code)
	if err := cmp.Or(unix.Mprotect(mapped, unix.PROT_READ|unix.PROT_EXEC), flushCaches(mapped)); err != nil {
		return nil, errors.Join(err, unmap(mapped))
	}
	return mapped, nil
}

func unmap(mapped []byte) error { return unix.Munmap(mapped) }

package native

import "golang.org/x/sys/unix"

// preferLargePages spares a shuffled batch most of its misses in the TLB.
func preferLargePages(mapped []byte) {
	_ = unix.Madvise(mapped, unix.MADV_HUGEPAGE) // it is only advice
}

package opencl

import (
	"syscall"
	"unsafe"
)

// action is the kernel's struct sigaction.
type action [4]uint64

func exchangeAction(signal int, next *action) (previous action) {
	const maskBytes = 8
	_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal), // it fails only for signals that have no handler
		uintptr(unsafe.Pointer(next)), uintptr(unsafe.Pointer(&previous)), maskBytes, 0, 0)
	return previous
}

// keepSignals returns a function that puts Go's signal handlers back. Drivers built on LLVM take over SIGINT, SIGTERM and
// SIGSEGV as they start, and PoCL's handler of SIGFPE skips any division by zero in the process.
func keepSignals() (restore func()) {
	var actions [32]action
	for signal := 1; signal < len(actions); signal++ {
		actions[signal] = exchangeAction(signal, nil)
	}
	return func() {
		for signal := 1; signal < len(actions); signal++ {
			if exchangeAction(signal, nil) != actions[signal] {
				exchangeAction(signal, &actions[signal])
			}
		}
	}
}

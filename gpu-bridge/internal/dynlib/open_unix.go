//go:build unix

package dynlib

import (
	"runtime"

	"github.com/ebitengine/purego"
)

// open stays on one thread, since the loader keeps the reason for a failure there.
func open(name string) (uintptr, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func symbol(handle uintptr, name string) (uintptr, error) { return purego.Dlsym(handle, name) }

package native

import (
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

var invalidate = sync.OnceValues(func() (uintptr, error) { return purego.Dlsym(purego.RTLD_DEFAULT, "sys_icache_invalidate") })

// flushCaches makes every core fetch the code anew, by the call that Apple prescribes.
func flushCaches(code []byte) error {
	function, err := invalidate()
	if err == nil {
		purego.SyscallN(function, uintptr(unsafe.Pointer(&code[0])), uintptr(len(code)))
	}
	return err
}

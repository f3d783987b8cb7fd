package native

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

// mapCode copies code to memory that is first writable and then executable, never both.
func mapCode(code []byte) ([]byte, error) {
	size := uintptr(len(code) + 1)
	address, err := windows.VirtualAlloc(0, size, windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	mapped := unsafe.Slice((*byte)(unsafe.Add(nil, address)), size)
	copy(mapped, code)
	var old uint32
	if err := windows.VirtualProtect(address, size, windows.PAGE_EXECUTE_READ, &old); err != nil {
		return nil, errors.Join(err, unmapCode(mapped))
	}
	return mapped, nil
}

func unmapCode(mapped []byte) error {
	return windows.VirtualFree(uintptr(unsafe.Pointer(&mapped[0])), 0, windows.MEM_RELEASE)
}

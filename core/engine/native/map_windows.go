package native

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

func mapZeros(bytes int) ([]byte, error) {
	address, err := windows.VirtualAlloc(0, uintptr(bytes), windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), bytes), nil
}

// mapCode copies code to memory that is first writable and then executable, never both.
func mapCode(code []byte) ([]byte, error) {
	mapped, err := mapZeros(len(code) + 1)
	if err != nil {
		return nil, err
	}
	copy(mapped, code)
	var old uint32
	if err := windows.VirtualProtect(uintptr(unsafe.Pointer(&mapped[0])), uintptr(len(mapped)), windows.PAGE_EXECUTE_READ, &old); err != nil {
		return nil, errors.Join(err, unmap(mapped))
	}
	return mapped, nil
}

func unmap(mapped []byte) error {
	return windows.VirtualFree(uintptr(unsafe.Pointer(&mapped[0])), 0, windows.MEM_RELEASE)
}

// Package cuda reaches NVIDIA's GPUs through the driver API.
package cuda

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/dynlib"
)

// handle is a context, a module, a function or a stream.
type handle uintptr

// api is the part of cuda.h in use, all of which CUDA 11 has. The header renames many functions by macro, and the library
// still exports the old ones, which take 32-bit sizes. So tests check each name, type and constant against that header.
type api struct {
	Init             func(flags uint32) result          `c:"cuInit"`
	DriverGetVersion func(version *int32) result        `c:"cuDriverGetVersion"`
	GetErrorName     func(r result, name **byte) result `c:"cuGetErrorName"`

	DeviceGetCount     func(n *int32) result                              `c:"cuDeviceGetCount"`
	DeviceGet          func(device *int32, ordinal int32) result          `c:"cuDeviceGet"`
	DeviceGetName      func(name *byte, size, device int32) result        `c:"cuDeviceGetName"`
	DeviceGetAttribute func(value *int32, attribute, device int32) result `c:"cuDeviceGetAttribute"`

	DevicePrimaryCtxRetain func(context *handle, device int32) result `c:"cuDevicePrimaryCtxRetain"`
	CtxPushCurrent         func(context handle) result                `c:"cuCtxPushCurrent_v2"`
	CtxPopCurrent          func(context *handle) result               `c:"cuCtxPopCurrent_v2"`

	ModuleLoadData    func(module *handle, image unsafe.Pointer) result         `c:"cuModuleLoadData"`
	ModuleGetFunction func(function *handle, module handle, name string) result `c:"cuModuleGetFunction"`
	FuncSetAttribute  func(function handle, attribute, value int32) result      `c:"cuFuncSetAttribute"`
	ModuleUnload      func(module handle) result                                `c:"cuModuleUnload"`

	StreamCreate      func(stream *handle, flags uint32) result `c:"cuStreamCreate"`
	StreamSynchronize func(stream handle) result                `c:"cuStreamSynchronize"`
	StreamDestroy     func(stream handle) result                `c:"cuStreamDestroy_v2"`

	MemGetInfo func(free, total *uintptr) result                `c:"cuMemGetInfo_v2"`
	MemAlloc   func(memory *driver.Memory, size uintptr) result `c:"cuMemAlloc_v2"`
	MemFree    func(memory driver.Memory) result                `c:"cuMemFree_v2"`

	MemsetD32Async  func(memory driver.Memory, value uint32, words uintptr, stream handle) result   `c:"cuMemsetD32Async"`
	MemcpyHtoDAsync func(to driver.Memory, from unsafe.Pointer, size uintptr, stream handle) result `c:"cuMemcpyHtoDAsync_v2"`
	MemcpyDtoHAsync func(to unsafe.Pointer, from driver.Memory, size uintptr, stream handle) result `c:"cuMemcpyDtoHAsync_v2"`

	LaunchKernel func(function handle, gridX, gridY, gridZ, groupX, groupY, groupZ, sharedBytes uint32, stream handle, arguments, extra *unsafe.Pointer) result `c:"cuLaunchKernel"`
}

const (
	attributeGroupThreads = 1  // CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK
	attributeUnits        = 16 // CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT
	attributeWatchdog     = 17 // CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT
	attributeMajor        = 75 // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
	attributeMinor        = 76 // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
	attributeUnitShared   = 81 // CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR
	attributeGroupShared  = 97 // CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN

	functionSharedBytes = 8 // CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
	streamNonBlocking   = 1 // CU_STREAM_NON_BLOCKING
)

// result is what a call reports.
type result int32

const (
	success        result = 0   // CUDA_SUCCESS
	outOfMemory    result = 2   // CUDA_ERROR_OUT_OF_MEMORY
	stubLibrary    result = 34  // CUDA_ERROR_STUB_LIBRARY
	noDevice       result = 100 // CUDA_ERROR_NO_DEVICE
	driverMismatch result = 803 // CUDA_ERROR_SYSTEM_DRIVER_MISMATCH
	badCompat      result = 804 // CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE
)

// fatal lists the results after which a context does no more work.
var fatal = []result{
	4,   // CUDA_ERROR_DEINITIALIZED
	46,  // CUDA_ERROR_DEVICE_UNAVAILABLE
	214, // CUDA_ERROR_ECC_UNCORRECTABLE
	220, // CUDA_ERROR_NVLINK_UNCORRECTABLE
	226, // CUDA_ERROR_CONTAINED
	700, // CUDA_ERROR_ILLEGAL_ADDRESS
	702, // CUDA_ERROR_LAUNCH_TIMEOUT
	709, // CUDA_ERROR_CONTEXT_IS_DESTROYED
	710, // CUDA_ERROR_ASSERT
	714, // CUDA_ERROR_HARDWARE_STACK_ERROR
	715, // CUDA_ERROR_ILLEGAL_INSTRUCTION
	716, // CUDA_ERROR_MISALIGNED_ADDRESS
	717, // CUDA_ERROR_INVALID_ADDRESS_SPACE
	718, // CUDA_ERROR_INVALID_PC
	719, // CUDA_ERROR_LAUNCH_FAILED
	721, // CUDA_ERROR_TENSOR_MEMORY_LEAK
	810, // CUDA_ERROR_MPS_CLIENT_TERMINATED
	911, // CUDA_ERROR_EXTERNAL_DEVICE
	999, // CUDA_ERROR_UNKNOWN
}

// check turns the result of a call into an error.
func (cu *api) check(call string, r result) error {
	if r == success {
		return nil
	}
	name := fmt.Sprintf("CUDA error %d", r)
	var text *byte
	if cu.GetErrorName(r, &text) == success && text != nil {
		name = dynlib.StringAt(text)
	}
	switch {
	case r == outOfMemory:
		return fmt.Errorf("%w (%s gave %s)", driver.ErrOutOfMemory, call, name)
	case slices.Contains(fatal, r):
		return fmt.Errorf("%w (%s gave %s)", driver.ErrLost, call, name)
	default:
		return fmt.Errorf("%s gave %s", call, name)
	}
}

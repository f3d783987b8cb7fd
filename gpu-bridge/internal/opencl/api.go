// Package opencl reaches any OpenCL 1.2 device through the system's ICD loader.
package opencl

import (
	"fmt"
	"unsafe"

	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/dynlib"
)

// handle is any of OpenCL's opaque pointers.
type handle uintptr

// api is the part of cl.h in use. Tests check it, and the constants below, against that header.
type api struct {
	GetPlatformIDs  func(n uint32, platforms *handle, found *uint32) status                                     `c:"clGetPlatformIDs"`
	GetPlatformInfo func(platform handle, name uint32, size uintptr, value unsafe.Pointer, got *uintptr) status `c:"clGetPlatformInfo"`
	GetDeviceIDs    func(platform handle, kinds uint64, n uint32, devices *handle, found *uint32) status        `c:"clGetDeviceIDs"`
	GetDeviceInfo   func(device handle, name uint32, size uintptr, value unsafe.Pointer, got *uintptr) status   `c:"clGetDeviceInfo"`

	CreateContext func(properties *int, n uint32, devices *handle, notify handle, data unsafe.Pointer, s *status) handle `c:"clCreateContext"`

	CreateProgramWithSource func(context handle, n uint32, texts **byte, sizes *uintptr, s *status) handle                             `c:"clCreateProgramWithSource"`
	CreateProgramWithBinary func(context handle, n uint32, devices *handle, sizes *uintptr, binaries **byte, each, s *status) handle   `c:"clCreateProgramWithBinary"`
	BuildProgram            func(program handle, n uint32, devices *handle, options string, notify handle, data unsafe.Pointer) status `c:"clBuildProgram"`
	GetProgramInfo          func(program handle, name uint32, size uintptr, value unsafe.Pointer, got *uintptr) status                 `c:"clGetProgramInfo"`
	GetProgramBuildInfo     func(program, device handle, name uint32, size uintptr, value unsafe.Pointer, got *uintptr) status         `c:"clGetProgramBuildInfo"`
	ReleaseProgram          func(program handle) status                                                                                `c:"clReleaseProgram"`

	CreateKernel  func(program handle, name string, s *status) handle                          `c:"clCreateKernel"`
	SetKernelArg  func(kernel handle, index uint32, size uintptr, value unsafe.Pointer) status `c:"clSetKernelArg"`
	ReleaseKernel func(kernel handle) status                                                   `c:"clReleaseKernel"`

	CreateBuffer     func(context handle, flags uint64, size uintptr, host unsafe.Pointer, s *status) handle `c:"clCreateBuffer"`
	ReleaseMemObject func(buffer handle) status                                                              `c:"clReleaseMemObject"`

	CreateCommandQueue  func(context, device handle, properties uint64, s *status) handle `c:"clCreateCommandQueue"`
	Flush               func(queue handle) status                                         `c:"clFlush"`
	Finish              func(queue handle) status                                         `c:"clFinish"`
	ReleaseCommandQueue func(queue handle) status                                         `c:"clReleaseCommandQueue"`

	EnqueueFillBuffer func(queue, buffer handle, pattern unsafe.Pointer, patternSize, offset, size uintptr, waits uint32, after, event *handle) status `c:"clEnqueueFillBuffer"`

	EnqueueWriteBuffer func(queue, buffer handle, blocking uint32, offset, size uintptr, from unsafe.Pointer, waits uint32, after, event *handle) status `c:"clEnqueueWriteBuffer"`

	EnqueueReadBuffer func(queue, buffer handle, blocking uint32, offset, size uintptr, to unsafe.Pointer, waits uint32, after, event *handle) status `c:"clEnqueueReadBuffer"`

	EnqueueNDRangeKernel func(queue, kernel handle, dimensions uint32, offset, global, local *uintptr, waits uint32, after, event *handle) status `c:"clEnqueueNDRangeKernel"`
}

const (
	blocking     = 1 // CL_TRUE
	memReadWrite = 1 // CL_MEM_READ_WRITE

	platformName    = 0x0902 // CL_PLATFORM_NAME
	platformVersion = 0x0901 // CL_PLATFORM_VERSION
	contextPlatform = 0x1084 // CL_CONTEXT_PLATFORM

	typeCPU         = 1 << 1 // CL_DEVICE_TYPE_CPU
	typeGPU         = 1 << 2 // CL_DEVICE_TYPE_GPU
	typeAccelerator = 1 << 3 // CL_DEVICE_TYPE_ACCELERATOR

	deviceType              = 0x1000 // CL_DEVICE_TYPE
	deviceUnits             = 0x1002 // CL_DEVICE_MAX_COMPUTE_UNITS
	deviceGroupSize         = 0x1004 // CL_DEVICE_MAX_WORK_GROUP_SIZE
	deviceAllocationSize    = 0x1010 // CL_DEVICE_MAX_MEM_ALLOC_SIZE
	deviceFloats            = 0x101b // CL_DEVICE_SINGLE_FP_CONFIG
	deviceMemory            = 0x101f // CL_DEVICE_GLOBAL_MEM_SIZE
	deviceSharedMemory      = 0x1023 // CL_DEVICE_LOCAL_MEM_SIZE
	deviceAvailable         = 0x1027 // CL_DEVICE_AVAILABLE
	deviceCompilerAvailable = 0x1028 // CL_DEVICE_COMPILER_AVAILABLE
	deviceName              = 0x102b // CL_DEVICE_NAME
	driverVersion           = 0x102d // CL_DRIVER_VERSION
	deviceVersion           = 0x102f // CL_DEVICE_VERSION

	floatDenormals = 1 << 0 // CL_FP_DENORM
	floatInfNaN    = 1 << 1 // CL_FP_INF_NAN
	floatNearest   = 1 << 2 // CL_FP_ROUND_TO_NEAREST
	floatExactDiv  = 1 << 7 // CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT

	programBinarySizes = 0x1165 // CL_PROGRAM_BINARY_SIZES
	programBinaries    = 0x1166 // CL_PROGRAM_BINARIES
	programBuildLog    = 0x1183 // CL_PROGRAM_BUILD_LOG
)

// status is what a call reports.
type status int32

const (
	success           status = 0     // CL_SUCCESS
	deviceNotFound    status = -1    // CL_DEVICE_NOT_FOUND
	notAvailable      status = -2    // CL_DEVICE_NOT_AVAILABLE
	allocationFailure status = -4    // CL_MEM_OBJECT_ALLOCATION_FAILURE
	outOfResources    status = -5    // CL_OUT_OF_RESOURCES
	outOfHostMemory   status = -6    // CL_OUT_OF_HOST_MEMORY
	executionFailed   status = -14   // CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
	invalidContext    status = -34   // CL_INVALID_CONTEXT
	invalidQueue      status = -36   // CL_INVALID_COMMAND_QUEUE
	invalidBufferSize status = -61   // CL_INVALID_BUFFER_SIZE
	noPlatform        status = -1001 // CL_PLATFORM_NOT_FOUND_KHR
)

// check turns the status of a call into an error. OpenCL has no status for a lost device: drivers report a fault or a reset
// as a lack of resources, or by disowning the queue or the context.
func (s status) check(call string) error {
	switch s {
	case success:
		return nil
	case allocationFailure, outOfHostMemory, invalidBufferSize:
		return fmt.Errorf("%w (%s gave OpenCL error %d)", driver.ErrOutOfMemory, call, s)
	case notAvailable, outOfResources, executionFailed, invalidContext, invalidQueue:
		return fmt.Errorf("%w (%s gave OpenCL error %d)", driver.ErrLost, call, s)
	default:
		return fmt.Errorf("%s gave OpenCL error %d", call, s)
	}
}

// query is one of the clGet…Info functions, with its subject and the name of the fact filled in.
type query func(size uintptr, value unsafe.Pointer, got *uintptr) status

func about(get func(handle, uint32, uintptr, unsafe.Pointer, *uintptr) status, subject handle, name uint32) query {
	return func(size uintptr, value unsafe.Pointer, got *uintptr) status {
		return get(subject, name, size, value, got)
	}
}

// text is the answer, or "" if there is none.
func (q query) text() string {
	var size uintptr
	if q(0, nil, &size) != success {
		return ""
	}
	buffer := make([]byte, size+1)
	q(size, unsafe.Pointer(&buffer[0]), nil)
	return dynlib.String(buffer)
}

// number is the answer, of 32 or 64 bits, or 0 if there is none. All hosts are little-endian.
func (q query) number() uint64 {
	var n uint64
	q(unsafe.Sizeof(n), unsafe.Pointer(&n), nil)
	return n
}

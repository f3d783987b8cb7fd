package cuda

import (
	"cmp"
	"runtime"
	"unsafe"

	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/emit"
)

// queue has a stream of its own, so that several programs can share a GPU.
type queue struct {
	*device
	kernels        []emit.Kernel
	module, stream handle
	functions      []handle
	allocations    []driver.Memory
}

func (q *queue) start(cubin []byte) error {
	if err := q.call("cuModuleLoadData", func() result { return q.cu.ModuleLoadData(&q.module, unsafe.Pointer(&cubin[0])) }); err != nil {
		return err
	}
	q.functions = make([]handle, len(q.kernels))
	for i, k := range q.kernels {
		f := &q.functions[i]
		if err := q.call("cuModuleGetFunction", func() result { return q.cu.ModuleGetFunction(f, q.module, k.Entry) }); err != nil {
			return err
		}
		if err := q.call("cuFuncSetAttribute", func() result { return q.cu.FuncSetAttribute(*f, functionSharedBytes, int32(k.SharedBytes)) }); err != nil {
			return err
		}
	}
	return q.call("cuStreamCreate", func() result { return q.cu.StreamCreate(&q.stream, streamNonBlocking) })
}

func (q *queue) Allocate(words int) (driver.Memory, error) {
	var m driver.Memory
	if err := q.call("cuMemAlloc", func() result { return q.cu.MemAlloc(&m, uintptr(4*words)) }); err != nil {
		return 0, err
	}
	q.allocations = append(q.allocations, m)
	return m, q.call("cuMemsetD32Async", func() result { return q.cu.MemsetD32Async(m, 0, uintptr(words), q.stream) })
}

// transfer waits for a copy, since the driver may use the host's words until then.
func (q *queue) transfer(name string, words []uint32, start func(host unsafe.Pointer, size uintptr) result) error {
	var pins runtime.Pinner
	defer pins.Unpin()
	pins.Pin(&words[0])
	if err := q.call(name, func() result { return start(unsafe.Pointer(&words[0]), uintptr(4*len(words))) }); err != nil {
		return err
	}
	return q.wait()
}

func (q *queue) wait() error {
	return q.call("cuStreamSynchronize", func() result { return q.cu.StreamSynchronize(q.stream) })
}

func (q *queue) Write(m driver.Memory, offset int, words []uint32) error {
	return q.transfer("cuMemcpyHtoDAsync", words, func(host unsafe.Pointer, size uintptr) result {
		return q.cu.MemcpyHtoDAsync(m+driver.Memory(4*offset), host, size, q.stream)
	})
}

func (q *queue) Read(m driver.Memory, offset int, words []uint32) error {
	return q.transfer("cuMemcpyDtoHAsync", words, func(host unsafe.Pointer, size uintptr) result {
		return q.cu.MemcpyDtoHAsync(host, m+driver.Memory(4*offset), size, q.stream)
	})
}

func (q *queue) Launch(i, groups int, memory []driver.Memory, numbers ...int32) error {
	// The driver takes the address of each argument, and copies as many bytes from it as the kernel declares.
	arguments := make([]unsafe.Pointer, 0, len(memory)+len(numbers))
	for i := range memory {
		arguments = append(arguments, unsafe.Pointer(&memory[i]))
	}
	for i := range numbers {
		arguments = append(arguments, unsafe.Pointer(&numbers[i]))
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	for _, argument := range arguments {
		pins.Pin(argument)
	}
	k := q.kernels[i]
	return q.call("cuLaunchKernel", func() result {
		return q.cu.LaunchKernel(q.functions[i], uint32(groups), 1, 1, uint32(k.Threads), 1, 1, uint32(k.SharedBytes), q.stream, &arguments[0], nil)
	})
}

func (q *queue) Close() error {
	var err error
	if q.stream != 0 {
		err = cmp.Or(q.wait(), q.call("cuStreamDestroy", func() result { return q.cu.StreamDestroy(q.stream) }))
	}
	for _, m := range q.allocations {
		err = cmp.Or(err, q.call("cuMemFree", func() result { return q.cu.MemFree(m) }))
	}
	if q.module != 0 {
		err = cmp.Or(err, q.call("cuModuleUnload", func() result { return q.cu.ModuleUnload(q.module) }))
	}
	q.module, q.stream, q.allocations = 0, 0, nil
	return err
}

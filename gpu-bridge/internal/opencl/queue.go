package opencl

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/emit"
)

type queue struct {
	*device
	commands handle
	kernels  []kernel
	releases []func() status // of all that it has made, oldest first
}

type kernel struct {
	handle  handle
	threads int
}

// own arranges for what a call has made to be released, if the call succeeded.
func (q *queue) own(call string, made handle, s status, release func(handle) status) error {
	if s == success {
		q.releases = append(q.releases, func() status { return release(made) })
	}
	return s.check(call)
}

func (q *queue) start(binary []byte, kernels []emit.Kernel) error {
	call, create := "clCreateProgramWithBinary", q.withBinary
	if q.fromSource {
		call, create = "clCreateProgramWithSource", q.withSource
	}
	program, s := create(binary)
	if err := q.own(call, program, s, q.cl.ReleaseProgram); err != nil {
		return err
	}
	if err := q.build(program); err != nil {
		return err
	}
	for _, k := range kernels {
		made := q.cl.CreateKernel(program, k.Entry, &s)
		if err := q.own("clCreateKernel", made, s, q.cl.ReleaseKernel); err != nil {
			return err
		}
		q.kernels = append(q.kernels, kernel{made, k.Threads})
	}
	q.commands = q.cl.CreateCommandQueue(q.context, q.id, 0, &s)
	return q.own("clCreateCommandQueue", q.commands, s, q.cl.ReleaseCommandQueue)
}

func (q *queue) Allocate(words int) (driver.Memory, error) {
	var s status
	buffer := q.cl.CreateBuffer(q.context, memReadWrite, uintptr(4*words), nil, &s)
	if err := q.own("clCreateBuffer", buffer, s, q.cl.ReleaseMemObject); err != nil {
		return 0, err
	}
	// Most drivers find the memory only now, at its first use.
	var zero uint32
	s = q.cl.EnqueueFillBuffer(q.commands, buffer, unsafe.Pointer(&zero), 4, 0, uintptr(4*words), 0, nil, nil)
	if s == outOfResources {
		s = allocationFailure
	}
	return driver.Memory(buffer), s.check("clEnqueueFillBuffer")
}

func (q *queue) Write(m driver.Memory, offset int, words []uint32) error {
	return q.cl.EnqueueWriteBuffer(q.commands, handle(m), blocking, uintptr(4*offset), uintptr(4*len(words)),
		unsafe.Pointer(&words[0]), 0, nil, nil).check("clEnqueueWriteBuffer")
}

func (q *queue) Read(m driver.Memory, offset int, words []uint32) error {
	return q.cl.EnqueueReadBuffer(q.commands, handle(m), blocking, uintptr(4*offset), uintptr(4*len(words)),
		unsafe.Pointer(&words[0]), 0, nil, nil).check("clEnqueueReadBuffer")
}

func (q *queue) Launch(i, groups int, memory []driver.Memory, numbers ...int32) error {
	k := q.kernels[i]
	var s status
	for index, m := range memory {
		buffer := handle(m)
		s = cmp.Or(s, q.cl.SetKernelArg(k.handle, uint32(index), unsafe.Sizeof(buffer), unsafe.Pointer(&buffer)))
	}
	for index, n := range numbers {
		s = cmp.Or(s, q.cl.SetKernelArg(k.handle, uint32(len(memory)+index), unsafe.Sizeof(n), unsafe.Pointer(&n)))
	}
	if err := s.check("clSetKernelArg"); err != nil {
		return err
	}
	global, local := uintptr(groups*k.threads), uintptr(k.threads)
	if err := q.cl.EnqueueNDRangeKernel(q.commands, k.handle, 1, nil, &global, &local, 0, nil, nil).check("clEnqueueNDRangeKernel"); err != nil {
		return err
	}
	// Unflushed launches are submitted as one, which a desktop's watchdog would time as one.
	return q.cl.Flush(q.commands).check("clFlush")
}

func (q *queue) Close() error {
	var s status
	if q.commands != 0 {
		s = q.cl.Finish(q.commands)
	}
	for _, release := range slices.Backward(q.releases) {
		s = cmp.Or(s, release())
	}
	q.commands, q.releases = 0, nil
	return s.check("closing")
}

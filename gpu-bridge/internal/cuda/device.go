package cuda

import (
	"runtime"
	"sync/atomic"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/emit"
)

type device struct {
	cu       *api
	id       int32
	name     string
	target   emit.Target
	compiler compiler

	context handle
	free    atomic.Uint64 // bytes, when last seen
}

// open takes the device's primary context for as long as the process lasts.
func (d *device) open() (driver.Device, error) {
	if err := d.cu.check("cuDevicePrimaryCtxRetain", d.cu.DevicePrimaryCtxRetain(&d.context, d.id)); err != nil {
		return nil, err
	}
	return d, d.measure()
}

// call makes one call in the device's context. A context is current for a thread, so the goroutine must stay on that thread.
func (d *device) call(name string, call func() result) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := d.cu.check("cuCtxPushCurrent", d.cu.CtxPushCurrent(d.context)); err != nil {
		return err
	}
	r := call()
	if popped := d.cu.CtxPopCurrent(new(handle)); r == success {
		return d.cu.check("cuCtxPopCurrent", popped)
	}
	return d.cu.check(name, r)
}

func (d *device) measure() error {
	var free, total uintptr
	err := d.call("cuMemGetInfo", func() result { return d.cu.MemGetInfo(&free, &total) })
	if err == nil {
		d.free.Store(uint64(free))
	}
	return err
}

// Info asks for several groups for each that a unit holds at once, so that little of a launch is spent waiting for the last.
func (d *device) Info() ir.Info {
	_ = d.measure() // a lost device reports itself at the next use
	return ir.Info{Backend: "cuda", Device: d.name, Lanes: 1024 * d.target.Units, Burst: d.target.Burst, Memory: driver.Share(d.free.Load())}
}

func (d *device) Target() emit.Target { return d.target }

func (d *device) Compiler() string { return d.name + "\n" + d.compiler.String() }

func (d *device) Compile(source string) ([]byte, error) {
	output, err := d.compiler.Compile(source)
	return output.Cubin, err
}

func (d *device) Start(cubin []byte, kernels []emit.Kernel) (driver.Queue, error) {
	q := &queue{device: d, kernels: kernels}
	if err := q.start(cubin); err != nil {
		_ = q.Close() // the first failure is the cause
		return nil, err
	}
	return q, nil
}

package opencl

import (
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/emit"
)

type device struct {
	cl                    *api
	platform, id, context handle
	name                  string
	cpu                   bool
	// fromSource has a program's source stand for its binary. PoCL keeps a cache of its own, and when asked for a binary it
	// compiles every kernel for any size of group, only to compile it again at the first launch.
	fromSource bool
}

func (d *device) fact(name uint32) query { return about(d.cl.GetDeviceInfo, d.id, name) }

// open makes a context, which lasts as long as the process.
func (d *device) open() (driver.Device, error) {
	defer keepSignals()()
	opened := *d
	var s status
	properties := []int{contextPlatform, int(d.platform), 0}
	opened.context = d.cl.CreateContext(&properties[0], 1, &d.id, 0, nil, &s)
	return &opened, s.check("clCreateContext")
}

// burst takes some 0.1 s on the narrowest compute units, Intel's of 8 lanes.
const burst = 2_000_000

// Info must guess, since OpenCL tells neither the free memory nor the width of a compute unit.
func (d *device) Info() ir.Info {
	lanes := 512
	if d.cpu {
		lanes = 128
	}
	return ir.Info{
		Backend: "opencl", Device: d.name, Lanes: lanes * int(d.fact(deviceUnits).number()), Burst: burst,
		Memory: min(driver.Share(d.fact(deviceMemory).number()), int64(d.fact(deviceAllocationSize).number())),
	}
}

func (d *device) Target() emit.Target {
	// Drivers take a little shared memory for themselves.
	shared := int(d.fact(deviceSharedMemory).number()) - 1024
	return emit.Target{
		Dialect: emit.OpenCL, Units: int(d.fact(deviceUnits).number()), Threads: int(d.fact(deviceGroupSize).number()),
		GroupBytes: shared, UnitBytes: shared, Burst: burst,
	}
}

func (d *device) Compiler() string {
	return strings.Join([]string{
		d.name, d.fact(deviceVersion).text(), d.fact(driverVersion).text(),
		about(d.cl.GetPlatformInfo, d.platform, platformVersion).text(), emit.OpenCLOptions, fmt.Sprint(d.fromSource),
	}, "\n")
}

func (d *device) Compile(source string) ([]byte, error) {
	if d.fromSource {
		return []byte(source), nil
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	program, s := d.withSource([]byte(source))
	if err := s.check("clCreateProgramWithSource"); err != nil {
		return nil, err
	}
	defer d.cl.ReleaseProgram(program)
	if err := d.build(program); err != nil {
		return nil, err
	}
	size := uintptr(about(d.cl.GetProgramInfo, program, programBinarySizes).number())
	if size == 0 {
		return nil, fmt.Errorf("the driver of %s gave no binary", d.name)
	}
	binary := make([]byte, size)
	into := &binary[0]
	pins.Pin(into)
	s = d.cl.GetProgramInfo(program, programBinaries, unsafe.Sizeof(into), unsafe.Pointer(&into), nil)
	return binary, s.check("clGetProgramInfo")
}

func (d *device) withSource(source []byte) (program handle, s status) {
	var pins runtime.Pinner
	defer pins.Unpin()
	text, size := &source[0], uintptr(len(source))
	pins.Pin(text)
	program = d.cl.CreateProgramWithSource(d.context, 1, &text, &size, &s)
	return program, s
}

func (d *device) withBinary(binary []byte) (program handle, s status) {
	var pins runtime.Pinner
	defer pins.Unpin()
	data, size := &binary[0], uintptr(len(binary))
	pins.Pin(data)
	program = d.cl.CreateProgramWithBinary(d.context, 1, &d.id, &size, &data, nil, &s)
	return program, s
}

func (d *device) build(program handle) error {
	if err := d.cl.BuildProgram(program, 1, &d.id, emit.OpenCLOptions, 0, nil).check("clBuildProgram"); err != nil {
		log := query(func(size uintptr, value unsafe.Pointer, got *uintptr) status {
			return d.cl.GetProgramBuildInfo(program, d.id, programBuildLog, size, value, got)
		})
		return fmt.Errorf("%w: %.2000s", err, log.text())
	}
	return nil
}

func (d *device) Start(binary []byte, kernels []emit.Kernel) (driver.Queue, error) {
	q := &queue{device: d}
	if err := q.start(binary, kernels); err != nil {
		_ = q.Close() // the first failure is the cause
		return nil, err
	}
	return q, nil
}

// Package gpu runs the engine's programs on CUDA and OpenCL devices, with the bits of every other back end. It loads their
// libraries at run time, so a binary that imports it runs on machines that have neither.
package gpu

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/gpu-bridge/internal/cuda"
	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/opencl"
)

// A back end's errors wrap these, where they apply.
var (
	ErrOutOfMemory = driver.ErrOutOfMemory
	ErrLost        = driver.ErrLost // it does no more work until the process restarts
)

// Device is a device that an API lists. One with no Name stands for an API that lists none.
type Device struct {
	Name string
	CPU  bool // it is the host's own processor, as PoCL's device is
	// Problem gives the reason why the device cannot be used, and the cure.
	Problem error
	// Open starts a device that has no problem, which can take a second and some of its memory for good. Call it once.
	// The back end is for Rollscope's own engine: its methods are not promised to other modules.
	Open func() (ir.Backend, error)
}

// CUDA lists NVIDIA's GPUs.
func CUDA() []Device { return wrap(cuda.Find()) }

// OpenCL lists the devices of every OpenCL platform.
func OpenCL() []Device { return wrap(opencl.Find()) }

func wrap(found []driver.Found) []Device {
	devices := make([]Device, len(found))
	for i, f := range found {
		devices[i] = Device{Name: f.Name, CPU: f.CPU}
		if f.Problem != nil {
			devices[i].Problem = f.Problem
			continue
		}
		devices[i].Open = func() (ir.Backend, error) {
			device, err := f.Open()
			if err != nil {
				return nil, err
			}
			return driver.Backend{Device: device, Cache: driver.UserCache()}, nil
		}
	}
	return devices
}

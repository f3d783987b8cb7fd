package opencl

import (
	"fmt"
	"runtime"

	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/dynlib"
)

const installDriver = "Install your GPU's OpenCL driver, or PoCL to run on the processor (Debian: pocl-opencl-icd)"

// Find lists the devices of every platform.
func Find() []driver.Found {
	switch runtime.GOOS {
	case "windows":
		return find("OpenCL.dll")
	case "darwin":
		return find("/System/Library/Frameworks/OpenCL.framework/OpenCL")
	default:
		return find("libOpenCL.so.1")
	}
}

func find(loader string) []driver.Found {
	defer keepSignals()()
	library, err := dynlib.Open(loader)
	if err != nil {
		return driver.None(fmt.Sprintf("no OpenCL loader (%v)", err), installDriver)
	}
	cl := &api{}
	if err := library.Bind(cl); err != nil {
		return driver.None(fmt.Sprintf("%s is older than OpenCL 1.2: %v", loader, err), installDriver)
	}
	const most = 64
	var platforms, devices [most]handle
	var n uint32
	if s := cl.GetPlatformIDs(most, &platforms[0], &n); s != success && s != noPlatform {
		return driver.None(s.check("clGetPlatformIDs").Error(), installDriver)
	}
	var found []driver.Found
	problem := "no OpenCL driver is installed"
	for _, platform := range platforms[:min(n, most)] {
		name := about(cl.GetPlatformInfo, platform, platformName).text()
		switch s := cl.GetDeviceIDs(platform, typeGPU|typeAccelerator|typeCPU, most, &devices[0], &n); s {
		case success:
			for i, id := range devices[:min(n, most)] {
				suffix := fmt.Sprintf("(%s)", name)
				if n > 1 {
					suffix = fmt.Sprintf("#%d %s", i, suffix)
				}
				found = append(found, describe(cl, platform, id, suffix))
			}
		case deviceNotFound:
			problem = fmt.Sprintf("the OpenCL driver %s has no device", name)
		default:
			problem = fmt.Sprintf("the OpenCL driver %s failed: %v", name, s.check("clGetDeviceIDs"))
		}
	}
	if len(found) == 0 {
		return driver.None(problem, installDriver)
	}
	return found
}

func describe(cl *api, platform, id handle, suffix string) driver.Found {
	d := &device{cl: cl, platform: platform, id: id}
	d.name = d.fact(deviceName).text() + " " + suffix
	d.cpu = d.fact(deviceType).number()&typeCPU != 0
	d.fromSource = about(cl.GetPlatformInfo, platform, platformName).text() == "Portable Computing Language"
	return driver.Found{Name: d.name, CPU: d.cpu, Problem: d.problem(), Open: d.open}
}

func (d *device) problem() *driver.Unusable {
	var major, minor int
	version := d.fact(deviceVersion).text()
	_, _ = fmt.Sscanf(version, "OpenCL %d.%d", &major, &minor) // an unreadable version counts as too old
	floats := d.fact(deviceFloats).number()
	const exactness = "Its results would differ from other back ends'; use another device, or a newer driver if there is one"
	switch {
	case d.fact(deviceAvailable).number() == 0:
		return &driver.Unusable{Reason: "its driver reports it as unavailable", Cure: "Close the program that holds it"}
	case major*10+minor < 12:
		return &driver.Unusable{Reason: fmt.Sprintf("it offers %q, and OpenCL 1.2 is needed", version), Cure: "Update its driver"}
	case d.fact(deviceCompilerAvailable).number() == 0:
		return &driver.Unusable{Reason: "its driver has no compiler", Cure: "Install the full driver"}
	case d.fact(deviceGroupSize).number() < 16:
		return &driver.Unusable{Reason: "its work-groups have fewer than 16 items", Cure: "Use another device"}
	case floats&floatDenormals == 0:
		return &driver.Unusable{Reason: "it flushes denormal numbers to zero", Cure: exactness}
	case floats&floatExactDiv == 0:
		return &driver.Unusable{Reason: "it cannot round quotients and roots correctly", Cure: exactness}
	case floats&floatInfNaN == 0 || floats&floatNearest == 0:
		return &driver.Unusable{Reason: "it lacks infinities or rounding to nearest", Cure: exactness}
	}
	return nil
}

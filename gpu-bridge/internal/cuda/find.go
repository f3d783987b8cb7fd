package cuda

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/dynlib"
	"github.com/rollscope/rollscope/gpu-bridge/internal/emit"
	"github.com/rollscope/rollscope/gpu-bridge/internal/nvrtc"
)

// Find lists the GPUs that the driver shows, which CUDA_VISIBLE_DEVICES can narrow.
func Find() []driver.Found {
	library := "libcuda.so.1"
	switch runtime.GOOS {
	case "windows":
		library = "nvcuda.dll"
	case "darwin":
		return driver.None("macOS has no CUDA", "Use Linux or Windows with an NVIDIA GPU")
	}
	return find(library, func(capability, version int) (compiler, *driver.Unusable) { return nvrtc.Find(capability, version) })
}

type compiler interface {
	fmt.Stringer
	Compile(source string) (nvrtc.Output, error)
}

type compilerFinder func(capability, driverVersion int) (compiler, *driver.Unusable)

const (
	installDriver = "Install NVIDIA's driver; a container needs the GPU passed in (docker run --gpus all)"
	updateDriver  = "Update NVIDIA's driver to 460 or later"
)

func find(path string, findCompiler compilerFinder) []driver.Found {
	library, err := dynlib.Open(path)
	if err != nil {
		return driver.None(fmt.Sprintf("no NVIDIA driver (%v)", err), installDriver)
	}
	cu := &api{}
	if err := library.Bind(cu); err != nil {
		return driver.None(fmt.Sprintf("the NVIDIA driver is too old: %v", err), updateDriver)
	}
	var version, n int32
	switch r := cu.Init(0); {
	case r == stubLibrary:
		return driver.None(path+" is the toolkit's stub, not a driver", "Take the stubs folder out of the library path. "+installDriver)
	case r == driverMismatch || r == badCompat:
		return driver.None(fmt.Sprintf("the driver's library and its kernel module differ in version (%v)", cu.check("cuInit", r)),
			"Restart the machine after updating the driver; in a container, take the compat folder out of the library path")
	case r != success && r != noDevice:
		return driver.None(fmt.Sprintf("the NVIDIA driver did not start: %v", cu.check("cuInit", r)), "See what nvidia-smi says")
	case r == noDevice || cu.DeviceGetCount(&n) != success || n == 0:
		return driver.None("the NVIDIA driver shows no GPU", "See what nvidia-smi says, and whether CUDA_VISIBLE_DEVICES hides it")
	case cu.DriverGetVersion(&version) != success || version < 11020:
		return driver.None(fmt.Sprintf("the driver runs only CUDA %d.%d", version/1000, version%1000/10), updateDriver)
	}

	found := make([]driver.Found, n)
	for ordinal := range n {
		d, capability, err := describe(cu, ordinal)
		if n > 1 || err != nil {
			d.name = strings.TrimSpace(fmt.Sprintf("%s #%d", d.name, ordinal))
		}
		found[ordinal] = driver.Found{Name: d.name, Open: d.open}
		if err != nil {
			found[ordinal].Problem = &driver.Unusable{Reason: err.Error(), Cure: "See what nvidia-smi says"}
		} else {
			d.compiler, found[ordinal].Problem = findCompiler(capability, int(version))
		}
	}
	return found
}

func describe(cu *api, ordinal int32) (d *device, capability int, err error) {
	d = &device{cu: cu}
	name := make([]byte, 256)
	r := cu.DeviceGet(&d.id, ordinal)
	r = cmp.Or(r, cu.DeviceGetName(&name[0], int32(len(name)), d.id))
	attribute := func(which int32) int {
		var value int32
		r = cmp.Or(r, cu.DeviceGetAttribute(&value, which, d.id))
		return int(value)
	}
	d.name = dynlib.String(name)
	// At 128 operations a cycle and 1.5 GHz, a unit gets through a burst in 50 ms, or in 10 ms if a display waits on it.
	burst := 10_000_000
	if attribute(attributeWatchdog) != 0 {
		burst /= 5
	}
	d.target = emit.Target{
		Dialect: emit.CUDA, Units: attribute(attributeUnits), Threads: attribute(attributeGroupThreads),
		GroupBytes: attribute(attributeGroupShared), UnitBytes: attribute(attributeUnitShared), Burst: burst,
	}
	capability = 10*attribute(attributeMajor) + attribute(attributeMinor)
	return d, capability, cu.check("describing the GPU", r)
}

// Package nvrtc finds the host's copy of NVIDIA's run-time compiler, and compiles CUDA C to machine code with it.
package nvrtc

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/gpu-bridge/internal/dynlib"
	"github.com/rollscope/rollscope/gpu-bridge/internal/emit"
)

type program uintptr

// api is the part of nvrtc.h in use, all of which version 11.2 has. Tests check it against that header.
type api struct {
	Version              func(major, minor *int32) result `c:"nvrtcVersion"`
	GetNumSupportedArchs func(n *int32) result            `c:"nvrtcGetNumSupportedArchs"`
	GetSupportedArchs    func(archs *int32) result        `c:"nvrtcGetSupportedArchs"`
	GetErrorString       func(r result) string            `c:"nvrtcGetErrorString"`

	CreateProgram func(p *program, source, name string, headers int32, texts, names **byte) result `c:"nvrtcCreateProgram"`

	CompileProgram    func(p program, n int32, options **byte) result `c:"nvrtcCompileProgram"`
	GetProgramLogSize func(p program, size *uintptr) result           `c:"nvrtcGetProgramLogSize"`
	GetProgramLog     func(p program, log *byte) result               `c:"nvrtcGetProgramLog"`
	GetCUBINSize      func(p program, size *uintptr) result           `c:"nvrtcGetCUBINSize"`
	GetCUBIN          func(p program, cubin *byte) result             `c:"nvrtcGetCUBIN"`
	GetPTXSize        func(p program, size *uintptr) result           `c:"nvrtcGetPTXSize"`
	GetPTX            func(p program, ptx *byte) result               `c:"nvrtcGetPTX"`
	DestroyProgram    func(p *program) result                         `c:"nvrtcDestroyProgram"`
}

type result int32

const success result = 0 // NVRTC_SUCCESS

// Compiler is a loaded NVRTC, set to one architecture.
type Compiler struct {
	api          *api
	path         string
	major, minor int32
	arch         int
}

// String names all that decides the machine code, besides the source.
func (c *Compiler) String() string {
	return fmt.Sprintf("NVRTC %d.%d at %s, %s", c.major, c.minor, c.path, strings.Join(c.options(), " "))
}

func (c *Compiler) options() []string {
	options := append([]string{fmt.Sprintf("--gpu-architecture=sm_%d", c.arch)}, emit.CUDAOptions...)
	// From 12.9 on NVRTC would keep a second cache, through the driver, whose answers lack the report of registers.
	if c.major*100+c.minor >= 1209 {
		options = append(options, "--no-cache")
	}
	return options
}

// Output is a compiled module.
type Output struct {
	// Cubin is machine code. Unlike PTX, it loads with a driver of an older minor version than the compiler's.
	Cubin []byte
	PTX   string
	Usage map[string]Usage // by entry point
}

// Compile compiles source with emit.CUDAOptions.
func (c *Compiler) Compile(source string) (Output, error) {
	var p program
	if r := c.api.CreateProgram(&p, source, "rollscope.cu", 0, nil, nil); r != success {
		return Output{}, fmt.Errorf("nvrtcCreateProgram gave %s", c.api.GetErrorString(r))
	}
	defer c.api.DestroyProgram(&p)

	var pins runtime.Pinner
	defer pins.Unpin()
	var options []*byte
	for _, option := range slices.Concat(c.options(), []string{"--ptxas-options=-v"}) {
		text := &[]byte(option + "\x00")[0]
		pins.Pin(text)
		options = append(options, text)
	}
	r := c.api.CompileProgram(p, int32(len(options)), &options[0])
	log := dynlib.String(fetch(p, c.api.GetProgramLogSize, c.api.GetProgramLog))
	if r != success {
		return Output{}, fmt.Errorf("NVRTC %d.%d gave %s: %.2000s", c.major, c.minor, c.api.GetErrorString(r), log)
	}
	cubin := fetch(p, c.api.GetCUBINSize, c.api.GetCUBIN)
	if cubin == nil {
		return Output{}, fmt.Errorf("NVRTC %d.%d gave no machine code for sm_%d", c.major, c.minor, c.arch)
	}
	return Output{cubin, dynlib.String(fetch(p, c.api.GetPTXSize, c.api.GetPTX)), readUsage(log)}, nil
}

// fetch returns one of a program's products, or nil.
func fetch(p program, measure func(program, *uintptr) result, get func(program, *byte) result) []byte {
	var size uintptr
	if measure(p, &size) != success || size == 0 {
		return nil
	}
	data := make([]byte, size)
	if get(p, &data[0]) != success {
		return nil
	}
	return data
}

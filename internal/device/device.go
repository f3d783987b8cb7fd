// Package device finds the back ends that this machine can run, and picks among them for a job.
package device

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/rollscope/rollscope/core/engine/conform"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/neon"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/engine/wasm"
	"github.com/rollscope/rollscope/core/engine/x86"
)

// Auto stands for the back end that suits a job.
const Auto = "auto"

// ErrUnknown is matched by the error for a name that no back end has.
var ErrUnknown = errors.New("unknown back end")

// Device is a back end, with its hardware or the reason why it cannot be used.
type Device struct {
	Backend string `json:"backend"`
	Name    string `json:"name"`
	Usable  bool   `json:"usable"`
	Reason  string `json:"reason"` // followed by the cure, where one is known
}

// Open starts a usable device, with all cores if it is the processor.
func (d Device) Open() (ir.Backend, error) {
	if list := cards[d.Backend]; list != nil {
		if i := slices.IndexFunc(list(), func(c *card) bool { return c.Name == d.Name }); i >= 0 {
			return list()[i].start()
		}
	}
	return Open(d.Backend, runtime.GOMAXPROCS(0))
}

var processorNames = []string{"cpu", "wasm", "reference"}

// Names lists what Open takes.
func Names() []string { return slices.Concat([]string{Auto}, processorNames, gpuNames) }

// List describes every back end, and each device of those that have several. It starts no GPU, so one that has had no job yet
// is listed as usable before its self-test.
func List() []Device {
	var devices []Device
	for _, name := range processorNames {
		if backend, err := Open(name, runtime.GOMAXPROCS(0)); err != nil {
			devices = append(devices, Device{Backend: name, Name: runtime.GOARCH, Reason: err.Error()})
		} else {
			devices = append(devices, Device{Backend: name, Name: backend.Info().Device, Usable: true})
		}
	}
	for _, name := range gpuNames {
		for _, c := range cards[name]() {
			d := Device{Backend: name, Name: c.Name, Usable: true}
			if err := c.problem(); err != nil {
				d.Usable, d.Reason = false, err.Error()
			}
			devices = append(devices, d)
		}
	}
	return devices
}

// emitter makes a cpu back end for so many threads.
type emitter func(threads int) ir.Backend

// emitters lists those that this processor can run, fastest first.
func emitters() (all []emitter) {
	for _, width := range x86.Widths() {
		all = append(all, func(threads int) ir.Backend { return x86.Backend{Width: width, Threads: threads} })
	}
	if neon.Available {
		all = append(all, func(threads int) ir.Backend { return neon.Backend{Threads: threads} })
	}
	return all
}

// soundEmitter is the fastest that passes the self-test.
var soundEmitter = sync.OnceValues(func() (emitter, error) {
	err := errors.New("it needs an x86-64 processor with AVX2, or an arm64 one under Linux or macOS; use the wasm back end")
	for _, emit := range emitters() {
		if err = conform.SelfTest(emit(1)); err == nil {
			return emit, nil
		}
		err = fmt.Errorf("%s, failed its self-test: %w", emit(1).Info().Device, err)
	}
	return nil, err
})

// Open returns the named back end, for work on at most the given number of threads. Auto is the fastest on the processor.
// Of several GPUs it gives the first that works.
func Open(name string, threads int) (ir.Backend, error) {
	switch name {
	case Auto, "cpu":
		emit, err := soundEmitter()
		if err == nil {
			return emit(threads), nil
		}
		if name == Auto {
			return Open("wasm", threads)
		}
		return nil, fmt.Errorf("the cpu back end cannot be used: %w", err)
	case "wasm":
		return wasm.Native{Threads: threads}, nil
	case "reference":
		return reference.Backend{}, nil
	}
	if !IsGPU(name) {
		return nil, fmt.Errorf("%w %q; the back ends are %s", ErrUnknown, name, strings.Join(Names(), ", "))
	}
	var problems []string
	for _, c := range candidates(name) {
		backend, err := c.start()
		if err == nil {
			return backend, nil
		}
		problems = append(problems, c.explain(err))
	}
	return nil, unusable(name, problems)
}

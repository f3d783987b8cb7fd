package device

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rollscope/rollscope/core/engine/conform"
	"github.com/rollscope/rollscope/core/engine/ir"
	gpu "github.com/rollscope/rollscope/gpu-bridge"
)

// gpuNames are in order of preference.
var gpuNames = []string{"cuda", "opencl"}

// IsGPU reports whether a back end is one for GPUs.
func IsGPU(name string) bool { return slices.Contains(gpuNames, name) }

// cards lists the devices of each GPU back end. Loading a driver takes longer than a small job, so it waits until one is asked for.
var cards = map[string]func() []*card{"cuda": discover(gpu.CUDA), "opencl": discover(gpu.OpenCL)}

func discover(find func() []gpu.Device) func() []*card {
	return sync.OnceValue(func() (all []*card) {
		for _, d := range find() {
			all = append(all, &card{Device: d})
		}
		return all
	})
}

// card is a device, with what this process has learnt of it.
type card struct {
	gpu.Device
	retired atomic.Pointer[error]

	starting sync.Mutex
	backend  ir.Backend
	tested   bool
}

func (c *card) problem() error {
	if err := c.retired.Load(); err != nil {
		return *err
	}
	return c.Problem
}

func (c *card) retire(err error) { c.retired.CompareAndSwap(nil, &err) }

// failed keeps later jobs away from a device that is lost.
func (c *card) failed(err error) {
	if errors.Is(err, gpu.ErrLost) {
		c.retire(fmt.Errorf("%w. Restart Rollscope to use it again", err))
	}
}

// start opens the device and runs its self-test, unless both are done. A device that was only short of memory is tried again
// for the next job.
func (c *card) start() (_ ir.Backend, err error) {
	c.starting.Lock()
	defer c.starting.Unlock()
	if err := c.problem(); err != nil {
		return nil, err
	}
	if c.backend == nil {
		if c.backend, err = c.Open(); err != nil {
			return nil, fmt.Errorf("it did not start: %w", err)
		}
	}
	if !c.tested {
		if err := conform.SelfTest(c.backend); errors.Is(err, gpu.ErrOutOfMemory) {
			return nil, err
		} else if err != nil {
			c.retire(fmt.Errorf("it failed its self-test (%w). Update its driver, or use another back end", err))
			return nil, c.problem()
		}
		c.tested = true
	}
	return c.backend, nil
}

func (c *card) explain(err error) string {
	if c.Name == "" {
		return err.Error()
	}
	return c.Name + ": " + err.Error()
}

// candidates are the devices that a back end's name stands for. OpenCL on the processor counts only where no GPU can serve,
// since it would hold up a job that it shared with one.
func candidates(name string) []*card {
	all := cards[name]()
	if slices.ContainsFunc(all, func(c *card) bool { return !c.CPU && c.problem() == nil }) {
		return onlyGPUs(all)
	}
	return all
}

func onlyGPUs(all []*card) []*card {
	return slices.DeleteFunc(slices.Clone(all), func(c *card) bool { return c.CPU || c.Name == "" })
}

// worker is a back end that takes part in a job.
type worker struct {
	ir.Backend
	card *card // nil for the processor
}

// startAll starts the devices at once, and explains those that fail.
func startAll(all []*card) (workers []worker, problems []string) {
	backends, errs := make([]ir.Backend, len(all)), make([]error, len(all))
	var group sync.WaitGroup
	for i, c := range all {
		group.Go(func() { backends[i], errs[i] = c.start() })
	}
	group.Wait()
	for i, c := range all {
		if errs[i] == nil {
			workers = append(workers, worker{backends[i], c})
		} else {
			problems = append(problems, c.explain(errs[i]))
		}
	}
	return workers, problems
}

func unusable(name string, problems []string) error {
	return fmt.Errorf("the %s back end cannot be used: %s", name, strings.Join(problems, "; "))
}

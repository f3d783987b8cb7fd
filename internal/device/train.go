package device

import (
	"runtime"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/train"
)

// OpenForTraining is Open, except that Auto takes a GPU if the work repays one and one can be used.
func OpenForTraining(name string, threads int, work train.Workload) (ir.Backend, error) {
	processor, err := Open(name, threads)
	if err != nil || name != Auto || !worthStarting(int64(work.Lanes), work.StepCost, work.Operations/envs.OperationsPerSecond, runtime.GOMAXPROCS(0)) {
		return processor, err
	}
	for _, name := range gpuNames {
		for _, c := range onlyGPUs(cards[name]()) {
			if gpu, err := c.start(); err == nil {
				return preferred{gpu, processor}, nil
			}
		}
	}
	return processor, nil
}

// preferred is a back end that leaves to another a program that it cannot load, as when its memory is taken. The results are the same.
type preferred struct {
	ir.Backend
	other ir.Backend
}

func (p preferred) Load(program *ir.Program) (ir.Machine, error) {
	if m, err := p.Backend.Load(program); err == nil {
		return m, nil
	}
	return p.other.Load(program)
}

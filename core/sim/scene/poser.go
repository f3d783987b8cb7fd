package scene

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// A Poser works out poses from states, one in each lane.
type Poser struct {
	machine     ir.Machine
	kernel      *ir.Kernel
	state, pose program.View
}

// NewPoser compiles a function that gives the scene's pose from a state of some size.
func (s *Scene) NewPoser(backend ir.Backend, stateSize int, pose func(state []graph.Float) []graph.Float) (p *Poser, err error) {
	var b program.Builder
	p = &Poser{state: b.Records("state", 1, stateSize), pose: b.Records("pose", 1, s.PoseSize())}
	p.kernel = b.Kernel("pose", 1, func(k *program.Body) {
		k.Stage(func(stage *program.Stage) { stage.Set(p.pose, pose(p.state.Floats())...) })
	})
	p.machine, err = backend.Load(b.Program())
	return p, err
}

// Close frees the back end's memory.
func (p *Poser) Close() error { return p.machine.Close() }

// Poses gives a pose for each state. Both are laid end to end.
func (p *Poser) Poses(states []float32) (poses []float32, err error) {
	for block := range slices.Chunk(states, ir.Lanes*p.state.Len) {
		placed := make([]float32, len(block)/p.state.Len*p.pose.Len)
		if err := p.machine.Write(p.state.Buffer, 0, ir.Words(block)); err != nil {
			return nil, err
		}
		if err := p.machine.Run(p.kernel, 1); err != nil {
			return nil, err
		}
		if err := p.machine.Read(p.pose.Buffer, 0, ir.Words(placed)); err != nil {
			return nil, err
		}
		poses = append(poses, placed...)
	}
	return poses, nil
}

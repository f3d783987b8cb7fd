package program

import (
	"fmt"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// bounds holds how many values each counter takes at some place in a kernel: 0 for one that is not running there.
type bounds [ir.Counters]int

// lower schedules the stages, and proves that every access stays inside its buffer.
func lower(steps []step, within bounds) []ir.Step {
	var lowered []ir.Step
	for _, s := range steps {
		switch s := s.(type) {
		case *Stage:
			stage := ir.Schedule(s.assignments, s.interleave)
			within.checkStage(stage)
			lowered = append(lowered, stage)
		case *layerUse:
			lowered = append(lowered, within.checkDense(s.layer.forward(s.out, s.in)))
		case *ir.Dense:
			lowered = append(lowered, within.checkDense(s))
		case *ir.Call:
			lowered = append(lowered, s)
		case *loop:
			if s.while.Buffer != nil {
				within.checkLanes(s.while, 0)
			}
			inner := within
			if s.counter != ir.Uncounted {
				inner[s.counter] = s.count
			}
			lowered = append(lowered, &ir.Loop{
				Counter: int(s.counter), Count: s.count, Reverse: s.reverse, While: s.while, Usual: s.usual, Body: lower(s.body, inner),
			})
		}
	}
	return lowered
}

func (within bounds) checkStage(stage *ir.Stage) {
	for _, in := range stage.Code {
		if in.Op == ir.Counter && within[in.Imm] == 0 {
			panic("program: a counter is used outside its loop")
		}
		if in.Ref.Buffer == nil {
			continue
		}
		within.check(in.Ref, int(in.Imm))
		if in.Type != in.Ref.Buffer.Type {
			panic(fmt.Sprintf("program: %s holds another type", in.Ref.Buffer.Name))
		}
		if in.Op == ir.Store && in.Ref.Lane == 0 {
			panic(fmt.Sprintf("program: all lanes write one word of %s", in.Ref.Buffer.Name))
		}
	}
}

func (within bounds) checkDense(d *ir.Dense) *ir.Dense {
	within.checkLanes(d.Out.Ref, (d.M-1)*d.Out.Stride)
	within.checkLanes(d.In.Ref, (d.K-1)*d.In.Stride)
	within.check(d.Weights.Ref, (d.M-1)*d.Weights.Stride+(d.K-1)*d.Column)
	if d.Start.Buffer != nil {
		within.check(d.Start.Ref, (d.M-1)*d.Start.Stride)
	}
	return d
}

func (within bounds) checkLanes(ref ir.Ref, beyond int) {
	if ref.Lane != 1 {
		panic(fmt.Sprintf("program: %s must have a word for each lane here", ref.Buffer.Name))
	}
	within.check(ref, beyond)
}

// check panics unless ref, and the words up to beyond after it, lie in its buffer.
func (within bounds) check(ref ir.Ref, beyond int) {
	last := ref.Offset + beyond + (ir.Lanes-1)*ref.Lane
	for i, stride := range ref.Strides {
		if stride != 0 && within[i] == 0 {
			panic(fmt.Sprintf("program: a view of %s is used outside its loop", ref.Buffer.Name))
		}
		last += stride * (within[i] - 1)
	}
	if last >= ref.Buffer.Words {
		panic(fmt.Sprintf("program: word %d is outside %s, which has %d", last, ref.Buffer.Name, ref.Buffer.Words))
	}
}

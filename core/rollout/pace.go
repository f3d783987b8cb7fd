package rollout

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
)

// DecisionCost is a rough count of the operations that a decision and its steps take.
func DecisionCost(p *policy.Policy, e *envs.Environment, actionRepeat int) int {
	const activation = 30
	cost := e.Simulator.StepCost() * actionRepeat
	for _, l := range p.AllLayers() {
		cost += l.Out * (2*l.In + activation)
	}
	return cost
}

// pace chooses how many decisions a run takes. A lane that ends is idle until the run is over, which calls for short runs, and the
// host works between runs, which calls for long ones. No result depends on it.
type pace struct {
	passes int
	cost   int // of a typical decision
	most   int // passes that keep a run short enough for cancelling
	device int // lanes that keep it busy
}

// fit brings the passes within their bounds for so many blocks.
func (p *pace) fit(blocks int) int {
	const (
		perLane   = 100_000   // operations beside which the host's work for one lane is small
		perDevice = 64        // more of them for each lane of the device, since the host has one thread however many the device has
		perRun    = 4_000_000 // operations on whole blocks beside which the cost of a call is small
	)
	least := max(perLane, perDevice*p.device, perRun/blocks) / p.cost
	p.passes = max(1, min(max(p.passes, least), p.most))
	return p.passes
}

// learn takes the share of a run that lanes spent idle.
func (p *pace) learn(waste float64) {
	switch {
	case waste > 0.1:
		p.passes /= 2
	case waste < 0.03:
		p.passes *= 2
	}
}

// fitLanes sizes a batch by the back end, the cost of a decision, and the memory that u leaves.
func fitLanes(info ir.Info, u *unroll, rows, cost int, episodes int64) int {
	free := info.Memory
	for _, b := range u.Program().Buffers {
		free -= 4 * int64(b.Words)
	}
	lanes := min(int64(info.Lanes), int64(info.Lanes)*int64(info.Burst)/int64(cost), episodes)
	return int(max(1, min(lanes, free/2/int64(4*rows))))
}

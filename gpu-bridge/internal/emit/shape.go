package emit

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// shape is how a group of threads is laid over lanes. Both counts are powers of two.
type shape struct {
	lanes       int  // in a group
	team        int  // threads for each lane
	resident    int  // groups that a unit should hold at once, which limits a thread's registers
	sharedBytes int  // that a group may use
	heavy       bool // long stages are functions
}

func (s shape) threads() int { return s.lanes * s.team }

// These describe a recent GPU's unit. They decide speed only.
const (
	unitWidth       = 128      // operations that it starts in a cycle
	busyThreads     = 256      // the fewest that keep it busy
	fullThreads     = 384      // enough to hide its latencies too
	residentThreads = 512      // the most that can each have 128 registers, which a tile needs
	usualShared     = 48 << 10 // bytes that a group may always take, if the device has them
	reservedShared  = 1 << 10  // bytes that the driver adds for each group
)

// chooseShape fits the groups to the batch. A large batch fills the device with small teams, which waste the least while their
// leaders work alone. A small one needs large teams: at a thread each, 4,096 lanes would use a quarter of an H100's arithmetic
// units at best, and leave them waiting on each result.
func chooseShape(k *ir.Kernel, t Target) shape {
	var load workload
	load.add(k.Body, 1)
	inFlight, total := k.Blocks*k.Copies*ir.Lanes, ir.Cost(k.Body)

	s := shape{team: 1, heavy: length(k.Body) > heavyKernel}
	for next := 2; next <= 16 && next*ir.Lanes <= t.Threads; next *= 2 {
		fillsTiles := next <= 8 && next*maxTileRows*maxTileLanes <= load.rows && 2*next*load.serial <= total
		fillsDevice := next <= max(load.rows, load.passes) && next*inFlight <= t.Units*busyThreads
		if fillsTiles || fillsDevice {
			s.team = next
		}
	}

	groups := func() int { return ceilDiv(k.Blocks*ir.Lanes, s.lanes) * k.Copies }
	s.lanes = max(unitWidth/s.team, 2*ir.Lanes)
	for s.lanes > ir.Lanes && (s.threads() > t.Threads || 4*groups() < 3*t.Units || s.lanes/2 >= k.Blocks*ir.Lanes) {
		s.lanes /= 2
	}

	s.resident, s.sharedBytes = 1, t.GroupBytes
	if groups() > t.Units {
		full := ceilDiv(fullThreads, s.threads())
		s.sharedBytes = min(t.GroupBytes, max(usualShared, t.UnitBytes/full-reservedShared))
		if s.team > 1 && s.threads() >= unitWidth && !s.heavy { // long stages need every register that a thread can have
			s.resident = ceilDiv(residentThreads, s.threads())
		}
	}
	return s
}

// workload says how much of a kernel a team could share.
type workload struct {
	serial int // operations that only a leader can perform
	rows   int // of the tallest Dense
	passes int // of the longest independent loop
}

func (w *workload) add(steps []ir.Step, times int) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.Stage:
			w.serial += times * len(step.Code)
		case *ir.Dense:
			w.rows = max(w.rows, step.M)
		case *ir.Loop:
			switch {
			case independent(step):
				w.passes = max(w.passes, step.Count)
			case step.Usual > 0:
				w.serial += times * ir.Cost([]ir.Step{step})
			default:
				w.add(step.Body, times*step.Count)
			}
		}
	}
}

// independent reports whether no pass of l touches a word that another writes. It need only consider one lane, since lanes
// never do that to each other.
func independent(l *ir.Loop) bool {
	if l.While.Buffer != nil || l.Count == 1 {
		return false
	}
	accesses := map[*ir.Buffer][]*ir.Instr{}
	for _, step := range l.Body {
		stage, ok := step.(*ir.Stage)
		if !ok {
			return false
		}
		for i := range stage.Code {
			if in := &stage.Code[i]; in.Ref.Buffer != nil {
				accesses[in.Ref.Buffer] = append(accesses[in.Ref.Buffer], in)
			}
		}
	}
	for _, all := range accesses {
		for _, write := range all {
			if writes(write) && slices.ContainsFunc(all, func(other *ir.Instr) bool { return meetAcrossPasses(l, write, other) }) {
				return false
			}
		}
	}
	return true
}

func meetAcrossPasses(l *ir.Loop, a, b *ir.Instr) bool {
	stride := a.Ref.Strides[l.Counter]
	if indexed(a) || indexed(b) || stride == 0 || a.Ref.Lane != b.Ref.Lane || a.Ref.Strides != b.Ref.Strides {
		return true
	}
	apart := max(a.Ref.Offset-b.Ref.Offset, b.Ref.Offset-a.Ref.Offset)
	return apart != 0 && apart%stride == 0 && apart/stride < l.Count
}

func writes(in *ir.Instr) bool  { return in.Op == ir.Store || in.Op == ir.Scatter }
func indexed(in *ir.Instr) bool { return in.Op == ir.Gather || in.Op == ir.Scatter }

// spreads reports whether a team shares out the passes of l.
func (s shape) spreads(l *ir.Loop) bool { return s.team > 1 && independent(l) }

// leaderAlone reports whether all of step is run by leaders, with no barrier.
func (s shape) leaderAlone(step ir.Step) bool {
	switch step := step.(type) {
	case *ir.Dense:
		return false
	case *ir.Loop:
		return !s.spreads(step) && !slices.ContainsFunc(step.Body, func(inner ir.Step) bool { return !s.leaderAlone(inner) })
	default:
		return true
	}
}

package neon

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/native"
)

// stager compiles a stage for one quarter of a block.
type stager struct {
	*compiler
	*native.Allocator[vreg]
	instructions []ir.Instr
	addresses    []address // most recently used last
}

// address is a general register that points window bytes after a motion. An instruction reaches only a little way beyond it.
type address struct {
	register gpr
	motion   motion
	window   int
}

func newStager(c *compiler, s *ir.Stage) *stager {
	a := &stager{compiler: c, instructions: s.Code}
	a.Allocator = native.NewAllocator(s, 32, a)
	for r := firstFree; r <= lastFree; r++ {
		a.addresses = append(a.addresses, address{register: r, motion: motion{base: r}})
	}
	return a
}

// inQuarter is locate for the first lane of this quarter.
func (a *stager) inQuarter(ref ir.Ref) (m motion, offset int) {
	switch m, offset = a.locate(ref); {
	case ref.Lane != 1:
		m.strides[ir.Counters] = vectorBytes * ref.Lane
	case ref.Buffer.Local:
		m.base = localQuarter
	default:
		m.base = globalQuarter
	}
	return m, offset
}

// pointer gives a register that points window bytes after m.
func (a *stager) pointer(m motion, window int) gpr {
	still := m == motion{base: m.base}
	if still && window == 0 {
		return m.base
	}
	i := slices.IndexFunc(a.addresses, func(known address) bool { return known.motion == m && known.window == window })
	if i < 0 {
		oldest := &a.addresses[0]
		if like := slices.IndexFunc(a.addresses, func(known address) bool { return known.motion == m }); like >= 0 && !still {
			a.offset(oldest.register, a.addresses[like].register, window-a.addresses[like].window)
		} else {
			a.follow(oldest.register, m, window)
		}
		i, oldest.motion, oldest.window = 0, m, window
	}
	found := a.addresses[i]
	a.addresses = append(slices.Delete(a.addresses, i, i+1), found)
	return found.register
}

// move loads or stores a register, offset bytes after m.
func (a *stager) move(op access, v vreg, m motion, offset int) {
	window := op.window(offset)
	a.memory(op, uint8(v), a.pointer(m, window), offset-window)
}

// fetch loads words that are side by side, or one that all lanes share.
func (a *stager) fetch(to vreg, ref ir.Ref) {
	m, offset := a.inQuarter(ref)
	if ref.Lane == 1 {
		a.move(loadVector, to, m, offset)
		return
	}
	a.move(loadWord, to, m, offset)
	a.vector(dupWord, to, to, 0)
}

func spillOffset(slot int) int { return spillReach - vectorBytes*(slot+1) }

// Spill implements native.Mover.
func (a *stager) Spill(from vreg, slot int) {
	a.spillBytes = max(a.spillBytes, spillReach-spillOffset(slot))
	a.move(storeVector, from, motion{base: spillBase}, spillOffset(slot))
}

// Fill implements native.Mover.
func (a *stager) Fill(to vreg, v int) {
	switch in := &a.instructions[v]; {
	case !in.Resident():
		a.move(loadVector, to, motion{base: spillBase}, spillOffset(a.Slot(v)))
	case in.Op == ir.Const:
		a.move(loadVector, to, motion{base: constantBase}, a.constant(in.Imm))
	case in.Op == ir.Lane:
		a.move(loadVector, to, motion{base: localQuarter}, native.LaneNumbers)
	case in.Op == ir.Counter:
		a.spread(to, counter(int(in.Imm)))
	default:
		a.fetch(to, in.Ref)
	}
}

// eachLane moves the words of a vector one by one, since NEON has no gather or scatter. A Gather or Scatter adds its index, each
// lane of which is read before that lane of v is written.
func (a *stager) eachLane(op laneOp, v vreg, in *ir.Instr, index vreg) {
	m, offset := a.inQuarter(in.Ref)
	window := offset &^ 0xfff
	first := a.pointer(m, window)
	a.offset(addressTemp, first, offset-window)
	if in.Op == ir.Load || in.Op == ir.Store {
		a.set(numberTemp, 4*in.Ref.Lane)
		for lane := range lanes {
			a.laneAndStep(op, v, lane, addressTemp, numberTemp)
		}
		return
	}
	for lane := range lanes {
		if lane > 0 {
			a.offset(addressTemp, addressTemp, 4*in.Ref.Lane)
		}
		a.extract(numberTemp, index, lane)
		a.addShifted(numberTemp, addressTemp, numberTemp, 2)
		a.lane(op, v, lane, numberTemp)
	}
}

package x86

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/native"
)

// wordTemp carries one lane's word. It and rax are the two general registers that hold no address in a stage.
const wordTemp = rcx

// stager compiles one vector of a stage's lanes.
type stager struct {
	*compiler
	*native.Allocator[vreg]
	instructions []ir.Instr
	addresses    []address // most recently used last
	firstLane    int       // of this vector
	inLoop       bool      // halfCounter moves it on
}

// address is a general register and what it follows.
type address struct {
	register gpr
	motion   motion
}

func newStager(c *compiler, s *ir.Stage) *stager {
	a := &stager{compiler: c, instructions: s.Code}
	a.Allocator = native.NewAllocator(s, 2*c.width.lanes(), a)
	for _, r := range []gpr{rdx, rbx, r8, r9, r10, r11, r12} {
		a.addresses = append(a.addresses, address{register: r})
	}
	return a
}

// reach returns the memory of ref's first lane in this vector. It may spoil rax.
func (a *stager) reach(ref ir.Ref) operand {
	m, disp := a.locate(ref)
	return a.moving(m, ref.Lane, disp)
}

func (a *stager) moving(m motion, lane, disp int) operand {
	if a.inLoop {
		m.strides[halfCounter] = 4 * AVX2.lanes() * lane
	}
	o := at(m.base, disp+4*a.firstLane*lane)
	o.broadcast = lane == 0
	if m == (motion{base: m.base}) {
		return o
	}
	i := slices.IndexFunc(a.addresses, func(known address) bool { return known.motion == m })
	if i < 0 {
		i, a.addresses[0].motion = 0, m
		a.follow(a.addresses[0].register, m)
	}
	found := a.addresses[i]
	a.addresses = append(slices.Delete(a.addresses, i, i+1), found)
	o.register = uint8(found.register)
	return o
}

func spillSlot(slot int) operand { return at(localBase, -vectorBytes*(slot+1)) }

// home is the memory of a value that is resident or spilled.
func (a *stager) home(v int) operand {
	switch in := &a.instructions[v]; {
	case !in.Resident():
		return spillSlot(a.Slot(v))
	case in.Op == ir.Const:
		return a.constant(in.Imm)
	case in.Op == ir.Lane:
		return a.moving(motion{base: localBase}, 1, native.LaneNumbers)
	case in.Op == ir.Counter:
		return a.moving(motion{base: localBase}, 0, counter(int(in.Imm)).disp)
	default:
		return a.reach(in.Ref)
	}
}

// Spill implements native.Mover.
func (a *stager) Spill(from vreg, slot int) {
	a.spillBytes = max(a.spillBytes, -spillSlot(slot).disp)
	a.vector(vstore, from, 0, spillSlot(slot))
}

// Fill implements native.Mover.
func (a *stager) Fill(to vreg, v int) { a.fetch(to, a.home(v)) }

// anywhere returns v as an instruction's last operand, which may be memory.
func (a *stager) anywhere(v int) operand {
	if !a.Held(v) && !a.WorthLoading(v) {
		if o := a.home(v); a.width == AVX512 || !o.broadcast {
			return o
		}
	}
	return direct(a.InRegister(v))
}

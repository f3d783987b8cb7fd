package x86

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
)

const (
	none = -1
	// wordTemp carries one lane's word. It and rax are the two general registers that hold no address in a stage.
	wordTemp = rcx
)

// value is the result of one instruction.
type value struct {
	uses     []int // the instructions still to read it
	register int
	slot     int // where it was spilled
}

// allocator keeps a stage's values in registers. When they run out it gives up the value whose next use is furthest away.
type allocator struct {
	*compiler
	instructions []ir.Instr
	values       []value
	holds        []int  // the value in each register
	pinned       uint32 // the registers that the current instruction needs
	slots        int
	freeSlots    []int
	addresses    []address // most recently used last
	firstLane    int       // of this vector
	inLoop       bool      // halfCounter moves it on
}

// address is a general register and what it follows.
type address struct {
	register gpr
	motion   motion
}

func newAllocator(c *compiler, s *ir.Stage) *allocator {
	a := &allocator{compiler: c, instructions: s.Code, values: make([]value, len(s.Code))}
	a.holds = slices.Repeat([]int{none}, 2*c.width.lanes())
	for i := range s.Code {
		a.values[i] = value{register: none, slot: none}
		for _, arg := range s.Code[i].Operands() {
			a.values[arg].uses = append(a.values[arg].uses, i)
		}
	}
	for _, r := range []gpr{rdx, rbx, r8, r9, r10, r11, r12} {
		a.addresses = append(a.addresses, address{register: r})
	}
	return a
}

// reach returns the memory of ref's first lane in this vector. It may spoil rax.
func (a *allocator) reach(ref ir.Ref) operand {
	m, disp := a.locate(ref)
	return a.moving(m, ref.Lane, disp)
}

func (a *allocator) moving(m motion, lane, disp int) operand {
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
func (a *allocator) home(v int) operand {
	switch in := &a.instructions[v]; {
	case !in.Resident():
		return spillSlot(a.values[v].slot)
	case in.Op == ir.Const:
		return a.constant(in.Imm)
	case in.Op == ir.Lane:
		return a.moving(motion{base: localBase}, 1, laneNumbers)
	case in.Op == ir.Counter:
		return a.moving(motion{base: localBase}, 0, counter(int(in.Imm)).disp)
	default:
		return a.reach(in.Ref)
	}
}

// take gives v a register, without filling it.
func (a *allocator) take(v int) vreg {
	r := slices.Index(a.holds, none)
	if r < 0 {
		r = a.evict()
	}
	a.holds[r], a.values[v].register = v, r
	a.pinned |= 1 << r
	return vreg(r)
}

func (a *allocator) evict() int {
	r := none
	for candidate, v := range a.holds {
		if a.pinned&(1<<candidate) == 0 && (r == none || a.values[v].uses[0] > a.values[a.holds[r]].uses[0]) {
			r = candidate
		}
	}
	v := &a.values[a.holds[r]]
	v.register = none
	if v.slot == none && !a.instructions[a.holds[r]].Resident() {
		if last := len(a.freeSlots) - 1; last >= 0 {
			v.slot, a.freeSlots = a.freeSlots[last], a.freeSlots[:last]
		} else {
			v.slot = a.slots
			a.slots++
			a.spills = max(a.spills, a.slots)
		}
		a.vector(vstore, vreg(r), 0, spillSlot(v.slot))
	}
	return r
}

// inRegister brings v into a register, where it stays for the current instruction.
func (a *allocator) inRegister(v int) vreg {
	if r := a.values[v].register; r != none {
		a.pinned |= 1 << r
		return vreg(r)
	}
	r := a.take(v)
	a.fetch(r, a.home(v))
	return r
}

// anywhere returns v as an instruction's last operand. It stays in memory unless it will be used again and a register is idle.
func (a *allocator) anywhere(v int) operand {
	if a.values[v].register == none && (len(a.values[v].uses) == 1 || !slices.Contains(a.holds, none)) {
		if o := a.home(v); a.width == AVX512 || !o.broadcast {
			return o
		}
	}
	return direct(a.inRegister(v))
}

// release notes that instruction i has read its operands, and frees the registers of those that nothing else needs.
// Their spill slots are freed by finish, because the instruction itself is still to be written.
func (a *allocator) release(i int) {
	for _, arg := range a.instructions[i].Operands() {
		v := &a.values[arg]
		if v.uses = v.uses[1:]; len(v.uses) == 0 && v.register != none {
			a.holds[v.register], v.register = none, none
		}
	}
}

// result releases instruction i's operands and gives it a register, which may be one of theirs.
func (a *allocator) result(i int) vreg {
	a.release(i)
	return a.take(i)
}

func (a *allocator) finish(i int) {
	a.pinned = 0
	for _, arg := range a.instructions[i].Operands() {
		if v := &a.values[arg]; len(v.uses) == 0 && v.slot != none {
			a.freeSlots, v.slot = append(a.freeSlots, v.slot), none
		}
	}
	if v := &a.values[i]; len(v.uses) == 0 && v.register != none {
		a.holds[v.register], v.register = none, none
	}
}

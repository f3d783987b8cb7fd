package native

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
)

const none = -1

// value is the result of one instruction.
type value struct {
	uses     []int // the instructions still to read it
	register int
	slot     int // where it was spilled
}

// Mover writes the instructions that move a stage's values between registers of type R and memory.
type Mover[R any] interface {
	Spill(from R, slot int)
	// Fill reads a value that is resident or spilled.
	Fill(to R, value int)
}

// Allocator keeps a stage's values, which are numbered as its instructions, in vector registers. When those run out it gives up the
// value whose next use is furthest away.
type Allocator[R ~uint8] struct {
	mover        Mover[R]
	instructions []ir.Instr
	values       []value
	holds        []int  // the value in each register
	pinned       uint32 // the registers that the current instruction needs
	slots        int
	freeSlots    []int
}

// NewAllocator has at most 32 registers.
func NewAllocator[R ~uint8](s *ir.Stage, registers int, mover Mover[R]) *Allocator[R] {
	a := &Allocator[R]{mover: mover, instructions: s.Code, values: make([]value, len(s.Code)), holds: slices.Repeat([]int{none}, registers)}
	for i := range s.Code {
		a.values[i] = value{register: none, slot: none}
		for _, arg := range s.Code[i].Operands() {
			a.values[arg].uses = append(a.values[arg].uses, i)
		}
	}
	return a
}

// Each calls emit with each instruction that is not resident, which must Release its operands.
func (a *Allocator[R]) Each(emit func(i int, in *ir.Instr)) {
	for i := range a.instructions {
		if !a.instructions[i].Resident() {
			emit(i, &a.instructions[i])
			a.finish(i)
		}
	}
}

// Slot is where a value was spilled.
func (a *Allocator[R]) Slot(v int) int { return a.values[v].slot }

// Held reports whether v is in a register.
func (a *Allocator[R]) Held(v int) bool { return a.values[v].register != none }

// WorthLoading holds if v will be used again after this instruction, and a register is idle.
func (a *Allocator[R]) WorthLoading(v int) bool {
	return len(a.values[v].uses) > 1 && slices.Contains(a.holds, none)
}

// Take gives v a register, without filling it. It is the first of the preferred ones that is free, if any is.
func (a *Allocator[R]) Take(v int, preferred ...R) R {
	r := slices.Index(a.holds, none)
	if i := slices.IndexFunc(preferred, func(r R) bool { return a.holds[r] == none }); i >= 0 {
		r = int(preferred[i])
	} else if r < 0 {
		r = a.evict()
	}
	a.holds[r], a.values[v].register = v, r
	a.pinned |= 1 << r
	return R(r)
}

func (a *Allocator[R]) evict() int {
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
		}
		a.mover.Spill(R(r), v.slot)
	}
	return r
}

// InRegister brings v into a register, where it stays for the current instruction.
func (a *Allocator[R]) InRegister(v int) R {
	if r := a.values[v].register; r != none {
		a.pinned |= 1 << r
		return R(r)
	}
	r := a.Take(v)
	a.mover.Fill(r, v)
	return r
}

// Release notes that instruction i has read its operands, and frees the registers of those that nothing else needs.
// Their spill slots are freed later, because the instruction itself is still to be written.
func (a *Allocator[R]) Release(i int) {
	for _, arg := range a.instructions[i].Operands() {
		v := &a.values[arg]
		if v.uses = v.uses[1:]; len(v.uses) == 0 && v.register != none {
			a.holds[v.register], v.register = none, none
		}
	}
}

// Result releases instruction i's operands and gives it a register, which may be one of theirs.
func (a *Allocator[R]) Result(i int, preferred ...R) R {
	a.Release(i)
	return a.Take(i, preferred...)
}

func (a *Allocator[R]) finish(i int) {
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

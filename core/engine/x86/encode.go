package x86

import "encoding/binary"

// The encodings follow volume 2, chapter 2 of Intel's Software Developer's Manual.

// gpr is a general register.
type gpr uint8

const (
	rax gpr = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	r12
	r13
)

// operand is a register of any kind, or the memory at base + disp, plus 4·rax if indexed.
type operand struct {
	register  uint8
	memory    bool
	disp      int
	indexed   bool
	broadcast bool // one word that stands for all lanes
}

func direct[R gpr | vreg](r R) operand { return operand{register: uint8(r)} }

func at(base gpr, disp int) operand { return operand{register: uint8(base), memory: true, disp: disp} }

func (o operand) plus(bytes int) operand {
	o.disp += bytes
	return o
}

// vreg is a vector register, or a mask register where an instruction wants one.
type vreg uint8

// vop is a vector opcode.
type vop struct {
	prefix uint8 // none, 66, F3
	table  uint8 // 1 for 0F, 2 for 0F 38, 3 for 0F 3A
	code   uint8
}

var (
	vload       = vop{0, 1, 0x10}
	vstore      = vop{0, 1, 0x11}
	vbroadcast  = vop{1, 2, 0x18}
	vsqrtps     = vop{0, 1, 0x51}
	vaddps      = vop{0, 1, 0x58}
	vmulps      = vop{0, 1, 0x59}
	vsubps      = vop{0, 1, 0x5c}
	vminps      = vop{0, 1, 0x5d}
	vdivps      = vop{0, 1, 0x5e}
	vmaxps      = vop{0, 1, 0x5f}
	vandps      = vop{0, 1, 0x54}
	vorps       = vop{0, 1, 0x56}
	vxorps      = vop{0, 1, 0x57}
	vcmpps      = vop{0, 1, 0xc2}
	vroundps    = vop{1, 3, 0x08}
	vcvtdq2ps   = vop{0, 1, 0x5b}
	vcvttps2dq  = vop{2, 1, 0x5b}
	vpaddd      = vop{1, 1, 0xfe}
	vpsubd      = vop{1, 1, 0xfa}
	vpmulld     = vop{1, 2, 0x40}
	vpminud     = vop{1, 2, 0x3b}
	vpcmpeqd    = vop{1, 1, 0x76}
	vpshiftd    = vop{1, 1, 0x72} // the register field is shiftLeft or shiftRight
	vunpcklps   = vop{0, 1, 0x14}
	vunpckhps   = vop{0, 1, 0x15}
	vshufps     = vop{0, 1, 0xc6}
	vextract128 = vop{1, 3, 0x19} // to memory
	vinsert128  = vop{1, 3, 0x18} // from memory
	vblendvps   = vop{1, 3, 0x4a} // AVX2 only
	vpternlogd  = vop{1, 3, 0x25} // AVX-512 only
	vpmovm2d    = vop{2, 2, 0x38} // AVX-512 only
)

const (
	shiftRight vreg = 2
	shiftLeft  vreg = 6
)

// assembler appends instructions to code.
type assembler struct {
	width Width
	code  []byte
}

func (a *assembler) emit(bytes ...byte) { a.code = append(a.code, bytes...) }

func (a *assembler) emit32(n int) {
	a.code = binary.LittleEndian.AppendUint32(a.code, uint32(int32(n)))
}

// modRM writes the operand bytes. A one-byte displacement counts in units of scale.
func (a *assembler) modRM(reg uint8, rm operand, scale int) {
	reg, base := reg&7<<3, rm.register&7
	if !rm.memory {
		a.emit(0xc0 | reg | base)
		return
	}
	short := rm.disp%scale == 0 && rm.disp/scale == int(int8(rm.disp/scale))
	mod := byte(0x80)
	if short {
		mod = 0x40
	}
	switch {
	case rm.indexed:
		a.emit(mod|reg|4, 2<<6|byte(rax)<<3|base)
	case base == 4:
		a.emit(mod|reg|4, 4<<3|base)
	default:
		a.emit(mod | reg | base)
	}
	if short {
		a.emit(byte(rm.disp / scale))
	} else {
		a.emit32(rm.disp)
	}
}

// vector writes op reg, second, rm. An instruction with no second operand takes 0 for it.
func (a *assembler) vector(op vop, reg, second vreg, rm operand, immediate ...byte) {
	r, v, b := ^uint8(reg), ^uint8(second), ^rm.register // the prefixes hold register numbers inverted
	if a.width == AVX2 {
		a.emit(0xc4, r&8<<4|0x40|b&8<<2|op.table, v&15<<3|4|op.prefix, op.code)
		a.modRM(uint8(reg), rm, 1)
	} else {
		scale, embedded := 64, byte(0)
		if op == vextract128 || op == vinsert128 {
			scale = 16
		}
		if rm.broadcast {
			scale = 4
			if op != vbroadcast {
				embedded = 0x10
			}
		}
		a.emit(0x62, r&8<<4|b&16<<2|b&8<<2|r&16|op.table, v&15<<3|4|op.prefix, 0x40|embedded|v&16>>1, op.code)
		a.modRM(uint8(reg), rm, scale)
	}
	a.emit(immediate...)
}

// fetch copies a register or memory into to.
func (a *assembler) fetch(to vreg, from operand) {
	if from.broadcast {
		a.vector(vbroadcast, to, 0, from)
	} else {
		a.vector(vload, to, 0, from)
	}
}

// sop is a scalar opcode of the form op reg, rm.
type sop struct {
	wide bool
	code uint8
}

var (
	load32  = sop{false, 0x8b}
	store32 = sop{false, 0x89}
	load64  = sop{true, 0x8b}
	add64   = sop{true, 0x03}
	or64    = sop{true, 0x0b}
)

func (a *assembler) scalar(op sop, reg gpr, rm operand) {
	rex := uint8(reg)&8>>1 | rm.register&8>>3
	if op.wide {
		rex |= 8
	}
	if rex != 0 {
		a.emit(0x40 | rex)
	}
	a.emit(op.code)
	a.modRM(uint8(reg), rm, 1)
}

func (a *assembler) withImmediate(code uint8, reg gpr, rm operand, n int) {
	a.scalar(sop{true, code}, reg, rm)
	a.emit32(n)
}

func (a *assembler) set(rm operand, n int)              { a.withImmediate(0xc7, 0, rm, n) }
func (a *assembler) add(rm operand, n int)              { a.withImmediate(0x81, 0, rm, n) }
func (a *assembler) compare(rm operand, n int)          { a.withImmediate(0x81, 7, rm, n) }
func (a *assembler) multiply(to gpr, rm operand, n int) { a.withImmediate(0x69, to, rm, n) }

// prefetchToWrite is PREFETCHW, which a processor that lacks it ignores.
func (a *assembler) prefetchToWrite(rm operand) {
	if rm.register >= 8 {
		a.emit(0x41)
	}
	a.emit(0x0f, 0x0d)
	a.modRM(1, rm, 1)
}

func (a *assembler) ret() { a.emit(0xc3) }

// condition is the low half of a conditional jump's opcode.
type condition byte

const (
	zero    condition = 4
	notZero condition = 5
)

// jump jumps to target, and returns the place by which retarget knows it.
func (a *assembler) jump(when condition, target int) int {
	a.emit(0x0f, 0x80|byte(when))
	a.emit32(target - len(a.code) - 4)
	return len(a.code)
}

// retarget makes an earlier jump land on the next instruction.
func (a *assembler) retarget(jump int) {
	binary.LittleEndian.PutUint32(a.code[jump-4:], uint32(len(a.code)-jump))
}

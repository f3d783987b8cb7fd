package neon

import "encoding/binary"

// The encodings follow chapters C4, C6 and C7 of Arm's Architecture Reference Manual for the A profile.

type (
	gpr  uint8 // a general register
	vreg uint8 // a vector register, of four words
)

const (
	lanes       = 4
	vectorBytes = 4 * lanes

	// These are the reach, in bytes, of a branch with a condition and of one without.
	nearJump     = 1 << 20
	farthestJump = 1 << 27
)

// vop is a vector instruction with all its registers 0.
type vop uint32

const (
	fadd  vop = 0x4e20d400
	fsub  vop = 0x4ea0d400
	fmul  vop = 0x6e20dc00
	fdiv  vop = 0x6e20fc00
	fcmeq vop = 0x4e20e400
	fcmge vop = 0x6e20e400
	fcmgt vop = 0x6ea0e400
	add   vop = 0x4ea08400
	sub   vop = 0x6ea08400
	mul   vop = 0x4ea09c00
	umin  vop = 0x6ea06c00
	cmeq  vop = 0x6ea08c00
	and   vop = 0x4e201c00
	orr   vop = 0x4ea01c00
	eor   vop = 0x6e201c00
	bsl   vop = 0x6e601c00 // to = to ? first : second
	bit   vop = 0x6ea01c00 // to = second ? first : to
	bif   vop = 0x6ee01c00 // to = second ? to : first
	zip1  vop = 0x4e803800
	zip2  vop = 0x4e807800
	// fmulWord multiplies by word 0 of its second operand.
	fmulWord vop = 0x4f809000

	// These have one operand.
	fsqrt   vop = 0x6ea1f800
	fneg    vop = 0x6ea0f800
	fabs    vop = 0x4ea0f800
	frintm  vop = 0x4e219800
	scvtf   vop = 0x4e21d800
	fcvtzs  vop = 0x4ea1b800
	umaxv   vop = 0x6eb0a800
	dupWord vop = 0x4e040400 // word 0, to all
	zeros   vop = 0x4f000400 // it has none
)

// access is a load or a store at an offset from a register: an unsigned 12-bit count of its size.
type access struct {
	code uint32
	size int
}

var (
	loadVector  = access{0x3dc00000, vectorBytes}
	storeVector = access{0x3d800000, vectorBytes}
	loadWord    = access{0xbd400000, 4} // into word 0 of a vector
	loadGeneral = access{0xf9400000, 8}
)

// window is the part of an offset that the instruction cannot hold.
func (op access) window(offset int) int { return offset - offset&(0xfff*op.size) }

// laneOp is a load or a store of one word of a vector.
type laneOp uint32

const (
	loadLane  laneOp = 0x0d408000
	storeLane laneOp = 0x0d008000
)

// condition is of a branch. Flipping its lowest bit gives its opposite.
type condition uint32

const (
	equal    condition = 0
	notEqual condition = 1
)

// assembler appends instructions.
type assembler struct{ code []byte }

// emit puts registers into the three usual fields: those of the destination, the first operand and the second.
func (a *assembler) emit(code uint32, d, n, m uint8) {
	a.code = binary.LittleEndian.AppendUint32(a.code, code|uint32(d)|uint32(n)<<5|uint32(m)<<16)
}

func (a *assembler) vector(op vop, to, first, second vreg) {
	a.emit(uint32(op), uint8(to), uint8(first), uint8(second))
}

func (a *assembler) copyVector(to, from vreg) {
	if to != from {
		a.vector(orr, to, from, from)
	}
}

func (a *assembler) shiftLeft(to, from vreg, bits uint32) {
	a.vector(vop(0x4f005400|(32+bits)<<16), to, from, 0)
}

func (a *assembler) shiftRight(to, from vreg, bits uint32) {
	a.vector(vop(0x6f000400|(64-bits)<<16), to, from, 0)
}

// spread copies the low word of a general register to every lane.
func (a *assembler) spread(to vreg, from gpr) { a.emit(0x4e040c00, uint8(to), uint8(from), 0) }

// extract copies a lane to a general register, with zeros above it.
func (a *assembler) extract(to gpr, from vreg, lane int) {
	a.emit(0x0e043c00|uint32(lane)<<19, uint8(to), uint8(from), 0)
}

// memory needs an offset whose window is 0.
func (a *assembler) memory(op access, register uint8, base gpr, offset int) {
	a.emit(op.code|uint32(offset/op.size)<<10, register, uint8(base), 0)
}

func laneFields(op laneOp, lane int) uint32 {
	return uint32(op) | uint32(lane>>1)<<30 | uint32(lane&1)<<12
}

func (a *assembler) lane(op laneOp, v vreg, lane int, address gpr) {
	a.emit(laneFields(op, lane), uint8(v), uint8(address), 0)
}

// laneAndStep is lane, and then adds step to address.
func (a *assembler) laneAndStep(op laneOp, v vreg, lane int, address, step gpr) {
	a.emit(laneFields(op, lane)|1<<23, uint8(v), uint8(address), uint8(step))
}

// set takes a value of at most 32 bits and a sign.
func (a *assembler) set(to gpr, value int) {
	const movz, movn, movk = 0xd2800000, 0x92800000, 0xf2a00000 // the last for bits 16 to 31
	if value >= 0 {
		a.emit(movz|uint32(value&0xffff)<<5, uint8(to), 0, 0)
	} else {
		a.emit(movn|uint32(^value&0xffff)<<5, uint8(to), 0, 0)
	}
	if high := value >> 16; high != 0 && high != -1 {
		a.emit(movk|uint32(high&0xffff)<<5, uint8(to), 0, 0)
	}
}

// offset sets to = from + value. A value of over 24 bits spoils numberTemp.
func (a *assembler) offset(to, from gpr, value int) {
	code, size := uint32(0x91000000), value
	if value < 0 {
		code, size = 0xd1000000, -value
	}
	if size >= 1<<24 {
		a.set(numberTemp, value)
		a.addShifted(to, from, numberTemp, 0)
		return
	}
	if high := uint32(size >> 12); high != 0 {
		a.emit(code|1<<22|high<<10, uint8(to), uint8(from), 0)
		from = to
	}
	if low := uint32(size & 0xfff); low != 0 || to != from {
		a.emit(code|low<<10, uint8(to), uint8(from), 0)
	}
}

// addShifted sets to = first + second·2^bits.
func (a *assembler) addShifted(to, first, second gpr, bits int) {
	a.emit(0x8b000000|uint32(bits)<<10, uint8(to), uint8(first), uint8(second))
}

// addProduct sets to = first + x·y.
func (a *assembler) addProduct(to, first, x, y gpr) {
	a.emit(0x9b000000|uint32(first)<<10, uint8(to), uint8(x), uint8(y))
}

// compare sets the flags. A value that is negative or of over 12 bits spoils numberTemp.
func (a *assembler) compare(r gpr, value int) {
	const discard = 31
	if 0 <= value && value < 1<<12 {
		a.emit(0xf1000000|uint32(value)<<10, discard, uint8(r), 0)
		return
	}
	a.set(numberTemp, value)
	a.emit(0xeb000000, discard, uint8(r), uint8(numberTemp))
}

// branch goes so many bytes on from itself, or back.
func (a *assembler) branch(when condition, bytes int) {
	a.emit(0x54000000|uint32(bytes/4&0x7ffff)<<5|uint32(when), 0, 0, 0)
}

func jumpCode(bytes int) uint32 { return 0x14000000 | uint32(bytes/4&0x3ffffff) }

// jumpBack goes to an earlier place in the code.
func (a *assembler) jumpBack(when condition, target int) {
	if len(a.code)-target <= nearJump {
		a.branch(when, target-len(a.code))
		return
	}
	a.branch(when^1, 8)
	a.emit(jumpCode(target-len(a.code)), 0, 0, 0)
}

// jumpAhead goes to wherever the code has got to when the function that it returns is called.
func (a *assembler) jumpAhead(when condition) (arrive func()) {
	a.branch(when^1, 8)
	at := len(a.code)
	a.emit(0, 0, 0, 0)
	return func() { binary.LittleEndian.PutUint32(a.code[at:], jumpCode(len(a.code)-at)) }
}

func (a *assembler) ret() { a.emit(0xd65f03c0, 0, 0, 0) }

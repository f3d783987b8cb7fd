package wasm

import "encoding/binary"

// The encodings follow chapter 5 of the WebAssembly Core Specification, release 2.0.

const (
	typeI32  = 0x7f
	typeV128 = 0x7b
	noResult = 0x40

	opBlock    = 0x02
	opLoop     = 0x03
	opIf       = 0x04
	opEnd      = 0x0b
	opBranchIf = 0x0d
	opCall     = 0x10
	opGet      = 0x20
	opSet      = 0x21
	i32Const   = 0x41
	i32IsZero  = 0x45
	i32Unequal = 0x47
	i32Add     = 0x6a
	i32Mul     = 0x6c
	i32Div     = 0x6e
	i32Rem     = 0x70
	i32And     = 0x71
	i32Shr     = 0x76
)

// simd is an opcode that follows the prefix 0xfd.
type simd uint8

const (
	v128Load      simd = 0
	v128LoadSplat simd = 9
	v128Store     simd = 11
	i8x16Shuffle  simd = 13
	i32x4Splat    simd = 17
	i32x4Lane     simd = 27
	i32x4Equal    simd = 55
	f32x4Equal    simd = 65
	f32x4Less     simd = 67
	f32x4LessEq   simd = 69
	v128And       simd = 78
	v128Or        simd = 80
	v128Xor       simd = 81
	v128Select    simd = 82
	v128AnyTrue   simd = 83
	v128LoadLane  simd = 86
	v128StoreLane simd = 90
	f32x4Floor    simd = 104
	i32x4Shl      simd = 171
	i32x4Shr      simd = 173
	i32x4Add      simd = 174
	i32x4Sub      simd = 177
	i32x4Mul      simd = 181
	i32x4Min      simd = 183
	f32x4Abs      simd = 224
	f32x4Neg      simd = 225
	f32x4Sqrt     simd = 227
	f32x4Add      simd = 228
	f32x4Sub      simd = 229
	f32x4Mul      simd = 230
	f32x4Div      simd = 231
	f32x4PMin     simd = 234
	f32x4PMax     simd = 235
	i32x4Truncate simd = 248
	f32x4Convert  simd = 250
)

// code is any part of a module.
type code []byte

func (c *code) op(bytes ...byte) { *c = append(*c, bytes...) }

func (c *code) unsigned(n int) { *c = binary.AppendUvarint(*c, uint64(n)) }

// sized writes a part after its length.
func (c *code) sized(part []byte) {
	c.unsigned(len(part))
	c.op(part...)
}

func (c *code) section(id byte, entries ...code) {
	var content code
	content.unsigned(len(entries))
	for _, entry := range entries {
		content.op(entry...)
	}
	c.op(id)
	c.sized(content)
}

func (c *code) integer(n int) {
	c.op(i32Const)
	for ; n < -64 || n >= 64; n >>= 7 {
		c.op(byte(n) | 0x80)
	}
	c.op(byte(n) & 0x7f)
}

// local is a parameter or a variable of a function.
type local int

func (c *code) variable(op byte, l local) {
	c.op(op)
	c.unsigned(int(l))
}

func (c *code) get(l local) { c.variable(opGet, l) }
func (c *code) set(l local) { c.variable(opSet, l) }

func (c *code) simd(op simd) {
	c.op(0xfd)
	c.unsigned(int(op))
}

// access writes a load or a store at offset bytes after the address on the stack.
func (c *code) access(op simd, offset int, lane ...byte) {
	const wordAligned = 2
	c.simd(op)
	c.op(wordAligned)
	c.unsigned(offset)
	c.op(lane...)
}

// function is a function being written.
type function struct {
	code
	parameters int
	variables  []byte // the type of each
}

func (f *function) declare(t byte) local {
	f.variables = append(f.variables, t)
	return local(f.parameters + len(f.variables) - 1)
}

// entry is f as the code section holds it.
func (f *function) entry() (entry code) {
	var body code
	body.unsigned(len(f.variables))
	for _, t := range f.variables {
		body.op(1, t)
	}
	body.op(f.code...)
	body.op(opEnd)
	entry.sized(body)
	return entry
}

func (f *function) advance(l local, by int) {
	f.get(l)
	f.integer(by)
	f.op(i32Add)
	f.set(l)
}

// count repeats body with variable going from first, by step, until it reaches end. In body, a branch of depth 1 leaves.
func (f *function) count(variable local, first, end, step int, body func()) {
	f.integer(first)
	f.set(variable)
	f.op(opBlock, noResult, opLoop, noResult)
	body()
	f.advance(variable, step)
	f.get(variable)
	f.integer(end)
	f.op(i32Unequal, opBranchIf, 0, opEnd, opEnd)
}

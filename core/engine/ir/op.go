// Package ir is the form in which programs reach a back end.
//
// A Program is a set of buffers and kernels. A kernel runs once for each block of 16 lanes and is made of three kinds of
// step: a Stage (straight-line arithmetic), a Dense product and a Loop. Every operation rounds as IEEE 754 prescribes and
// every sum has a fixed order, so all back ends produce the same bits. Package program builds these values.
package ir

import "math"

// Type is what a word holds.
type Type uint8

// A truth value is a Uint with all bits set or none.
const (
	Float Type = iota
	Uint
)

// Op is an operation on one lane's values a, b and c.
type Op uint8

// The operations.
const (
	Const   Op = iota // the bits Imm
	Lane              // the lane's place in its block, 0 to 15
	Counter           // the value of counter Imm
	Load              // the word at Ref
	Gather            // the word a words after Ref; a never exceeds Imm
	Store             // writes a to Ref
	Scatter           // writes a to the word b words after Ref; b never exceeds Imm

	Add
	Sub
	Mul
	Div
	Min // a < b ? a : b
	Max // a > b ? a : b
	Sqrt
	Neg
	Abs
	Floor
	Less
	LessEq
	Equal

	UAdd
	USub
	UMul
	UMin
	UEqual
	And
	Or
	Xor
	Shl // by Imm, 1 to 31
	Shr // by Imm, 1 to 31, filling with zeros

	Select   // a ? b : c
	ToFloat  // the float nearest to a, read as an int32
	ToInt    // a rounded toward zero, as an int32; a is never NaN or out of range
	Bits     // the bits of a; those of a NaN differ between back ends
	FromBits // the float with the bits a

	// These two steer reverse mode. Both have the value a, and neither reaches a back end.
	Stop   // has no derivative
	Derive // has the derivative c with respect to b, besides those of a
)

// Arity is the number of arguments that op takes.
func (op Op) Arity() int {
	switch op {
	case Const, Lane, Counter, Load:
		return 0
	case Gather, Store, Sqrt, Neg, Abs, Floor, Shl, Shr, ToFloat, ToInt, Bits, FromBits, Stop:
		return 1
	case Select, Derive:
		return 3
	default:
		return 2
	}
}

// Commutes reports whether swapping the two arguments leaves the result alone.
func (op Op) Commutes() bool {
	switch op {
	case Add, Mul, Equal, UAdd, UMul, UMin, UEqual, And, Or, Xor:
		return true
	default:
		return false
	}
}

// Eval defines the arithmetic operations. A float64 holds either type of word exactly, and rounding its result to float32
// gives the correctly rounded float32 result, because it has more than twice the digits.
func Eval(op Op, imm uint32, a, b, c float64) float64 {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case Min:
		return choose(a < b, a, b)
	case Max:
		return choose(a > b, a, b)
	case Sqrt:
		return math.Sqrt(a)
	case Neg:
		return -a
	case Abs:
		return math.Abs(a)
	case Floor:
		return math.Floor(a)
	case Less:
		return truth(a < b)
	case LessEq:
		return truth(a <= b)
	case Equal, UEqual:
		return truth(a == b)
	case Select:
		return choose(a != 0, b, c)
	case ToFloat:
		return float64(int32(uint32(a)))
	case ToInt:
		return float64(uint32(int32(a)))
	case Bits:
		return float64(Float.Word(a))
	case FromBits:
		return Float.Value(uint32(a))
	default:
		return float64(evalUint(op, imm, uint32(a), uint32(b)))
	}
}

func evalUint(op Op, imm, a, b uint32) uint32 {
	switch op {
	case UAdd:
		return a + b
	case USub:
		return a - b
	case UMul:
		return a * b
	case UMin:
		return min(a, b)
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case Shl:
		return a << imm
	case Shr:
		return a >> imm
	default:
		panic("ir: not an arithmetic operation")
	}
}

func choose(first bool, a, b float64) float64 {
	if first {
		return a
	}
	return b
}

func truth(holds bool) float64 { return choose(holds, math.MaxUint32, 0) }

// Value is the number that a word of this type stands for.
func (t Type) Value(word uint32) float64 {
	if t == Float {
		return float64(math.Float32frombits(word))
	}
	return float64(word)
}

// Word is the word of this type nearest to value.
func (t Type) Word(value float64) uint32 {
	if t == Float {
		return math.Float32bits(float32(value))
	}
	return uint32(value)
}

package program

import (
	"fmt"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/graph"
)

// View is a run of Len rows of a buffer. A row is one word for each lane.
type View struct {
	ir.Rows
	Len int
}

// Slice is n rows, starting at from.
func (v View) Slice(from, n int) View {
	if from < 0 || n < 0 || from+n > v.Len {
		panic(fmt.Sprintf("program: %s has no rows %d to %d", v.Buffer.Name, from, from+n))
	}
	v.Offset += from * v.Stride
	v.Len = n
	return v
}

// At is row i alone.
func (v View) At(i int) View { return v.Slice(i, 1) }

// Window is n rows that move on by n each time the counter does.
func (v View) Window(c Counter, n int) View {
	v.Strides[c] += n * v.Stride
	return v.Slice(0, n)
}

// Spread deals the words of a shared view out to the lanes, one each: the form in which an optimiser sees weights.
// A kernel over it has ir.Blocks(v.Len) blocks.
func (v View) Spread() View {
	v.Lane, v.Strides[ir.BlockCounter], v.Stride, v.Len = 1, ir.Lanes, ir.Lanes, 1
	return v
}

// Word is where in its buffer v keeps a row of a lane, numbered across blocks.
func (v View) Word(lane, row int) int {
	return v.Offset + lane/ir.Lanes*v.Strides[ir.BlockCounter] + row*v.Stride + lane%ir.Lanes*v.Lane
}

func (v View) read(i int, t ir.Type) ir.Value {
	if v.Buffer.Type != t {
		panic(fmt.Sprintf("program: %s holds another type", v.Buffer.Name))
	}
	return ir.Wrap(ir.Read(v.At(i).Ref))
}

// Float reads row i.
func (v View) Float(i int) graph.Float { return graph.Float(v.read(i, ir.Float)) }

// Uint reads row i.
func (v View) Uint(i int) graph.Uint { return graph.Uint(v.read(i, ir.Uint)) }

// Bool reads row i, which was written with SetBool.
func (v View) Bool(i int) graph.Bool { return graph.Bool(v.read(i, ir.Uint)) }

// Floats reads every row.
func (v View) Floats() []graph.Float {
	values := make([]graph.Float, v.Len)
	for i := range values {
		values[i] = v.Float(i)
	}
	return values
}

// Counter is a loop's counter, or a kernel's place in its grid.
type Counter int

// Uint is the counter's value.
func (c Counter) Uint() graph.Uint {
	return graph.Uint(ir.Wrap(&ir.Expr{Op: ir.Counter, Type: ir.Uint, Imm: uint32(c)}))
}

// LaneNumber numbers the lanes of a kernel from 0, across its blocks.
func LaneNumber() graph.Uint {
	lane := graph.Uint(ir.Wrap(&ir.Expr{Op: ir.Lane, Type: ir.Uint}))
	return Counter(ir.BlockCounter).Uint().Mul(graph.ConstUint(ir.Lanes)).Add(lane)
}

func floatExpr(x graph.Float) *ir.Expr { return ir.Value(x).Unwrap(ir.Float) }
func uintExpr(u graph.Uint) *ir.Expr   { return ir.Value(u).Unwrap(ir.Uint) }

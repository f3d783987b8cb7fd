package program

import (
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/graph"
)

// Table is an array of records that each lane addresses by a number of its own: a memory of transitions, reference frames.
// A number past the end means the last record. No gradient passes through a table.
type Table struct {
	Buffer          *ir.Buffer
	Records, Fields int
}

// Table makes a table of floats.
func (b *Builder) Table(name string, records, fields int) Table {
	buffer := b.buffer(name, ir.Float, records*fields, false)
	buffer.Indexed = true
	return Table{buffer, records, fields}
}

// List makes a table with one word for each lane of some blocks.
func (b *Builder) List(name string, t ir.Type, blocks int) Table {
	return Table{b.buffer(name, t, blocks*ir.Lanes, false), blocks * ir.Lanes, 1}
}

// ByLane gives each lane the record of a list that has its number.
func (t Table) ByLane() View {
	ref := ir.Ref{Buffer: t.Buffer, Lane: t.Fields}
	ref.Strides[ir.BlockCounter] = t.Fields * ir.Lanes
	return View{ir.Rows{Ref: ref, Stride: 1}, t.Fields}
}

// First gives every lane the first record.
func (t Table) First() View { return View{ir.Rows{Ref: ir.Ref{Buffer: t.Buffer}, Stride: 1}, t.Fields} }

// locate gives a record's distance in words from the first, and the greatest that it can be.
func (t Table) locate(record graph.Uint) (index *ir.Expr, limit uint32) {
	last, fields := uint32(t.Records-1), uint32(t.Fields)
	return uintExpr(record.Min(graph.ConstUint(last)).Mul(graph.ConstUint(fields))), last * fields
}

func (t Table) gather(record graph.Uint, field ir.Ref) *ir.Expr {
	index, limit := t.locate(record)
	return &ir.Expr{Op: ir.Gather, Type: t.Buffer.Type, Imm: limit, Args: [3]*ir.Expr{index}, Ref: field}
}

func (t Table) scatter(s *Stage, record graph.Uint, field ir.Ref, value *ir.Expr) {
	index, limit := t.locate(record)
	s.assignments = append(s.assignments, ir.Assignment{Ref: field, Value: value, Index: index, Limit: limit})
}

// Float reads one field of a record.
func (t Table) Float(record graph.Uint, field int) graph.Float {
	return asFloat(t.gather(record, t.First().At(field).Ref))
}

// Uint reads a record of a list of Uints.
func (t Table) Uint(record graph.Uint) graph.Uint {
	return graph.Uint(ir.Wrap(t.gather(record, t.First().Ref)))
}

// Record reads the fields of a record.
func (t Table) Record(record graph.Uint) []graph.Float {
	fields := make([]graph.Float, t.Fields)
	for i := range fields {
		fields[i] = t.Float(record, i)
	}
	return fields
}

// Put writes fields of a record, starting at the field first. No two lanes may name the same record.
func (s *Stage) Put(t Table, record graph.Uint, first int, values ...graph.Float) {
	for i, x := range values {
		t.scatter(s, record, t.First().At(first+i).Ref, floatExpr(x))
	}
}

// Get copies fields of a record to the rows of out, starting at the field first. Its code stays short however many they are.
func (k *Body) Get(out View, t Table, record graph.Uint, first int) {
	fields := t.First().Slice(first, out.Len)
	k.rows(out.Len, func(s *Stage, row func(View) ir.Ref) { s.assign(row(out), t.gather(record, row(fields))) })
}

// Put is the reverse of Get. No two lanes may name the same record.
func (k *Body) Put(t Table, record graph.Uint, first int, in View) {
	fields := t.First().Slice(first, in.Len)
	k.rows(in.Len, func(s *Stage, row func(View) ir.Ref) { t.scatter(s, record, row(fields), ir.Read(row(in))) })
}

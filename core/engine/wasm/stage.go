package wasm

import (
	"fmt"

	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
)

var arithmetic = map[ir.Op]simd{
	ir.Add: f32x4Add, ir.Sub: f32x4Sub, ir.Mul: f32x4Mul, ir.Div: f32x4Div,
	ir.Sqrt: f32x4Sqrt, ir.Neg: f32x4Neg, ir.Abs: f32x4Abs, ir.Floor: f32x4Floor,
	ir.Less: f32x4Less, ir.LessEq: f32x4LessEq, ir.Equal: f32x4Equal,
	ir.UAdd: i32x4Add, ir.USub: i32x4Sub, ir.UMul: i32x4Mul, ir.UMin: i32x4Min, ir.UEqual: i32x4Equal,
	ir.And: v128And, ir.Or: v128Or, ir.Xor: v128Xor, ir.ToFloat: f32x4Convert, ir.ToInt: i32x4Truncate,
}

// stageWriter writes a stage for one quarter of a block.
type stageWriter struct {
	*function
	compiler     *compiler
	instructions []ir.Instr
	quarter      local
	values       []local
	addresses    map[laneMotion]local
}

type laneMotion struct {
	motion
	lane int
}

func (c *compiler) stage(f *function, s *ir.Stage) {
	w := &stageWriter{f, c, s.Code, f.declare(typeI32), make([]local, len(s.Code)), map[laneMotion]local{}}
	if flat.Transposes(s) {
		w.eachLiveQuarter(w.transpose)
		return
	}
	lastUse := make([]int, len(s.Code))
	for i := range s.Code {
		for _, arg := range s.Code[i].Operands() {
			lastUse[arg] = i
		}
	}
	var free []local // a function may have only 50,000 variables
	w.eachLiveQuarter(func() {
		for i := range s.Code {
			in := &s.Code[i]
			if in.Resident() {
				continue
			}
			w.evaluate(in)
			for _, arg := range in.Operands() {
				if lastUse[arg] == i && !s.Code[arg].Resident() {
					free, lastUse[arg] = append(free, w.values[arg]), 0
				}
			}
			if in.Op == ir.Store || in.Op == ir.Scatter {
				continue
			}
			if len(free) == 0 {
				free = append(free, f.declare(typeV128))
			}
			w.values[i], free = free[len(free)-1], free[:len(free)-1]
			f.set(w.values[i])
		}
	})
}

func (w *stageWriter) eachLiveQuarter(body func()) {
	w.count(w.quarter, 0, quarters, 1, func() {
		w.get(liveQuarters)
		w.get(w.quarter)
		w.op(i32Shr)
		w.integer(1)
		w.op(i32And, opIf, noResult)
		body()
		w.op(opEnd)
	})
}

func (w *stageWriter) push(values ...int) {
	for _, v := range values {
		if in := &w.instructions[v]; in.Resident() {
			w.evaluate(in)
		} else {
			w.get(w.values[v])
		}
	}
}

// address pushes how far this quarter's first lane has moved.
func (w *stageWriter) address(m motion, lane int) {
	key := laneMotion{m, lane}
	if _, ok := w.addresses[key]; !ok {
		w.addresses[key] = w.declare(typeI32)
		w.follow(m)
		w.addScaled(w.quarter, lane*vectorBytes)
		w.set(w.addresses[key])
	}
	w.get(w.addresses[key])
}

// evaluate leaves an instruction's value, if it has one, on the stack.
func (w *stageWriter) evaluate(in *ir.Instr) {
	a, b, c := in.Args[0], in.Args[1], in.Args[2]
	switch in.Op {
	case ir.Const:
		w.compiler.constant(w.function, in.Imm)
	case ir.Lane:
		w.address(motion{}, 1)
		w.access(v128Load, w.compiler.constantsAt)
	case ir.Counter:
		w.get(counter(int(in.Imm)))
		w.simd(i32x4Splat)
	case ir.Load, ir.Gather:
		w.load(in)
	case ir.Store, ir.Scatter:
		w.store(in)
	case ir.Min: // pmin(b, a) is a < b ? a : b
		w.push(b, a)
		w.simd(f32x4PMin)
	case ir.Max:
		w.push(b, a)
		w.simd(f32x4PMax)
	case ir.Select:
		w.push(b, c, a)
		w.simd(v128Select)
	case ir.Shl, ir.Shr:
		w.push(a)
		w.integer(int(in.Imm))
		w.simd(map[ir.Op]simd{ir.Shl: i32x4Shl, ir.Shr: i32x4Shr}[in.Op])
	case ir.Bits, ir.FromBits:
		w.push(a)
	default:
		op, ok := arithmetic[in.Op]
		if !ok {
			panic(fmt.Sprintf("wasm: unknown operation %d", in.Op))
		}
		w.push(in.Operands()...)
		w.simd(op)
	}
}

// laneAddress pushes the moving part of the address of one lane's word, and returns the fixed part.
func (w *stageWriter) laneAddress(in *ir.Instr, lane int) int {
	w.address(motionOf(in.Ref), in.Ref.Lane)
	if in.Op == ir.Gather || in.Op == ir.Scatter {
		w.push(in.Args[in.Op.Arity()-1])
		w.simd(i32x4Lane)
		w.op(byte(lane))
		w.integer(4)
		w.op(i32Mul, i32Add)
	}
	return w.compiler.layout.Offset(in.Ref) + 4*lane*in.Ref.Lane
}

func (w *stageWriter) load(in *ir.Instr) {
	switch {
	case in.Op == ir.Load && in.Ref.Lane == 0:
		w.access(v128LoadSplat, w.laneAddress(in, 0))
	case in.Op == ir.Load && in.Ref.Lane == 1:
		w.access(v128Load, w.laneAddress(in, 0))
	default:
		var offsets [vectorLanes]int
		for lane := vectorLanes - 1; lane >= 0; lane-- {
			offsets[lane] = w.laneAddress(in, lane)
		}
		w.access(v128LoadSplat, offsets[0])
		for lane := 1; lane < vectorLanes; lane++ {
			w.access(v128LoadLane, offsets[lane], byte(lane))
		}
	}
}

func (w *stageWriter) store(in *ir.Instr) {
	for lane := range vectorLanes {
		offset := w.laneAddress(in, lane)
		w.push(in.Args[0])
		if in.Op == ir.Store && in.Ref.Lane == 1 {
			w.access(v128Store, offset)
			return
		}
		w.access(v128StoreLane, offset, byte(lane))
	}
}

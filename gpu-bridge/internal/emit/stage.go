package emit

import (
	"fmt"
	"strings"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// formulas gives each operation in terms of its arguments $a, $b and $c and its immediate $i.
var formulas = map[ir.Op]string{
	ir.Lane: "lane", ir.Counter: "c$i",

	ir.Add: "$a + $b", ir.Sub: "$a - $b", ir.Mul: "$a * $b", ir.Div: "$a / $b",
	ir.Min: "$a < $b ? $a : $b", ir.Max: "$a > $b ? $a : $b",
	ir.Sqrt: "sqrt($a)", ir.Neg: "-$a", ir.Abs: "fabs($a)", ir.Floor: "floor($a)",
	ir.Less: "$a < $b ? ~0u : 0u", ir.LessEq: "$a <= $b ? ~0u : 0u", ir.Equal: "$a == $b ? ~0u : 0u",

	ir.UAdd: "$a + $b", ir.USub: "$a - $b", ir.UMul: "$a * $b",
	ir.UMin: "$a < $b ? $a : $b", ir.UEqual: "$a == $b ? ~0u : 0u",
	ir.And: "$a & $b", ir.Or: "$a | $b", ir.Xor: "$a ^ $b", ir.Shl: "$a << $i", ir.Shr: "$a >> $i",

	ir.Select:  "$a != 0 ? $b : $c",
	ir.ToFloat: "(float)(int)$a", ir.ToInt: "(uint)(int)$a", ir.Bits: "as_uint($a)", ir.FromBits: "as_float($a)",
}

var typeNames = [...]string{ir.Float: "float", ir.Uint: "uint"}

func value(i int) string { return fmt.Sprintf("v%d", i) }

// recast is the value of type to with the bits of text, which has type from.
func recast(text string, from, to ir.Type) string {
	if from == to {
		return text
	}
	return fmt.Sprintf("as_%s(%s)", typeNames[to], text)
}

// constant hides a float zero behind an argument that is never negative. NVIDIA's compiler would turn x < 0 ? x : 0 into a
// minimum instruction, which for x = −0 gives −0.
func constant(in *ir.Instr) string {
	bits := fmt.Sprintf("%#xu", in.Imm)
	if in.Type == ir.Float && in.Imm<<1 == 0 {
		bits += " | (uint)(first >> 31)"
	}
	return recast(bits, ir.Uint, in.Type)
}

// stage writes one statement for each instruction.
func (w *writer) stage(s *ir.Stage) {
	for i := range s.Code {
		in := &s.Code[i]
		a, b, c := value(in.Args[0]), value(in.Args[1]), value(in.Args[2])
		var text string
		switch in.Op {
		case ir.Store:
			w.line("%s = %s;", w.word(in.Ref), recast(a, in.Type, ir.Float))
			continue
		case ir.Scatter:
			w.line("%s = %s;", w.locate(in.Ref).along(b, 1), recast(a, in.Type, ir.Float))
			continue
		case ir.Const:
			text = constant(in)
		case ir.Load:
			text = recast(w.word(in.Ref), ir.Float, in.Type)
		case ir.Gather:
			text = recast(w.locate(in.Ref).along(a, 1).String(), ir.Float, in.Type)
		default:
			formula, ok := formulas[in.Op]
			if !ok {
				panic(fmt.Sprintf("emit: unknown operation %d", in.Op))
			}
			text = strings.NewReplacer("$a", a, "$b", b, "$c", c, "$i", fmt.Sprint(in.Imm)).Replace(formula)
		}
		w.line("const %s %s = %s;", typeNames[in.Type], value(i), text)
	}
}

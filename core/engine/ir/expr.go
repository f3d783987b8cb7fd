package ir

// Expr is a node of a traced graph. It never changes once made.
type Expr struct {
	Op   Op
	Type Type
	Imm  uint32
	Args [3]*Expr
	Ref  Ref // of Load and Gather
}

// Value hides an Expr inside the public types of package graph, which are defined on it.
type Value struct{ expr *Expr }

// Wrap hides e.
func Wrap(e *Expr) Value { return Value{e} }

// Unwrap returns the hidden expression. The zero Value is the zero of type t.
func (v Value) Unwrap(t Type) *Expr {
	if v.expr == nil {
		return Constant(t, 0)
	}
	return v.expr
}

// Constant is value, rounded to type t.
func Constant(t Type, value float64) *Expr { return &Expr{Op: Const, Type: t, Imm: t.Word(value)} }

// Read is the word at ref.
func Read(ref Ref) *Expr { return &Expr{Op: Load, Type: ref.Buffer.Type, Ref: ref} }

// New applies an arithmetic operation, folding it where the result is known.
func New(op Op, args ...*Expr) *Expr {
	e := Expr{Op: op}
	copy(e.Args[:], args)
	switch op {
	case Add, Sub, Mul, Div, Min, Max, Sqrt, Neg, Abs, Floor, ToFloat, FromBits, Stop, Derive:
		e.Type = Float
	case Select:
		e.Type = args[1].Type
	default:
		e.Type = Uint
	}
	return fold(&e)
}

// Shift applies Shl or Shr.
func Shift(op Op, a *Expr, bits uint) *Expr {
	switch {
	case bits == 0:
		return a
	case bits >= 32:
		return Constant(Uint, 0)
	}
	return fold(&Expr{Op: op, Type: Uint, Imm: uint32(bits), Args: [3]*Expr{a}})
}

// Is reports whether e is the given constant.
func (e *Expr) Is(value float64) bool { return e.Op == Const && e.Type.Value(e.Imm) == value }

// Operands are e's arguments.
func (e *Expr) Operands() []*Expr { return e.Args[:e.Op.Arity()] }

// fold evaluates operations on constants and drops those that do nothing. It takes 0·x to be 0 even for an infinite x,
// since the zeros of fixed axes and offsets are much of a rigid body's arithmetic.
func fold(e *Expr) *Expr {
	a, b := e.Args[0], e.Args[1]
	var known [3]float64
	constants := 0
	for i, arg := range e.Operands() {
		if arg.Op == Const {
			known[i] = arg.Type.Value(arg.Imm)
			constants++
		}
	}
	if e.Op.Commutes() && a.Op == Const {
		a, b = b, a
	}
	switch op := e.Op; {
	case op == Stop || op == Derive:
		if a.Op == Const && (op == Stop || b.Op == Const) {
			return a
		}
	case constants == op.Arity():
		return Constant(e.Type, Eval(op, e.Imm, known[0], known[1], known[2]))
	case (op == Add || op == Sub || op == UAdd || op == USub || op == Or || op == Xor) && b.Is(0),
		(op == Mul || op == Div || op == UMul) && b.Is(1):
		return a
	case (op == Mul || op == UMul || op == And) && b.Is(0):
		return b
	case op == Neg && a.Op == Neg:
		return a.Args[0]
	case op == Select && a.Is(0):
		return e.Args[2]
	case op == Select && a.Op == Const:
		return b
	}
	return e
}

package graph

import (
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// The elementary functions are polynomials over the basic operations, because each platform's own versions differ in their last
// bits. Each states its exact derivative, which is cheaper and closer than the polynomial's. Changing one changes stored
// results: see ir.NumericsVersion.

// polynomial is c[0] + c[1]·x + c[2]·x² + …, by Horner's rule.
func polynomial(x Float, c ...float64) Float {
	sum := Const(c[len(c)-1])
	for i := len(c) - 2; i >= 0; i-- {
		sum = sum.Mul(x).Plus(c[i])
	}
	return sum
}

// nearest rounds x to a whole number, given both as a float and as an int32.
func nearest(x Float) (Float, Uint) {
	n := x.Plus(0.5).Floor()
	return n, Min(Max(n, Const(-1<<30)), Const(1<<30)).truncate()
}

// scaled is x·2ⁿ for an int32 n within ±252. It takes two steps, since 2ⁿ itself may not be a float32.
func scaled(x Float, n Uint) Float {
	biased := n.Add(ConstUint(2 * 127))
	half := biased.shr(1)
	power := func(exponent Uint) Float { return float(ir.FromBits, exponent.shl(23).expr()) }
	return x.Mul(power(half)).Mul(power(biased.Sub(half)))
}

// ln 2 in two parts. The first is so short that its product with an exponent is exact.
const (
	ln2High = 355.0 / 512
	ln2Low  = math.Ln2 - ln2High
)

// Exp is eˣ, within 2 units in the last place.
func (x Float) Exp() Float {
	held := x.Clamp(Const(-105), Const(89)) // beyond these the result is 0 or +∞
	n, whole := nearest(held.Times(math.Log2E))
	r := held.Sub(n.Times(ln2High)).Sub(n.Times(ln2Low))
	y := scaled(polynomial(r, 1, 1, 1.0/2, 1.0/6, 1.0/24, 1.0/120, 1.0/720, 1.0/5040), whole).Detach()
	return y.WithSlope(x, y)
}

// Log is the natural logarithm, within 3 units in the last place.
func (x Float) Log() Float {
	subnormal := x.Less(Const(0x1p-126))
	normal := Where(subnormal, x.Times(0x1p24), x)

	// Write normal = m·2ᵉ with m between √½ and √2; then ln m = 2 artanh s for s = (m − 1)/(m + 1).
	const bitsOfOne, bitsOfRootHalf = 0x3f800000, 0x3f3504f3
	e := unsigned(ir.Bits, normal.expr()).Add(ConstUint(bitsOfOne - bitsOfRootHalf)).shr(23).Sub(ConstUint(127))
	m := scaled(normal, ConstUint(0).Sub(e))
	s := m.Plus(-1).Div(m.Plus(1))
	logM := s.Mul(polynomial(s.Square(), 2, 2.0/3, 2.0/5, 2.0/7, 2.0/9))
	n := e.Float().Sub(Where(subnormal, Const(24), Const(0)))
	y := logM.Add(n.Times(ln2Low)).Add(n.Times(ln2High))

	infinity := Const(math.Inf(1))
	y = Where(x.Less(infinity), y, x)
	y = Where(x.LessEq(Const(0)), Where(x.Equal(Const(0)), infinity.Neg(), Const(math.NaN())), y)
	return y.Detach().WithSlope(x, Const(1).Div(x))
}

// Tanh is the hyperbolic tangent, within 4·10⁻⁷ of its value and never beyond ±1.
func (x Float) Tanh() Float {
	// A minimax fit of tanh(x)/x by a ratio of quartics in x². It first gives exactly 1 at this limit.
	const limit = 7.8858395
	held := x.Clamp(Const(-limit), Const(limit))
	z := held.Square()
	p := polynomial(z, 1, 0.13452859, 0.0035816433, 2.2066943e-05, 1.5489636e-08)
	q := polynomial(z, 1, 0.4678619, 0.026202338, 0.00034279842, 8.6237196e-07)
	y := held.Mul(p).Div(q).Detach()
	return y.WithSlope(x, Const(1).Sub(y.Square()))
}

// SinCos is the sine and cosine of x, each within 2·10⁻⁷ while |x| is below 10,000.
func (x Float) SinCos() (sin, cos Float) {
	// x = r + n·π/2, with π/2 in three parts of which the first two give exact products.
	const (
		high   = 201.0 / 128
		middle = 2029.0 / (1 << 22)
		low    = math.Pi/2 - high - middle
	)
	n, quadrant := nearest(x.Times(2 / math.Pi))
	r := x.Sub(n.Times(high)).Sub(n.Times(middle)).Sub(n.Times(low))
	z := r.Square()
	s := r.Add(r.Mul(z).Mul(polynomial(z, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880)))
	c := polynomial(z, 1, -1.0/2, 1.0/24, -1.0/720, 1.0/40320)

	has := func(bit uint32) Bool { return quadrant.and(bit).Equal(ConstUint(bit)) }
	s, c = Where(has(1), c, s), Where(has(1), s.Neg(), c)
	s, c = Where(has(2), s.Neg(), s).Detach(), Where(has(2), c.Neg(), c).Detach()
	return s.WithSlope(x, c), c.WithSlope(x, s.Neg())
}

// Atan2 is the angle of the finite point (x, y), between −π and π and within 4·10⁻⁷. At the origin it and its derivatives are 0.
func Atan2(y, x Float) Float {
	ax, ay := x.Abs(), y.Abs()
	steep := ax.Less(ay)
	small, large := Where(steep, ax, ay), Where(steep, ay, ax)

	// Above tan(π/8), atan t = π/4 + atan((t − 1)/(t + 1)). Below it, a minimax fit serves.
	far := large.Times(math.Sqrt2 - 1).Less(small)
	t := Where(far, small.Sub(large), small).Div(Where(far, small.Add(large), nonzero(large)))
	angle := t.Mul(polynomial(t.Square(), 1, -0.33332947, 0.1997759, -0.1387627, 0.08048835))
	angle = Where(far, angle.Plus(math.Pi/4), angle)
	angle = Where(steep, Const(math.Pi/2).Sub(angle), angle)
	angle = Where(x.Less(Const(0)), Const(math.Pi).Sub(angle), angle)
	angle = Where(y.Less(Const(0)), angle.Neg(), angle)

	radius2 := nonzero(x.Square().Add(y.Square()))
	return angle.Detach().WithSlope(y, x.Div(radius2)).WithSlope(x, y.Neg().Div(radius2))
}

func nonzero(x Float) Float { return Where(x.Equal(Const(0)), Const(1), x) }

package nn

import (
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/graph"
)

// The optimisers. Each follows the algorithm in PyTorch's documentation.
const (
	Adam    = "Adam"
	AdamW   = "AdamW"
	RAdam   = "RAdam"
	RMSprop = "RMSprop"
	SGD     = "SGD"
)

// Rule is an optimiser's settings, but for its learning rate.
type Rule struct {
	Name        string
	Momentum    float64 // the decay of the first moment: Adam's β1
	Smoothing   float64 // the decay of the second: Adam's β2, RMSprop's α
	Epsilon     float64
	WeightDecay float64
	Nesterov    bool
	MaxNorm     float64 // a longer gradient is scaled down to this length, unless it is 0
}

// The words of Optimiser.factors.
const (
	clipFactor     = iota
	rateFactor     // the learning rate
	adaptiveFactor // of Adam's first moment over the root of its second
	plainFactor    // of the first moment alone, in RAdam's first steps
	rootFactor     // corrects the bias of that root
	factorWords
)

// Optimiser changes parameters by the gradients that have been added to it.
type Optimiser struct {
	Gradient Parameters // the sum so far

	rule          Rule
	first, second Parameters
	factors       program.View
	squares       program.Sums
	step          *ir.Kernel
	steps         int64
}

// NewOptimiser adds an optimiser for p to a program.
func NewOptimiser(b *program.Builder, p Parameters, rule Rule) *Optimiser {
	o := &Optimiser{
		Gradient: p.Twin(b, "gradient"), rule: rule, first: p.Twin(b, "first moment"), second: p.Twin(b, "second moment"),
		factors: b.Shared("factors", ir.Float, factorWords),
	}
	gradient := o.Gradient.View.Spread()
	o.squares = b.Sum("gradient norm", gradient, ir.Blocks(p.View.Len), func(g []graph.Float) []graph.Float {
		return []graph.Float{flush(g[0], 1e-15).Square()}
	})
	o.step = p.Update(b, rule.Name, func(s *program.Stage) {
		weight, first, second := p.View.Spread(), o.first.View.Spread(), o.second.View.Spread()
		w, m, v := o.update(weight.Float(0), gradient.Float(0).Mul(o.factors.Float(clipFactor)), first.Float(0), second.Float(0))
		s.Set(weight, flush(w, 1e-25))
		s.Set(first, flush(m, 1e-25))
		s.Set(second, flush(v, 1e-33))
		s.Set(gradient, zero)
	})
	return o
}

// flush turns a tiny number into 0. The moments of an idle unit would otherwise decay into the subnormal range and stay there,
// where some processors are a hundred times slower.
func flush(x graph.Float, below float64) graph.Float {
	return graph.Where(x.Abs().Less(graph.Const(below)), zero, x)
}

// update gives the next weight and moments.
func (o *Optimiser) update(w, g, m, v graph.Float) (_, _, _ graph.Float) {
	r, rate := o.rule, o.factors.Float(rateFactor)
	if r.Name == AdamW {
		w = w.Sub(w.Mul(rate.Times(r.WeightDecay)))
	} else {
		g = g.Add(w.Times(r.WeightDecay))
	}
	g = flush(g, 1e-15)
	if r.Name == SGD {
		m = m.Times(r.Momentum).Add(g)
		if r.Nesterov {
			return w.Sub(rate.Mul(g.Add(m.Times(r.Momentum)))), m, v
		}
		return w.Sub(rate.Mul(m)), m, v
	}
	v = v.Times(r.Smoothing).Add(g.Square().Times(1 - r.Smoothing))
	if r.Name == RMSprop {
		m = m.Times(r.Momentum).Add(g.Div(v.Sqrt().Plus(r.Epsilon)))
		return w.Sub(rate.Mul(m)), m, v
	}
	m = m.Times(r.Momentum).Add(g.Times(1 - r.Momentum))
	size := o.factors.Float(adaptiveFactor).Div(v.Sqrt().Mul(o.factors.Float(rootFactor)).Plus(r.Epsilon))
	if r.Name == RAdam {
		size = size.Add(o.factors.Float(plainFactor))
	}
	return w.Sub(m.Mul(size)), m, v
}

// Collect makes a kernel that adds a gradient, laid out like the parameters, to the sum.
func (o *Optimiser) Collect(b *program.Builder, gradient program.View) *ir.Kernel {
	return o.Gradient.Update(b, "collect", func(s *program.Stage) {
		sum := o.Gradient.View.Spread()
		s.Set(sum, sum.Float(0).Add(gradient.Spread().Float(0)))
	})
}

// Step takes one step and clears the sum. It returns the length that the sum had. If that is not finite, it only clears it.
func (o *Optimiser) Step(m ir.Machine, rate float64) (norm float64, err error) {
	if err := o.squares.Routine.Run(m); err != nil {
		return 0, err
	}
	squares, err := o.squares.Read(m)
	if err != nil {
		return 0, err
	}
	norm = math.Sqrt(float64(squares[0]))
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		return norm, m.Write(o.Gradient.View.Buffer, 0, make([]uint32, o.Gradient.View.Len))
	}
	o.steps++
	if err := m.Write(o.factors.Buffer, 0, ir.Words(o.factorsFor(rate, norm))); err != nil {
		return 0, err
	}
	return norm, m.Run(o.step, o.step.Blocks)
}

func (o *Optimiser) factorsFor(rate, norm float64) []float32 {
	r, clip := o.rule, 1.0
	if r.MaxNorm > 0 {
		clip = min(1, r.MaxNorm/(norm+1e-6))
	}
	decayed := Power(r.Smoothing, o.steps)
	adaptive, plain, root := rate/(1-Power(r.Momentum, o.steps)), 0.0, 1/math.Sqrt(1-decayed)
	if r.Name == RAdam {
		// The length of the moving average that the second moment amounts to, in the limit and now.
		limit := 2/(1-r.Smoothing) - 1
		if now := limit - 2*float64(o.steps)*decayed/(1-decayed); now > 5 {
			adaptive, root = adaptive*math.Sqrt((now-4)*(now-2)*limit/((limit-4)*(limit-2)*now))/root, 1
		} else {
			adaptive, plain = 0, adaptive
		}
	}
	return []float32{
		clipFactor: float32(clip), rateFactor: float32(rate),
		adaptiveFactor: float32(adaptive), plainFactor: float32(plain), rootFactor: float32(root),
	}
}

// Archive lists the state between steps.
func (o *Optimiser) Archive(a archive.Archive, m ir.Machine) {
	archive.Value(a, "steps", &o.steps)
	o.first.Archive(a.In("first"), m)
	o.second.Archive(a.In("second"), m)
}

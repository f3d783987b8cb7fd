package nn

import (
	"cmp"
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

	// Lookahead (Zhang, Lucas, Hinton and Ba, 2019), unless SlowEvery is 0: after so many steps a slow copy of the weights goes
	// SlowShare of the way to them, and they start again from it.
	SlowEvery int64
	SlowShare float64
}

// The words of Optimiser.factors.
const (
	rateFactor     = iota // the learning rate
	adaptiveFactor        // of Adam's first moment over the root of its second
	plainFactor           // of the first moment alone, in RAdam's first steps
	rootFactor            // corrects the bias of that root
	slowFactor            // the share of the way that Lookahead's slow weights go
	factorWords
)

// The words of Optimiser.length.
const (
	normWord = iota
	clipWord // what the gradient is multiplied by
	lengthWords
)

// Optimiser changes parameters by the gradients that have been added to it.
type Optimiser struct {
	Gradient Parameters // the sum so far

	rule                Rule
	first, second, slow Parameters
	factors, length     program.View
	measure             program.Routine
	step, lookBack      program.Routine
	steps               int64
}

// NewOptimiser adds an optimiser for p to a program.
func NewOptimiser(b *program.Builder, p Parameters, rule Rule) *Optimiser {
	o := &Optimiser{
		Gradient: p.Twin(b, "gradient"), rule: rule, first: p.Twin(b, "first moment"), second: p.Twin(b, "second moment"),
		factors: b.Shared("factors", ir.Float, factorWords), length: b.Shared("length", ir.Float, lengthWords),
	}
	weight, gradient := p.View.Spread(), o.Gradient.View.Spread()
	squares := b.Sum("gradient norm", gradient, ir.Blocks(p.View.Len), func(g graph.Float, _ graph.Uint) []graph.Float {
		return []graph.Float{flush(g, 1e-15).Square()}
	})
	o.measure = append(o.measure, squares.Routine...)
	o.measure = append(o.measure, b.Kernel("clip", 1, func(k *program.Body) {
		k.Stage(func(s *program.Stage) {
			last, clip := o.length.Spread().Float(0), graph.Const(1)
			norm := graph.Where(finite(last), squares.Total(0, 0).Sqrt(), last) // lane 0 has the last norm
			if rule.MaxNorm > 0 {
				clip = graph.Min(clip, graph.Const(rule.MaxNorm).Div(norm.Plus(1e-6)))
			}
			s.Share(o.length, norm, clip)
		})
	}))
	o.step = program.Routine{p.Update(b, rule.Name, func(s *program.Stage) {
		first, second := o.first.View.Spread(), o.second.View.Spread()
		g := graph.Where(finite(o.length.Float(normWord)), gradient.Float(0).Mul(o.length.Float(clipWord)), zero)
		w, m, v := o.update(weight.Float(0), g, first.Float(0), second.Float(0))
		s.Set(weight, flush(w, 1e-25))
		s.Set(first, flush(m, 1e-25))
		s.Set(second, flush(v, 1e-33))
		s.Set(gradient, zero)
	})}
	if rule.SlowEvery > 0 {
		o.slow = p.Twin(b, "slow weights")
		o.lookBack = program.Routine{p.Update(b, "lookahead", func(s *program.Stage) {
			slow := o.slow.View.Spread()
			w := slow.Float(0).Add(weight.Float(0).Sub(slow.Float(0)).Mul(o.factors.Float(slowFactor)))
			s.Set(slow, w)
			s.Set(weight, w)
		})}
	}
	return o
}

func finite(x graph.Float) graph.Bool { return x.Abs().Less(graph.Const(math.Inf(1))) }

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

// Collect makes a kernel that adds a gradient's chunks, each laid out like the parameters, to the sum in their order.
func (o *Optimiser) Collect(b *program.Builder, gradient program.View) *ir.Kernel {
	return o.Gradient.Update(b, "collect", func(s *program.Stage) {
		sum := o.Gradient.View.Spread()
		total := sum.Float(0)
		for chunk := gradient.Spread(); chunk.Offset < gradient.Buffer.Words; chunk.Offset += sum.Buffer.Words {
			total = total.Add(chunk.Float(0))
		}
		s.Set(sum, total)
	})
}

// Descend takes one step and clears the sum, and reads nothing back. From the first sum that is not finite on, all count as 0.
func (o *Optimiser) Descend(m ir.Machine, rate float64) error {
	return cmp.Or(o.measure.Run(m), o.apply(m, rate))
}

// Norm is the length of the last step's sum, or of the first that was not finite.
func (o *Optimiser) Norm(m ir.Machine) (float64, error) {
	var norm [1]float32
	err := m.Read(o.length.Buffer, normWord, ir.Words(norm[:]))
	return float64(norm[0]), err
}

// Step is Descend and Norm, except that it merely forgets a sum that is not finite.
func (o *Optimiser) Step(m ir.Machine, rate float64) (float64, error) {
	if err := o.measure.Run(m); err != nil {
		return 0, err
	}
	norm, err := o.Norm(m)
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		nothing := make([]uint32, o.Gradient.View.Len)
		return norm, cmp.Or(err, m.Write(o.Gradient.View.Buffer, 0, nothing), m.Write(o.length.Buffer, 0, nothing[:lengthWords]))
	}
	return norm, cmp.Or(err, o.apply(m, rate))
}

func (o *Optimiser) apply(m ir.Machine, rate float64) (err error) {
	if o.steps == 0 && o.lookBack != nil { // the slow weights start as the weights
		err = cmp.Or(m.Write(o.factors.Buffer, slowFactor, ir.Words([]float32{1})), o.lookBack.Run(m))
	}
	o.steps++
	err = cmp.Or(err, m.Write(o.factors.Buffer, 0, ir.Words(o.factorsFor(rate))), o.step.Run(m))
	if o.lookBack != nil && o.steps%o.rule.SlowEvery == 0 {
		err = cmp.Or(err, o.lookBack.Run(m))
	}
	return err
}

func (o *Optimiser) factorsFor(rate float64) []float32 {
	r := o.rule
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
		rateFactor: float32(rate), slowFactor: float32(r.SlowShare),
		adaptiveFactor: float32(adaptive), plainFactor: float32(plain), rootFactor: float32(root),
	}
}

// Archive lists the state between steps.
func (o *Optimiser) Archive(a archive.Archive, m ir.Machine) {
	archive.Value(a, "steps", &o.steps)
	o.first.Archive(a.In("first"), m)
	o.second.Archive(a.In("second"), m)
	if o.lookBack != nil {
		o.slow.Archive(a.In("slow"), m)
	}
}

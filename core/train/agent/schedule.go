package agent

import (
	"math"

	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/internal/fold"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// The shapes of a Schedule, under SLM Lab's names.
const (
	NoDecay       = "no_decay"
	LinearDecay   = "linear_decay"
	RateDecay     = "rate_decay"
	PeriodicDecay = "periodic_decay"
)

// Schedule goes from Start to End between two frames. Its zero value is 0 throughout.
type Schedule struct {
	Shape    string
	Start    float64
	End      float64
	From, To int64
}

// At is the value at a frame.
func (s Schedule) At(frame int64) float64 {
	switch {
	case s.Shape == NoDecay || frame >= s.To:
		return s.End
	case frame < s.From:
		return s.Start
	}
	u := float64(frame-s.From) / float64(s.To-s.From)
	left := 1 - u // the share of the way from End back to Start
	switch s.Shape {
	case RateDecay: // 20 falls of a tenth
		return max(s.End, s.Start*fold.Value(graph.Const(0.9).Log().Times(20*u).Exp()))
	case PeriodicDecay:
		_, cos := graph.Const(60 * u).SinCos()
		left = float64((1 + float64(fold.Value(cos)*left)) / 2)
	}
	return s.End + float64((s.Start-s.End)*left)
}

// LearningRate is Start, changed in at most one of two ways.
type LearningRate struct {
	Start float64

	// It falls linearly to the share Least of Start, which it reaches at the frame FallsUntil.
	FallsUntil int64
	Least      float64

	// It is multiplied by Factor after each Period, or at each of the Milestones. They count frames, or triggers of training.
	Factor     float64
	Period     int64
	Milestones []int
	InTriggers bool
}

func (r LearningRate) at(frame, triggers int64) float64 {
	if r.FallsUntil > 0 {
		return r.Start * (r.Least + float64((1-r.Least)*max(0, 1-float64(frame)/float64(r.FallsUntil))))
	}
	clock, falls := frame, int64(0)
	if r.InTriggers {
		clock = triggers
	}
	if r.Period > 0 {
		falls = clock / r.Period
	}
	for _, milestone := range r.Milestones {
		if int64(milestone) <= clock {
			falls++
		}
	}
	return r.Start * nn.Power(r.Factor, falls)
}

// Loss is Scale times a function of an error e: e²/2 within ±Threshold, and beyond that the tangent.
// A Threshold of +∞ gives the squared error, and one of 0 stands for |e| itself.
type Loss struct{ Scale, Threshold float64 }

func (l Loss) of(prediction, target graph.Float) graph.Float {
	e := prediction.Sub(target)
	switch {
	case math.IsInf(l.Threshold, 1):
		return e.Square().Times(l.Scale / 2)
	case l.Threshold == 0:
		return e.Abs().Times(l.Scale)
	}
	tangent := e.Abs().Plus(-l.Threshold / 2).Times(l.Threshold)
	return graph.Where(e.Abs().Less(graph.Const(l.Threshold)), e.Square().Times(0.5), tangent).Times(l.Scale)
}

package agent

import (
	"math"

	"github.com/rollscope/rollscope/core/graph"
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
		return max(s.End, s.Start*nn.Constant(graph.Const(0.9).Log().Times(20*u).Exp()))
	case PeriodicDecay:
		_, cos := graph.Const(60 * u).SinCos()
		left = float64((1 + float64(nn.Constant(cos)*left)) / 2)
	}
	return s.End + float64((s.Start-s.End)*left)
}

// LearningRate is Start, falling linearly to 0 at the frame ZeroAt if that is set, and multiplied by Factor after each Period
// if that is set. A period counts frames, or triggers of training if InTriggers is set.
type LearningRate struct {
	Start      float64
	ZeroAt     int64
	Factor     float64
	Period     int64
	InTriggers bool
}

func (r LearningRate) at(frame, triggers int64) float64 {
	switch {
	case r.ZeroAt > 0:
		return r.Start * max(0, 1-float64(frame)/float64(r.ZeroAt))
	case r.Period > 0 && r.InTriggers:
		return r.Start * nn.Power(r.Factor, triggers/r.Period)
	case r.Period > 0:
		return r.Start * nn.Power(r.Factor, frame/r.Period)
	}
	return r.Start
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

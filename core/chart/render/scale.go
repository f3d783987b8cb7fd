package render

import (
	"math"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

// huge bounds values, so that their differences are finite.
const huge = 1e300

// A scale maps values to shares of an axis. On a log scale low and high are logarithms.
type scale struct {
	chart.Axis
	low, high float64
	whole     bool // every value is a whole number, so ticks between them would mean nothing
}

func newScale(axis chart.Axis) scale {
	axis.Log = axis.Log && axis.Categories == nil
	return scale{Axis: axis, low: math.Inf(1), high: math.Inf(-1), whole: true}
}

// measure is a value along the axis. It is not finite for what the axis cannot show.
func (s *scale) measure(v float64) float64 {
	if s.Log {
		return math.Log10(v)
	}
	if math.IsInf(v, 0) {
		return v
	}
	return max(-huge, min(v, huge))
}

// share is 0 at the low end and 1 at the high one, or NaN.
func (s *scale) share(v float64) float64 {
	m := s.measure(v)
	if !stats.Finite(m) {
		return math.NaN()
	}
	return max(-1e6, min((m-s.low)/(s.high-s.low), 1e6))
}

func (s *scale) shows(v float64) bool { share := s.share(v); return share > -1e-9 && share < 1+1e-9 }

func (s *scale) include(v float64) {
	if m := s.measure(v); stats.Finite(m) {
		s.low, s.high, s.whole = min(s.low, m), max(s.high, m), s.whole && v == math.Floor(v)
	}
}

// settle fixes the ends: where they were asked for, or else a share of the range beyond what was included.
func (s *scale) settle(padding float64) {
	if n := len(s.Categories); n > 0 {
		s.low, s.high = -0.6, float64(n)-0.4
		return
	}
	if s.low > s.high {
		s.low, s.high = 0, 1
	}
	limit := func(end *float64) (float64, bool) {
		if end == nil {
			return 0, false
		}
		return s.measure(*end), stats.Finite(s.measure(*end))
	}
	low, fixedLow := limit(s.Min)
	high, fixedHigh := limit(s.Max)
	if fixedLow {
		s.low, s.high = low, max(s.high, low)
	}
	if fixedHigh {
		s.low, s.high = min(s.low, high), high
	}
	span, size := s.high-s.low, max(math.Abs(s.low), math.Abs(s.high))
	if span <= 1e-11*size+1e-290 { // ticks need a range that is not lost in rounding
		room := size / 10
		if s.Log || size < 1e-200 {
			room = 1
		}
		s.low, s.high = s.low-room, s.high+room
		return
	}
	// A curve that starts soon after 0 starts at 0, and one that stops just short of a round number shows that number.
	round := stats.Round(s.high, 2)
	switch {
	case fixedLow:
	case padding == 0 && !s.Log && s.low > 0 && s.low <= span/8:
		s.low = 0
	default:
		s.low -= padding * span
	}
	switch {
	case fixedHigh:
	case padding == 0 && !s.Log && round > s.high && round-s.high <= span/40:
		s.high = round
	default:
		s.high += padding * span
	}
}

// scalesOf fits both axes to a figure. The y axis takes only what the x axis shows.
func scalesOf(f chart.Figure) (x, y scale) {
	const padding = 0.05
	x, y = newScale(f.X), newScale(f.Y)
	xPadding := 0.0
	for _, line := range f.Lines {
		if line.Shape != chart.Stroke || len(line.X) == 1 {
			xPadding = padding
		}
		across := [][]float64{line.X}
		if line.Shape == chart.Bars {
			across = append(across, line.Low, line.High)
		}
		for _, member := range line.Members {
			across = append(across, member.X)
		}
		for _, values := range across {
			for _, v := range values {
				x.include(v)
			}
		}
	}
	for _, rule := range f.Rules {
		if !rule.Vertical {
			y.include(rule.At)
			continue
		}
		if m := x.measure(rule.At); m <= x.low || m >= x.high {
			xPadding = padding
		}
		x.include(rule.At)
	}
	x.settle(xPadding)

	include := func(xs, ys []float64) {
		for i, v := range ys {
			// A segment that crosses the whole of a narrow zoom has no point in it.
			if x.shows(xs[i]) || x.share(xs[max(i-1, 0)]) < 0 && x.share(xs[i]) > 1 || x.share(xs[i]) < 0 && x.share(xs[min(i+1, len(xs)-1)]) > 1 {
				y.include(v)
			}
		}
	}
	for _, line := range f.Lines {
		include(line.X, line.Y)
		include(line.X, line.Raw)
		if line.Shape != chart.Bars {
			include(line.X, line.Low)
			include(line.X, line.High)
		}
		for _, member := range line.Members {
			include(member.X, member.Y)
		}
		if line.Shape == chart.Filled {
			y.include(0)
		}
	}
	y.settle(padding)
	return x, y
}

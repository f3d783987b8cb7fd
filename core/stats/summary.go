package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Center is what the line through several runs follows.
type Center string

// The kinds of centre.
const (
	MeanCenter   Center = "mean"
	MedianCenter Center = "median"
	IQMCenter    Center = "iqm"
)

// Band is a kind of band around the centre of runs.
type Band string

// The kinds of band.
const (
	Interval  Band = "interval"  // the centre's 95% interval
	Deviation Band = "deviation" // one sample standard deviation on each side
	Quartiles Band = "quartiles"
	Range     Band = "range" // from the lowest run to the highest
	NoBand    Band = "none"
)

// FewestForMedian is the number of runs below which even their range holds the median less than 95% of the time.
const FewestForMedian = 6

// Of returns the centre of the values, which it reorders. It is NaN if there are none.
func (c Center) Of(values []float64) float64 {
	switch {
	case c == MeanCenter || len(values) < 3:
		return Average(values)
	case c == MedianCenter:
		return Quantile(values, 0.5)
	}
	return Average(trim(values))
}

// trim returns the values without the lowest and highest ⌊n/4⌋, with the least first and the greatest last.
func trim(values []float64) []float64 {
	cut := len(values) / 4
	selectNth(values, cut)
	selectNth(values[cut+1:], len(values)-2*cut-2)
	return values[cut : len(values)-cut]
}

// Summary describes the values that several runs have at one x. It remembers critical values, so keep it for a whole line.
type Summary struct {
	Center Center
	Band   Band

	critical []float64 // by n; 0 where it is not known yet
}

// Of returns the centre of the values, which it may change, and the band. That is NaN for fewer than two.
func (s *Summary) Of(values []float64) Estimate {
	e, n := Estimate{s.Center.Of(values), math.NaN(), math.NaN()}, len(values)
	around := func(half float64) { e.Low, e.High = e.Point-half, e.Point+half }
	switch {
	case n < 2 || s.Band == NoBand:
	case s.Band == Range:
		e.Low, e.High = floats.Min(values), floats.Max(values)
	case s.Band == Quartiles:
		e.Low, e.High = Quantile(values, 0.25), Quantile(values, 0.75)
	case s.Band == Deviation:
		around(math.Sqrt(squares(values, Average(values)) / float64(n-1)))
	case s.Center == MedianCenter:
		k := int(s.remember(n, medianRank)) - 1
		selectNth(values, k)
		selectNth(values[k+1:], n-2*k-2)
		e.Low, e.High = values[k], values[n-1-k]
	default:
		// Tukey and McLaughlin's interval of a trimmed mean, with Yuen's standard error. Untrimmed, it is Student's.
		kept, mean := n, e.Point
		if cut := n / 4; s.Center == IQMCenter && cut > 0 {
			for i := range cut { // the centre has left the trimmed values at the ends
				values[i], values[n-1-i] = values[cut], values[n-1-cut]
			}
			kept, mean = n-2*cut, Average(values)
		}
		around(s.remember(kept, studentCritical) * math.Sqrt(squares(values, mean)/float64(kept*(kept-1))))
	}
	return e
}

// MeanOverTasks returns the mean of each task's mean score, with Welch and Satterthwaite's interval, which on one task is Student's.
// There is no interval unless every task has two runs, and with no task no mean either.
func MeanOverTasks(scores Scores) Estimate {
	var mean, variance, spread float64
	tasks := float64(len(scores))
	for _, runs := range scores {
		n, own := float64(len(runs)), Average(runs)
		part := squares(runs, own) / (n - 1) / n
		mean, variance, spread = mean+own, variance+part, spread+float64(part*part)/(n-1)
	}
	half := math.Sqrt(variance)
	if freedom := variance * variance / spread; Finite(freedom) && freedom > 0 {
		half *= studentQuantile(Round(freedom, 10))
	}
	return Estimate{mean / tasks, (mean - half) / tasks, (mean + half) / tasks}
}

func (s *Summary) remember(n int, critical func(n int) float64) float64 {
	if n >= len(s.critical) {
		s.critical = append(s.critical, make([]float64, n+1-len(s.critical))...)
	}
	if s.critical[n] == 0 {
		s.critical[n] = critical(n)
	}
	return s.critical[n]
}

func studentCritical(n int) float64 { return studentQuantile(float64(n - 1)) }

// studentQuantile is rounded, as the last digits of a quantile differ between processors.
func studentQuantile(freedom float64) float64 {
	return Round(distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile((1+Confidence)/2), 12)
}

// medianRank returns the highest rank, from each end of n values, such that those two still span the
// median with the stated confidence, whatever their distribution.
func medianRank(n int) float64 {
	below, k := distuv.Binomial{N: float64(n), P: 0.5}, 0.0
	for below.CDF(k+1) <= (1-Confidence)/2 {
		k++
	}
	return k + 1
}

// squares returns the sum of squared deviations from the mean.
func squares(values []float64, mean float64) (sum float64) {
	for _, v := range values {
		sum += float64((v - mean) * (v - mean))
	}
	return sum
}

// Grid returns the x values at which to align curves: all of theirs, or for a curve with more than
// limit points those that thinning keeps.
func Grid(curves []Curve, limit int) []float64 {
	var grid []float64
	for _, c := range curves {
		grid = append(grid, Pick(c.X, Thin(c.X, c.Y, limit))...)
	}
	slices.Sort(grid)
	return slices.Compact(grid)
}

// Aligned is the mean of curves on a common grid. Low and High are NaN where fewer than two reach x.
type Aligned struct{ Mean, Low, High []float64 }

// Align interpolates each curve on the grid, never beyond its ends, and summarises those present.
func Align(curves []Curve, grid []float64, band Band) (a Aligned) {
	summary := Summary{Center: MeanCenter, Band: band}
	for _, x := range grid {
		var values []float64
		for _, c := range curves {
			if v := c.At(x); !math.IsNaN(v) {
				values = append(values, v)
			}
		}
		e := summary.Of(values)
		a.Mean = append(a.Mean, e.Point)
		a.Low = append(a.Low, e.Low)
		a.High = append(a.High, e.High)
	}
	return a
}

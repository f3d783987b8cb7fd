// Package lines turns the curves of runs into lines that fit a panel: smoothed, summarised across runs and thinned.
package lines

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

// Pen draws lines. It keeps its working memory from one to the next.
type Pen struct {
	stats.Smoothing
	Summary stats.Summary
	// Raw asks for the line before smoothing too, and Members for each run's.
	Raw, Members bool

	smoothed, sum, shown, raw buffer
}

// buffer is working memory.
type buffer []float64

// of returns room for n numbers, which lasts until the next call.
func (b *buffer) of(n int) []float64 {
	if n > len(*b) {
		*b = make([]float64, n+n/4)
	}
	return (*b)[:n]
}

// view is the part of a run that a frame shows, with one more point on each side.
type view struct {
	*curve.Curve
	raw    stats.Curve
	offset int   // of the first point, in the run
	starts []int // for each pixel its first point, and then the end of the last
}

func look(run *curve.Curve, f Frame) view {
	v := view{Curve: run, starts: f.starts(run.Points.X)}
	end := min(v.starts[len(v.starts)-1]+1, len(run.Points.X))
	v.offset = max(0, v.starts[0]-1)
	for i := range v.starts {
		v.starts[i] -= v.offset
	}
	v.raw = stats.Curve{X: run.Points.X[v.offset:end], Y: run.Points.Y[v.offset:end]}
	return v
}

// Line returns the points, band, members and marks of the line through some runs.
func (p *Pen) Line(runs []*curve.Curve, f Frame) (line chart.Line) {
	if len(runs) == 1 {
		line = p.single(look(runs[0], f), f)
	} else {
		line = p.group(runs, f)
	}
	line.Marks = marks(line, runs, f)
	return line
}

// Blank returns the line of some runs with what its legend needs, and no points.
func (p *Pen) Blank(runs []*curve.Curve) chart.Line {
	switch {
	case len(runs) > 1:
		return chart.Line{Runs: len(runs), Band: BandName(p.Summary, len(runs))}
	case runs[0].Low == nil:
		return chart.Line{Runs: 1}
	case p.Summary.Band == stats.NoBand:
		return chart.Line{}
	}
	return chart.Line{Band: BandName(stats.Summary{Band: stats.Range}, 0)}
}

func (p *Pen) showsRaw(runs ...*curve.Curve) bool {
	return p.Raw && slices.ContainsFunc(runs, func(r *curve.Curve) bool { return p.Applies(r.Points) })
}

// smooth returns the smoothed values in view, given all those of the run. They last until the next call.
func (p *Pen) smooth(v view, y []float64) []float64 {
	end, needed := v.offset+len(v.raw.X), stats.Curve{X: v.Points.X, Y: y}
	if !p.Applies(v.Points) {
		return y[v.offset:end]
	}
	if p.Window == 0 {
		needed = stats.Curve{X: v.Points.X[:end], Y: y[:end]}
	}
	smoothed := p.smoothed.of(len(needed.X))
	p.Into(smoothed, needed)
	return smoothed[v.offset:end]
}

func (p *Pen) single(v view, f Frame) chart.Line {
	series := [][]float64{p.smooth(v, v.Points.Y), nil, nil, nil}
	keep := extremes(series[0], v.starts, 1)
	if p.showsRaw(v.Curve) {
		keep, series[1] = union(keep, extremes(v.raw.Y, v.starts, 1)), v.raw.Y
	}
	line := p.Blank([]*curve.Curve{v.Curve})
	line.Members = []chart.RunLine{{Run: v.RunName}}
	if line.Band != "" {
		series[2], series[3] = v.Low[v.offset:], v.High[v.offset:]
	}
	points := v.withGaps(f, keep, series...)
	line.X = points[0]
	line.Y = points[1]
	line.Raw = points[2]
	line.Low = points[3]
	line.High = points[4]
	return line
}

// withGaps returns x and then each series at the kept points, with a NaN at each gap.
func (v view) withGaps(f Frame, keep []int, series ...[]float64) [][]float64 {
	gaps := f.sparse(v.Gaps, 1)
	for _, gap := range gaps {
		after, _ := slices.BinarySearch(v.raw.X, gap)
		keep = append(keep, max(0, after-1), min(after, len(v.raw.X)-1))
	}
	if gaps != nil {
		slices.Sort(keep)
		keep = slices.Compact(keep)
	}
	picked := [][]float64{stats.Pick(v.raw.X, keep)}
	for _, values := range series {
		picked = append(picked, stats.Pick(values, keep))
	}
	for _, gap := range gaps {
		at, _ := slices.BinarySearch(picked[0], gap)
		for i, fill := 0, gap; i < len(picked); i, fill = i+1, math.NaN() {
			if picked[i] != nil {
				picked[i] = slices.Insert(picked[i], at, fill)
			}
		}
	}
	return picked
}

// BandName says what the band around n runs is.
func BandName(s stats.Summary, n int) string {
	switch {
	case s.Band == stats.NoBand:
		return ""
	case s.Band == stats.Deviation:
		return "±1 standard deviation"
	case s.Band == stats.Quartiles:
		return "lower to upper quartile"
	case s.Band == stats.Range, s.Center == stats.MedianCenter && n < stats.FewestForMedian:
		return "lowest to highest run"
	}
	return "95% interval of the " + CenterName(s.Center)
}

// CenterName names a centre in a sentence.
func CenterName(c stats.Center) string {
	if c == stats.IQMCenter {
		return "interquartile mean"
	}
	return string(c)
}

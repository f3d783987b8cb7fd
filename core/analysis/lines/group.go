package lines

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

// group summarises runs at common values of x. Every statistic is of all the runs' own points, interpolated;
// only the choice of x is thinned.
func (p *Pen) group(runs []*curve.Curve, f Frame) chart.Line {
	views, aligned := make([]view, len(runs)), sameX(runs)
	for i, run := range runs {
		if first := views[0]; aligned && i > 0 {
			views[i] = view{run, stats.Curve{X: first.raw.X, Y: run.Points.Y[first.offset:][:len(first.raw.X)]}, first.offset, first.starts}
		} else {
			views[i] = look(run, f)
		}
	}
	line := p.Blank(runs)
	var keep []int
	if aligned && p.Summary.Center == stats.MeanCenter && p.Summary.Band != stats.Range {
		keep = p.meanExtremes(views)
		line.X = stats.Pick(views[0].raw.X, keep)
	} else {
		line.X = grid(views, f)
	}

	// For each x, shown and raw have the values of the runs that are there.
	n, points := len(runs), len(line.X)
	shown, raw := p.shown.of(n*points), p.raw.of(n*points)
	line.Counts = make([]int, points)
	for _, v := range views {
		y, member := p.smooth(v, v.Points.Y), chart.RunLine{Run: v.RunName}
		if keep != nil {
			for i, index := range keep {
				at := i*n + line.Counts[i]
				shown[at], raw[at], line.Counts[i] = y[index], v.raw.Y[index], line.Counts[i]+1
			}
		} else {
			v.sample(y, line.X, func(i int, smoothed, logged float64) {
				at := i*n + line.Counts[i]
				shown[at], raw[at], line.Counts[i] = smoothed, logged, line.Counts[i]+1
			})
		}
		if p.Members {
			// Many faint lines need less detail each. Their extremes are kept all the same.
			own := v.withGaps(f, extremes(y, v.starts, 2+n/8), y)
			member.X, member.Y = own[0], own[1]
		}
		line.Members = append(line.Members, member)
	}

	line.Y = make([]float64, points)
	line.Low = make([]float64, points)
	line.High = make([]float64, points)
	if p.showsRaw(runs...) {
		line.Raw = make([]float64, points)
	}
	for i, count := range line.Counts {
		e := p.Summary.Of(shown[i*n : i*n+count])
		line.Y[i], line.Low[i], line.High[i] = e.Point, e.Low, e.High
		if line.Raw != nil {
			line.Raw[i] = p.Summary.Center.Of(raw[i*n : i*n+count])
		}
	}
	if line.Band == "" {
		line.Low, line.High = nil, nil
	}
	return line
}

// sameX reports whether the runs share one slice of x, and have no gaps.
func sameX(runs []*curve.Curve) bool {
	first := runs[0].Points.X
	return !slices.ContainsFunc(runs, func(r *curve.Curve) bool {
		return len(r.Points.X) != len(first) || &r.Points.X[0] != &first[0] || len(r.Gaps) > 0
	})
}

// meanExtremes thins the mean of runs that have the same x. Smoothing is linear, so their sum can be smoothed in their place.
func (p *Pen) meanExtremes(views []view) []int {
	first := views[0]
	sum := p.sum.of(len(first.Points.Y))
	copy(sum, first.Points.Y)
	for _, v := range views[1:] {
		addTo(sum, v.Points.Y)
	}
	keep := extremes(p.smooth(first, sum), first.starts, 1)
	if p.showsRaw(first.Curve) {
		keep = union(keep, extremes(sum[first.offset:first.offset+len(first.raw.X)], first.starts, 1))
	}
	return keep
}

// addTo takes four at a time, since a turn of a loop costs more than the sums in WebAssembly.
func addTo(sum, y []float64) {
	i := 0
	for ; i+4 <= len(y); i += 4 {
		s, v := (*[4]float64)(sum[i:]), (*[4]float64)(y[i:])
		s[0], s[1], s[2], s[3] = s[0]+v[0], s[1]+v[1], s[2]+v[2], s[3]+v[3]
	}
	for ; i < len(y); i++ {
		sum[i] += y[i]
	}
}

// sample interpolates the smoothed and the logged values at each x of the grid where the run is, and has no gap.
func (v view) sample(smoothed, grid []float64, each func(i int, smoothed, logged float64)) {
	x, y, gaps := v.raw.X, v.raw.Y, v.Gaps
	last, density := len(x)-1, 0.0
	after, from := 0, x[0]
	for i, at := range grid {
		if v.Worst != nil && at > v.Points.Last() {
			each(i, *v.Worst, *v.Worst)
			continue
		}
		if at < x[0] || at > x[last] {
			continue
		}
		// Guess the first point beyond from how closely the last ones lay, and walk from there.
		guess := after + int(min((at-from)*density, float64(len(x)-after)))
		for guess > after && x[guess-1] > at {
			guess--
		}
		for guess <= last && x[guess] <= at {
			guess++
		}
		if guess > after+4 && at > from {
			density = min(float64(guess-after)/(at-from), math.MaxFloat32)
		}
		after, from = guess, at
		left := after - 1
		for len(gaps) > 0 && gaps[0] <= x[left] {
			gaps = gaps[1:]
		}
		switch {
		case x[left] < at && len(gaps) > 0 && gaps[0] < x[after]:
		case left > 0 && x[left-1] == x[left] || after < last && x[after] == x[after+1]: // several points share an x
			each(i, stats.Curve{X: x, Y: smoothed}.At(at), v.raw.At(at))
		case x[left] == at:
			each(i, smoothed[left], y[left])
		default:
			share := (at - x[left]) / (x[after] - x[left])
			each(i, smoothed[left]+float64((smoothed[after]-smoothed[left])*share), y[left]+float64((y[after]-y[left])*share))
		}
	}
}

// grid returns the x at which to summarise: all of the runs' if they are few. Otherwise it has, for each pixel,
// where any run leaps furthest up and furthest down, and where runs start, end and break.
func grid(views []view, f Frame) (grid []float64) {
	for i, v := range views {
		if len(grid)+len(v.raw.X) > 8*len(f) {
			break
		}
		grid = union(grid, v.raw.X)
		if i == len(views)-1 && len(grid) <= 2*len(f) {
			return union(grid, landmarks(views, f))
		}
	}
	return union(leaps(views, len(f)-1), landmarks(views, f))
}

func leaps(views []view, pixels int) (grid []float64) {
	type leap struct{ size, x float64 }
	none := leap{math.Inf(-1), math.NaN()}
	up, down := slices.Repeat([]leap{none}, pixels), slices.Repeat([]leap{none}, pixels)
	for _, v := range views {
		y := v.raw.Y
		for pixel := range pixels {
			start, end := v.starts[pixel], v.starts[pixel+1]
			if start == end {
				continue
			}
			low, high := lowAndHigh(y[start:end])
			level := y[max(0, start-1)]/2 + y[min(end, len(y)-1)]/2
			if size := y[start+high] - level; size > up[pixel].size {
				up[pixel] = leap{size, v.raw.X[start+high]}
			}
			if size := level - y[start+low]; size > down[pixel].size {
				down[pixel] = leap{size, v.raw.X[start+low]}
			}
		}
	}
	for pixel := range pixels {
		if a, b := up[pixel].x, down[pixel].x; !math.IsNaN(a + b) {
			grid = append(grid, min(a, b), max(a, b))
		}
	}
	return grid
}

// landmarks returns the x that a line must have: its ends in the frame, and where runs start, end and break.
func landmarks(views []view, f Frame) []float64 {
	var xs []float64
	first, last := math.Inf(1), math.Inf(-1)
	for _, v := range views {
		xs = append(append(xs, v.Points.First(), v.Points.Last()), f.sparse(v.Gaps, 1)...)
		first, last = min(first, v.Points.First()), max(last, v.Points.Last())
		if v.Worst != nil {
			last = max(last, v.Gaps[len(v.Gaps)-1])
		}
	}
	ends := []float64{max(first, f[0]), min(last, f[len(f)-1])}
	if ends[0] > ends[1] {
		return nil
	}
	slices.Sort(xs)
	xs = slices.Compact(xs)
	if len(xs) > len(f) {
		xs = f.sparse(xs, 1)
	}
	return union(slices.DeleteFunc(xs, func(x float64) bool { return !f.holds(x) }), ends)
}

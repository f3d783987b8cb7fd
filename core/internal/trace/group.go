package trace

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/internal/stats"
)

// group summarises runs at common values of x. Every statistic is of all the runs' own points, interpolated;
// only the choice of x is thinned.
func (p *Pen) group(views []view, f Frame) chart.Line {
	line := chart.Line{Runs: len(views), Band: BandName(p.Summary, len(views))}
	var keep []int
	if sameX(views) && p.Summary.Center == stats.MeanCenter && p.Summary.Band != stats.Range {
		if keep = p.meanExtremes(views, func(v view) []float64 { return v.shown.Y }); p.showsRaw() {
			keep = union(keep, p.meanExtremes(views, func(v view) []float64 { return v.raw.Y }))
		}
		line.X = stats.Pick(views[0].raw.X, keep)
	} else {
		line.X = p.grid(views, f)
	}
	n := len(line.X)
	line.Y, line.Low, line.High, line.Counts = make([]float64, n), make([]float64, n), make([]float64, n), make([]int, n)
	p.across(views, line.X, keep, func(v view) stats.Curve { return v.shown }, func(i int, values []float64) {
		e := p.Summary.Of(values)
		line.Y[i], line.Low[i], line.High[i], line.Counts[i] = e.Point, e.Low, e.High, len(values)
	})
	if line.Band == "" {
		line.Low, line.High = nil, nil
	}
	if p.showsRaw() {
		line.Raw = make([]float64, n)
		p.across(views, line.X, keep, func(v view) stats.Curve { return v.raw }, func(i int, values []float64) { line.Raw[i] = p.Summary.Center.Of(values) })
	}
	return line
}

// sameX reports whether the runs share one slice of x, and have no gaps.
func sameX(views []view) bool {
	first := views[0].X
	return !slices.ContainsFunc(views, func(v view) bool { return len(v.X) != len(first) || &v.X[0] != &first[0] || len(v.Gaps) > 0 })
}

// meanExtremes thins the mean of runs that have the same x.
func (p *Pen) meanExtremes(views []view, of func(view) []float64) []int {
	sum := p.take(len(views[0].raw.X))
	copy(sum, of(views[0]))
	for _, v := range views[1:] {
		for i, y := range of(v)[:len(sum)] {
			sum[i] += y
		}
	}
	return extremes(sum, views[0].starts, 1)
}

// across calls each with the values that the runs have at each x of the grid. keep, unless it is nil, has the grid's indices in every run.
func (p *Pen) across(views []view, grid []float64, keep []int, of func(view) stats.Curve, each func(i int, values []float64)) {
	n, sampled := len(views), p.take(len(grid))
	table, counts := p.take(n*len(grid)), make([]int, len(grid))
	for _, v := range views {
		if c := of(v); keep == nil {
			c.SampleInto(sampled, grid)
			v.blankGaps(sampled, grid)
		} else {
			for i, index := range keep {
				sampled[i] = c.Y[index]
			}
		}
		for i, y := range sampled {
			if !math.IsNaN(y) {
				table[i*n+counts[i]] = y
				counts[i]++
			}
		}
	}
	for i, count := range counts {
		each(i, table[i*n:i*n+count])
	}
}

// blankGaps takes out the values that were interpolated across a gap.
func (v view) blankGaps(values, grid []float64) {
	for _, gap := range v.Gaps {
		after, exact := slices.BinarySearch(v.X, gap)
		if exact || after == 0 || after == len(v.X) {
			continue
		}
		i, _ := slices.BinarySearch(grid, math.Nextafter(v.X[after-1], math.Inf(1)))
		for ; i < len(grid) && grid[i] < v.X[after]; i++ {
			values[i] = math.NaN()
		}
	}
}

// grid returns the x at which to summarise: all of the runs' if they are few. Otherwise it has, for each pixel,
// where any run leaps furthest up and furthest down, and where runs start, end and break.
func (p *Pen) grid(views []view, f Frame) (grid []float64) {
	for i, v := range views {
		if len(grid)+len(v.raw.X) > 8*len(f) {
			break
		}
		if grid = union(grid, v.raw.X); i == len(views)-1 && len(grid) <= 2*len(f) {
			return union(grid, landmarks(views, f))
		}
	}
	if grid = leaps(views, len(f)-1, func(v view) []float64 { return v.shown.Y }); p.showsRaw() {
		grid = union(grid, leaps(views, len(f)-1, func(v view) []float64 { return v.raw.Y }))
	}
	return union(grid, landmarks(views, f))
}

func leaps(views []view, pixels int, of func(view) []float64) (grid []float64) {
	type leap struct{ size, x float64 }
	none := leap{math.Inf(-1), math.NaN()}
	up, down := slices.Repeat([]leap{none}, pixels), slices.Repeat([]leap{none}, pixels)
	for _, v := range views {
		y := of(v)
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
		xs = append(append(xs, v.First(), v.Last()), f.sparse(v.Gaps, 1)...)
		first, last = min(first, v.First()), max(last, v.Last())
	}
	ends := []float64{max(first, f[0]), min(last, f[len(f)-1])}
	if ends[0] > ends[1] {
		return nil
	}
	slices.Sort(xs)
	if xs = slices.Compact(xs); len(xs) > len(f) {
		xs = f.sparse(xs, 1)
	}
	return union(slices.DeleteFunc(xs, func(x float64) bool { return !f.holds(x) }), ends)
}

package render

import (
	"image/color"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

// Opacities.
const (
	bandOpacity  = 0.18
	faintOpacity = 0.22
	barOpacity   = 0.6
)

// grain is the width, in points, within which a curve keeps only its lowest and highest point.
const grain = 0.6

func (c *canvas) linePen(line chart.Line) pen {
	w := c.weight
	return pen{parseColor(line.Color), w, [][]float64{nil, {3 * w, 2.6 * w}, {0.1 * w, 1.9 * w}}[max(line.Dash, 0)%3]}
}

func (c *canvas) dotRadius() float64 { return c.weight/2 + c.em/6 }

// drawLines draws all bands, then all that is faint, so that no line is hidden behind another's.
func (p *panel) drawLines() {
	for _, line := range p.Lines {
		if line.Shape == chart.Stroke {
			p.drawBand(line.X, line.Low, line.High, faded(parseColor(line.Color), bandOpacity))
		}
	}
	for _, line := range p.Lines {
		faint := pen{color: faded(parseColor(line.Color), faintOpacity), width: p.weight / 2}
		p.stroke(faint, p.paths(line.X, line.Raw)...)
		for _, member := range line.Members {
			p.stroke(faint, p.paths(member.X, member.Y)...)
		}
	}
	for _, line := range p.Lines {
		style := p.linePen(line)
		switch line.Shape {
		case chart.Bars:
			p.drawBars(line)
		case chart.Dots:
			p.drawDots(line, func(int) bool { return true })
		case chart.Filled:
			p.drawBand(line.X, make([]float64, len(line.X)), line.Y, faded(style.color, barOpacity))
			p.stroke(style, p.paths(line.X, line.Y)...)
		case chart.Stroke:
			p.stroke(style, p.paths(line.X, line.Y)...)
			missing := func(i int) bool { return i < 0 || i == len(line.X) || !p.at(line.X[i], line.Y[i]).finite() }
			p.drawDots(line, func(i int) bool { return missing(i-1) && missing(i+1) })
		}
	}
	for _, line := range p.Lines {
		last := map[chart.MarkKind]point{}
		for _, mark := range line.Marks {
			// Marks that would cover each other are drawn once.
			at, before := p.at(mark.X, mark.Y), last[mark.Kind]
			if p.plot.holds(at) && max(math.Abs(at.x-before.x), math.Abs(at.y-before.y)) > p.em/4 {
				p.mark(mark.Kind, at, parseColor(line.Color))
				last[mark.Kind] = at
			}
		}
	}
}

func (p point) finite() bool { return stats.Finite(p.x) && stats.Finite(p.y) }

// stretches returns the ranges of indices below n that are all present.
func stretches(n int, present func(int) bool) (all [][2]int) {
	for start := 0; start < n; start++ {
		end := start
		for end < n && present(end) {
			end++
		}
		if end > start {
			all = append(all, [2]int{start, end})
		}
		start = end
	}
	return all
}

// paths returns a curve as it lies in the plot, split at its gaps.
func (p *panel) paths(x, y []float64) (all [][]point) {
	points := make([]point, len(y))
	for i := range y {
		points[i] = p.at(x[i], y[i])
	}
	for _, s := range stretches(len(y), func(i int) bool { return points[i].finite() }) {
		all = append(all, points[s[0]:s[1]])
	}
	all = p.plot.clipPaths(all)
	for i := range all {
		all[i] = thinned(all[i])
	}
	return all
}

// thinned keeps every spike, and drops what no printer would show.
func thinned(path []point) []point {
	path = snapped(path)
	x, y := make([]float64, len(path)), make([]float64, len(path))
	for i, p := range path {
		x[i], y[i] = p.x, p.y
	}
	if !slices.IsSorted(x) {
		return path
	}
	return stats.Pick(path, stats.Thin(x, y, 4+int(min(2*(x[len(x)-1]-x[0])/grain, 1e6)+1e-6)))
}

func (p *panel) drawBand(x, low, high []float64, paint color.NRGBA) {
	bottom := func(i int) point {
		if p.Y.Log && low[i] <= 0 {
			return point{p.at(x[i], 1).x, p.plot.bottom}
		}
		return p.at(x[i], low[i])
	}
	for _, s := range stretches(len(low), func(i int) bool { return bottom(i).finite() && p.at(x[i], high[i]).finite() }) {
		var above, below []point
		for i := s[0]; i < s[1]; i++ {
			above = append(above, p.at(x[i], high[i]))
			below = append(below, bottom(i))
		}
		below = thinned(below)
		slices.Reverse(below)
		p.fill(paint, p.plot.clipOutline(append(thinned(above), below...)))
	}
}

// drawDots draws the chosen points by themselves, each on its interval if it has one.
func (p *panel) drawDots(line chart.Line, chosen func(i int) bool) {
	var centres []point
	var whiskers [][]point
	for i := range line.X {
		if at := p.at(line.X[i], line.Y[i]); p.plot.holds(at) && chosen(i) {
			centres = append(centres, at)
			if line.Low != nil {
				whiskers = append(whiskers, p.paths([]float64{line.X[i], line.X[i]}, []float64{line.Low[i], line.High[i]})...)
			}
		}
	}
	p.stroke(pen{color: faded(parseColor(line.Color), barOpacity), width: p.weight}, whiskers...)
	p.dots(parseColor(line.Color), p.dotRadius(), centres...)
}

// drawBars draws each interval as a bar, with a stroke across it at the estimate.
func (p *panel) drawBars(line chart.Line) {
	half := min(0.45*p.em, 0.35*p.plot.height()/(p.y.high-p.y.low))
	for i := range line.X {
		at := p.at(line.X[i], line.Y[i])
		bar := box{math.NaN(), at.y - half, math.NaN(), at.y + half}
		if line.Low != nil {
			bar.left, bar.right = p.at(line.Low[i], 0).x, p.at(line.High[i], 0).x
		}
		switch {
		case stats.Finite(bar.width()) && at.finite():
			p.fill(faded(parseColor(line.Color), barOpacity), p.plot.clipOutline(bar.corners()))
			p.stroke(pen{color: p.ink, width: p.weight}, p.plot.clipPaths([][]point{{{at.x, bar.top}, {at.x, bar.bottom}}})...)
		case p.plot.holds(at):
			p.dots(parseColor(line.Color), p.dotRadius(), at)
		}
	}
}

// mark draws the sign of a kind of mark.
func (c *canvas) mark(kind chart.MarkKind, at point, paint color.NRGBA) {
	r, x, y := c.em/4, at.x, at.y
	thin := pen{color: paint, width: 1.5 * c.hair}
	switch kind {
	case chart.Gap:
		c.stroke(thin, []point{{x - r, y - r}, {x + r, y + r}}, []point{{x - r, y + r}, {x + r, y - r}})
	case chart.Diverged:
		r *= 1.4
		c.stroke(pen{color: paint, width: 3 * c.hair}, []point{{x - r, y - r}, {x + r, y + r}}, []point{{x - r, y + r}, {x + r, y - r}})
	case chart.Restart:
		diamond := []point{{x, y - r}, {x + r, y}, {x, y + r}, {x - r, y}, {x, y - r}}
		c.fill(c.paper, diamond)
		c.stroke(thin, diamond)
	case chart.Drop:
		c.stroke(thin, []point{{x, y - 1.3*r}, {x, y + 1.3*r}})
	case chart.Above:
		c.fill(paint, []point{{x, y - r}, {x + r, y + r}, {x - r, y + r}})
	case chart.Below:
		c.fill(paint, []point{{x, y + r}, {x + r, y - r}, {x - r, y - r}})
	}
}

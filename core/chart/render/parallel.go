package render

import (
	"math"

	"github.com/rollscope/rollscope/core/chart"
)

// drawParallel draws parallel coordinates: the lines, and over them an upright axis with its ticks for each category.
func (p *panel) drawParallel() {
	weight := p.weight * max(0.35, min(1, 6/math.Sqrt(float64(len(p.Lines)))))
	for _, line := range p.Lines {
		opacity := 0.8
		if line.Faint {
			opacity = faintOpacity
		}
		p.stroke(pen{color: faded(parseColor(line.Color), opacity), width: weight}, p.paths(line.X, line.Y)...)
	}
	room := 0.8 * p.plot.width() / float64(len(p.Parallel))
	for i, axis := range p.Parallel {
		x := p.across(p.x.share(float64(i)))
		marks := [][]point{{{x, p.plot.top}, {x, p.plot.bottom}}}
		for _, t := range p.parallelTicks(axis) {
			y := p.up(t.share)
			marks = append(marks, []point{{x - p.tickLength()/2, y}, {x, y}})
			for _, label := range p.font.wrap(t.label, p.small, room, 1) {
				right := x - p.tickLength()
				p.fill(faded(p.paper, 0.8), box{right - p.font.width(label, p.small), y - p.small/2, right, y + p.small/2}.corners())
				p.write(text{color: p.ink, size: p.small, content: label, at: point{right, y + middle*p.small}, anchor: 1})
			}
		}
		p.stroke(pen{color: p.ink, width: p.hair}, marks...)
	}
}

func (p *panel) parallelTicks(axis chart.ParallelAxis) (ticks []tick) {
	if n := len(axis.Categories); n > 0 {
		for i := 0; i < n; i += int(math.Ceil(float64(n) * lineHeight * p.small / p.plot.height())) {
			ticks = append(ticks, tick{axis.Share(float64(i)), axis.Categories[i]})
		}
		return ticks
	}
	s := newScale(axis.Axis)
	s.whole = false
	s.settle(0)
	return s.ticks(p.plot.height(), func(string) float64 { return max(1.9*p.small, p.plot.height()/8) })
}

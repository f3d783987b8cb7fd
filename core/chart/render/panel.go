package render

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/chart"
)

// A panel is a figure with its axes. It is set in the order setY, setX, draw, as each needs a length from the one before.
type panel struct {
	*canvas
	chart.Figure
	x, y                  scale
	xTicks, yTicks        []tick
	xNames, yNames        [][]string // the lines of each category that is written
	title, xTitle, yTitle []string
	xLabels               float64 // the height of the x axis's ticks and their labels
	plot                  box
}

func (p *panel) tickLength() float64 { return 0.3 * p.em }

// labelOffset is how far from its axis a tick's label begins.
func (p *panel) labelOffset() float64 { return 0.55 * p.em }

// suitedHeight is that of the plot, in a panel of the given width whose categories may take namesWidth.
func (p *panel) suitedHeight(width, namesWidth float64) float64 {
	if n := len(p.Y.Categories); n > 0 {
		lines := 1
		for _, name := range p.Y.Categories {
			lines = max(lines, len(p.font.wrap(name, p.small, namesWidth, 3)))
		}
		return (float64(n) + 0.2) * (0.4*p.em + float64(lines)*lineHeight*p.small)
	}
	return max(4*p.em, min(0.64*(width-3*p.em), 0.3*width+9*p.em))
}

// setY prepares the y axis, and returns the width that it needs beside the plot. Categories take up to namesWidth, if they are named.
func (p *panel) setY(height, namesWidth float64, named bool) (gutter float64) {
	if p.Parallel != nil {
		return 0
	}
	if n := len(p.Y.Categories); n == 0 {
		p.yTicks = p.y.ticks(height, func(string) float64 { return max(1.9*p.small, height/8) })
		for _, t := range p.yTicks {
			gutter = max(gutter, p.labelOffset()+p.font.width(t.label, p.small))
		}
	} else if named {
		slot := height / (p.y.high - p.y.low)
		p.yNames = p.names(p.Y.Categories, slot/p.small, namesWidth, min(3, max(1, int(slot/(lineHeight*p.small)))))
		gutter = p.tickLength() + p.font.widest(slices.Concat(p.yNames...), p.small)
	}
	p.yTitle = p.font.wrap(p.YLabel, p.em, height+p.em, 3)
	if p.yTitle != nil {
		gutter += heightOf(p.yTitle, p.em) + 0.4*p.em
	}
	return gutter
}

// names wraps the categories' names. Where each has less than the room it needs, only every so many is written.
func (p *panel) names(categories []string, room, width float64, lines int) [][]string {
	all := make([][]string, len(categories))
	for i := 0; i < len(all); i += int(math.Ceil(1 / room)) {
		all[i] = p.font.wrap(categories[i], p.small, width, lines)
	}
	return all
}

func (p *panel) ticksAcross(width float64) []tick {
	if p.X.Categories != nil {
		return nil
	}
	return p.x.ticks(width, func(label string) float64 { return max(p.font.width(label, p.small)+p.small, 2.4*p.small, width/9) })
}

func (p *panel) overhang(width float64) (most float64) {
	for _, t := range p.ticksAcross(width) {
		most = max(most, p.font.width(t.label, p.small)/2-(1-t.share)*width)
	}
	return most
}

// setX prepares the titles and the x axis, and returns the heights that they need above and below the plot.
func (p *panel) setX(width float64) (above, below float64) {
	p.xTicks, p.xLabels = p.ticksAcross(width), p.tickLength()+lineHeight*p.small+p.small/8
	if len(p.X.Categories) > 0 {
		slot, least := width/(p.x.high-p.x.low), 2.5*p.small
		p.xNames = p.names(p.X.Categories, slot/least, max(slot, least)-p.small/3, 3)
		for _, lines := range p.xNames {
			p.xLabels = max(p.xLabels, p.tickLength()+heightOf(lines, p.small))
		}
	}
	p.title, p.xTitle = p.font.wrap(p.Title, p.em, width, 3), p.font.wrap(p.XLabel, p.em, width, 3)
	if p.title != nil {
		above = heightOf(p.title, p.em) + p.em/4
	}
	return above, p.xLabels + heightOf(p.xTitle, p.em)
}

func (p *panel) across(share float64) float64 { return p.plot.left + share*p.plot.width() }

// up runs from the bottom, but categories read from the top.
func (p *panel) up(share float64) float64 {
	if p.Y.Categories != nil {
		share = 1 - share
	}
	return p.plot.bottom - share*p.plot.height()
}

func (p *panel) at(x, y float64) point { return point{p.across(p.x.share(x)), p.up(p.y.share(y))} }

// draw draws the panel around its plot. left is where its gutter begins.
func (p *panel) draw(left float64) {
	b := p.plot
	var lattice, axes [][]point
	var labels []text
	for _, t := range p.xTicks {
		x, length := p.across(t.share), p.tickLength()/2
		if t.label != "" {
			lattice = append(lattice, []point{{x, b.top}, {x, b.bottom}})
			length = p.tickLength()
			at := point{x, b.bottom + length + (baseline+0.125)*p.small}
			labels = append(labels, text{content: t.label, at: at, anchor: 0.5})
		}
		axes = append(axes, []point{{x, b.bottom}, {x, b.bottom + length}})
	}
	for _, t := range p.yTicks {
		y, length := p.up(t.share), p.tickLength()/2
		if t.label != "" {
			lattice = append(lattice, []point{{b.left, y}, {b.right, y}})
			length = p.tickLength()
			labels = append(labels, text{content: t.label, at: point{b.left - p.labelOffset(), y + middle*p.small}, anchor: 1})
		}
		axes = append(axes, []point{{b.left - length, y}, {b.left, y}})
	}
	for i, lines := range p.yNames {
		for j, line := range lines {
			y := p.up(p.y.share(float64(i))) + p.small*(middle+lineHeight*(float64(j)-float64(len(lines)-1)/2))
			labels = append(labels, text{content: line, at: point{b.left - p.tickLength(), y}, anchor: 1})
		}
	}
	axes = append(axes, []point{{b.left, b.bottom}, {b.right, b.bottom}})
	if p.Y.Categories == nil {
		axes = append(axes, []point{{b.left, b.top}, {b.left, b.bottom}})
	}

	if p.Parallel != nil {
		p.drawParallel()
	} else {
		p.stroke(pen{color: p.grid, width: p.hair}, lattice...)
		p.stroke(pen{color: p.muted, width: p.hair}, axes...)
		p.drawLines()
		p.drawRules()
	}
	for _, label := range labels {
		label.color, label.size = p.ink, p.small
		p.write(label)
	}
	for i, lines := range p.xNames {
		p.paragraph(lines, p.small, point{p.across(p.x.share(float64(i))), b.bottom + p.tickLength()}, false)
	}
	centre := point{(b.left + b.right) / 2, (b.top + b.bottom) / 2}
	p.paragraph(p.title, p.em, point{centre.x, b.top - p.em/4 - heightOf(p.title, p.em)}, false)
	p.paragraph(p.xTitle, p.em, point{centre.x, b.bottom + p.xLabels}, false)
	p.paragraph(p.yTitle, p.em, point{left, centre.y}, true)
}

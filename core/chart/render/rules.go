package render

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/chart"
)

// labelStops is at how many places along its line a label is tried, on each side.
const labelStops = 12

// drawRules draws the reference lines. Each label takes the first place beside its line that is inside the plot and clear of
// curves and other labels. One that finds none goes below the figure.
func (p *panel) drawRules() {
	var taken []box
	b := p.plot
	for _, rule := range p.Rules {
		switch at := p.at(rule.At, rule.At); {
		case rule.Vertical && p.x.shows(rule.At):
			p.stroke(p.rulePen(), []point{{at.x, b.top}, {at.x, b.bottom}})
		case !rule.Vertical && p.y.shows(rule.At):
			p.stroke(p.rulePen(), []point{{b.left, at.y}, {b.right, at.y}})
		default:
			continue
		}
		label := p.font.wrap(rule.Label, p.small, b.width()-p.small, 1)
		if label == nil {
			continue
		}
		curves, places := p.curves(), p.placesBeside(rule, p.font.widest(label, p.small))
		free := slices.IndexFunc(places, func(place box) bool {
			return b.holds(point{place.left, place.top}) && b.holds(point{place.right, place.bottom}) &&
				!slices.ContainsFunc(taken, place.overlaps) && len(place.clipPaths(curves)) == 0
		})
		if free < 0 {
			if note := fmt.Sprintf("%s (%s)", rule.Label, labelsOf([]float64{rule.At}, false)[0]); !slices.Contains(p.displaced, note) {
				p.displaced = append(p.displaced, note)
			}
			continue
		}
		taken = append(taken, places[free])
		p.write(text{color: p.ink, size: p.small, content: label[0], at: point{places[free].left, places[free].top + baseline*p.small}})
	}
}

// placesBeside lists where a label of some width could lie along a reference line, from its start.
func (p *panel) placesBeside(rule chart.Rule, width float64) (places []box) {
	b, at, inset, height := p.plot, p.at(rule.At, rule.At), p.small/3, lineHeight*p.small
	add := func(left, top float64) { places = append(places, box{left, top, left + width, top + height}) }
	for stop := range labelStops {
		share := float64(stop) / (labelStops - 1)
		if rule.Vertical {
			top := b.bottom - inset - height - share*(b.height()-inset-height)
			add(at.x+inset, top)
			add(at.x-inset-width, top)
		} else {
			left := b.left + inset + share*(b.width()-2*inset-width)
			add(left, at.y-height)
			add(left, at.y+p.hair)
		}
	}
	return places
}

// curves returns the paths of every line of the panel, and of the runs behind them.
func (p *panel) curves() (paths [][]point) {
	for _, line := range p.Lines {
		paths = slices.Concat(paths, p.paths(line.X, line.Y), p.paths(line.X, line.Raw))
		for _, member := range line.Members {
			paths = append(paths, p.paths(member.X, member.Y)...)
		}
	}
	return paths
}

// displacedEntries names the reference lines whose labels found no room.
func (c *canvas) displacedEntries() (entries []entry) {
	for _, note := range c.displaced {
		entries = append(entries, entry{note, func(b box) {
			c.stroke(c.rulePen(), []point{{b.left, (b.top + b.bottom) / 2}, {b.right, (b.top + b.bottom) / 2}})
		}})
	}
	return entries
}

func (c *canvas) rulePen() pen {
	return pen{c.muted, 1.3 * c.hair, []float64{0.3 * c.em, 0.3 * c.em}}
}

package render

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/chart"
)

// A point is so many points right of and below the top left corner.
type point struct{ x, y float64 }

type box struct{ left, top, right, bottom float64 }

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.bottom - b.top }

func (b box) corners() []point {
	return []point{{b.left, b.top}, {b.right, b.top}, {b.right, b.bottom}, {b.left, b.bottom}}
}

func (b box) holds(p point) bool {
	const slack = 0.01
	return p.x >= b.left-slack && p.x <= b.right+slack && p.y >= b.top-slack && p.y <= b.bottom+slack
}

func (b box) overlaps(o box) bool {
	return b.left < o.right && o.left < b.right && b.top < o.bottom && o.top < b.bottom
}

// A pen draws with round ends and joins.
type pen struct {
	color  color.NRGBA
	width  float64
	dashes []float64
}

// The shapes, which are all that a format has to write.
type (
	stroke struct {
		pen
		paths [][]point
	}
	fill struct {
		color   color.NRGBA
		outline []point
	}
	dots struct {
		color   color.NRGBA
		radius  float64
		centres []point
	}
	text struct {
		color   color.NRGBA
		size    float64
		content string
		at      point   // on the baseline
		anchor  float64 // the share of the text that comes before at: 0, ½ or 1
		upward  bool
	}
)

type theme struct{ paper, ink, muted, grid color.NRGBA }

var (
	light = theme{parseColor("#FFFFFF"), parseColor("#1A1A1A"), parseColor("#595959"), parseColor("#E8E8E8")}
	dark  = theme{parseColor("#121212"), parseColor("#E7E9EC"), parseColor("#A1A8B3"), parseColor("#2E3034")}
)

// parseColor reads #RRGGBB. Any other text is black.
func parseColor(hex string) color.NRGBA {
	c := color.NRGBA{A: 255}
	_, _ = fmt.Sscanf(hex, "#%02x%02x%02x", &c.R, &c.G, &c.B)
	return c
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(math.Round(255 * opacity))
	return c
}

// A canvas collects the shapes of one figure, from the back to the front.
type canvas struct {
	theme
	font          *typeface
	width, height float64
	em, small     float64 // the sizes of titles, and of ticks and notes
	weight, hair  float64 // the widths of curves, and of axes
	shapes        []any
	displaced     []string // the labels of reference lines that found no room
	warnings      []string
}

func newCanvas(layout chart.Layout, format Format) *canvas {
	c := &canvas{
		theme: light, font: newTypeface(layout.Serif, format == SVG),
		width: snap(inch * cmp.Or(layout.Width, 5.5)), em: cmp.Or(layout.FontSize, 8), weight: cmp.Or(layout.LineWeight, 1),
	}
	if layout.Dark {
		c.theme = dark
	}
	c.small, c.hair = c.em*7/8, c.em/16
	return c
}

// snap rounds to a hundredth. Lengths often lie exactly halfway, where the last bit would decide, so the threshold is moved off that.
func snap(v float64) float64 { return math.Floor(v*100+0.50031) / 100 }

func snapped(points []point) []point {
	all := make([]point, len(points))
	for i, p := range points {
		all[i] = point{snap(p.x), snap(p.y)}
	}
	return slices.Compact(all)
}

func (c *canvas) stroke(p pen, paths ...[]point) {
	s := stroke{pen: pen{color: p.color, width: snap(p.width)}}
	for _, length := range p.dashes {
		s.dashes = append(s.dashes, snap(length))
	}
	for _, path := range paths {
		path = snapped(path)
		if len(path) > 1 {
			s.paths = append(s.paths, path)
		}
	}
	if s.paths != nil {
		c.shapes = append(c.shapes, s)
	}
}

func (c *canvas) fill(paint color.NRGBA, outline []point) {
	outline = snapped(outline)
	if len(outline) > 2 {
		c.shapes = append(c.shapes, fill{paint, outline})
	}
}

func (c *canvas) dots(paint color.NRGBA, radius float64, centres ...point) {
	if len(centres) > 0 {
		c.shapes = append(c.shapes, dots{paint, snap(radius), snapped(centres)})
	}
}

// write adds a text whose content has been through [typeface.spell]. One that would leave the page is moved onto it.
func (c *canvas) write(t text) {
	t.size = snap(t.size)
	if width := c.font.width(t.content, t.size); !t.upward {
		t.at.x = max(t.anchor*width, min(t.at.x, c.width-(1-t.anchor)*width))
	}
	t.at = (point{snap(t.at.x), snap(t.at.y)})
	if t.content != "" {
		c.shapes = append(c.shapes, t)
	}
}

// Lines of text are set in boxes of lineHeight times their size, with the baseline so far down.
const (
	lineHeight = 1.2
	baseline   = 0.92
	middle     = 0.35 // how far the middle of a digit lies above the baseline
)

// paragraph sets centred lines. at is the middle of the edge at which the first line lies: the top, or if upward the left.
func (c *canvas) paragraph(lines []string, size float64, at point, upward bool) {
	for i, line := range lines {
		t := text{color: c.ink, size: size, content: line, at: at, anchor: 0.5, upward: upward}
		if down := size * (baseline + lineHeight*float64(i)); upward {
			t.at.x += down
		} else {
			t.at.y += down
		}
		c.write(t)
	}
}

func heightOf(lines []string, size float64) float64 { return float64(len(lines)) * lineHeight * size }

func (c *canvas) warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

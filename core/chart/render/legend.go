package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/chart"
)

const (
	maxLegend = 40
	rowGap    = 0.2 // of the font size
)

// An entry of the legend draws its sign in a box, and has its text beside that.
type entry struct {
	label string
	sign  func(box)
}

var markNames = map[chart.MarkKind]string{
	chart.Gap: "value not finite", chart.Diverged: "a run diverges", chart.Restart: "restart",
	chart.Drop: "a run ends", chart.Above: "above the axis", chart.Below: "below the axis",
}

// A legend serves all panels.
type legend struct {
	*canvas
	place        string
	lines, notes []entry
}

func (c *canvas) newLegend(figures []chart.Figure, layout chart.Layout) legend {
	l := legend{canvas: c, place: layout.Legend}
	if l.place == "none" {
		return l
	}
	l.lines, l.notes = c.lineEntries(figures, !layout.NoLegendN), c.noteEntries(figures)
	if len(l.lines) > maxLegend {
		c.warn("The legend names %d of %d lines. Group or filter the runs.", maxLegend-1, len(l.lines))
		l.lines = append(l.lines[:maxLegend-1], entry{fmt.Sprintf("and %d more", len(l.lines)-maxLegend+1), func(box) {}})
	}
	return l
}

func (l legend) all() []entry { return slices.Concat(l.lines, l.notes) }

// reserve returns what the legend leaves of an area for the panels. It draws one that goes above them.
func (l legend) reserve(area box) box {
	switch {
	case len(l.all()) == 0:
	case l.place == "above":
		area.top = l.drawAcross(area) + l.em/4
	case l.place == "right":
		area.right -= l.columnWidth(0.4*area.width()) + l.em
	}
	return area
}

// draw draws the legend once the panels are drawn. The area begins below them, and it returns where the figure then ends.
func (l legend) draw(area, panels box, g *panelLayout) float64 {
	first := g.panels[0].plot
	switch {
	case len(l.all()) == 0, l.place == "above":
		return area.top
	case l.place == "right":
		return max(area.top, l.entries(l.all(), box{panels.right + l.em, first.top, area.right, 0}))
	case strings.Contains(l.place, "-") && l.drawInCorner(first), l.place == "" && l.drawInSpare(g.spare):
		return area.top
	}
	area.top += l.em / 2
	return l.drawAcross(area)
}

// columnWidth is that of the widest entry, up to a limit.
func (l legend) columnWidth(limit float64) (width float64) {
	for _, e := range l.all() {
		width = max(width, l.entryWidth(e))
	}
	return min(width+0.02, limit)
}

// heightIn is what the entries take at some width.
func (l legend) heightIn(width float64) float64 {
	drawn := len(l.shapes)
	height := l.entries(l.all(), box{right: width})
	l.shapes = l.shapes[:drawn]
	return height
}

// drawAcross draws the legend at the top of an area, and returns where it ends.
func (l legend) drawAcross(area box) float64 {
	if widths, _ := l.columnsOf(l.all(), area.width()); len(widths) == len(l.all()) {
		return l.entries(l.all(), area)
	}
	area.top = l.entries(l.lines, area)
	return l.entries(l.notes, area)
}

// drawInSpare reports whether the legend fits the room that the panels left, and is drawn there.
func (l legend) drawInSpare(spare box) bool {
	if slices.ContainsFunc(l.all(), func(e entry) bool { return l.entryWidth(e) > spare.width() }) {
		return false
	}
	room := spare.height() - l.heightIn(spare.width())
	if room >= 0 {
		spare.top += room / 2
		l.entries(l.all(), spare)
	}
	return room >= 0
}

// drawInCorner reports whether the legend fits a plot, and is drawn there.
func (l legend) drawInCorner(plot box) bool {
	inset := l.em / 2
	width := l.columnWidth(math.Inf(1))
	height := l.heightIn(width)
	if width > plot.width()-2*inset || height > plot.height()-2*inset {
		l.warn("The legend does not fit in the panel, so it is below.")
		return false
	}
	left, top := plot.left+inset, plot.top+inset
	if strings.HasSuffix(l.place, "right") {
		left = plot.right - inset - width
	}
	if strings.HasPrefix(l.place, "bottom") {
		top = plot.bottom - inset - height
	}
	l.fill(faded(l.paper, 0.85), box{left - inset/2, top - inset/2, left + width + inset/2, top + height}.corners())
	l.entries(l.all(), box{left, top, left + width, 0})
	return true
}

// lineEntries names each line once, with the range of its number of runs across the panels if it is counted.
func (c *canvas) lineEntries(figures []chart.Figure, counted bool) []entry {
	type key struct {
		name, color string
		dash        int
	}
	var lines []chart.Line
	runs := map[key][]int{}
	for _, f := range figures {
		for _, line := range f.Lines {
			if line.Name == "" || f.Parallel != nil || line.Shape == chart.Bars && f.Y.Categories != nil { // the axis names those
				continue
			}
			k := key{line.Name, line.Color, line.Dash}
			if runs[k] == nil {
				lines = append(lines, line)
			}
			runs[k] = append(runs[k], line.Runs)
		}
	}
	entries := make([]entry, len(lines))
	for i, line := range lines {
		label, counts := line.Name, runs[key{line.Name, line.Color, line.Dash}]
		if least, most := slices.Min(counts), slices.Max(counts); counted && least < most {
			label += fmt.Sprintf(" (n = %d–%d)", max(least, 1), most)
		} else if counted && most > 0 {
			label += fmt.Sprintf(" (n = %d)", most)
		}
		entries[i] = entry{label, func(b box) {
			style, y := c.linePen(line), (b.top+b.bottom)/2
			switch line.Shape {
			case chart.Stroke:
				c.stroke(style, []point{{b.left, y}, {b.right, y}})
			case chart.Dots:
				c.dots(style.color, c.dotRadius(), point{(b.left + b.right) / 2, y})
			case chart.Filled, chart.Bars:
				c.fill(faded(style.color, barOpacity), b.corners())
			}
		}}
	}
	return entries
}

// noteEntries says what the bands and the marks are.
func (c *canvas) noteEntries(figures []chart.Figure) (entries []entry) {
	add := func(label string, sign func(box)) {
		if label != "" && !slices.ContainsFunc(entries, func(e entry) bool { return e.label == label }) {
			entries = append(entries, entry{label, sign})
		}
	}
	var lines []chart.Line
	for _, f := range figures {
		lines = append(lines, f.Lines...)
	}
	for _, line := range lines {
		add(line.Band, func(b box) { c.fill(faded(c.muted, 0.3), b.corners()) })
	}
	for _, line := range lines {
		for _, mark := range line.Marks {
			add(markNames[mark.Kind], func(b box) { c.mark(mark.Kind, point{b.right - c.em/3, (b.top + b.bottom) / 2}, c.muted) })
		}
	}
	return entries
}

func (c *canvas) signWidth() float64 { return max(1.6*c.em, 8.6*c.weight) }
func (c *canvas) indent() float64    { return c.signWidth() + c.em/2 }
func (c *canvas) spacing() float64   { return 1.2 * c.em }

func (c *canvas) entryWidth(e entry) float64 {
	return c.indent() + c.font.width(c.font.spell(e.label), c.small)
}

// columnsOf returns the widths of the columns of the table with the fewest rows that fits the room, and its whole width.
func (c *canvas) columnsOf(entries []entry, room float64) (widths []float64, total float64) {
	for rows := 1; rows <= len(entries); rows++ {
		widths, total = make([]float64, (len(entries)+rows-1)/rows), -c.spacing()
		for i, e := range entries {
			widths[i%len(widths)] = max(widths[i%len(widths)], min(c.entryWidth(e), room))
		}
		for _, width := range widths {
			total += width + c.spacing()
		}
		if total <= room {
			break
		}
	}
	return widths, total
}

// entries sets a centred table at the top of the area, and returns where it ends.
func (c *canvas) entries(entries []entry, area box) float64 {
	widths, total := c.columnsOf(entries, area.width())
	y := area.top
	for row := range slices.Chunk(entries, max(1, len(widths))) {
		x, height := area.left+(area.width()-total)/2, lineHeight*c.small
		for i, e := range row {
			centre := y + (baseline-middle)*c.small
			e.sign(box{x, centre - 0.4*c.small, x + c.signWidth(), centre + 0.4*c.small})
			lines := c.font.wrap(e.label, c.small, area.width()-c.indent(), 3)
			for j, line := range lines {
				c.write(text{color: c.ink, size: c.small, content: line, at: point{x + c.indent(), y + c.small*(baseline+lineHeight*float64(j))}})
			}
			x, height = x+widths[i]+c.spacing(), max(height, heightOf(lines, c.small))
		}
		y += height + rowGap*c.small
	}
	return y
}

package render

import (
	"fmt"
	"slices"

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

// legend draws one legend for all panels: in the grid's spare room if it fits, or else at the top of the area.
// It returns where the figure then ends.
func (c *canvas) legend(figures []chart.Figure, spare, area box) float64 {
	lines := c.lineEntries(figures)
	if len(lines) > maxLegend {
		c.warn("The legend names %d of %d lines. Group or filter the runs.", maxLegend-1, len(lines))
		lines = append(lines[:maxLegend-1], entry{fmt.Sprintf("and %d more", len(lines)-maxLegend+1), func(box) {}})
	}
	notes := c.noteEntries(figures)
	all := slices.Concat(lines, notes)
	if len(all) == 0 {
		return area.top
	}
	widths, _ := c.columnsOf(all, spare.width())
	height := float64((len(all)+len(widths)-1)/len(widths)) * (lineHeight + rowGap) * c.small
	if height <= spare.height() && !slices.ContainsFunc(all, func(e entry) bool { return c.entryWidth(e) > spare.width() }) {
		spare.top += (spare.height() - height) / 2
		c.entries(all, spare)
		return area.top
	}
	area.top += c.em / 2
	if widths, _ := c.columnsOf(all, area.width()); len(widths) == len(all) {
		return c.entries(all, area)
	}
	area.top = c.entries(lines, area)
	return c.entries(notes, area)
}

// lineEntries names each line once, with the range of its number of runs across the panels.
func (c *canvas) lineEntries(figures []chart.Figure) []entry {
	type key struct {
		name, color string
		dash        int
	}
	var lines []chart.Line
	runs := map[key][]int{}
	for _, f := range figures {
		for _, line := range f.Lines {
			if line.Name == "" || line.Shape == chart.Bars && f.Y.Categories != nil { // the axis names those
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
		if least, most := slices.Min(counts), slices.Max(counts); least < most {
			label += fmt.Sprintf(" (n = %d–%d)", max(least, 1), most)
		} else if most > 0 {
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

package render

import (
	"cmp"
	"slices"

	"github.com/rollscope/rollscope/core/chart"
)

const maxPanels = 120

// A panelLayout places panels in rows. Their plots have one width, and what all panels share is written once.
type panelLayout struct {
	*canvas
	panels         []*panel
	columns        int
	xTitle, yTitle string // shared
	sameCategories bool
	spare          box // what a short last row leaves empty
}

// drawGrid draws all of a figure, and sets the canvas's height.
func (c *canvas) drawGrid(grid chart.Grid, layout chart.Layout) {
	figures := grid.Figures
	if len(figures) > maxPanels {
		c.warn("Only the first %d of %d panels are drawn. Hide some, or filter the runs.", maxPanels, len(figures))
		figures = figures[:maxPanels]
	}
	margin := c.em / 4
	area := box{margin, margin, c.width - margin, margin}
	if layout.Heading && grid.Title != "" {
		heading := c.font.wrap(grid.Title, 1.2*c.em, area.width(), 3)
		c.paragraph(heading, 1.2*c.em, point{c.width / 2, area.top}, false)
		area.top += heightOf(heading, 1.2*c.em) + c.em/2
	}
	l := c.newLegend(figures, layout)
	if len(figures) > 0 {
		g := newPanelLayout(c, figures, grid.Columns)
		panels := l.reserve(area)
		area.top = g.draw(panels, layout.Height*inch)
		area.top = l.draw(area, panels, g)
	}
	if notes := c.displacedEntries(); notes != nil {
		area.top = c.entries(notes, box{area.left, area.top + c.em/4, area.right, 0})
	}
	c.height = snap(area.top + margin)
}

func newPanelLayout(c *canvas, figures []chart.Figure, columns int) *panelLayout {
	first := figures[0]
	all := func(same func(chart.Figure) bool) bool {
		return !slices.ContainsFunc(figures, func(f chart.Figure) bool { return !same(f) })
	}
	g := &panelLayout{canvas: c}
	g.sameCategories = first.Y.Categories != nil && all(func(f chart.Figure) bool { return slices.Equal(f.Y.Categories, first.Y.Categories) })
	if all(func(f chart.Figure) bool { return f.XLabel == first.XLabel }) {
		g.xTitle = first.XLabel
	}
	if all(func(f chart.Figure) bool { return f.YLabel == first.YLabel }) {
		g.yTitle = first.YLabel
	}
	g.columns = min(cmp.Or(max(columns, 0), g.suitedColumns(len(figures))), len(figures))
	if most := max(1, int(c.width/(6*c.em))); g.columns > most {
		c.warn("This width and font size leave room for %d of the %d columns.", most, g.columns)
		g.columns = most
	}
	for _, f := range figures {
		if g.xTitle != "" {
			f.XLabel = ""
		}
		if g.yTitle != "" {
			f.YLabel = ""
		}
		p := &panel{canvas: c, Figure: f}
		p.x, p.y = scalesOf(f)
		g.panels = append(g.panels, p)
	}
	return g
}

// suitedColumns takes as few rows as the width allows, and evens them out.
func (g *panelLayout) suitedColumns(panels int) int {
	narrowest := 13.5 * g.em
	if g.sameCategories || panels > 9 {
		narrowest = 11 * g.em
	}
	most := max(1, int(g.width/narrowest))
	rows := (panels + most - 1) / most
	return (panels + rows - 1) / rows
}

// draw fills the area from its top, and returns where it ends. A height of 0 follows from the width.
func (g *panelLayout) draw(area box, height float64) float64 {
	cell := area.width() / float64(g.columns)
	names := 0.4 * cell
	if g.sameCategories && g.columns > 1 {
		names = 0.3 * area.width()
	}
	rows := slices.Collect(slices.Chunk(g.panels, g.columns))
	heights, total := make([]float64, len(rows)), 0.0
	for i, row := range rows {
		for _, p := range row {
			heights[i] = max(heights[i], cmp.Or(height, p.suitedHeight(cell, names)))
		}
		total += heights[i]
	}
	yTitle := g.font.wrap(g.yTitle, g.em, total+2*g.em, 3)
	plots := area
	if yTitle != nil {
		plots.left += heightOf(yTitle, g.em) + 0.4*g.em
	}

	// Each column has a gutter for the widest of its y axes.
	gutters, gap := make([]float64, g.columns), 0.8*g.em
	for i, p := range g.panels {
		gutters[i%g.columns] = max(gutters[i%g.columns], p.setY(heights[i/g.columns], names, !g.sameCategories || i%g.columns == 0))
	}
	if g.sameCategories || g.yTitle == "" {
		gap = 1.4 * g.em
	}
	free := plots.width() - gap*float64(g.columns-1)
	for _, gutter := range gutters {
		free -= gutter
	}
	// A label at the very end of an x axis reaches past it.
	overhang := g.hair
	for i := g.columns - 1; i < len(g.panels); i += g.columns {
		overhang = max(overhang, g.panels[i].overhang(free/float64(g.columns)))
	}
	width := max((free-overhang)/float64(g.columns), g.em)

	y := area.top
	for i, row := range rows {
		above, below := g.small/2, 0.0
		for _, p := range row {
			top, bottom := p.setX(width)
			above, below = max(above, top), max(below, bottom)
		}
		g.spare.top = y
		y += above
		if i == 0 {
			plots.top = y
		}
		x := plots.left
		for j, p := range row {
			x += gutters[j]
			p.plot = box{x, y, x + width, y + heights[i]}
			p.draw(x - gutters[j])
			x += width + gap
		}
		plots.right, plots.bottom = x-gap, y+heights[i]
		y = plots.bottom + below + 0.7*g.em
	}
	y -= g.em / 2

	half := g.font.widest(yTitle, g.em) / 2
	g.paragraph(yTitle, g.em, point{area.left, max((plots.top+plots.bottom)/2, area.top+half)}, true)
	left := plots.left + gutters[0]
	xTitle := g.font.wrap(g.xTitle, g.em, plots.right-left+g.em, 3)
	g.paragraph(xTitle, g.em, point{(left + plots.right) / 2, y}, false)
	y += heightOf(xTitle, g.em)
	g.spare.left, g.spare.right, g.spare.bottom = plots.right+1.5*g.em, area.right, y
	return y
}

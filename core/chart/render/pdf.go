package render

import (
	"bytes"
	"image/color"
	"time"

	"codeberg.org/go-pdf/fpdf"
)

// pdf writes one page of the figure's size, and embeds the glyphs in use as TrueType.
func (c *canvas) pdf() ([]byte, error) {
	page := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: c.width, Ht: c.height}})
	epoch := time.Unix(0, 0).UTC()
	page.SetCreationDate(epoch)
	page.SetModificationDate(epoch)
	page.SetCatalogSort(true)
	page.SetProducer("Rollscope", false)
	page.AddUTF8FontFromBytes(c.font.name, "", bytes.Clone(c.font.file)) // fpdf pads tables in place
	page.AddPage()
	page.SetLineCapStyle("round")
	page.SetLineJoinStyle("round")

	use := func(set func(r, g, b int), paint color.NRGBA) {
		set(int(paint.R), int(paint.G), int(paint.B))
		if alpha, _ := page.GetAlpha(); alpha != opacity(paint) {
			page.SetAlpha(opacity(paint), "Normal")
		}
	}
	trace := func(style string, paths ...[]point) {
		for _, path := range paths {
			page.MoveTo(path[0].x, path[0].y)
			for _, p := range path[1:] {
				page.LineTo(p.x, p.y)
			}
		}
		page.DrawPath(style)
	}
	use(page.SetFillColor, c.paper)
	trace("F", box{0, 0, c.width, c.height}.corners())
	for _, shape := range c.shapes {
		switch s := shape.(type) {
		case stroke:
			use(page.SetDrawColor, s.color)
			page.SetLineWidth(s.width)
			page.SetDashPattern(s.dashes, 0)
			trace("D", s.paths...)
		case fill:
			use(page.SetFillColor, s.color)
			trace("F", s.outline)
		case dots:
			use(page.SetFillColor, s.color)
			for _, p := range s.centres {
				page.Circle(p.x, p.y, s.radius, "F")
			}
		case text:
			use(page.SetTextColor, s.color)
			if s.upward {
				page.TransformBegin()
				page.TransformRotate(90, s.at.x, s.at.y)
			}
			c.setPieces(page, s)
			if s.upward {
				page.TransformEnd()
			}
		}
	}
	var file bytes.Buffer
	err := page.Output(&file)
	return file.Bytes(), err
}

// setPieces writes each piece of a text in its style. Italics are the upright letters, slanted.
func (c *canvas) setPieces(page *fpdf.Fpdf, t text) {
	x := t.at.x - t.anchor*c.font.width(t.content, t.size)
	for _, p := range piecesOf(t.content) {
		size, y := snap(t.size*p.size()), snap(t.at.y+p.drop()*t.size)
		page.SetFont(c.font.name, "", size)
		if p.italic {
			page.TransformBegin()
			page.Transform(fpdf.TransformMatrix{A: 1, C: slant, D: 1, E: snap(-slant * (c.height - y))})
		}
		page.Text(snap(x), y, p.content)
		if p.italic {
			page.TransformEnd()
		}
		x += c.font.width(p.content, size)
	}
}

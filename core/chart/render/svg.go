package render

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"strconv"
	"strings"
)

// svg writes only paths, circles and texts with plain attributes: no style sheet, clip, link or embedded font.
func (c *canvas) svg() []byte {
	var w bytes.Buffer
	fmt.Fprintf(&w, `<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="%[1]spt" height="%[2]spt" viewBox="0 0 %[1]s %[2]s">
<rect width="%[1]s" height="%[2]s"%[3]s/>
<g font-family="%[4]s" stroke-linecap="round" stroke-linejoin="round">
`, number(c.width), number(c.height), paint("fill", c.paper), c.font.families)
	for _, shape := range c.shapes {
		switch s := shape.(type) {
		case stroke:
			fmt.Fprintf(&w, `<path fill="none"%s stroke-width="%s"`, paint("stroke", s.color), number(s.width))
			if s.dashes != nil {
				fmt.Fprintf(&w, ` stroke-dasharray="%s %s"`, number(s.dashes[0]), number(s.dashes[1]))
			}
			fmt.Fprintf(&w, " d=\"%s\"/>\n", pathData(s.paths...))
		case fill:
			fmt.Fprintf(&w, "<path%s d=\"%sz\"/>\n", paint("fill", s.color), pathData(s.outline))
		case dots:
			for _, p := range s.centres {
				fmt.Fprintf(&w, "<circle cx=\"%s\" cy=\"%s\" r=\"%s\"%s/>\n", number(p.x), number(p.y), number(s.radius), paint("fill", s.color))
			}
		case text:
			fmt.Fprintf(&w, `<text x="%s" y="%s" font-size="%s"%s`, number(s.at.x), number(s.at.y), number(s.size), paint("fill", s.color))
			if s.anchor > 0 {
				fmt.Fprintf(&w, ` text-anchor="%s"`, map[float64]string{0.5: "middle", 1: "end"}[s.anchor])
			}
			if s.upward {
				fmt.Fprintf(&w, ` transform="rotate(-90 %s %s)"`, number(s.at.x), number(s.at.y))
			}
			w.WriteByte('>')
			writeSpans(&w, s)
			w.WriteString("</text>\n")
		}
	}
	w.WriteString("</g>\n</svg>\n")
	return w.Bytes()
}

// writeSpans writes a text's content, with a span for each piece that is not plain or that returns to the baseline.
func writeSpans(w *bytes.Buffer, t text) {
	drop := 0.0
	for _, p := range piecesOf(t.content) {
		attributes := ""
		if p.italic {
			attributes = ` font-style="italic"`
		}
		if p.size() != 1 {
			attributes += fmt.Sprintf(` font-size="%s"`, number(p.size()*t.size))
		}
		if own := snap(p.drop() * t.size); own != drop {
			attributes += fmt.Sprintf(` dy="%s"`, number(own-drop))
			drop = own
		}
		if attributes != "" {
			w.WriteString("<tspan" + attributes + ">")
		}
		_ = xml.EscapeText(w, []byte(p.content)) // a buffer cannot fail
		if attributes != "" {
			w.WriteString("</tspan>")
		}
	}
}

func number(v float64) string { return strconv.FormatFloat(snap(v)+0, 'f', -1, 64) }

func opacity(c color.NRGBA) float64 { return snap(float64(c.A) / 255) }

func paint(attribute string, c color.NRGBA) string {
	text := fmt.Sprintf(` %s="#%02X%02X%02X"`, attribute, c.R, c.G, c.B)
	if c.A < 255 {
		text += fmt.Sprintf(` %s-opacity="%s"`, attribute, number(opacity(c)))
	}
	return text
}

// pathData gives each point by its distance from the last, which takes fewer digits.
func pathData(paths ...[]point) string {
	var d strings.Builder
	for _, path := range paths {
		d.WriteString("M" + number(path[0].x) + " " + number(path[0].y) + "l")
		for i, p := range path[1:] {
			for j, step := range []float64{p.x - path[i].x, p.y - path[i].y} {
				if i+j > 0 && step >= 0 {
					d.WriteByte(' ')
				}
				d.WriteString(number(step))
			}
		}
	}
	return d.String()
}

// Package render draws figures as SVG, PDF and PNG, without a browser. It is apart from package chart
// because few visitors to the page need its fonts.
//
// A grid is laid out once, as strokes, fills and texts at hundredths of a point, and each format only writes those down.
// No clock and no font of the machine is read, so the same grid gives the same bytes everywhere.
package render

import (
	"cmp"
	"fmt"

	"github.com/rollscope/rollscope/core/chart"
)

// Format is a kind of file, named by its extension.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PDF Format = "pdf"
	PNG Format = "png"
)

const (
	inch      = 72  // points
	maxHeight = 200 // inches: the tallest page that PDF allows
)

// File draws a grid. The warnings say what could not be drawn as it was given.
func File(grid chart.Grid, layout chart.Layout, format Format) (data []byte, warnings []string, err error) {
	if err := layout.Validate(); err != nil {
		return nil, nil, err
	}
	c := newCanvas(layout, format)
	c.drawGrid(grid, layout)
	if c.height > maxHeight*inch {
		return nil, nil, fmt.Errorf("the figure would be %.0f inches high, past the limit of %d: give it more columns or fewer panels", c.height/inch, maxHeight)
	}
	switch format {
	case SVG:
		data = c.svg()
	case PDF:
		data, err = c.pdf()
	case PNG:
		data, err = c.png(cmp.Or(layout.DPI, 300))
	default:
		err = fmt.Errorf("there is no format %q", format)
	}
	return data, append(c.warnings, c.font.warnings()...), err
}

// Graph draws panels as a PNG for the screen, as a run's folder holds them.
func Graph(figures []chart.Figure) ([]byte, error) {
	columns := max(1, min(len(figures), 4))
	layout := chart.Layout{Width: 2.5 + 4*float64(columns), FontSize: 11, LineWeight: 1.5, DPI: 120}
	data, _, err := File(chart.Grid{Columns: columns, Figures: figures}, layout, PNG)
	return data, err
}

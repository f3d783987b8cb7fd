// Package chart describes figures without drawing them.
//
// A [Figure] is neutral: [Figure.ECharts] turns it into options for the page, and an exporter
// draws the same value to a file.
package chart

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/internal/stats"
)

// Figure is one panel with two numeric axes.
type Figure struct {
	Title  string
	XLabel string
	YLabel string
	Lines  []Line
}

// Shape is how the points of a line are drawn.
type Shape int

// The shapes of a line.
const (
	Stroke Shape = iota // joined by a line; NaN leaves a gap
	Filled              // joined, and filled down to zero
	Dots                // not joined
)

// Line is one entry of the legend, with its band if it has one.
type Line struct {
	Name  string
	Color string // as #RRGGBB
	Dash  int    // 0 solid, 1 dashed, 2 dotted
	Shape Shape
	X, Y  []float64

	Raw       []float64 // the values before smoothing, drawn faintly behind; nil if Y is raw
	Low, High []float64 // the band at each X, NaN where there is none; nil for no band
	Band      string    // what the band is, such as "95% interval of the mean"
	Runs      int       // how many runs the line summarises; 0 if it is not a summary
	Counts    []int     // how many of them reach each X
}

// Legend names the line, its band and its number of runs.
func (l Line) Legend() string {
	switch {
	case l.Runs > 0 && l.Band != "":
		return fmt.Sprintf("%s (n = %d, %s)", l.Name, l.Runs, l.Band)
	case l.Runs > 0:
		return fmt.Sprintf("%s (n = %d)", l.Name, l.Runs)
	case l.Band != "":
		return fmt.Sprintf("%s (%s)", l.Name, l.Band)
	}
	return l.Name
}

// palette holds the Okabe-Ito colours that keep a contrast of 3:1 on light and dark backgrounds.
var palette = []string{"#0072B2", "#D55E00", "#009E73", "#CC79A7"}

// NewLine returns a line in the i-th style. Dashes take over when the colours run out.
func NewLine(i int, name string, x, y []float64) Line {
	return Line{Name: name, Color: palette[i%len(palette)], Dash: i / len(palette) % 3, X: x, Y: y}
}

// MaxPoints is about as many points as a line keeps: two for each pixel of a wide chart.
const MaxPoints = 2000

// Thin returns the line with at most about limit points. It keeps both ends and every spike.
func (l Line) Thin(limit int) Line {
	if len(l.X) <= limit {
		return l
	}
	keep := stats.Thin(l.X, l.Y, limit)
	if l.Raw != nil {
		keep = append(keep, stats.Thin(l.X, l.Raw, limit)...)
		slices.Sort(keep)
		keep = slices.Compact(keep)
	}
	l.X, l.Y, l.Raw = stats.Pick(l.X, keep), stats.Pick(l.Y, keep), stats.Pick(l.Raw, keep)
	l.Low, l.High, l.Counts = stats.Pick(l.Low, keep), stats.Pick(l.High, keep), stats.Pick(l.Counts, keep)
	return l
}

// Histogram returns a figure in which bin i runs from edges[i] to edges[i+1] and holds counts[i].
// edges must be one longer than counts.
func Histogram(title, xLabel, yLabel string, edges, counts []float64) Figure {
	outline := NewLine(0, yLabel, nil, nil)
	outline.Shape = Filled
	for i, count := range counts {
		outline.X = append(outline.X, edges[i], edges[i], edges[i+1], edges[i+1])
		outline.Y = append(outline.Y, 0, count, count, 0)
	}
	return Figure{Title: title, XLabel: xLabel, YLabel: yLabel, Lines: []Line{outline}}
}

// BandOutlines returns the band as closed outlines of x, y pairs, one for each stretch where it exists.
// An outline runs forward along the top and back along the bottom.
func (l Line) BandOutlines() [][]float64 {
	var outlines [][]float64
	for start := 0; start < len(l.Low); start++ {
		end := start
		var outline []float64
		for ; end < len(l.Low) && stats.Finite(l.Low[end]) && stats.Finite(l.High[end]); end++ {
			outline = append(outline, l.X[end], l.High[end])
		}
		for i := end - 1; i >= start; i-- {
			outline = append(outline, l.X[i], l.Low[i])
		}
		if outline != nil {
			outlines = append(outlines, outline)
		}
		start = end
	}
	return outlines
}

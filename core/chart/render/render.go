// Package render draws figures without a browser. It is apart from package chart because its fonts
// would double the size of the page's WebAssembly.
package render

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/internal/stats"
)

const (
	panelWidth    = 6.5 * vg.Inch
	panelHeight   = 4 * vg.Inch
	margin        = 0.12 * vg.Inch
	legendRow     = 14 * vg.Inch / 72
	maxLegendRows = 24
	dotsPerInch   = 120
)

var dashes = [][]vg.Length{nil, {5, 3}, {1.5, 2.5}}

// PNG draws the figures side by side, each with its legend below it.
func PNG(figures ...chart.Figure) ([]byte, error) {
	rows := 0
	for _, f := range figures {
		rows = max(rows, min(len(f.Lines), maxLegendRows))
	}
	legendHeight := legendRow * vg.Length(rows)
	image := vgimg.NewWith(vgimg.UseWH(panelWidth*vg.Length(len(figures)), panelHeight+legendHeight), vgimg.UseDPI(dotsPerInch))
	for i, f := range figures {
		p, legend, err := newPlot(f)
		if err != nil {
			return nil, fmt.Errorf("drawing %s: %w", f.Title, err)
		}
		panel := draw.Crop(draw.New(image), panelWidth*vg.Length(i)+margin, panelWidth*vg.Length(i+1-len(figures))-2*margin, margin, -margin)
		p.Draw(draw.Crop(panel, 0, 0, legendHeight, 0))
		legend.Draw(panel)
	}
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, image.Image())
	return file.Bytes(), err
}

func newPlot(f chart.Figure) (*plot.Plot, plot.Legend, error) {
	p, legend := plot.New(), plot.NewLegend()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = f.Title, f.XLabel, f.YLabel
	p.X.Tick.Marker, p.Y.Tick.Marker = shortTicks{}, shortTicks{}
	for _, text := range []*font.Font{&p.Title.TextStyle.Font, &p.X.Label.TextStyle.Font, &p.Y.Label.TextStyle.Font, &p.X.Tick.Label.Font, &p.Y.Tick.Label.Font, &legend.TextStyle.Font} {
		text.Variant, text.Size = "Sans", 10
	}
	p.Title.TextStyle.Font.Size, p.Title.Padding, legend.Left, legend.Padding = 12, 6, true, 4
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 230}, color.Gray{Y: 230}
	p.Add(grid)
	for _, line := range f.Lines {
		for _, outline := range line.BandOutlines() {
			var corners plotter.XYs
			for i := 0; i < len(outline); i += 2 {
				corners = append(corners, plotter.XY{X: outline[i], Y: outline[i+1]})
			}
			band, err := plotter.NewPolygon(corners)
			if err != nil {
				return nil, legend, err
			}
			band.Color, band.Width = tint(line.Color, 50), 0
			p.Add(band)
		}
	}
	for i, line := range f.Lines {
		style := draw.LineStyle{Color: tint(line.Color, 255), Width: 1.5, Dashes: dashes[line.Dash%len(dashes)]}
		dot := draw.GlyphStyle{Color: style.Color, Radius: 2.5, Shape: draw.CircleGlyph{}}
		for _, points := range stretches(line.X, line.Raw) {
			p.Add(&plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: tint(line.Color, 64), Width: 0.75}})
		}
		for _, points := range stretches(line.X, line.Y) {
			switch {
			case line.Shape == chart.Dots || len(points) == 1:
				p.Add(&plotter.Scatter{XYs: points, GlyphStyle: dot})
			case line.Shape == chart.Filled:
				p.Add(&plotter.Line{XYs: points, LineStyle: style, FillColor: tint(line.Color, 150)})
			default:
				p.Add(&plotter.Line{XYs: points, LineStyle: style})
			}
		}
		switch {
		case i >= maxLegendRows:
		case i == maxLegendRows-1 && len(f.Lines) > maxLegendRows:
			legend.Add(fmt.Sprintf("and %d more", len(f.Lines)-i))
		case line.Shape == chart.Dots:
			legend.Add(line.Legend(), &plotter.Scatter{GlyphStyle: dot})
		default:
			legend.Add(line.Legend(), &plotter.Line{LineStyle: style})
		}
	}
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		// Ticks need a range that is neither empty nor lost in rounding.
		if size := math.Abs(axis.Max); !(axis.Max-axis.Min > 1e-9*size+1e-200) && stats.Finite(size) {
			axis.Min, axis.Max = axis.Min-max(1, size/100), axis.Max+max(1, size/100)
		}
		axis.Min, axis.Max = max(axis.Min, -1e300), min(axis.Max, 1e300)
	}
	return p, legend, nil
}

// stretches splits a line at its missing points.
func stretches(x, y []float64) (all []plotter.XYs) {
	joined := false
	for i, v := range y {
		if !stats.Finite(v) || !stats.Finite(x[i]) {
			joined = false
			continue
		}
		if !joined {
			all, joined = append(all, nil), true
		}
		all[len(all)-1] = append(all[len(all)-1], plotter.XY{X: x[i], Y: v})
	}
	return all
}

func tint(hex string, alpha uint8) color.Color {
	c := color.NRGBA{A: alpha}
	_, _ = fmt.Sscanf(hex, "#%02x%02x%02x", &c.R, &c.G, &c.B) // any other text is black
	return c
}

// shortTicks labels ticks as 250k and 1.5M.
type shortTicks struct{}

func (shortTicks) Ticks(low, high float64) (ticks []plot.Tick) {
	for _, v := range stats.RoundSteps(low, high, 4) {
		unit, suffix := 1.0, ""
		for power, letter := range []string{"k", "M", "G"} {
			if size := math.Pow(1000, float64(power+1)); math.Abs(v) >= size && high-low >= size {
				unit, suffix = size, letter
			}
		}
		if low <= v && v <= high {
			ticks = append(ticks, plot.Tick{Value: v, Label: strconv.FormatFloat(v/unit, 'g', 10, 64) + suffix})
		}
	}
	return ticks
}

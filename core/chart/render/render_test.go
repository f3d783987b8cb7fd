package render

import (
	"bytes"
	"image/color"
	"image/png"
	"math"
	"testing"

	"github.com/rollscope/rollscope/core/chart"
)

func TestEveryLineIsDrawnInItsColour(t *testing.T) {
	nan := math.NaN()
	for name, y := range map[string][]float64{
		"rising": {1, 2, 3}, "flat": {5, 5, 5}, "gaps": {1, nan, math.Inf(1)}, "nearly flat": {1e9, 1e9 + 1e-6, 1e9}, "huge": {-1e308, 0, 1e308},
	} {
		line := chart.NewLine(1, `$\frac{`, []float64{0, 1e6, 2e6}, y)
		line.Low, line.High = []float64{y[0], y[1], nan}, y
		file, err := PNG(chart.Figure{Title: name, Lines: []chart.Line{line}})
		if err != nil {
			t.Fatal(err)
		}
		image, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		// The legend, at the bottom, has the colour too.
		pixels, size := 0, image.Bounds().Size()
		for i := range size.X * (size.Y * 9 / 10) {
			if color.RGBAModel.Convert(image.At(i%size.X, i/size.X)) == (color.RGBA{0xD5, 0x5E, 0, 0xFF}) {
				pixels++
			}
		}
		if pixels < 10 {
			t.Errorf("%s: %d pixels have the line's colour", name, pixels)
		}
	}
	if _, err := PNG(chart.Figure{Lines: []chart.Line{chart.NewLine(0, "", []float64{0}, []float64{nan})}}); err != nil {
		t.Errorf("with nothing to draw: %v", err)
	}
}

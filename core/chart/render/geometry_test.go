package render

import (
	"bytes"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/chart"
)

func labelsAlong(axis chart.Axis, length float64, values ...float64) (labels []string) {
	s := newScale(axis)
	for _, v := range values {
		s.include(v)
	}
	s.settle(0)
	for _, t := range s.ticks(length, func(string) float64 { return 30 }) {
		if t.label != "" {
			labels = append(labels, t.label)
		}
	}
	return labels
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		log       bool
		low, high float64
		want      string
	}{
		{false, 2048, 1e6, "0 250k 500k 750k 1M"},
		{false, 0, 1_999_000, "0 500k 1M 1.5M 2M"},
		{false, -1000, 1000, "−1000 −500 0 500 1000"},
		{false, 0, 0.2, "0 0.05 0.10 0.15 0.20"},
		{false, 0, 2, "0 1 2"},
		{false, 0, 4e-5, "0 1e−5 2e−5 3e−5 4e−5"},
		{false, 100_000, 100_004, "100000 100001 100002 100003 100004"},
		{true, 100, 1e6, "100 1k 10k 100k 1M"},
		{true, 1e-4, 1, "1e−4 0.001 0.01 0.1 1"},
		{true, 1, 20, "1 2 5 10 20"},
		{true, 20, 40, "20 30 40"},
	} {
		if got := strings.Join(labelsAlong(chart.Axis{Log: c.log}, 140, c.low, c.high), " "); got != c.want {
			t.Errorf("%g to %g: %s, want %s", c.low, c.high, got, c.want)
		}
	}
}

func TestEachTickLiesWhereItsLabelSays(t *testing.T) {
	reader := strings.NewReplacer("−", "-", "k", "e3", "M", "e6", "B", "e9", "T", "e12")
	rapid.Check(t, func(t *rapid.T) {
		s := newScale(chart.Axis{Log: rapid.Bool().Draw(t, "log")})
		s.include(rapid.Float64().Draw(t, "a"))
		s.include(rapid.Float64().Draw(t, "b"))
		s.settle(0.05)
		labelled := 0
		for _, tick := range s.ticks(200, func(string) float64 { return 20 }) {
			if tick.label == "" {
				continue
			}
			labelled++
			if v, err := strconv.ParseFloat(reader.Replace(tick.label), 64); err != nil || !(math.Abs(s.share(v)-tick.share) < 1e-3) {
				t.Fatalf("%q is at %g of %+v", tick.label, tick.share, s)
			}
		}
		if labelled < 2 {
			t.Fatalf("%d ticks on %+v", labelled, s)
		}
	})
}

// strokesOf lays a figure out, and returns the paths in its first line's colour.
func strokesOf(f chart.Figure) (paths [][]point) {
	c := newCanvas(chart.Layout{}, SVG)
	c.drawGrid(chart.Grid{Figures: []chart.Figure{f}}, chart.Layout{})
	for _, shape := range c.shapes {
		if s, ok := shape.(stroke); ok && s.color == parseColor(f.Lines[0].Color) {
			paths = append(paths, s.paths...)
		}
	}
	return paths
}

func TestThinningKeepsEverySpike(t *testing.T) {
	line := chart.NewLine(0, "", make([]float64, 20_000), make([]float64, 20_000))
	for i := range line.X {
		if line.X[i] = float64(i); i%2000 == 777 {
			line.Y[i] = 1
		}
	}
	path := strokesOf(chart.Figure{Lines: []chart.Line{line}})[0]
	if spikes := slices.DeleteFunc(slices.Clone(path), func(p point) bool { return p.y == path[0].y }); len(spikes) != 10 || len(path) > 1400 {
		t.Errorf("%d spikes in %d points", len(spikes), len(path))
	}
}

func TestALineIsCutAtTheLimitsAndAtItsGaps(t *testing.T) {
	limits := chart.Axis{Min: new(0.0), Max: new(1.0)}
	whole := strokesOf(chart.Figure{X: limits, Y: limits, Lines: []chart.Line{chart.NewLine(0, "", []float64{0, 1}, []float64{0, 1})}})
	cut := strokesOf(chart.Figure{X: limits, Y: limits, Lines: []chart.Line{chart.NewLine(0, "", []float64{-50, 70}, []float64{-50, 70})}})
	if len(cut) != 1 || !slices.Equal(cut[0], whole[0]) {
		t.Errorf("%v, want %v", cut, whole)
	}
	if parts := strokesOf(chart.Figure{Lines: []chart.Line{chart.NewLine(0, "", []float64{0, 1, 2, 3, 4}, []float64{0, 1, math.NaN(), 1, 0})}}); len(parts) != 2 {
		t.Errorf("%v", parts)
	}
}

func TestEveryLineIsDrawnInItsColour(t *testing.T) {
	nan := math.NaN()
	for name, y := range map[string][]float64{
		"rising": {1, 2, 3}, "flat": {5, 5, 5}, "gaps": {1, nan, math.Inf(1)}, "nearly flat": {1e9, 1e9 + 1e-6, 1e9}, "huge": {-1e308, 0, 1e308},
	} {
		line := chart.NewLine(1, "", []float64{0, 1e6, 2e6}, y)
		line.Low, line.High = []float64{y[0], y[1], nan}, y
		data, err := Graph([]chart.Figure{{Title: name, Lines: []chart.Line{line}}})
		if err != nil {
			t.Fatal(err)
		}
		picture := decode(t, data)
		pixels, size := 0, picture.Bounds().Size()
		for i := range size.X * size.Y {
			if color.RGBAModel.Convert(picture.At(i%size.X, i/size.X)) == (color.RGBA{0xD5, 0x5E, 0, 0xFF}) {
				pixels++
			}
		}
		if pixels < 10 {
			t.Errorf("%s: %d pixels have the line's colour", name, pixels)
		}
	}
}

func anyFigure(t *rapid.T) chart.Figure {
	value := rapid.OneOf(rapid.Float64Range(-10, 10), rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1), 0}))
	name := rapid.OneOf(rapid.String(), rapid.SampledFrom(hostile))
	axis := rapid.Custom(func(t *rapid.T) chart.Axis {
		a := chart.Axis{Log: rapid.Bool().Draw(t, "log"), Min: rapid.Ptr(value, true).Draw(t, "min"), Max: rapid.Ptr(value, true).Draw(t, "max")}
		if rapid.IntRange(0, 3).Draw(t, "kind") == 0 {
			a.Categories = rapid.SliceOfN(name, 1, 30).Draw(t, "categories")
		}
		return a
	})
	f := chart.Figure{Title: name.Draw(t, "title"), XLabel: name.Draw(t, "x"), YLabel: name.Draw(t, "y"), X: axis.Draw(t, "x axis"), Y: axis.Draw(t, "y axis")}
	f.Rules = []chart.Rule{{Label: name.Draw(t, "rule"), At: value.Draw(t, "at"), Vertical: rapid.Bool().Draw(t, "vertical")}}
	for i := range rapid.IntRange(0, 3).Draw(t, "lines") {
		n := rapid.IntRange(0, 6).Draw(t, "points")
		values := rapid.SliceOfN(value, n, n)
		line := chart.NewLine(4*i, name.Draw(t, "name"), values.Draw(t, "xs"), values.Draw(t, "ys"))
		line.Shape, line.Low, line.High = chart.Shape(rapid.IntRange(0, 3).Draw(t, "shape")), values.Draw(t, "low"), values.Draw(t, "high")
		f.Lines = append(f.Lines, line)
	}
	return f
}

func TestAnyFigureStaysOnItsPage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		grid := chart.Grid{Figures: rapid.SliceOfN(rapid.Custom(anyFigure), 1, 4).Draw(t, "figures")}
		layout := chart.Layout{Width: rapid.Float64Range(3, 7).Draw(t, "width"), DPI: 72}
		c := newCanvas(layout, PNG)
		c.drawGrid(grid, layout)
		var points []point
		for _, shape := range c.shapes {
			switch s := shape.(type) {
			case stroke:
				points = append(points, slices.Concat(s.paths...)...)
			case fill:
				points = append(points, s.outline...)
			case dots:
				points = append(points, s.centres...)
			case text:
				if width := c.font.width(s.content, s.size); !s.upward {
					points = append(points, point{s.at.x - s.anchor*width, s.at.y}, point{s.at.x + (1-s.anchor)*width, s.at.y})
				}
			}
		}
		for _, p := range points {
			if !(box{0, 0, c.width, c.height}).holds(p) {
				t.Fatalf("%v is off a page of %g by %g", p, c.width, c.height)
			}
		}
		for _, format := range []Format{PNG, PDF, SVG} {
			data, _, err := File(grid, layout, format)
			if err != nil || format == SVG && (svgTexts(t, data) == nil || bytes.Contains(data, []byte(`"NaN"`))) {
				t.Fatalf("%s: %v", format, err)
			}
		}
	})
}

func TestTheLegendTakesTheRoomThatAShortRowLeaves(t *testing.T) {
	height := func(name string) float64 {
		c := newCanvas(chart.Layout{}, SVG)
		c.drawGrid(chart.Grid{Figures: slices.Repeat(named(name).Figures, 5)}, chart.Layout{})
		return c.height
	}
	if none, short, long := height(""), height("PPO"), height(strings.Repeat("long ", 10)); short != none || long <= none {
		t.Errorf("%g points with no legend, %g with a short name and %g with a long one", none, short, long)
	}
}

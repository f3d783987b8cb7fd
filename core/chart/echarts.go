package chart

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

var dashes = []string{"solid", "dashed", "dotted"}

// ECharts returns the argument of ECharts' setOption without its data, and the points of each of
// its series as x, y pairs. They are kept apart because JSON is slow to write in WebAssembly:
// the caller sets series[i].data to a Float64Array of points[i].
//
// The id of a series is "band-", "raw-" or "line-" and then its index in f.Lines. The band of Bars is their bars.
// The title, the legend, members, rules, marks and the names of categories are left to the caller.
func (f Figure) ECharts() (option json.RawMessage, points [][]float64, err error) {
	c := charts.NewLine()
	filled := len(f.Lines) > 0 && f.Lines[0].Shape == Filled
	c.SetGlobalOptions(
		charts.WithAnimation(false),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(false)}),
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(true), Trigger: "axis"}),
		charts.WithGridOpts(opts.Grid{Left: "64", Right: "24", Top: "16", Bottom: "48"}),
		charts.WithXAxisOpts(opts.XAxis{
			Type: f.X.kind(), Name: f.XLabel, NameLocation: "middle", NameGap: 30, Scale: opts.Bool(true), Min: end(f.X.Min), Max: end(f.X.Max),
		}),
		charts.WithYAxisOpts(opts.YAxis{
			Type: f.Y.kind(), Name: f.YLabel, NameLocation: "middle", NameGap: 48, Scale: opts.Bool(!filled), AxisLabel: &opts.AxisLabel{},
			Min: end(f.Y.Min), Max: end(f.Y.Max), Inverse: opts.Bool(f.Y.Categories != nil),
		}),
	)
	add := func(part string, i int, pairs []float64, style func(*charts.SingleSeries)) {
		line := f.Lines[i]
		c.AddSeries(line.Legend(), nil, func(s *charts.SingleSeries) {
			s.Id, s.Color, s.Data, s.ShowSymbol = fmt.Sprintf("%s-%d", part, i), line.Color, nil, opts.Bool(false)
			style(s)
		})
		points = append(points, pairs)
	}
	for i, line := range f.Lines {
		if line.Shape == Bars && line.Low != nil {
			add("band", i, line.barPairs(), func(s *charts.SingleSeries) { s.LineStyle = &opts.LineStyle{Width: 10, Opacity: opts.Float(0.45)} })
		}
		// ECharts cannot stack on two value axes. It does fill an outline that doubles back on itself.
		if outlines := line.BandOutlines(); outlines != nil {
			add("band", i, joinOutlines(outlines), func(s *charts.SingleSeries) {
				s.LineStyle = &opts.LineStyle{Opacity: opts.Float(0)}
				s.AreaStyle = &opts.AreaStyle{Color: line.Color, Opacity: opts.Float(0.2)}
			})
		}
		if line.Raw != nil {
			add("raw", i, interleave(line.X, line.Raw), func(s *charts.SingleSeries) {
				s.LineStyle = &opts.LineStyle{Width: 1, Opacity: opts.Float(0.25)}
			})
		}
	}
	for i, line := range f.Lines {
		add("line", i, interleave(line.X, line.Y), line.style)
	}
	c.Validate()

	options := c.JSON()
	delete(options, "color")
	delete(options, "toolbox")
	series := make([]pairSeries, len(c.MultiSeries))
	for i, s := range c.MultiSeries {
		series[i] = pairSeries{s, [2]string{"x", "y"}}
	}
	options["series"] = series
	option, err = json.Marshal(options)
	return option, points, err
}

// pairSeries adds the field by which ECharts reads a typed array, which go-echarts lacks.
type pairSeries struct {
	charts.SingleSeries
	Dimensions [2]string `json:"dimensions"`
}

func (l Line) style(s *charts.SingleSeries) {
	s.LineStyle = &opts.LineStyle{Width: 2, Type: dashes[l.Dash%len(dashes)]}
	switch {
	case l.Shape == Filled:
		s.LineStyle.Width = 1
		s.AreaStyle = &opts.AreaStyle{Color: l.Color, Opacity: opts.Float(0.6)}
	case l.Shape == Dots || l.Shape == Bars || len(l.X) == 1:
		s.LineStyle.Opacity = opts.Float(0)
		s.ShowSymbol, s.Symbol, s.SymbolSize = opts.Bool(true), "circle", 7
	}
}

func (a Axis) kind() string {
	if a.Log {
		return "log"
	}
	return "value"
}

// end returns an end of an axis as go-echarts takes it.
func end(at *float64) any {
	if at == nil {
		return nil
	}
	return *at
}

func (l Line) barPairs() (pairs []float64) {
	for i, y := range l.Y {
		pairs = append(pairs, l.Low[i], y, l.High[i], y, l.X[i], math.NaN())
	}
	return pairs
}

func interleave(x, y []float64) []float64 { return appendPairs(make([]float64, 0, 2*len(x)), x, y) }

func appendPairs(pairs, x, y []float64) []float64 {
	for i := range x {
		pairs = append(pairs, x[i], y[i])
	}
	return pairs
}

func joinOutlines(outlines [][]float64) []float64 {
	pairs := outlines[0]
	for _, outline := range outlines[1:] {
		pairs = append(append(pairs, outline[0], math.NaN()), outline...)
	}
	return pairs
}

package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/internal/stats"
	"github.com/rollscope/rollscope/core/internal/table"
)

// CurveOptions says how learning curves are drawn. It never changes a score.
type CurveOptions struct {
	// Smoothing is TensorBoard's weight, from 0 up to but not including 1.
	Smoothing float64 `json:"smoothing,omitempty"`
	// Band is "interval" (the default), "deviation", "range" or "none".
	Band string `json:"band,omitempty"`
}

var bands = map[string]struct {
	kind stats.Band
	name string
}{
	"interval":  {stats.Interval, "95% interval of the mean"},
	"deviation": {stats.Deviation, "±1 standard deviation"},
	"range":     {stats.Range, "lowest to highest run"},
}

// Curves returns a panel for each task, with the mean of each group's runs and a band across them.
func (r *Report) Curves(options CurveOptions) ([]chart.Figure, error) {
	if !(options.Smoothing >= 0 && options.Smoothing < 1) {
		return nil, optionError("smoothing is %g, but must be at least 0 and below 1", options.Smoothing)
	}
	if err := oneOf("band", options.Band, "interval", "deviation", "range", "none"); err != nil {
		return nil, err
	}
	var figures []chart.Figure
	for _, p := range panels(r.members) {
		columns, _ := by(p.members, func(m *member) string { return m.used.Y.Name })
		figure := chart.Figure{Title: p.name, XLabel: p.members[0].used.Unit, YLabel: "return"}
		if len(columns) == 1 && len(columns[0]) > 1 && !strings.HasPrefix(columns[0], "(") {
			figure.YLabel = columns[0]
		}
		groups, inEach := by(p.members, byGroup)
		for _, group := range groups {
			// A group keeps its style from panel to panel.
			style := slices.IndexFunc(r.Groups, func(g Group) bool { return g.Name == group })
			figure.Lines = append(figure.Lines, meanLine(style, inEach[group], options))
		}
		figures = append(figures, figure)
	}
	return figures, nil
}

func meanLine(style int, members []*member, options CurveOptions) chart.Line {
	raw := collect(members, func(m *member) stats.Curve { return m.used.points })
	shown := raw
	if options.Smoothing > 0 {
		shown = collect(raw, func(c stats.Curve) stats.Curve { return stats.Curve{X: c.X, Y: stats.Smooth(c.Y, options.Smoothing)} })
	}
	line := chart.NewLine(style, members[0].Group, shown[0].X, shown[0].Y)
	band, hasBand := bands[cmp.Or(options.Band, "interval")]
	if len(members) == 1 {
		if line.Runs, line.Raw = 1, raw[0].Y; members[0].Aggregated {
			line.Runs = 0
			if ranges := members[0].used.ranges(); hasBand {
				line.Low, line.High, line.Band = members[0].used.beside(ranges[0]), members[0].used.beside(ranges[1]), bands["range"].name
			}
		}
	} else {
		line.X, line.Runs = stats.Grid(raw, max(40, 2*chart.MaxPoints/len(raw))), len(members)
		aligned := stats.Align(shown, line.X, band.kind)
		if line.Y, line.Counts = aligned.Mean, aligned.Counts; hasBand {
			line.Low, line.High, line.Band = aligned.Low, aligned.High, band.name
		}
		if options.Smoothing > 0 {
			line.Raw = stats.Align(raw, line.X, stats.Range).Mean
		}
	}
	if options.Smoothing == 0 {
		line.Raw = nil
	}
	return line.Thin(chart.MaxPoints)
}

// beside returns another column's value at each of the curve's points, or NaN.
func (c *curve) beside(column *table.Column) []float64 {
	at := map[float64]float64{}
	for _, pair := range table.Pairs(c.X, column) {
		at[pair[0]] = pair[1]
	}
	return collect(c.points.X, func(x float64) float64 {
		if v, ok := at[x]; ok {
			return v
		}
		return math.NaN()
	})
}

package analysis

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/internal/core/chart"
	"github.com/rollscope/rollscope/internal/core/table"
	"github.com/rollscope/rollscope/internal/core/trace"
)

// CurveOptions says how learning curves are drawn. It never changes a score.
type CurveOptions struct {
	// Smoothing is TensorBoard's weight, from 0 up to but not including 1.
	Smoothing float64 `json:"smoothing,omitempty"`
	// Band is "interval" (the default), "deviation", "range" or "none".
	Band string `json:"band,omitempty"`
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
	pen := View{Smoothing: &options.Smoothing, Band: options.Band}.pen()
	defer pens.Put(pen)
	for _, p := range panels(r.members) {
		tracks := func(members []*member) []*track {
			return collect(members, func(m *member) *track { return m.used.track(m.Name) })
		}
		all := tracks(p.members)
		figure := chart.Figure{Title: p.name, XLabel: all[0].unit, YLabel: returnLabel(all)}
		from, to := span(all, false)
		groups, inEach := by(p.members, byGroup)
		for _, group := range groups {
			// A group keeps its style from panel to panel.
			style := chart.NewLine(slices.IndexFunc(r.Groups, func(g Group) bool { return g.Name == group }), group, nil, nil)
			line := pen.Line(runsOf(tracks(inEach[group])), trace.NewFrame(from, to, chart.MaxPoints/2-1, false))
			line.Name, line.Color, line.Dash = group, style.Color, style.Dash
			figure.Lines = append(figure.Lines, line)
		}
		figures = append(figures, figure)
	}
	return figures, nil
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

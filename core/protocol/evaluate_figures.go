package protocol

import (
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/rollout"
)

// attachResultFigures draws the distribution of a result's returns, and its return against each factor.
func attachResultFigures(data *attachments, r *rollout.Result) (distribution *figure, robustness []*figure, err error) {
	counts := make([]float64, len(r.Histogram.Counts))
	for i, count := range r.Histogram.Counts {
		counts[i] = float64(count)
	}
	figures := []chart.Figure{chart.Histogram("Distribution of returns", "Return", "Episodes", r.Histogram.Edges, counts)}
	for _, response := range r.Robustness {
		figures = append(figures, responseFigure(response))
	}
	attached, err := attachFigures(data, figures)
	if err != nil {
		return nil, nil, err
	}
	return attached[0], attached[1:], nil
}

func responseFigure(response rollout.Response) chart.Figure {
	line := chart.NewLine(0, "mean return", nil, nil)
	line.Band = "± standard error"
	for _, bin := range response.Bins {
		mean, margin := float64(bin.MeanReturn), float64(bin.StandardError)
		line.X, line.Y = append(line.X, (bin.Low+bin.High)/2), append(line.Y, mean)
		line.Low, line.High = append(line.Low, mean-margin), append(line.High, mean+margin)
	}
	return chart.Figure{Title: "Return against " + response.Factor, XLabel: response.Factor, YLabel: "Mean return", Lines: []chart.Line{line}}
}

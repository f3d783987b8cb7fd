package analysis

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/slmlab"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

// settingFigure plots each trial's result against a setting. Values that are not numbers are categories.
func (v labView) settingFigure(name, title, metric string) chart.Figure {
	f := chart.Figure{ID: "lab:search|" + name, XLabel: title, YLabel: metric}
	values := collect(v.ranked, func(t *labTrial) any { return v.variables[name][t.number] })
	line := chart.NewLine(0, "trials", nil, collect(v.ranked, func(t *labTrial) float64 { return t.metrics[metric] }))
	line.Shape, line.Labels = chart.Dots, collect(v.ranked, func(t *labTrial) string { return "trial " + strconv.Itoa(t.number) })
	if slices.ContainsFunc(values, func(value any) bool { _, ok := value.(float64); return !ok }) {
		f.X.Categories, _ = by(values, logs.Text)
		f.X.Min, f.X.Max = new(-0.5), new(float64(len(f.X.Categories))-0.5)
		line.X = collect(values, func(value any) float64 { return float64(slices.Index(f.X.Categories, logs.Text(value))) })
	} else {
		line.X = collect(values, func(value any) float64 { return value.(float64) })
		f.X.Log = slices.Min(line.X) > 0 && slices.Max(line.X) >= 50*slices.Min(line.X)
	}
	f.Lines = []chart.Line{line}
	return f
}

// sessionBody is one body of one session.
type sessionBody struct {
	logs.LabBody
	session *labSession
}

// bodiesOf gathers the sessions' bodies by name.
func bodiesOf(sessions []*labSession) ([]string, map[string][]sessionBody) {
	var all []sessionBody
	for _, s := range sessions {
		for _, body := range s.Bodies {
			all = append(all, sessionBody{body, s})
		}
	}
	return by(all, func(b sessionBody) string { return bodyName(b.LabBody) })
}

// series returns a body's series under the lab's names.
func (v labView) series(b sessionBody) map[string][]float64 {
	frames, returns := columns(b.LabBody)
	series := map[string][]float64{"frames": frames, "mean_returns": returns}
	if v.Generation.UsesFitness() {
		series["strengths"] = v.Generation.Strength(returns, v.baselines[b.Env])
	} else {
		series = b.session.log.Series(v.random(b.session))
	}
	series["mean_returns_ma"] = stats.TrailingMean(returns, slmlab.Window)
	return series
}

// trialsPlate has a line for each trial, in a panel for each body.
func (v labView) trialsPlate() chart.Plate {
	plate := chart.Plate{ID: "lab:trials", Title: "Return of each trial", About: "Each line is the mean of a trial's sessions, row by row, with one standard deviation on each side." + v.aboutLeftOut()}
	trials := slices.SortedFunc(slices.Values(v.ranked), func(a, b *labTrial) int { return a.number - b.number })
	names, bodies := bodiesOf(slices.Concat(collect(trials, func(t *labTrial) []*labSession { return t.sessions })...))
	for _, name := range names {
		f := chart.Figure{ID: "lab:trials|" + name, Title: name, XLabel: "frames", YLabel: "return"}
		for _, t := range trials {
			var xs, ys [][]float64
			for _, b := range those(bodies[name], func(b sessionBody) bool { return b.session.Trial == t.number }) {
				frames, returns := columns(b.LabBody)
				xs, ys = append(xs, frames), append(ys, returns)
			}
			if xs != nil {
				f.Lines = append(f.Lines, v.spreadLine(max(0, t.number), "trial "+strconv.Itoa(t.number), xs, ys))
			}
		}
		plate.Figures = append(plate.Figures, f)
	}
	return plate
}

var seriesTitles = map[string]string{
	"mean_returns": "return", "mean_returns_ma": "return, mean of 100 rows", "strengths": "strength",
	"sample_efficiencies": "sample efficiency", "training_efficiencies": "training efficiency", "stabilities": "stability",
}

// seriesPlates has a plate for each body, with a panel for each of the lab's series and a line for each session.
func (v labView) seriesPlates(sessions []*labSession) (plates []chart.Plate) {
	names, bodies := bodiesOf(sessions)
	for _, name := range names {
		plate := chart.Plate{
			ID: "lab:" + name, Title: cmp.Or(name, v.Name),
			About: "The series from which the metrics are computed, row by row of each session's " + sessions[0].Kind + " log.",
		}
		series := collect(bodies[name], v.series)
		for _, graph := range labGraphs {
			f := chart.Figure{ID: plate.ID + "|" + graph[0], XLabel: graph[1], YLabel: seriesTitles[graph[0]]}
			for i, b := range bodies[name] {
				if y := series[i][graph[0]]; len(y) > 0 {
					f.Lines = append(f.Lines, v.spreadLine(max(0, b.session.Session), "session "+strconv.Itoa(b.session.Session), [][]float64{series[i][graph[1]]}, [][]float64{y}))
				}
			}
			if f.Lines != nil {
				plate.Figures = append(plate.Figures, f)
			}
		}
		plates = append(plates, plate)
	}
	return plates
}

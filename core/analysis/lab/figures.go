package lab

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/slmlab"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

// sessionBody is one body of one session.
type sessionBody struct {
	logs.LabBody
	session *sessionResult
}

// bodiesOf gathers the sessions' bodies by name.
func bodiesOf(sessions []*sessionResult) ([]string, map[string][]sessionBody) {
	var all []sessionBody
	for _, s := range sessions {
		for _, body := range s.Bodies {
			all = append(all, sessionBody{body, s})
		}
	}
	return collect.By(all, func(b sessionBody) string { return bodyName(b.LabBody) })
}

// series returns a body's series under the lab's names.
func (v experimentView) series(b sessionBody) map[string][]float64 {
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

// trialsGrid has a line for each trial, in a panel for each body.
func (v experimentView) trialsGrid() chart.Grid {
	grid := chart.Grid{ID: "lab:trials", Title: "Return of each trial", About: "Each line is the mean of a trial's sessions, row by row, with one standard deviation on each side." + v.aboutLeftOut()}
	trials := slices.SortedFunc(slices.Values(v.ranked), func(a, b *trialResult) int { return a.number - b.number })
	names, bodies := bodiesOf(slices.Concat(collect.Map(trials, func(t *trialResult) []*sessionResult { return t.sessions })...))
	for _, name := range names {
		f := chart.Figure{ID: "lab:trials|" + name, Title: name, XLabel: "frames", YLabel: "return"}
		for _, t := range trials {
			var xs, ys [][]float64
			for _, b := range collect.Filter(bodies[name], func(b sessionBody) bool { return b.session.Trial == t.number }) {
				frames, returns := columns(b.LabBody)
				xs = append(xs, frames)
				ys = append(ys, returns)
			}
			if xs != nil {
				f.Lines = append(f.Lines, v.spreadLine(max(0, t.number), TrialName(t.number), xs, ys))
			}
		}
		grid.Figures = append(grid.Figures, f)
	}
	return grid
}

var seriesTitles = map[string]string{
	"mean_returns": "return", "mean_returns_ma": "return, mean of 100 rows", "strengths": "strength",
	"sample_efficiencies": "sample efficiency", "training_efficiencies": "training efficiency", "stabilities": "stability",
}

// seriesGrids has a grid for each body, with a panel for each of the lab's series and a line for each session.
func (v experimentView) seriesGrids(sessions []*sessionResult) (grids []chart.Grid) {
	names, bodies := bodiesOf(sessions)
	for _, name := range names {
		grid := chart.Grid{
			ID: "lab:" + name, Title: cmp.Or(name, v.Name),
			About: "The series from which the metrics are computed, row by row of each session's " + sessions[0].Kind + " log.",
		}
		series := collect.Map(bodies[name], v.series)
		for _, graph := range labGraphs {
			f := chart.Figure{ID: grid.ID + "|" + graph[0], XLabel: graph[1], YLabel: seriesTitles[graph[0]]}
			for i, b := range bodies[name] {
				if y := series[i][graph[0]]; len(y) > 0 {
					f.Lines = append(f.Lines, v.spreadLine(max(0, b.session.Session), "session "+strconv.Itoa(b.session.Session), [][]float64{series[i][graph[1]]}, [][]float64{y}))
				}
			}
			if f.Lines != nil {
				grid.Figures = append(grid.Figures, f)
			}
		}
		grids = append(grids, grid)
	}
	return grids
}

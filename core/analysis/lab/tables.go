package lab

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/analysis/internal/cells"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/slmlab"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/chart"
)

// experimentView is an experiment with the document that shows it.
type experimentView struct {
	*experiment
	report *Results
	d      *chart.Document
}

// Draw adds a search to a document, or the trial or session that is chosen, and returns the remarks that concern it.
// A folder of one trial opens at that trial.
func (result *Results) Draw(d *chart.Document, choice view.LabChoice) report.Remarks {
	if len(result.experiments) == 0 {
		return report.Remarks{}
	}
	v := experimentView{result.experiments[Chosen(collect.Map(result.experiments, func(e *experiment) *logs.Lab { return e.Lab }), choice)], result, d}
	shown := v.sessions
	at := slices.IndexFunc(v.ranked, func(t *trialResult) bool { return choice.Trial != nil && t.number == *choice.Trial })
	if at < 0 && v.isSearch() {
		v.drawExperiment(choice.Metric)
	} else {
		trial := v.ranked[max(0, at)]
		shown = collect.Filter(shown, func(s *sessionResult) bool { return s.Trial == trial.number })
		sessions := collect.Filter(shown, func(s *sessionResult) bool { return s.Kind == choice.Kind })
		if len(sessions) == 0 {
			sessions = trial.sessions
		}
		if one := collect.Filter(sessions, func(s *sessionResult) bool { return choice.Session != nil && s.Session == *choice.Session }); len(one) > 0 {
			v.drawSession(one)
		} else {
			v.drawTrial(sessions)
		}
	}
	d.Tables = append(d.Tables, v.baselineTable())
	concerns := func(w report.Warning) bool {
		return w.File == "" || slices.ContainsFunc(shown, func(s *sessionResult) bool { return s.File == w.File })
	}
	return report.Remarks{Warnings: collect.Filter(result.Warnings, concerns), Notes: result.Notes}
}

func (v experimentView) metricColumns(names []string) []chart.Column {
	return collect.Map(names, func(name string) chart.Column {
		return chart.Column{Name: name, Help: v.Generation.Explain(name), Numeric: true}
	})
}

func metricCells[T ~float64](names []string, metrics map[string]T) []chart.Cell {
	return collect.Map(names, func(name string) chart.Cell {
		if value, ok := metrics[name]; ok {
			return cells.Number(float64(value))
		}
		return chart.Cell{}
	})
}

func (v experimentView) aboutMetrics(kind string) string {
	return fmt.Sprintf("SLM Lab's metrics by the formulas of %s, recomputed from the sessions' %s logs.", v.Generation, kind) + v.aboutLeftOut()
}

func (v experimentView) aboutLeftOut() string {
	if v.leftOut == 0 {
		return ""
	}
	return " The filter, ticks and exclusions leave out " + phrase.Count(v.leftOut, "session") + " of the experiment."
}

func (v experimentView) drawExperiment(metric string) {
	variables := slices.SortedFunc(maps.Keys(v.variables), logs.Compare)
	metrics := v.Generation.TrialMetrics()
	t := chart.Table{
		ID: "lab:trials", Title: "Trials of " + v.Name, About: v.aboutMetrics(v.ranked[0].kind) + " Trials are ranked by " + v.Generation.RankedBy() + ".",
		Columns: slices.Concat([]chart.Column{{Name: "Trial"}}, collect.Map(variables, func(name string) chart.Column {
			return chart.Column{Name: phrase.Shorten(name, variables), Help: "The searched setting " + name + "."}
		}), v.metricColumns(metrics)),
	}
	for _, trial := range v.ranked {
		values := collect.Map(variables, func(name string) string { return settingText(v.variables[name][trial.number]) })
		t.Rows = append(t.Rows, slices.Concat(cells.Texts(strconv.Itoa(trial.number)), cells.Texts(values...), metricCells(metrics, trial.metrics)))
	}
	cells.MarkBest(t.Rows, 1+len(variables)+slices.Index(metrics, v.Generation.RankedBy()), false)
	v.d.Tables = append(v.d.Tables, t)
	if search := v.sweep(metric, nil, nil); search != nil {
		grid := search.SettingsGrid("lab:search", nil)
		grid.About += search.About + v.aboutLeftOut()
		v.d.Grids = append(v.d.Grids, grid)
	}
	v.d.Grids = append(v.d.Grids, v.trialsGrid())
}

// settingText writes a searched number with the digits that a reader needs.
func settingText(value any) string {
	if number, ok := value.(float64); ok {
		return cells.Number(number).Text
	}
	return logs.Text(value)
}

func (v experimentView) drawTrial(sessions []*sessionResult) {
	number, kind, metrics := sessions[0].Trial, sessions[0].Kind, v.Generation.TrialMetrics()
	t := chart.Table{
		ID: "lab:sessions", Title: fmt.Sprintf("Trial %d of %s", number, v.Name), About: v.aboutMetrics(kind),
		Columns: append([]chart.Column{{Name: "Session"}}, v.metricColumns(metrics)...),
	}
	for _, s := range sessions {
		name := strconv.Itoa(s.Session)
		if s.Suffix != "" {
			name += ", " + bodyName(s.Bodies[0])
		}
		t.Rows = append(t.Rows, append(cells.Texts(name), metricCells(metrics, s.metrics)...))
	}
	for _, trial := range v.report.Trials {
		if trial.Experiment == v.index && trial.Trial == number && trial.Kind == kind {
			t.Rows = append(t.Rows, append(cells.Texts("Trial"), metricCells(metrics, trial.Metrics)...))
		}
	}
	v.d.Tables = append(v.d.Tables, t)
	v.d.Grids = append(v.d.Grids, v.seriesGrids(sessions)...)
}

// drawSession takes the session's logs, of which it has several where each body has its own.
func (v experimentView) drawSession(session []*sessionResult) {
	metrics := v.Generation.SessionMetrics()
	t := chart.Table{
		ID: "lab:bodies", Title: fmt.Sprintf("Session %d of trial %d of %s", session[0].Session, session[0].Trial, v.Name), About: v.aboutMetrics(session[0].Kind),
		Columns: append([]chart.Column{{Name: "Body", Help: "The environment and, in a space session, the numbers of agent, environment and body."}, {Name: "Rows", Numeric: true}},
			v.metricColumns(metrics)...),
	}
	for _, s := range session {
		for i, body := range s.Bodies {
			own := s.metrics
			if v.Generation.UsesFitness() {
				own = v.Generation.FitnessSession([]slmlab.Vector{s.vectors[i]})
			}
			t.Rows = append(t.Rows, slices.Concat(cells.Texts(bodyName(body)), []chart.Cell{cells.Number(float64(body.Rows))}, metricCells(metrics, own)))
		}
		if len(s.Bodies) > 1 {
			t.Rows = append(t.Rows, append(cells.Texts("Session", ""), metricCells(metrics, s.metrics)...))
		}
	}
	v.d.Tables = append(v.d.Tables, t)
	v.d.Grids = append(v.d.Grids, v.seriesGrids(session)...)
}

func bodyName(b logs.LabBody) string {
	if b.Key == "0,0,0" && b.Env != "" {
		return b.Env
	}
	return phrase.Words(b.Env, "body "+b.Key)
}

func (v experimentView) baselineTable() chart.Table {
	t := chart.Table{
		ID: "lab:baselines", Title: "Baselines", About: "What strength is measured against.",
		Columns: []chart.Column{{Name: "Environment"}, {Name: "Source"}, {Name: "Random return", Help: "The mean return of a random policy.", Numeric: true}},
	}
	if v.Generation.UsesFitness() {
		t.Columns = append(t.Columns, chart.Column{Name: "Solved return", Numeric: true}, chart.Column{Name: "Standard steps", Help: "The steps to solve it at a speed of 1.", Numeric: true})
	}
	for _, b := range v.report.Experiments[v.index].Baselines {
		row := append(cells.Texts(cmp.Or(b.Env, "unnamed"), b.Source), cells.Number(float64(b.Random)))
		if b.Solved != nil {
			row = append(row, cells.Number(float64(*b.Solved)), cells.Number(float64(*b.Steps)))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/slmlab"
	"github.com/rollscope/rollscope/core/chart"
)

// labView is an experiment with the document that shows it.
type labView struct {
	*lab
	report *Report
	d      *document
}

// drawLab shows a search, or the trial or session that is chosen. A folder of one trial opens at that trial.
func drawLab(d *document, report *Report, choice LabChoice) {
	if len(report.labs) == 0 {
		return
	}
	v := labView{report.labs[chosenLab(collect(report.labs, func(l *lab) *logs.Lab { return l.Lab }), choice)], report, d}
	shown := v.sessions
	at := slices.IndexFunc(v.ranked, func(t *labTrial) bool { return choice.Trial != nil && t.number == *choice.Trial })
	if at < 0 && v.isSearch() {
		v.drawExperiment(choice.Metric)
	} else {
		trial := v.ranked[max(0, at)]
		shown = those(shown, func(s *labSession) bool { return s.Trial == trial.number })
		sessions := those(shown, func(s *labSession) bool { return s.Kind == choice.Kind })
		if len(sessions) == 0 {
			sessions = trial.sessions
		}
		if one := those(sessions, func(s *labSession) bool { return choice.Session != nil && s.Session == *choice.Session }); len(one) > 0 {
			v.drawSession(one)
		} else {
			v.drawTrial(sessions)
		}
	}
	d.Tables = append(d.Tables, v.baselineTable())
	for _, w := range report.Warnings {
		if w.File == "" || slices.ContainsFunc(shown, func(s *labSession) bool { return s.File == w.File }) {
			d.warn(w.Message)
		}
	}
	for _, note := range report.Notes {
		d.note(note)
	}
}

func (v labView) metricColumns(names []string) []chart.Column {
	return collect(names, func(name string) chart.Column {
		return chart.Column{Name: name, Help: v.Generation.Explain(name), Numeric: true}
	})
}

func metricCells[T ~float64](names []string, metrics map[string]T) []chart.Cell {
	return collect(names, func(name string) chart.Cell {
		if value, ok := metrics[name]; ok {
			return numberCell(float64(value))
		}
		return chart.Cell{}
	})
}

func textCells(texts ...string) []chart.Cell {
	return collect(texts, func(text string) chart.Cell { return chart.Cell{Text: text} })
}

func (v labView) aboutMetrics(kind string) string {
	return fmt.Sprintf("SLM Lab's metrics by the formulas of %s, recomputed from the sessions' %s logs.", v.Generation, kind) + v.aboutLeftOut()
}

func (v labView) aboutLeftOut() string {
	if v.leftOut == 0 {
		return ""
	}
	return " The filter, ticks and exclusions leave out " + count(v.leftOut, "session") + " of the experiment."
}

func (v labView) drawExperiment(metric string) {
	variables, metrics := slices.SortedFunc(maps.Keys(v.variables), logs.Compare), v.Generation.TrialMetrics()
	t := chart.Table{
		ID: "lab:trials", Title: "Trials of " + v.Name, About: v.aboutMetrics(v.ranked[0].kind) + " Trials are ranked by " + v.Generation.RankedBy() + ".",
		Columns: slices.Concat([]chart.Column{{Name: "Trial"}}, collect(variables, func(name string) chart.Column {
			return chart.Column{Name: shorten(name, variables), Help: "The searched setting " + name + "."}
		}), v.metricColumns(metrics)),
	}
	for _, trial := range v.ranked {
		values := collect(variables, func(name string) string { return settingText(v.variables[name][trial.number]) })
		t.Rows = append(t.Rows, slices.Concat(textCells(strconv.Itoa(trial.number)), textCells(values...), metricCells(metrics, trial.metrics)))
	}
	markBest(t.Rows, 1+len(variables)+slices.Index(metrics, v.Generation.RankedBy()), false)
	if !slices.Contains(metrics, metric) {
		metric = v.Generation.RankedBy()
	}
	if v.d.Tables = append(v.d.Tables, t); len(variables) > 0 {
		v.d.Plates = append(v.d.Plates, chart.Plate{
			ID: "lab:search", Title: "Searched settings against " + metric, About: "Each dot is a trial. " + v.Generation.Explain(metric) + v.aboutLeftOut(),
			Figures: collect(variables, func(name string) chart.Figure { return v.settingFigure(name, shorten(name, variables), metric) }),
		})
	}
	v.d.Plates = append(v.d.Plates, v.trialsPlate())
}

// settingText writes a searched number with the digits that a reader needs.
func settingText(value any) string {
	if number, ok := value.(float64); ok {
		return numberCell(number).Text
	}
	return logs.Text(value)
}

func (v labView) drawTrial(sessions []*labSession) {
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
		t.Rows = append(t.Rows, append(textCells(name), metricCells(metrics, s.metrics)...))
	}
	for _, trial := range v.report.Trials {
		if trial.Experiment == v.index && trial.Trial == number && trial.Kind == kind {
			t.Rows = append(t.Rows, append(textCells("Trial"), metricCells(metrics, trial.Metrics)...))
		}
	}
	v.d.Tables, v.d.Plates = append(v.d.Tables, t), append(v.d.Plates, v.seriesPlates(sessions)...)
}

// drawSession takes the session's logs, of which it has several where each body has its own.
func (v labView) drawSession(session []*labSession) {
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
			t.Rows = append(t.Rows, slices.Concat(textCells(bodyName(body)), []chart.Cell{numberCell(float64(body.Rows))}, metricCells(metrics, own)))
		}
		if len(s.Bodies) > 1 {
			t.Rows = append(t.Rows, append(textCells("Session", ""), metricCells(metrics, s.metrics)...))
		}
	}
	v.d.Tables, v.d.Plates = append(v.d.Tables, t), append(v.d.Plates, v.seriesPlates(session)...)
}

func bodyName(b logs.LabBody) string {
	if b.Key == "0,0,0" && b.Env != "" {
		return b.Env
	}
	return words(b.Env, "body "+b.Key)
}

func (v labView) baselineTable() chart.Table {
	t := chart.Table{
		ID: "lab:baselines", Title: "Baselines", About: "What strength is measured against.",
		Columns: []chart.Column{{Name: "Environment"}, {Name: "Source"}, {Name: "Random return", Help: "The mean return of a random policy.", Numeric: true}},
	}
	if v.Generation.UsesFitness() {
		t.Columns = append(t.Columns, chart.Column{Name: "Solved return", Numeric: true}, chart.Column{Name: "Standard steps", Help: "The steps to solve it at a speed of 1.", Numeric: true})
	}
	for _, b := range v.report.Experiments[v.index].Baselines {
		row := append(textCells(cmp.Or(b.Env, "unnamed"), b.Source), numberCell(float64(b.Random)))
		if b.Solved != nil {
			row = append(row, numberCell(float64(*b.Solved)), numberCell(float64(*b.Steps)))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

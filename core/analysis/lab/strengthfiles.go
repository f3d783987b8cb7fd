package lab

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/lines"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/slmlab"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/format/plain"
	"github.com/rollscope/rollscope/core/stats"
)

// labGraphs are the series that v4 and v5 draw, each with its x.
var labGraphs = [][2]string{
	{"mean_returns", "frames"}, {"mean_returns_ma", "frames"}, {"strengths", "frames"},
	{"sample_efficiencies", "frames"}, {"training_efficiencies", "opt_steps"}, {"stabilities", "frames"},
}

// spreadLine draws the mean of the sessions' series and their deviation, pairing rows by position as the lab does.
func (e *experiment) spreadLine(style int, name string, xs, ys [][]float64) chart.Line {
	mean, deviation := e.Generation.Spread(ys)
	x := slices.MaxFunc(xs, func(a, b []float64) int { return len(a) - len(b) })
	line := chart.NewLine(style, name, nil, nil)
	for row, y := range mean {
		if n := len(line.X); !stats.Finite(x[row]) || n > 0 && x[row] < line.X[n-1] {
			continue
		}
		line.X = append(line.X, x[row])
		line.Y = append(line.Y, y)
		if len(ys) > 1 {
			line.Low = append(line.Low, y-deviation[row])
			line.High = append(line.High, y+deviation[row])
			line.Runs, line.Band = len(ys), lines.BandName(stats.Summary{Band: stats.Deviation}, len(ys))
		}
	}
	return line.Thin(chart.MaxPoints)
}

// graphs draws a line for each body, over its sessions. A trial's returns also go to the folder's root, as in the lab.
func (e *experiment) graphs(prefix, title string, bodies [][]*sessionResult) (outputs []report.OutputFile) {
	series := collect.Map(bodies, func(sessions []*sessionResult) []map[string][]float64 {
		return collect.Map(sessions, func(s *sessionResult) map[string][]float64 {
			series := s.log.Series(e.random(s))
			series["mean_returns_ma"] = stats.TrailingMean(s.log.Returns, slmlab.Window)
			return series
		})
	})
	for _, graph := range labGraphs {
		f := chart.Figure{Title: title, XLabel: graph[1], YLabel: graph[0]}
		for i, sessions := range bodies {
			of := func(name string) [][]float64 {
				return collect.Map(series[i], func(s map[string][]float64) []float64 { return s[name] })
			}
			f.Lines = append(f.Lines, e.spreadLine(i, cmp.Or(sessions[0].Bodies[0].Env, e.Name)+sessions[0].Suffix, of(graph[1]), of(graph[0])))
		}
		o := report.OutputFile{Name: fmt.Sprintf("%s_%s_vs_%s.png", prefix, graph[0], graph[1]), Figures: []chart.Figure{f}}
		if strings.HasPrefix(graph[0], "mean_returns") && strings.HasSuffix(prefix, "_trial_graph") {
			outputs = append(outputs, o)
		}
		o.Name = "graph/" + o.Name
		outputs = append(outputs, o)
	}
	return outputs
}

// strengthOutputs returns the files of one trial of v4 or v5. The series that v4 pickles are JSON, as in v5.
func (e *experiment) strengthOutputs(t *trialResult, sessions []*sessionResult) (outputs []report.OutputFile) {
	trial := fmt.Sprintf("%s_t%d", e.Name, t.number)
	trialSeries := map[string][][]report.Number{}
	for _, s := range sessions {
		session := fmt.Sprintf("%s_s%d%s", trial, s.Session, s.Suffix)
		local := map[string][]report.Number{}
		for name, values := range s.log.Series(e.random(s)) {
			local[name] = rounded(values)
			if s.Kind == t.kind {
				trialSeries[name] = append(trialSeries[name], local[name])
			}
		}
		scalar := jsonOutput(fmt.Sprintf("%s_session_metrics_scalar_%s.json", session, s.Kind), roundedMetrics(s.metrics))
		outputs = append(outputs, report.OutputFile{Name: "info/" + scalar.Name, Data: scalar.Data},
			jsonOutput(fmt.Sprintf("info/%s_session_metrics_%s.json", session, s.Kind), map[string]any{"scalar": roundedMetrics(s.metrics), "local": local}))
		if e.Generation == slmlab.V4 {
			outputs = append(outputs, scalar)
		}
		outputs = append(outputs, e.graphs(session+"_session_graph_"+s.Kind, session+" ("+s.Kind+")", [][]*sessionResult{{s}})...)
	}
	scalar := jsonOutput(trial+"_trial_metrics_scalar.json", roundedMetrics(t.metrics))
	outputs = append(outputs, scalar, report.OutputFile{Name: "info/" + scalar.Name, Data: scalar.Data},
		jsonOutput("info/"+trial+"_trial_metrics.json", map[string]any{"scalar": roundedMetrics(t.metrics), "local": trialSeries}))
	return append(outputs, e.graphs(trial+"_trial_graph", trial+" ("+t.kind+")", t.bodies())...)
}

// trialData holds a trial's searched values and its metrics.
func (e *experiment) trialData(t *trialResult) map[string]any {
	data := map[string]any{}
	for name, values := range e.variables {
		data[name] = values[t.number]
	}
	for name, v := range roundedMetrics(t.metrics) {
		data[name] = v
	}
	return data
}

// experimentOutputs returns the table of trials, best first, and a graph of the result against each searched setting.
func (e *experiment) experimentOutputs() []report.OutputFile {
	variables, metrics := slices.Sorted(maps.Keys(e.variables)), e.Generation.TrialMetrics()
	rows := [][]string{slices.Concat([]string{"trial"}, collect.Map(variables, plain.Cell), metrics)}
	data := map[int]any{}
	for _, t := range e.ranked {
		data[t.number] = e.trialData(t)
		rows = append(rows, slices.Concat([]string{strconv.Itoa(t.number)},
			collect.Map(variables, func(name string) string { return plain.Cell(logs.Text(e.variables[name][t.number])) }),
			collect.Map(metrics, func(name string) string { return report.CSVNumber(t.metrics[name]) })))
	}
	graph := report.OutputFile{Name: e.Name + "_experiment_graph.png"}
	for _, name := range slices.Concat(variables[:min(len(variables), 7)], []string{"trial"}) {
		graph.Figures = append(graph.Figures, e.variableFigure(name))
	}
	if e.Generation.UsesFitness() {
		rows[0][0] = ""
		return []report.OutputFile{report.CSV(e.Name+"_experiment_df.csv", rows), graph}
	}
	return []report.OutputFile{
		report.CSV(e.Name+"_experiment_df.csv", rows), report.CSV("info/"+e.Name+"_experiment_df.csv", rows),
		jsonOutput("info/"+e.Name+"_trial_data_dict.json", data), graph, {Name: "graph/" + graph.Name, Figures: graph.Figures},
	}
}

// variableFigure plots each trial's result against a setting. Values that are not numbers are told apart by colour.
func (e *experiment) variableFigure(name string) chart.Figure {
	f := chart.Figure{Title: e.Name, XLabel: name, YLabel: e.Generation.RankedBy()}
	numeric := !slices.ContainsFunc(e.ranked, func(t *trialResult) bool { _, ok := e.variables[name][t.number].(float64); return !ok })
	labels, having := collect.By(e.ranked, func(t *trialResult) string {
		if numeric || e.variables[name] == nil {
			return "trials"
		}
		return logs.Text(e.variables[name][t.number])
	})
	for i, label := range labels {
		line := chart.NewLine(i, label, nil, collect.Map(having[label], func(t *trialResult) float64 { return t.metrics[f.YLabel] }))
		line.Shape, line.X = chart.Dots, collect.Map(having[label], func(t *trialResult) float64 {
			if numeric {
				return e.variables[name][t.number].(float64)
			}
			return float64(t.number)
		})
		f.Lines = append(f.Lines, line)
	}
	if !numeric && e.variables[name] != nil {
		f.XLabel = "trial, by " + name
	}
	return f
}

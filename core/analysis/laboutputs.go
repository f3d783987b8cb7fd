package analysis

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/internal/logs"
	"github.com/rollscope/rollscope/core/internal/slmlab"
	"github.com/rollscope/rollscope/core/internal/stats"
)

// labGraphs are the series that v4 and v5 draw, each with its x.
var labGraphs = [][2]string{
	{"mean_returns", "frames"}, {"mean_returns_ma", "frames"}, {"strengths", "frames"},
	{"sample_efficiencies", "frames"}, {"training_efficiencies", "opt_steps"}, {"stabilities", "frames"},
}

// spreadLine draws the mean of the sessions' series and their deviation, pairing rows by position as the lab does.
func (l *lab) spreadLine(style int, name string, xs, ys [][]float64) chart.Line {
	mean, deviation := l.Generation.Spread(ys)
	x := slices.MaxFunc(xs, func(a, b []float64) int { return len(a) - len(b) })
	line := chart.NewLine(style, name, nil, nil)
	for row, y := range mean {
		if n := len(line.X); !stats.Finite(x[row]) || n > 0 && x[row] < line.X[n-1] {
			continue
		}
		if line.X, line.Y = append(line.X, x[row]), append(line.Y, y); len(ys) > 1 {
			line.Low, line.High = append(line.Low, y-deviation[row]), append(line.High, y+deviation[row])
			line.Runs, line.Band = len(ys), bands["deviation"].name
		}
	}
	return line.Thin(chart.MaxPoints)
}

// graphs draws one or more sessions' series. The returns also go to the folder's root, as in the lab.
func (l *lab) graphs(prefix, title string, series []map[string][]float64) (outputs []Output) {
	for _, graph := range labGraphs {
		of := func(name string) [][]float64 {
			return collect(series, func(s map[string][]float64) []float64 {
				if base, ok := strings.CutSuffix(name, "_ma"); ok {
					return stats.TrailingMean(s[base], slmlab.Window)
				}
				return s[name]
			})
		}
		line := l.spreadLine(0, graph[0], of(graph[1]), of(graph[0]))
		o := Output{Name: fmt.Sprintf("%s_%s_vs_%s.png", prefix, graph[0], graph[1])}
		o.Figures = []chart.Figure{{Title: title, XLabel: graph[1], YLabel: graph[0], Lines: []chart.Line{line}}}
		if strings.HasPrefix(graph[0], "mean_returns") && strings.HasSuffix(prefix, "_trial_graph") {
			outputs = append(outputs, o)
		}
		o.Name = "graph/" + o.Name
		outputs = append(outputs, o)
	}
	return outputs
}

// strengthOutputs returns the files of one trial of v4 or v5. The series that v4 pickles are JSON, as in v5.
func (l *lab) strengthOutputs(t *labTrial, sessions []*labSession) (outputs []Output) {
	trial := fmt.Sprintf("%s_t%d", l.Name, t.number)
	var ofTrial []map[string][]float64
	trialSeries := map[string][][]Number{}
	for _, s := range sessions {
		session := fmt.Sprintf("%s_s%d", trial, s.Session)
		series, local := s.log.Series(l.random(s)), map[string][]Number{}
		for name, values := range series {
			if local[name] = numbers(values); s.Kind == t.kind {
				trialSeries[name] = append(trialSeries[name], local[name])
			}
		}
		if s.Kind == t.kind {
			ofTrial = append(ofTrial, series)
		}
		scalar := jsonOutput(fmt.Sprintf("%s_session_metrics_scalar_%s.json", session, s.Kind), metricsOf(s.metrics))
		outputs = append(outputs, Output{Name: "info/" + scalar.Name, Data: scalar.Data},
			jsonOutput(fmt.Sprintf("info/%s_session_metrics_%s.json", session, s.Kind), map[string]any{"scalar": metricsOf(s.metrics), "local": local}))
		if l.Generation == slmlab.V4 {
			outputs = append(outputs, scalar)
		}
		outputs = append(outputs, l.graphs(session+"_session_graph_"+s.Kind, session+" ("+s.Kind+")", []map[string][]float64{series})...)
	}
	scalar := jsonOutput(trial+"_trial_metrics_scalar.json", metricsOf(t.metrics))
	outputs = append(outputs, scalar, Output{Name: "info/" + scalar.Name, Data: scalar.Data},
		jsonOutput("info/"+trial+"_trial_metrics.json", map[string]any{"scalar": metricsOf(t.metrics), "local": trialSeries}))
	return append(outputs, l.graphs(trial+"_trial_graph", trial+" ("+t.kind+")", ofTrial)...)
}

// bodyHeader returns the four header rows of v2 and v3 for columns given as their body's key and their name.
func bodyHeader(columns [][2]string) [][]string {
	rows := [][]string{{""}, {""}, {""}, {""}}
	for _, c := range columns {
		for i, label := range append(strings.SplitN(c[0], ",", 3), c[1]) {
			rows[i] = append(rows[i], textCell(label))
		}
	}
	return rows
}

// bodyFigure draws the return of each body of some sessions.
func (l *lab) bodyFigure(title string, sessions []*labSession) []chart.Figure {
	f := chart.Figure{Title: title, XLabel: "total_t", YLabel: "reward"}
	keys, bodies := by(slices.Concat(collect(sessions, func(s *labSession) []logs.LabBody { return s.Bodies })...), func(b logs.LabBody) string { return b.Key })
	for i, key := range keys {
		var xs, ys [][]float64
		for _, body := range bodies[key] {
			frames, returns := columns(body)
			xs, ys = append(xs, frames), append(ys, returns)
		}
		f.Lines = append(f.Lines, l.spreadLine(i, strings.TrimSpace(bodies[key][0].Env+" body "+key), xs, ys))
	}
	return []chart.Figure{f}
}

// fitnessOutputs returns the files of one trial of v2 or v3.
func (l *lab) fitnessOutputs(t *labTrial, sessions []*labSession) (outputs []Output) {
	trial := fmt.Sprintf("%s_t%d", l.Name, t.number)
	for _, s := range sessions {
		// The results are named like the log: S_session, S_trainsession or S_ckpt-eval_session.
		session, _, _ := strings.Cut(path.Base(s.File)[len(l.Name):], "_df.")
		session = l.Name + session
		var names [][2]string
		values := []string{strconv.Itoa(s.Session)}
		for i, body := range s.Bodies {
			for j, v := range s.vectors[i] {
				names, values = append(names, [2]string{body.Key, l.Generation.SessionMetrics()[j]}), append(values, cell(v))
			}
		}
		outputs = append(outputs, csvOutput(session+"_fitness_df.csv", append(bodyHeader(names), values)),
			Output{Name: session + "_graph.png", Figures: l.bodyFigure(session, []*labSession{s})})
	}
	names := l.Generation.TrialMetrics()[:4]
	values := collect(names, func(name string) string { return cell(t.metrics[name]) })
	outputs = append(outputs,
		csvOutput(trial+"_trial_fitness_df.csv", [][]string{append([]string{""}, names...), append([]string{strconv.Itoa(t.number)}, values...)}),
		Output{Name: trial + "_trial_graph.png", Figures: l.bodyFigure(trial, t.sessions)})
	if l.Generation != slmlab.V2 {
		outputs = append(outputs, csvOutput(trial+"_trial_df.csv", l.trialTable(t)))
	}
	if l.isSearch() {
		data := l.trialData(t)
		data["trial_index"] = t.number
		outputs = append(outputs, jsonOutput(trial+"_trial_data.json", data))
	}
	return outputs
}

// trialTable is the mean of the sessions' rows that have the same tick, body by body.
func (l *lab) trialTable(t *labTrial) [][]string {
	tick := "total_t"
	if spec := l.Spec(t.number); logs.Lookup(spec, "meta.max_tick_unit") == "epi" || logs.Lookup(spec, "env.0.max_tick_unit") == "epi" {
		tick = "epi"
	}
	var names [][2]string
	var means [][]float64
	longest := 0
	keys, bodies := by(slices.Concat(collect(t.sessions, func(s *labSession) []logs.LabBody { return s.Bodies })...), func(b logs.LabBody) string { return b.Key })
	for _, key := range keys {
		for _, column := range bodies[key][0].Columns {
			at := map[float64][]float64{}
			for _, body := range bodies[key] {
				values := body.Find(column.Name).Dense(body.Rows)
				for row, x := range body.Find(tick).Dense(body.Rows) {
					if !math.IsNaN(x) {
						at[x] = append(at[x], values[row])
					}
				}
			}
			names, longest = append(names, [2]string{key, column.Name}), max(longest, len(at))
			means = append(means, collect(slices.Sorted(maps.Keys(at)), func(x float64) float64 { return slmlab.Mean(at[x]) }))
		}
	}
	rows := bodyHeader(names)
	for row := range longest {
		rows = append(rows, append([]string{strconv.Itoa(row)}, collect(means, func(values []float64) string {
			if row >= len(values) {
				return ""
			}
			return cell(values[row])
		})...))
	}
	return rows
}

// trialData holds a trial's searched values and its metrics.
func (l *lab) trialData(t *labTrial) map[string]any {
	data := map[string]any{}
	for name, values := range l.variables {
		data[name] = values[t.number]
	}
	for name, v := range t.metrics {
		data[name] = Number(v)
	}
	return data
}

// experimentOutputs returns the table of trials, best first, and a graph of the result against each searched setting.
func (l *lab) experimentOutputs() []Output {
	variables, metrics := slices.Sorted(maps.Keys(l.variables)), l.Generation.TrialMetrics()
	rows := [][]string{slices.Concat([]string{"trial"}, collect(variables, textCell), metrics)}
	data := map[int]any{}
	for _, t := range l.ranked {
		data[t.number] = l.trialData(t)
		rows = append(rows, slices.Concat([]string{strconv.Itoa(t.number)},
			collect(variables, func(name string) string { return textCell(logs.Text(l.variables[name][t.number])) }),
			collect(metrics, func(name string) string { return cell(t.metrics[name]) })))
	}
	graph := Output{Name: l.Name + "_experiment_graph.png"}
	for _, name := range append(variables[:min(len(variables), 7):min(len(variables), 7)], "trial") {
		graph.Figures = append(graph.Figures, l.variableFigure(name))
	}
	if l.Generation.UsesFitness() {
		rows[0][0] = ""
		return []Output{csvOutput(l.Name+"_experiment_df.csv", rows), graph}
	}
	return []Output{
		csvOutput(l.Name+"_experiment_df.csv", rows), csvOutput("info/"+l.Name+"_experiment_df.csv", rows),
		jsonOutput("info/"+l.Name+"_trial_data_dict.json", data), graph, {Name: "graph/" + graph.Name, Figures: graph.Figures},
	}
}

// variableFigure plots each trial's result against a setting. Values that are not numbers are told apart by colour.
func (l *lab) variableFigure(name string) chart.Figure {
	f := chart.Figure{Title: l.Name, XLabel: name, YLabel: l.Generation.RankedBy()}
	numeric := !slices.ContainsFunc(l.ranked, func(t *labTrial) bool { _, ok := l.variables[name][t.number].(float64); return !ok })
	labels, having := by(l.ranked, func(t *labTrial) string {
		if numeric || l.variables[name] == nil {
			return "trials"
		}
		return logs.Text(l.variables[name][t.number])
	})
	for i, label := range labels {
		line := chart.NewLine(i, label, nil, collect(having[label], func(t *labTrial) float64 { return t.metrics[f.YLabel] }))
		line.Shape, line.X = chart.Dots, collect(having[label], func(t *labTrial) float64 {
			if numeric {
				return l.variables[name][t.number].(float64)
			}
			return float64(t.number)
		})
		f.Lines = append(f.Lines, line)
	}
	if !numeric && l.variables[name] != nil {
		f.XLabel = "trial, by " + name
	}
	return f
}

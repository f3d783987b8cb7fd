package lab

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/slmlab"
	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/format/plain"
)

// bodyHeader returns the four header rows of v2 and v3 for columns given as their body's key and their name.
func bodyHeader(columns [][2]string) [][]string {
	rows := [][]string{{""}, {""}, {""}, {""}}
	for _, c := range columns {
		for i, label := range append(strings.SplitN(c[0], ",", 3), c[1]) {
			rows[i] = append(rows[i], plain.Cell(label))
		}
	}
	return rows
}

func bodiesByKey(sessions []*sessionResult) ([]string, map[string][]logs.LabBody) {
	all := slices.Concat(collect.Map(sessions, func(s *sessionResult) []logs.LabBody { return s.Bodies })...)
	return collect.By(all, func(b logs.LabBody) string { return b.Key })
}

// bodyFigure draws the return of each body of some sessions.
func (e *experiment) bodyFigure(title string, sessions []*sessionResult) []chart.Figure {
	f := chart.Figure{Title: title, XLabel: "total_t", YLabel: "reward"}
	keys, bodies := bodiesByKey(sessions)
	for i, key := range keys {
		var xs, ys [][]float64
		for _, body := range bodies[key] {
			frames, returns := columns(body)
			xs = append(xs, frames)
			ys = append(ys, returns)
		}
		f.Lines = append(f.Lines, e.spreadLine(i, strings.TrimSpace(bodies[key][0].Env+" body "+key), xs, ys))
	}
	return []chart.Figure{f}
}

// fitnessOutputs returns the files of one trial of v2 or v3.
func (e *experiment) fitnessOutputs(t *trialResult, sessions []*sessionResult) (outputs []report.OutputFile) {
	trial := fmt.Sprintf("%s_t%d", e.Name, t.number)
	for _, s := range sessions {
		// The results are named like the log: S_session, S_trainsession or S_ckpt-eval_session.
		session, _, _ := strings.Cut(path.Base(s.File)[len(e.Name):], "_df.")
		session = e.Name + session
		var names [][2]string
		values := []string{strconv.Itoa(s.Session)}
		for i, body := range s.Bodies {
			for j, v := range s.vectors[i] {
				names = append(names, [2]string{body.Key, e.Generation.SessionMetrics()[j]})
				values = append(values, report.CSVNumber(v))
			}
		}
		outputs = append(outputs, report.CSV(session+"_fitness_df.csv", append(bodyHeader(names), values)),
			report.OutputFile{Name: session + "_graph.png", Figures: e.bodyFigure(session, []*sessionResult{s})})
	}
	names := e.Generation.TrialMetrics()[:4]
	values := collect.Map(names, func(name string) string { return report.CSVNumber(t.metrics[name]) })
	outputs = append(outputs,
		report.CSV(trial+"_trial_fitness_df.csv", [][]string{append([]string{""}, names...), append([]string{strconv.Itoa(t.number)}, values...)}),
		report.OutputFile{Name: trial + "_trial_graph.png", Figures: e.bodyFigure(trial, t.sessions)})
	if e.Generation != slmlab.V2 {
		outputs = append(outputs, report.CSV(trial+"_trial_df.csv", e.trialTable(t)))
	}
	if e.isSearch() {
		data := e.trialData(t)
		data["trial_index"] = t.number
		outputs = append(outputs, jsonOutput(trial+"_trial_data.json", data))
	}
	return outputs
}

// trialTable is the mean of the sessions' rows that have the same tick, body by body.
func (e *experiment) trialTable(t *trialResult) [][]string {
	tick := "total_t"
	if spec := e.Spec(t.number); logs.Lookup(spec, "meta.max_tick_unit") == "epi" || logs.Lookup(spec, "env.0.max_tick_unit") == "epi" {
		tick = "epi"
	}
	var names [][2]string
	var means [][]float64
	longest := 0
	keys, bodies := bodiesByKey(t.sessions)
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
			names = append(names, [2]string{key, column.Name})
			longest = max(longest, len(at))
			means = append(means, collect.Map(slices.Sorted(maps.Keys(at)), func(x float64) float64 { return slmlab.Mean(at[x]) }))
		}
	}
	rows := bodyHeader(names)
	for row := range longest {
		rows = append(rows, append([]string{strconv.Itoa(row)}, collect.Map(means, func(values []float64) string {
			if row >= len(values) {
				return ""
			}
			return report.CSVNumber(values[row])
		})...))
	}
	return rows
}

package analysis

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/slmlab"
	"github.com/rollscope/rollscope/core/chart"
)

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

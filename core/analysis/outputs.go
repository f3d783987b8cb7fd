package analysis

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/slmlab"
	"github.com/rollscope/rollscope/core/chart"
	plaintext "github.com/rollscope/rollscope/core/format/plain"
	"github.com/rollscope/rollscope/core/stats"
)

// Output is a file of results: its bytes or, for a PNG, the panels to draw side by side.
type Output struct {
	Name    string // a relative path, with slashes
	Data    []byte
	Figures []chart.Figure
}

// LabOutputs yields SLM Lab's result files and graphs under the lab's own names. Where there are
// several experiments, each has a folder.
func (r *Report) LabOutputs() iter.Seq[Output] {
	return func(yield func(Output) bool) {
		taken := map[string]bool{}
		for _, l := range r.labs {
			folder := ""
			if len(r.labs) > 1 {
				folder = unique(fileName(strings.TrimSuffix(path.Base(path.Join(l.Name, l.Folder)), ".zip")), taken)
			}
			for _, t := range l.ranked {
				sessions := those(l.sessions, func(s *labSession) bool { return s.Trial == t.number })
				outputs := l.strengthOutputs
				if l.Generation.UsesFitness() {
					outputs = l.fitnessOutputs
				}
				all := outputs(t, sessions)
				if t == l.ranked[0] && l.isSearch() {
					all = append(all, l.experimentOutputs()...)
				}
				for _, o := range all {
					if o.Name = path.Join(folder, o.Name); !yield(o) {
						return
					}
				}
			}
		}
	}
}

// LabOutputs yields those of [Report.LabOutputs] without the work of a report.
func (l *Logs) LabOutputs(ctx context.Context, view View) (iter.Seq[Output], error) {
	s, err := l.stage(ctx, view)
	if err != nil {
		return nil, err
	}
	return s.labReport().LabOutputs(), nil
}

// Outputs returns the results that any logs give: the report and each run's score.
func (r *Report) Outputs() ([]Output, error) {
	report, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return nil, err
	}
	rows := [][]string{{"group", "task", "seed", "run", "score"}}
	for _, m := range those(r.members, hasScore) {
		seed := ""
		if m.Seed != nil {
			seed = strconv.FormatInt(*m.Seed, 10)
		}
		rows = append(rows, []string{textCell(m.Group), textCell(m.Task), seed, textCell(m.Name), cell(scoreOf(m))})
	}
	return []Output{{Name: logs.OutputPrefix + "report.json", Data: append(report, '\n')}, csvOutput(logs.OutputPrefix+"scores.csv", rows)}, nil
}

var notInFileName = regexp.MustCompile(`[^\pL\pN.=-]+`)

// fileName makes a name from the user's text that is safe on every system.
func fileName(text string) string {
	name := []rune(strings.Trim(notInFileName.ReplaceAllString(text, "_"), "_."))
	return string(name[:min(len(name), 60)])
}

func unique(name string, taken map[string]bool) string {
	free := name
	for n := 2; free == "" || taken[strings.ToLower(free)]; n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	taken[strings.ToLower(free)] = true
	return free
}

// exportedDigits leaves out the last few, which differ between processors.
const exportedDigits = 12

// cell writes a number for a table. A missing value is empty.
func cell(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(v, 'g', exportedDigits, 64)), "+")
}

func rounded(values []float64) []Number {
	return collect(values, func(v float64) Number { return Number(stats.Round(v, exportedDigits)) })
}

func roundedMetrics(m slmlab.Metrics) map[string]Number {
	all := metricsOf(m)
	for name, v := range m {
		all[name] = Number(stats.Round(v, exportedDigits))
	}
	return all
}

var textCell = plaintext.Cell

func csvOutput(name string, rows [][]string) Output {
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // a buffer cannot fail
	return Output{Name: name, Data: text.Bytes()}
}

func jsonOutput(name string, value any) Output {
	text, _ := json.MarshalIndent(value, "", "  ") // it holds only Numbers and printable settings
	return Output{Name: name, Data: append(text, '\n')}
}

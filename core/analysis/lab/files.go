package lab

import (
	"encoding/json"
	"fmt"
	"iter"
	"path"
	"regexp"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/slmlab"
	"github.com/rollscope/rollscope/core/stats"
)

// Files yields the result files and graphs. Where there are several experiments, each has a folder.
func (r *Results) Files() iter.Seq[report.OutputFile] {
	return func(yield func(report.OutputFile) bool) {
		taken := map[string]bool{}
		for _, e := range r.experiments {
			folder := ""
			if len(r.experiments) > 1 {
				folder = unique(fileName(strings.TrimSuffix(path.Base(path.Join(e.Name, e.Folder)), ".zip")), taken)
			}
			for _, t := range e.ranked {
				sessions := collect.Filter(e.sessions, func(s *sessionResult) bool { return s.Trial == t.number })
				outputs := e.strengthOutputs
				if e.Generation.UsesFitness() {
					outputs = e.fitnessOutputs
				}
				all := outputs(t, sessions)
				if t == e.ranked[0] && e.isSearch() {
					all = append(all, e.experimentOutputs()...)
				}
				for _, o := range all {
					o.Name = path.Join(folder, o.Name)
					if !yield(o) {
						return
					}
				}
			}
		}
	}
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

func rounded(values []float64) []report.Number {
	return collect.Map(values, func(v float64) report.Number { return report.Number(stats.Round(v, report.ExportedDigits)) })
}

func roundedMetrics(m slmlab.Metrics) map[string]report.Number {
	all := metricsOf(m)
	for name, v := range m {
		all[name] = report.Number(stats.Round(v, report.ExportedDigits))
	}
	return all
}

func jsonOutput(name string, value any) report.OutputFile {
	text, _ := json.MarshalIndent(value, "", "  ") // it holds only Numbers and printable settings
	return report.OutputFile{Name: name, Data: append(text, '\n')}
}

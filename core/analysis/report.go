package analysis

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/lab"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/format/plain"
)

const reportVersion = 1

// Report is the result of an analysis. Its JSON is what `rollscope analyze --json` prints.
type Report struct {
	Version int            `json:"version"`
	Import  report.Import  `json:"import"`
	Runs    []report.Run   `json:"runs"`
	Guesses []report.Guess `json:"guesses"`
	report.Statistics
	Sweep *report.Sweep `json:"sweep"` // nil unless settings vary
	report.Labs
	report.Remarks

	runs []*runset.Run
	labs *lab.Results
}

// Analyze computes a report. Where no run could be read, the report has none, and its warnings say why.
func (l *Logs) Analyze(ctx context.Context, options Options) (*Report, error) {
	return l.Report(ctx, View{Options: options})
}

// Report computes the report of the runs that a view uses, under its names.
func (l *Logs) Report(ctx context.Context, v View) (*Report, error) {
	s, err := l.selectRuns(ctx, v)
	if err != nil {
		return nil, err
	}
	compared, err := l.compare(ctx, s)
	if err != nil {
		return nil, err
	}
	labs := l.labsOf(s)
	if err := labs.CheckRankBy(v.RankBy); err != nil {
		return nil, err
	}
	return &Report{
		Version: reportVersion, Import: s.Import, Runs: collect.Map(compared.Runs, func(run *runset.Run) report.Run { return run.Run }),
		Statistics: compared.Statistics, Labs: labs.Labs, Remarks: report.Concat(s.Remarks, labs.Remarks, compared.Remarks),
		Guesses: s.Guesses, Sweep: l.sweepOf(s).Report(), runs: compared.Runs, labs: labs,
	}, nil
}

// LabOutputs yields SLM Lab's result files and graphs under the lab's own names.
func (r *Report) LabOutputs() iter.Seq[report.OutputFile] { return r.labs.Files() }

// LabOutputs yields those of [Report.LabOutputs] without the work of a report.
func (l *Logs) LabOutputs(ctx context.Context, v View) (iter.Seq[report.OutputFile], error) {
	s, err := l.selectRuns(ctx, v)
	if err != nil {
		return nil, err
	}
	return l.labsOf(s).Files(), nil
}

// Outputs returns the results that any logs give: the report and each run's score.
func (r *Report) Outputs() ([]report.OutputFile, error) {
	result, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return nil, err
	}
	rows := [][]string{{"group", "task", "seed", "run", "score"}}
	for _, run := range collect.Filter(r.runs, runset.HasScore) {
		rows = append(rows, []string{plain.Cell(run.Group), plain.Cell(run.Task), phrase.Seed(run.Seed), plain.Cell(run.Name), report.CSVNumber(runset.ScoreOf(run))})
	}
	return []report.OutputFile{{Name: logs.OutputPrefix + "report.json", Data: append(result, '\n')}, report.CSV(logs.OutputPrefix+"scores.csv", rows)}, nil
}

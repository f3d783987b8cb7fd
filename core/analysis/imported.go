package analysis

import (
	"context"

	"github.com/rollscope/rollscope/core/analysis/report"
)

// Imported returns what a [Report] says of the reading of the files and of the choice of runs, without the work of a report.
func (l *Logs) Imported(ctx context.Context, v View) (report.Import, []report.Warning, error) {
	s, err := l.selectRuns(ctx, v)
	if err != nil {
		return report.Import{}, nil, err
	}
	return s.Import, s.Remarks.Warnings, nil
}

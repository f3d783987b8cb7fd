// Package analysis turns training logs into curves, SLM Lab metrics and statistics.
//
// [Load] reads files once. [Logs.Analyze] then makes a [Report] for any choice of columns, groups and
// scores, and [Logs.Draw] makes the figures and tables of a [View]. docs/reference/logs.md, docs/reference/metrics.md and
// docs/reference/views.md give the rules. Its names are not kept from one release to the next.
//
// The work passes through the packages below in this order:
//
//	logs     reads files into runs of columns
//	view     holds and checks what a user chose
//	curve    turns a pair of columns into a curve
//	runset   gives each run its return, task and group, and selects those in use
//	scoring  scores and compares them; lab computes SLM Lab's own metrics
//	sweep    ranks trials whose settings vary, and says which mattered
//	report   is the results as JSON
//	drawing  makes figures and tables, with lines; packing makes the copy that a link holds
package analysis

import (
	"context"

	"github.com/rollscope/rollscope/core/analysis/internal/memo"
	"github.com/rollscope/rollscope/core/analysis/lab"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/packing"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/scoring"
	"github.com/rollscope/rollscope/core/analysis/sweep"
	"github.com/rollscope/rollscope/core/analysis/view"
)

// The choices that the methods of [Logs] take.
type (
	// View is everything that a user chose.
	View = view.View
	// Options is the part of a View that decides the numbers.
	Options = view.Options
	// Progress is told how far a stage of the work has come.
	Progress = view.Progress
)

// Logs is what was read from a drop. Analysing it does not change it.
type Logs struct {
	drop *logs.Drop
	// parents holds the folders above the sources, where their names have any.
	parents []string

	arrangements memo.Cache[*runset.Arrangement]
	comparisons  memo.Cache[*scoring.Result]
	sweeps       memo.Cache[*sweep.Sweep]
	labResults   memo.Cache[*lab.Results]
}

// selectRuns arranges the runs as a view says, and applies its filter, ticks, exclusions and brushes.
func (l *Logs) selectRuns(ctx context.Context, v View) (*runset.Selection, error) {
	s, err := l.selectUnbrushed(ctx, v)
	if err != nil || len(v.Brushes) == 0 {
		return s, err
	}
	return l.sweepOf(s).Narrow(s), nil
}

// selectUnbrushed is selectRuns before the brushes, which may be on the scores that these runs have.
func (l *Logs) selectUnbrushed(ctx context.Context, v View) (*runset.Selection, error) {
	if err := v.Validate(); err != nil {
		return nil, err
	}
	a, err := l.arrangements.Get(runset.Key(v), 2, func() (*runset.Arrangement, error) { return runset.Arrange(ctx, l.drop, v) })
	if err != nil {
		return nil, err
	}
	return a.SelectBy(v), nil
}

// compare returns the scores and statistics of the runs in use.
func (l *Logs) compare(ctx context.Context, s *runset.Selection) (*scoring.Result, error) {
	v := s.View
	key := memo.Key(scoresKey(s), v.Reps, v.Thresholds)
	if len(s.GroupRows) > scoring.BestGroups {
		key += v.Versus
	}
	return l.comparisons.Get(key, 4, func() (*scoring.Result, error) { return scoring.Compare(ctx, s) })
}

// scoresKey is the same for selections whose runs have the same scores and names.
func scoresKey(s *runset.Selection) string {
	v := s.View
	return memo.Key(runset.Key(v), s.Used, v.Names, v.Score, v.Window, v.Budget, v.Baselines, v.Normalize)
}

// sweepOf returns the trials of the runs that are in use before any brush, or nil if no setting varies.
func (l *Logs) sweepOf(s *runset.Selection) *sweep.Sweep {
	if s.Brushed != "" {
		s = s.SelectBy(s.View)
	}
	found, _ := l.sweeps.Get(memo.Key(scoresKey(s), s.View.RankBy, s.View.LabBaselines, s.View.Brushes), 2, func() (*sweep.Sweep, error) {
		if search := l.labsOf(s).Sweep(s); search != nil {
			return search, nil
		}
		return sweep.ByScore(s), nil
	})
	return found
}

// labsOf returns SLM Lab's results for the sessions in use.
func (l *Logs) labsOf(s *runset.Selection) *lab.Results {
	key := memo.Key(runset.Key(s.View), s.Used, s.View.LabBaselines)
	results, _ := l.labResults.Get(key, 2, func() (*lab.Results, error) { return lab.Analyse(s), nil })
	return results
}

// Pack copies what the view needs: the runs that it uses or excludes, under their short names.
func (l *Logs) Pack(ctx context.Context, v View, options packing.Options) (*packing.Pack, error) {
	if options.Points < 0 || options.Points == 1 {
		return nil, view.Invalid("a curve cannot be reduced to %d points", options.Points)
	}
	selectRuns := l.selectRuns
	if v.Section == view.SweepSection { // which also shows the trials outside the brushes
		selectRuns = l.selectUnbrushed
	}
	s, err := selectRuns(ctx, v)
	if err != nil {
		return nil, err
	}
	return packing.New(ctx, s, l.parents, options)
}

// Package sweep ranks the trials of runs whose settings vary, and says which settings mattered.
package sweep

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/scoring"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/stats"
)

// Trial is the runs of one configuration.
type Trial struct {
	Name     string
	Runs     []*runset.Run
	Settings map[string]string
	Score    stats.Estimate // NaN where there is none
	Scored   int            // how many runs the score rests on
	Diverged int            // runs
	Rank     int            // from 1, or 0 with no score
	// Outside is set for a trial that the view's brushes leave out.
	Outside bool
}

// HasScore reports whether the trial is ranked.
func (t *Trial) HasScore() bool { return stats.Finite(t.Score.Point) }

// Measure is what trials are ranked by.
type Measure struct {
	Label         string // of an axis
	Phrase        string // as in "trials are ranked by …"
	About         string // further sentences for a caption, each with a space before it
	Caution       string // a sentence on what limits the ranking, or ""
	LowerIsBetter bool
}

// Sweep is some ranked trials.
type Sweep struct {
	Measure
	Trials   []*Trial // best first
	Settings []Setting
	Scores   *scoring.Result       // nil if the measure is another
	brushes  map[string]view.Brush // those on its axes
}

// New ranks trials and applies the brushes to them. It returns nil if no setting varies.
func New(trials []*Trial, measure Measure, brushes map[string]view.Brush) *Sweep {
	s := &Sweep{Measure: measure, Trials: trials, brushes: map[string]view.Brush{}}
	slices.SortStableFunc(trials, func(a, b *Trial) int { return cmp.Compare(s.merit(b), s.merit(a)) })
	names := map[string]bool{}
	for i, t := range trials {
		if t.HasScore() {
			t.Rank = i + 1
		}
		for name := range t.Settings {
			names[name] = true
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(names), logs.Compare) {
		if setting := newSetting(name, trials); len(setting.values) > 1 {
			s.Settings = append(s.Settings, setting)
		}
	}
	if s.Settings == nil {
		return nil
	}
	varied := s.names()
	for i, label := range Labels(varied) {
		s.Settings[i].Label = label
	}
	for _, name := range append(varied, view.ScoreAxis) {
		if brush, ok := brushes[name]; ok {
			s.brush(name, brush)
		}
	}
	return s
}

func (s *Sweep) names() []string {
	return collect.Map(s.Settings, func(setting Setting) string { return setting.Name })
}

// merit orders trials from worst to best. NaN compares as the lowest.
func (s *Sweep) merit(t *Trial) float64 {
	switch {
	case !t.HasScore():
		return math.NaN()
	case s.LowerIsBetter:
		return -t.Score.Point
	}
	return t.Score.Point
}

func (s *Sweep) brush(name string, brush view.Brush) {
	s.brushes[name] = brush
	for _, t := range s.Trials {
		text, number := valueText(t.Settings[name]), numberOf(t.Settings[name])
		if name == view.ScoreAxis {
			number = t.Score.Point
		}
		t.Outside = t.Outside || !brush.Holds(text, number)
	}
}

// Inside returns the trials within the brushes, best first.
func (s *Sweep) Inside() []*Trial {
	return collect.Filter(s.Trials, func(t *Trial) bool { return !t.Outside })
}

// Narrow leaves out of a selection the runs that are not within the brushes.
func (s *Sweep) Narrow(selection *runset.Selection) *runset.Selection {
	if s == nil || len(s.brushes) == 0 {
		return selection
	}
	inside := map[string]bool{}
	for _, t := range s.Inside() {
		for _, run := range t.Runs {
			inside[run.Name] = true
		}
	}
	return selection.Narrow(inside, view.DescribeBrushes(s.brushes))
}

// Report returns the trials within the brushes and the importance of each setting, or nil for no sweep.
func (s *Sweep) Report() *report.Sweep {
	if s == nil {
		return nil
	}
	r := &report.Sweep{Measure: s.Phrase, LowerIsBetter: s.LowerIsBetter, Settings: s.names()}
	if s.Scores != nil {
		r.Measure += " (" + s.Scores.Scoring.Method + ")"
	}
	r.Importance, r.Note = importance(s.Settings, s.Inside())
	r.Note = strings.TrimSpace(s.Caution + " " + r.Note)
	r.Trials = collect.Map(s.Inside(), func(t *Trial) report.SweepTrial {
		trial := report.SweepTrial{Name: t.Name, Settings: map[string]any{}, Runs: collect.Map(t.Runs, runset.NameOf), Diverged: t.Diverged}
		for _, name := range r.Settings {
			if text, ok := t.Settings[name]; ok {
				trial.Settings[name] = Value(text)
			}
		}
		if t.HasScore() {
			trial.Score = new(report.EstimateOf(t.Score))
		}
		return trial
	})
	return r
}

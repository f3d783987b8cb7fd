package lab

import (
	"math"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/sweep"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/stats"
)

// TrialName is what a sweep and a legend call a trial.
func TrialName(number int) string { return "trial " + strconv.Itoa(number) }

// Sweep returns the search among the runs in use, ranked by one of the lab's metrics. It returns nil where scores are to rank
// the trials: if the view asks for that or says how to score, if there is not just one search, or if other runs share its tasks.
func (res *Results) Sweep(s *runset.Selection) *sweep.Sweep {
	v, searches := s.View, collect.Filter(res.experiments, (*experiment).isSearch)
	if len(searches) != 1 || v.RankBy == view.ByScore || v.RankBy == "" && v.ScoringKey() != (view.Options{}).ScoringKey() {
		return nil
	}
	e := searches[0]
	runs, tasks, others := map[int][]*runset.Run{}, map[string]bool{}, collect.Set(collect.Map(s.UsedRuns(), runset.NameOf))
	for _, session := range List(s.Arrangement)[slices.Index(s.Drop.Labs, e.Whole)].Sessions {
		for _, run := range stats.Pick(s.Runs, session.Runs) {
			if others[run.Name] {
				runs[session.Trial], tasks[run.Task] = append(runs[session.Trial], run), true
				delete(others, run.Name)
			}
		}
	}
	if v.RankBy == "" && slices.ContainsFunc(s.Runs, func(run *runset.Run) bool { return others[run.Name] && tasks[run.Task] }) {
		return nil
	}
	found := e.sweep(v.RankBy, runs, v.Brushes)
	if found != nil && len(others) > 0 {
		found.Caution = "Only the trials of " + e.Name + " are ranked. To include the " + phrase.Count(len(others), "other run") + ", rank by score (--rank-by score)."
	}
	return found
}

// sweep ranks the experiment's trials by a metric or, if it has no such one, as the lab does. runs holds those of each trial.
func (e *experiment) sweep(metric string, runs map[int][]*runset.Run, brushes map[string]view.Brush) *sweep.Sweep {
	if !slices.Contains(e.Generation.TrialMetrics(), metric) {
		metric = e.Generation.RankedBy()
	}
	trials := collect.Map(e.ranked, func(t *trialResult) *sweep.Trial {
		trial := &sweep.Trial{
			Name: TrialName(t.number), Runs: runs[t.number], Settings: map[string]string{},
			Score: stats.Estimate{Point: t.metrics[metric], Low: math.NaN(), High: math.NaN()}, Scored: len(t.sessionNumbers()),
		}
		trial.Diverged = len(collect.Filter(trial.Runs, runset.HasDiverged))
		if trial.Diverged > 0 { // the lab's metrics pass over what is not finite, which would let it win
			trial.Score.Point = math.NaN()
		}
		for name, values := range e.variables {
			trial.Settings[name] = logs.Text(values[t.number])
		}
		return trial
	})
	return sweep.New(trials, sweep.Measure{
		Label: metric, Phrase: "SLM Lab's " + metric + ", from the sessions' " + e.ranked[0].kind + " logs", About: " " + e.Generation.Explain(metric),
	}, brushes)
}

// CheckRankBy refuses a name that is neither "score" nor a metric of an experiment.
func (res *Results) CheckRankBy(name string) error {
	choices := []string{view.ByScore}
	for _, e := range res.experiments {
		for _, metric := range e.Generation.TrialMetrics() {
			collect.AddOnce(&choices, metric)
		}
	}
	return view.OneOf("rank_by", name, choices...)
}

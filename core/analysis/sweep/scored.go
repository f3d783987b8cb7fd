package sweep

import (
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/scoring"
	"github.com/rollscope/rollscope/core/stats"
)

// ByScore ranks the configurations of the runs in use by their scores. It returns nil if no setting varies among them.
func ByScore(s *runset.Selection) *Sweep {
	if !slices.ContainsFunc(s.UsedRuns(), func(run *runset.Run) bool { return len(run.Varied) > 0 }) {
		return nil
	}
	result := scoring.Normalised(s)
	scored := collect.Filter(result.Runs, runset.HasScore)
	tasks, _ := collect.By(scored, runset.ByTask)
	measure := Measure{Label: "score", Phrase: "the mean score of a trial's runs"}
	value := runset.ScoreOf
	if len(tasks) > 1 || s.View.Baselines != "" || s.View.Normalize == "minmax" {
		scored = collect.Filter(scored, func(run *runset.Run) bool { return run.Scale != nil })
		value = func(run *runset.Run) float64 { return run.Scale.Of(runset.ScoreOf(run)) }
		measure.Phrase = "the mean over tasks of " + measure.Phrase
		if result.Scoring.Normalisation != "none" {
			measure.Label, measure.Phrase = "normalised score", measure.Phrase+", normalised as "+result.Scoring.Normalisation
		}
	}
	if len(scored) > 0 {
		measure.LowerIsBetter = scored[0].LowerScaledIsBetter()
	}

	_, scoredIn := collect.By(scored, byTrial)
	keys, inEach := collect.By(result.Runs, byTrial)
	names := s.TrialNames()
	var trials []*Trial
	var partial []string
	for _, key := range keys {
		t := &Trial{Name: names[key], Runs: inEach[key], Settings: settingsOf(inEach[key]), Scored: len(scoredIn[key])}
		own, onEach := collect.By(scoredIn[key], runset.ByTask)
		t.Score = stats.MeanOverTasks(collect.Map(own, func(task string) []float64 { return collect.Map(onEach[task], value) }))
		t.Diverged = len(collect.Filter(t.Runs, runset.ScoredAsDiverged))
		if len(own) > 0 && len(own) < len(tasks) {
			partial = append(partial, t.Name)
		}
		trials = append(trials, t)
	}
	if partial != nil {
		measure.Caution = "Some trials lack a score on some task, and are ranked by the tasks that they have: " + phrase.Some(partial) + "."
	}
	sweep := New(trials, measure, s.View.Brushes)
	if sweep == nil || slices.Equal(sweep.names(), []string{runset.AlgorithmSetting}) {
		return nil
	}
	sweep.Scores = result
	return sweep
}

func byTrial(run *runset.Run) string { return run.Trial }

// settingsOf returns the varied settings that a trial's runs agree on, and their algorithm.
func settingsOf(runs []*runset.Run) map[string]string {
	settings := map[string]string{runset.AlgorithmSetting: runs[0].Algorithm}
	maps.Copy(settings, runs[0].Varied)
	maps.DeleteFunc(settings, func(name, value string) bool {
		return value == "" || slices.ContainsFunc(runs, func(run *runset.Run) bool { return run.Varied[name] != runs[0].Varied[name] })
	})
	return settings
}

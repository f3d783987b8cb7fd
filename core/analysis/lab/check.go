package lab

import (
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/slmlab"
)

// checkTrial warns where the lab's number, which is kept so that results stay comparable, means little.
func (res *Results) checkTrial(e *experiment, t, train *trialResult) {
	file, strengthFamily := t.sessions[0].File, !e.Generation.UsesFitness()
	switch strength := t.metrics["strength"]; {
	case strengthFamily && strength <= 0: // one that diverged at once has none
		res.Warn(file, 0, "trial %d is no better than random (strength %.4g), so its efficiencies, stability and consistency mean nothing", t.number, strength)
	case e.Generation == slmlab.V32 && strength < 0:
		res.Warn(file, 0, "trial %d is worse than random (strength %.4g), but its fitness adds absolute values and so looks good", t.number, strength)
	default:
		for _, s := range t.sessions {
			if s.metrics["strength"] < 0 {
				res.Warn(s.File, 0, "the session is worse than random (strength %.4g), so its other metrics, which enter the trial's, mean nothing", s.metrics["strength"])
			}
		}
	}
	// Training one session is Rollscope's default, and no fault.
	if asked, _ := logs.Lookup(e.Spec(t.number), "meta.max_session").(float64); len(t.sessionNumbers()) == 1 && asked == 1 && e.Ours {
		res.Note("A trial of one session has a consistency of 1, which means nothing.")
	} else if len(t.sessionNumbers()) == 1 {
		res.Warn(file, 0, "trial %d has one session, so its consistency means nothing", t.number)
	}
	if strengthFamily && t.kind != logs.KindEval {
		res.Warn(file, 0, "trial %d has no eval logs, as happens when a run is interrupted; its result comes from the train logs", t.number)
	} else if train != nil && len(train.sessionNumbers()) > len(t.sessionNumbers()) {
		res.Warn(file, 0, "only %d of the %d sessions of trial %d have eval logs, and its result comes from those", len(t.sessionNumbers()), len(train.sessionNumbers()), t.number)
	}
	for _, sessions := range t.bodies() {
		res.checkLengths(e, sessions)
	}
}

func (res *Results) checkLengths(e *experiment, sessions []*sessionResult) {
	rows := collect.Map(sessions, func(s *sessionResult) int { return s.Bodies[0].Rows })
	if !e.Generation.UsesFitness() && slices.Min(rows) < slices.Max(rows) {
		effect := map[slmlab.Generation]string{slmlab.V4: "counts the longest one's extra rows as agreement, and is too high", slmlab.V5: "covers only the shortest"}
		res.Warn(sessions[0].File, 0, "the sessions of trial %d differ in length (%d to %d rows): consistency %s", sessions[0].Trial, slices.Min(rows), slices.Max(rows), effect[e.Generation])
	}
	median := slices.Sorted(slices.Values(rows))[len(rows)/2]
	for i, s := range sessions {
		if 4*rows[i] < median {
			res.Warn(s.File, 0, "session %d is far shorter than the others (%s against a median of %d): it stopped early, or a replay overwrote its log",
				s.Session, phrase.Count(rows[i], "row"), median)
		}
	}
}

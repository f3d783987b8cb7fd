package drawing

import (
	"github.com/rollscope/rollscope/core/analysis/sweep"
)

// AddSweep adds the ranked trials and what is known of their settings, unless there is no sweep.
func (d *Document) AddSweep(s *sweep.Sweep) {
	if s == nil {
		return
	}
	about := ""
	if s.Scores != nil {
		c := &comparison{Document: d, Statistics: &s.Scores.Statistics, scored: s.Scores.Runs}
		about = " " + c.aboutScores() + " A score's interval is 95%, over seeds, by Student's t."
		c.warnOfScores(s.Scores)
	}
	d.AddRemarks(s.Draw(&d.Document, about))
}

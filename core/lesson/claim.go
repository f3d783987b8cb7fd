package lesson

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/stats"
)

// claim is the one number of a run by which settings are compared: what a lesson's text says will differ.
type claim struct {
	Score   string `json:"score"`
	Measure string `json:"measure,omitempty"` // a key; the first measure's if it is empty
}

// The scores of a run.
const (
	scoreMean  = "mean"  // of the whole curve
	scoreFinal = "final" // the mean of its last fifth
	scoreGap   = "gap"   // the first measure at its highest, less the claim's measure at that point
)

// claimOf is the claim of the one control in which the setups differ, if it has one, and otherwise the lesson's.
func claimOf(setups []checked) claim {
	f := setups[0].file
	varied := maps.Clone(setups[0].Settings)
	maps.DeleteFunc(varied, func(key string, first value) bool {
		return !slices.ContainsFunc(setups, func(other checked) bool { return other.Settings[key] != first })
	})
	for _, c := range f.Controls {
		if c.Claim != nil && len(varied) == 1 && varied[c.Key] != nil {
			return *c.Claim
		}
	}
	return claim{Score: f.Score}
}

// column is the place of the claim's measure in a point.
func (c claim) column(f *file) int {
	key := cmp.Or(c.Measure, f.Measures[0].Key)
	return slices.IndexFunc(f.Measures, func(m measure) bool { return m.Key == key })
}

// plotted is the column whose bands illustrate the claim.
func (c claim) plotted(f *file) int {
	if c.Score == scoreGap {
		return 0
	}
	return c.column(f)
}

// score is NaN if the points lack the claim's measure, as those of a link of version 1 may.
func (c claim) score(f *file, points []point) float64 {
	if c.Score == scoreGap {
		best := slices.MaxFunc(points, func(a, b point) int { return cmp.Compare(a.at(0), b.at(0)) })
		return best.at(0) - best.at(c.column(f))
	}
	y := curveOf(points, c.column(f)).Y
	if len(y) == 0 {
		return math.NaN()
	}
	if c.Score == scoreFinal {
		y = y[len(y)-max(1, len(y)/5):]
	}
	return stats.Average(y)
}

// words names the score in a sentence.
func (c claim) words(f *file) string {
	first, own := "“"+f.Measures[0].Label+"”", "“"+f.Measures[c.column(f)].Label+"”"
	switch c.Score {
	case scoreGap:
		return "the gap between the highest " + first + " and that point's " + own
	case scoreFinal:
		return own + " in the last fifth of the run"
	}
	return own + " over the whole run"
}

// claimed lists the columns after the first that any of the lesson's claims needs.
func (f *file) claimed() (columns []int) {
	for _, c := range f.Controls {
		if c.Claim != nil && c.Claim.column(f) > 0 {
			columns = append(columns, c.Claim.column(f))
		}
	}
	return columns
}

// curveOf leaves out the points at which a measure is not known.
func curveOf(points []point, column int) (curve stats.Curve) {
	for _, p := range points {
		if y := p.at(column); !math.IsNaN(y) && !math.IsInf(y, 0) {
			curve.X, curve.Y = append(curve.X, float64(p.X)), append(curve.Y, y)
		}
	}
	return curve
}

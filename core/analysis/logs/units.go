package logs

import (
	"math"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// Counts reports whether the sheet counts Episodes, Iterations or Seconds along a curve.
func (s *Sheet) Counts(c Curve, unit string) bool {
	return c.Unit == unit || s.counter(c.Y, unit) != nil || unit == Episodes && c.Kind == Episode && s.Unit == ""
}

// Along returns the curve against that count, if there is one.
func (s *Sheet) Along(c Curve, unit string) (Curve, bool) {
	if c.Unit == unit || !s.Counts(c, unit) {
		return c, c.Unit == unit
	}
	x := s.counter(c.Y, unit)
	switch {
	case x == nil:
		counts := slices.Repeat([]float64{math.NaN()}, s.Rows)
		for i := range c.Y.Len() {
			counts[c.Y.Row(i)] = float64(i + 1)
		}
		x = new(table.Table).AddValues("(episode)", counts)
	case unit == Seconds && x.Values()[0] > 1e9: // it is a date
		elapsed, start := slices.Clone(x.Dense(s.Rows)), slices.Min(x.Values())
		for i := range elapsed {
			elapsed[i] -= start
		}
		x = new(table.Table).AddValues(x.Name, elapsed)
	}
	c.X, c.Unit = x, unit
	return c, true
}

// counter returns the column that counts in a unit along y, or nil.
func (s *Sheet) counter(y *table.Column, unit string) *table.Column {
	for _, x := range s.Columns {
		if x != y && x.Len() > 0 && s.UnitOf(x) == unit && x.Values()[0] <= x.Values()[x.Len()-1] && shared(x, y) {
			return x
		}
	}
	return nil
}

// IsMetric reports whether a column is worth drawing: it has numbers, and is no counter, date or key.
func IsMetric(name string) bool {
	return name != "" && !strings.HasPrefix(name, "(") && counterRank(name) < 0 && !slices.Contains([]string{"seed", "timestamp", "walltime"}, fold(name))
}

// UnitOf returns what a column would count as x.
func (s *Sheet) UnitOf(x *table.Column) string {
	if s.Format == monitor.name && x.Key == "t" {
		return Seconds
	}
	// Weights & Biases counts its calls, unless it is given steps.
	if s.format == wandbRun && x.Name == "_step" && x.Len() > 0 && x.Values()[x.Len()-1]-x.Values()[0] >= 2*float64(s.Rows) {
		return Steps
	}
	return unitOf(x.Name)
}

package logs

import (
	"cmp"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// candidates returns the columns that could be the return, best first.
func (s *Sheet) candidates() []candidate {
	var all []candidate
	strict, marked := s.format.noReturn != "", markedReturns(s.Table)
	for _, column := range s.Columns {
		c, ok := marked[column]
		if !ok {
			c, ok = asReturn(column.Name)
		}
		if !ok || column.IsText() || column.Len() == 0 && column.NaNs() == nil || c.loose && isCount(column) {
			continue
		}
		if slices.ContainsFunc(s.format.returns, func(m metric) bool { return m.name == cmp.Or(c.name, column.Name) }) {
			c.score, strict = c.score+ownScore, true
		}
		// A library's name for a return does not say whether the file holds training or evaluation.
		if c.column = column; s.role != "" && roleIn(splitWords(column.Name)) == "" {
			c.role = s.role
		}
		all = append(all, c)
	}
	if strict { // a library's own table has its own names
		all = slices.DeleteFunc(all, func(c candidate) bool { return c.score < ownScore })
	}
	// A return that is NaN throughout counts only where there is no other, and one number, such as a final score, only where there is no curve.
	for _, fewest := range []int{1, 2} {
		if slices.ContainsFunc(all, func(c candidate) bool { return c.column.Len() >= fewest }) {
			all = slices.DeleteFunc(all, func(c candidate) bool {
				return c.column.Len() < fewest && (fewest == 1 || c.role != Eval && c.score < knownScore)
			})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return all
}

// isCount reports whether a column holds whole numbers that rise about evenly, as steps do and returns do not.
func isCount(c *table.Column) bool {
	values := c.Values()
	least, most := math.Inf(1), 0.0
	for i := 1; i < len(values); i++ {
		rise := values[i] - values[i-1]
		if rise <= 0 || hasFraction(values[i]) {
			return false
		}
		least, most = min(least, rise), max(most, rise)
	}
	return len(values) >= 4 && most <= 1.5*least
}

// findReturns returns the best column of each role, evaluation first.
func (s *Sheet) findReturns() []candidate {
	best := map[Role]candidate{}
	for _, c := range s.candidates() {
		if _, ok := best[c.role]; !ok {
			best[c.role] = c
		}
	}
	// Beside a column that says "eval", one that says nothing is from training.
	if c, ok := best[""]; ok && (best[Train].column == nil || c.score >= knownScore && c.score > best[Train].score) {
		if best[Eval].column != nil {
			c.role = Train
		}
		best[Train] = c
	}
	// Beside a name that is certain, a doubtful one is likely a reward per step.
	certain := max(best[Eval].score, best[Train].score) >= knownScore
	return slices.DeleteFunc([]candidate{best[Eval], best[Train]}, func(c candidate) bool { return c.column == nil || certain && c.score < 2 })
}

// guessAt returns what is uncertain in taking a column for the return, if anything is.
func (s *Sheet) guessAt(y *table.Column) (g Guess, uncertain bool) {
	g = Guess{What: GuessedReturn, Chosen: y.Name}
	all := s.candidates()
	i := slices.IndexFunc(all, func(c candidate) bool { return c.column == y })
	if i < 0 {
		return g, !slices.Contains(valueKeys, y.Key)
	}
	for _, other := range all {
		if other.column != y && (other.role == all[i].role || other.role == "" && all[i].role != Eval) {
			g.Tied = g.Tied || g.Others == nil && other.score == all[i].score && !slices.Equal(other.column.Values(), y.Values())
			g.Others = append(g.Others, other.column.Name)
		}
	}
	return g, all[i].score < knownScore && (all[i].loose || g.Others != nil)
}

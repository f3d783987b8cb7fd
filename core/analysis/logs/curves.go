package logs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
)

func (s *Sheet) findCurves() {
	s.Curves, s.Doubt, s.library = nil, "", nil
	returns := s.findReturns()
	for _, c := range returns {
		s.library = cmp.Or(c.library, s.library)
	}
	for _, c := range returns {
		s.Curves = append(s.Curves, s.curve(c))
	}
}

// curve completes a candidate with its x, and with what the table's other columns say about it.
func (s *Sheet) curve(c candidate) Curve {
	curve := Curve{Y: c.column, Role: cmp.Or(c.role, s.role, Unknown), Kind: c.kind, LowerIsBetter: c.lowerIsBetter}
	if c.column.Len() > 0 {
		curve.X, curve.Unit = s.findX(c.column)
	} else {
		curve.X, curve.Unit = s.findX(nil)
	}
	if isBareStep(curve.X.Name) && !s.namesX(curve.X) {
		// A program that gives a tracker no step gets a count of its calls.
		if unit := s.stepOf(c); unit != "" && (curve.Unit != calls || unit == Iterations) {
			curve.Unit = unit
		} else {
			curve.Assumed = curve.Unit == Steps
		}
	}
	counter := s.Numeric("episode", "episodes", "ep", "epi")
	if curve.Kind == Unstated && counter.Len() > 1 && counter.Values()[1]-counter.Values()[0] == 1 {
		curve.Kind = Episode
	}
	switch {
	case curve.Role != Unknown:
	case s.Has("frame", "episode_reward", "hour"): // DrQ-v2's published curves
		curve.Role = Eval
	case s.Has("frame", "return_std", "episodes", "partial"): // the table of eval --out, whose episodes are no counter
		curve.Role = Eval
	case counter != nil:
		curve.Role = Train
	}
	return curve
}

// commonReturns are names of a library that anyone might have chosen too.
var commonReturns = set("evalreturn averagereturn episoderewardmean")

// stepOf returns what the step at which a return is logged counts, or "" if that is not known.
func (s *Sheet) stepOf(c candidate) string {
	switch {
	case c.step != "":
		return c.step
	case commonReturns[fold(c.name)]:
		return ""
	case s.library != nil:
		return s.library.step
	case c.score >= knownScore:
		return Steps
	}
	return ""
}

// guessCurves settles for a success rate, or the only column that could be meant. It is for a run in
// which no sheet has a return.
func (s *Sheet) guessCurves() {
	var rest []*table.Column
	x, _ := s.findCounter(nil)
	for _, c := range s.Columns {
		if c.Len() == 0 || c.IsText() || c.Name == "" || c == x || isClock(c.Name) || isKey(c) || counterRank(c.Name) >= 0 {
			continue
		}
		words := splitWords(c.Name)
		if folded := fold(c.Name); strings.HasSuffix(folded, "successrate") || strings.HasSuffix(folded, "winrate") || strings.HasSuffix(folded, "success") {
			curve := s.curve(candidate{metric: metric{role: roleIn(words)}, column: c})
			if !slices.ContainsFunc(s.Curves, func(other Curve) bool { return other.Role == curve.Role }) {
				s.Curves = append(s.Curves, curve)
			}
		}
		rest = append(rest, c)
	}
	slices.SortStableFunc(s.Curves, func(a, b Curve) int { return cmp.Compare(a.Role, b.Role) })
	switch {
	case s.Curves != nil:
		s.Doubt = fmt.Sprintf("there is no return column, so %q is the score", s.Curves[0].Y.Name)
	case s.format.noReturn != "":
		s.Doubt = s.format.noReturn
	case IsReturn(entry{name: s.File}.stem()) && s.Numeric("mean", "average", "avg") != nil:
		s.Curves = []Curve{s.curve(candidate{metric: metric{kind: Batch}, column: s.Numeric("mean", "average", "avg")})}
	case s.Headerless && len(rest) == 2 && counts(rest[0], nil):
		s.Curves = []Curve{{X: rest[0], Y: rest[1], Unit: Steps, Assumed: true, Role: Unknown}}
		s.Doubt = "there is no header; the columns are taken to be the step and the return"
	case len(rest) == 1 && !isOther(rest[0].Name) && (slices.Contains(valueKeys, rest[0].Key) || !isCount(rest[0])):
		s.Curves = []Curve{s.curve(candidate{metric: metric{role: roleIn(splitWords(rest[0].Name))}, column: rest[0]})}
		if !slices.Contains(valueKeys, rest[0].Key) {
			s.Doubt = fmt.Sprintf("no column is named like a return, so the only other one, %q, is taken for it", rest[0].Name)
		}
	}
}

// Column returns the numeric column with a name or heading, or nil.
func (s *Sheet) Column(name string) *table.Column {
	if c := s.Numeric(name); c != nil {
		return c
	}
	for _, c := range s.Columns {
		if c.Len() > 0 && (table.Key(c.Heading) == table.Key(name) || fold(c.Name) == fold(name) && fold(name) != "") {
			return c
		}
	}
	return nil
}

// CurveOf returns the curve of a column that the user chose.
func (s *Sheet) CurveOf(y *table.Column) Curve {
	if i := slices.IndexFunc(s.Curves, func(c Curve) bool { return c.Y == y }); i >= 0 {
		return s.Curves[i]
	}
	c, _ := asReturn(y.Name)
	words := splitWords(y.Name)
	c.column, c.role = y, cmp.Or(c.role, roleIn(words))
	c.lowerIsBetter = slices.Contains(words, "loss") || slices.Contains(words, "error")
	if s.Unit != "" {
		return Curve{X: s.Columns[0], Y: y, Unit: s.Unit, Role: Unknown, LowerIsBetter: c.lowerIsBetter}
	}
	curve := s.curve(c)
	if len(s.Curves) > 0 && shared(s.Curves[0].X, y) && s.stepMetrics[y.Name] == "" {
		curve.X, curve.Unit, curve.Assumed = s.Curves[0].X, s.Curves[0].Unit, s.Curves[0].Assumed
	}
	return curve
}

// Against returns the curve with another x, which counts what its name says.
func (c Curve) Against(x *table.Column, name string) Curve {
	if x != c.X || name != x.Name {
		c.X, c.Unit, c.Assumed = x, unitOf(name), isBareStep(name)
	}
	return c
}

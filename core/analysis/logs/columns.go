package logs

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// fold keeps a name's letters and digits, in lower case.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

var (
	humps       = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	runTogether = regexp.MustCompile(`returns?|rewards?|average|episodes?|episodic|discounted|evaluation|eval|training|train|total|mean`)

	returnWords = map[string]int{"return": 4, "returns": 4, "ret": 3, "score": 3, "scores": 3, "reward": 2, "rewards": 2, "rew": 2, "r": 0}
	// wholeWords say that a reward is summed over an episode, and meanWords that episodes are averaged.
	wholeWords = set("episode episodes episodic ep total sum cumulative final")
	meanWords  = set("mean avg average averaged moving running rolling smoothed ma")
	// otherWords make a column something other than the return, whatever else it says.
	otherWords = set(`std stdev stddev sd se sem stderr err error var variance min max minimum maximum best worst len length loss
		time count num discounted scale weight coef pred predicted ci low high lower upper intrinsic clip clipped threshold target goal
		entropy kl lr grad q fps epsilon baseline random human rate hist`)
	roleWords = map[string]Role{
		"eval": Eval, "evaluation": Eval, "evaluations": Eval, "evaluator": Eval, "test": Eval, "val": Eval, "validation": Eval,
		"train": Train, "training": Train, "rollout": Train, "collection": Train, "collector": Train, "expl": Train, "exploration": Train,
	}
)

func splitWords(name string) []string {
	name = runTogether.ReplaceAllString(strings.ToLower(humps.ReplaceAllString(name, "$1 $2")), " $0 ")
	return strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func roleIn(words []string) (role Role) {
	for _, w := range words {
		if role != Eval {
			role = cmp.Or(roleWords[w], role)
		}
	}
	return role
}

// knownReturns holds every format's returns by their folded names, with their order of preference.
var knownReturns = sync.OnceValue(func() map[string]candidate {
	known := map[string]candidate{}
	for _, f := range formats {
		for i, m := range f.returns {
			known[fold(m.name)] = candidate{metric: m, score: 2*knownScore - i}
		}
	}
	return known
})

// candidate is a column that could be the return. The highest score of each role wins.
type candidate struct {
	metric
	column *table.Column
	score  int
	tied   *table.Column // another that scores the same
}

// A name that some library uses scores above any guess, and one of the table's own library above that.
const (
	knownScore = 100
	ownScore   = 1000
)

// asReturn judges a column by its name.
func asReturn(name string) (candidate, bool) {
	folded := strings.TrimPrefix(fold(name), "raytune")
	if known, ok := knownReturns()[folded]; ok {
		return known, true
	}
	if strings.HasPrefix(folded, "steprewards") { // the evaluations of Lizhi-sjtu/DRL-code-pytorch, one tag for each task
		return candidate{metric: metric{role: Eval, kind: Batch}, score: knownScore}, true
	}
	if !strings.Contains(folded, "re") && folded != "r" {
		return candidate{}, false // every return word holds these letters, and most columns can stop here
	}
	words := splitWords(name)
	c, found, whole := candidate{metric: metric{role: roleIn(words)}}, -1, false
	for i, w := range words {
		worth, isReturn := returnWords[w]
		switch {
		case otherWords[w], w == "step" && i > 0 && words[i-1] == "per":
			return candidate{}, false
		case isReturn && (w != "r" || len(words) == 1):
			found = max(found, worth)
		case wholeWords[w]:
			whole = true
		case meanWords[w]:
			c.kind = Batch
			if w != "mean" && !strings.HasPrefix(w, "av") {
				c.kind, c.score = Lagging, c.score-3 // the unsmoothed column is better
			}
		case roleWords[w] == "" && (w != "step" || i == 0): // rl_games logs rewards/step beside rewards/iter
			c.score -= 2
		}
	}
	if c.score += found; whole {
		c.score += 4
	}
	return c, found >= 0
}

// IsReturn reports whether a column's name says that it holds returns.
func IsReturn(name string) bool {
	c, ok := asReturn(name)
	return ok && !c.lowerIsBetter || slices.Contains(valueKeys, table.Key(name))
}

// findReturns returns the best column of each role, evaluation first.
func (s *Sheet) findReturns() []candidate {
	var all []candidate
	strict := s.format.noReturn != ""
	for _, column := range s.Columns {
		c, ok := asReturn(column.Name)
		if !ok || column.IsText() || column.Len() == 0 && column.NaNs() == nil {
			continue
		}
		if slices.ContainsFunc(s.format.returns, func(m metric) bool { return m.name == c.name }) {
			c.score, strict = c.score+ownScore, s.format.recognise != nil
		}
		// A library's name for a return does not say whether the file holds training or evaluation.
		if c.column = column; s.role != "" && roleIn(splitWords(column.Name)) == "" {
			c.role = s.role
		}
		all = append(all, c)
	}
	// A return that is NaN throughout counts only where there is no other.
	if hasNumbers := func(c candidate) bool { return c.column.Len() > 0 }; slices.ContainsFunc(all, hasNumbers) {
		all = slices.DeleteFunc(all, func(c candidate) bool { return !hasNumbers(c) })
	}
	best := map[Role]candidate{}
	for _, c := range all {
		switch rival, ok := best[c.role]; {
		case strict && c.score < ownScore: // a library's own table has its own names
		case !ok || c.score > rival.score:
			best[c.role] = c
		case c.score == rival.score && rival.tied == nil:
			rival.tied = c.column
			best[c.role] = rival
		}
	}
	// Beside a column that says "eval", one that says nothing is from training.
	if c, ok := best[""]; ok && best[Train].column == nil {
		if best[Eval].column != nil {
			c.role = Train
		}
		best[Train] = c
	}
	// Beside a name that is certain, a doubtful one is likely a reward per step.
	certain := max(best[Eval].score, best[Train].score) >= knownScore
	return slices.DeleteFunc([]candidate{best[Eval], best[Train]}, func(c candidate) bool { return c.column == nil || certain && c.score < 2 })
}

func (s *Sheet) findCurves() {
	s.Curves, s.Doubt = nil, ""
	for _, c := range s.findReturns() {
		if s.Curves = append(s.Curves, s.curve(c)); c.tied != nil {
			s.Doubt = fmt.Sprintf("both %q and %q could be the return; the first is used, unless you choose the y column (--y)", c.column.Name, c.tied.Name)
		}
	}
}

// curve completes a candidate with its x, and with what the table's other columns say about it.
func (s *Sheet) curve(c candidate) Curve {
	curve := Curve{Y: c.column, Role: cmp.Or(c.role, s.role, Unknown), Kind: c.kind, LowerIsBetter: c.lowerIsBetter}
	if curve.X, curve.Unit = s.findX(c.column); c.column.Len() == 0 {
		curve.X, curve.Unit = s.findX(nil)
	}
	if c.unit != "" && (s.format == events || s.format == tensorBoardCSV) {
		curve.Unit = c.unit
	}
	counter := s.Numeric("episode", "episodes", "ep", "epi")
	if curve.Kind == Unstated && counter.Len() > 1 && counter.Values()[1]-counter.Values()[0] == 1 {
		curve.Kind = Episode
	}
	switch {
	case curve.Role != Unknown:
	case s.Has("frame", "episode_reward", "hour"): // DrQ-v2's published curves
		curve.Role = Eval
	case counter != nil:
		curve.Role = Train
	}
	return curve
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
	case s.Headerless && len(rest) == 2 && counts(rest[0], nil):
		s.Curves = []Curve{{X: rest[0], Y: rest[1], Unit: Steps, Role: Unknown}}
		s.Doubt = "there is no header; the columns are taken to be the step and the return"
	case len(rest) == 1 && !slices.ContainsFunc(splitWords(rest[0].Name), func(w string) bool { return otherWords[w] }):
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
	if len(s.Curves) > 0 && shared(s.Curves[0].X, y) {
		curve.X, curve.Unit = s.Curves[0].X, s.Curves[0].Unit
	}
	return curve
}

// Against returns the curve with another x, which counts what its name says.
func (c Curve) Against(x *table.Column, name string) Curve {
	if x != c.X || name != x.Name {
		c.X, c.Unit = x, unitOf(name)
	}
	return c
}

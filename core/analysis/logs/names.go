package logs

import (
	"cmp"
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

// facts is what a column's name says.
type facts struct {
	folded      string
	counterRank int
	asReturn    candidate
	isReturn    bool
}

// namesSeen remembers factsOf, since the columns of many runs have the same names.
var namesSeen = struct {
	sync.RWMutex
	facts map[string]*facts
}{facts: map[string]*facts{}}

func factsOf(name string) *facts {
	namesSeen.RLock()
	f := namesSeen.facts[name]
	namesSeen.RUnlock()
	if f != nil {
		return f
	}
	f = &facts{folded: fold(name), counterRank: rankAsCounter(name)}
	f.asReturn, f.isReturn = judgeAsReturn(name)
	namesSeen.Lock()
	defer namesSeen.Unlock()
	if len(namesSeen.facts) > 2*table.MaxColumns {
		clear(namesSeen.facts)
	}
	namesSeen.facts[name] = f
	return f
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
		"train": Train, "training": Train, "rollout": Train, "collection": Train, "collector": Train, "actor": Train, "expl": Train, "exploration": Train,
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

// knownReturns holds the returns of every format, and of the libraries that need no marks, by their folded names, with their order of preference.
var knownReturns = sync.OnceValue(func() map[string]candidate {
	known := map[string]candidate{}
	for _, f := range formats {
		for i, m := range f.returns {
			known[fold(m.name)] = candidate{metric: m, score: 2*knownScore - i}
		}
	}
	for _, l := range libraries {
		for i, m := range l.returns {
			if l.marks == nil {
				known[fold(m.name)] = candidate{metric: m, library: l, score: 2*knownScore - i}
			}
		}
	}
	return known
})

// candidate is a column that could be the return. The highest score of each role wins.
type candidate struct {
	metric
	column  *table.Column
	score   int
	library *library // whose name for the return it has
	loose   bool     // its name has words that say nothing of returns
}

// A name that some library uses scores above any guess, and one of the table's own library above that.
const (
	knownScore = 100
	ownScore   = 1000
)

// asReturn judges a column by its name.
func asReturn(name string) (candidate, bool) { return factsOf(name).asReturn, factsOf(name).isReturn }

func judgeAsReturn(name string) (candidate, bool) {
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
		case otherWords[w], w == "step" && i > 0 && words[i-1] == "per", w == "t" && i > 0 && i == len(words)-1:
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
		case roleWords[w] == "":
			c.score, c.loose = c.score-2, true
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

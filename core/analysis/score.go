package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/stats"
)

const (
	defaultWindow = 0.1
	// nearlyThere is the share of the budget at which a run has reached it. Logs often stop one interval early.
	nearlyThere = 0.98

	shortRunsNote = "Some runs end before the budget, and have no score."
)

func plain(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// panel is the runs on one task that count x in one unit.
type panel struct {
	name    string // the task, with the unit if the task has several
	members []*member
}

func panels(members []*member) (all []panel) {
	tasks, onEach := by(those(members, func(m *member) bool { return !m.used.sheet.Final }), byTask)
	for _, task := range tasks {
		units, inEach := by(onEach[task], func(m *member) string { return m.used.Unit })
		for _, unit := range units {
			name := task
			if len(units) > 1 {
				name = fmt.Sprintf("%s (%s)", cmp.Or(task, allRuns), unit)
			}
			all = append(all, panel{name, inEach[unit]})
		}
	}
	return all
}

func lastX(m *member) float64 { return m.used.points.Last() }

// commonBudget returns the furthest x that the runs reach, leaving out those that stopped early: a run
// under three quarters of its group's median length, and a group under a tenth of the median group's.
func commonBudget(members []*member) float64 {
	shortestOf := func(lengths []float64, share float64) float64 {
		slices.Sort(lengths)
		median := lengths[len(lengths)/2]
		return lengths[slices.IndexFunc(lengths, func(v float64) bool { return v >= min(median, share*median) })]
	}
	groups, inEach := by(members, byGroup)
	return shortestOf(collect(groups, func(group string) float64 { return shortestOf(collect(inEach[group], lastX), 0.75) }), 0.1)
}

// score turns each curve into one number, at a budget common to its task.
func (a *analyser) score() {
	window := cmp.Or(a.options.Window, defaultWindow)
	a.Scoring = Scoring{
		Method: "final scores, as given", Confidence: stats.Confidence, Reps: cmp.Or(a.options.Reps, defaultReps),
		Budgets: map[string]Number{}, Short: []ShortRun{},
	}
	for _, m := range a.members {
		if m.used.sheet.Final {
			m.Score = new(m.used.summary.LastY)
		}
	}
	for _, p := range panels(a.members) {
		budget := cmp.Or(a.options.Budget, commonBudget(p.members))
		if whole := a.wholeScore(p.members[0]); whole != nil {
			budget = whole.Budget
		}
		a.Scoring.Budgets[p.name] = Number(budget)
		if longest := slices.Max(collect(p.members, lastX)); a.options.Budget == 0 && budget < longest/2 {
			a.note("Scores%s are taken at %s %s, where the shorter runs end; the longest reaches %s. Set the budget (--budget) to score later.",
				onTask(p.name), plain(budget), p.members[0].used.Unit, plain(longest))
		}
		for _, m := range p.members {
			points := m.used.points
			switch whole := a.wholeScore(m); {
			case whole != nil && whole.Score != nil:
				m.Score = new(Number(*whole.Score))
			case whole != nil, points.Last() < min(budget, nearlyThere*budget):
				a.Scoring.Short = append(a.Scoring.Short, ShortRun{m.Name, Number(points.Last()), Number(budget)})
				a.note(shortRunsNote)
			case points.First() > budget:
				a.warn(m.used.sheet.File, 0, "%s has no score: its first point, at %s, is past the budget of %s", m.Name, plain(points.First()), plain(budget))
			case a.options.Score == "best":
				m.Score = new(Number(points.Best(budget, m.used.LowerIsBetter)))
			case a.options.Score == "auc":
				m.Score = new(Number(points.Area(budget)))
			default:
				m.Score = new(Number(points.Final(min(budget, points.Last()), window)))
			}
			if m.used.LowerIsBetter {
				a.note("Lower is better for %s: the best score is the lowest, and improvement means a lower score.", m.used.Y.Name)
			}
		}
		a.Scoring.Method = map[string]string{
			"final": fmt.Sprintf("the mean over the last %.4g%% of the budget", 100*window),
			"best":  "the best value up to the budget",
			"auc":   "the area under the curve up to the budget, divided by its width",
		}[cmp.Or(a.options.Score, "final")]
		if a.options.Score == "best" {
			a.note("The best value of a noisy curve is biased upwards, and more so for runs that log more often.")
		}
	}
}

// scoring is a short text that differs wherever two views could score one run differently.
func (o Options) scoring() string {
	return fmt.Sprint(cmp.Or(o.Score, "final"), " ", cmp.Or(o.Window, defaultWindow), o.Budget, o.EpisodeMean, " ", o.Role, o.X, o.Y)
}

// wholeScore returns what a reduced run was given before it was reduced, if the scoring is still the same.
func (a *analyser) wholeScore(m *member) *logs.Packed {
	if packed := m.source.Packed; packed != nil && m.parts == nil && packed.Scoring != "" && packed.Scoring == a.options.scoring() {
		return packed
	}
	return nil
}

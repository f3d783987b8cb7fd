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
	// recentPoints is how many of its last points show how often a run logs.
	recentPoints = 10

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

// lastX returns the x of the run's last finite value or, if it has none, where it diverged.
func lastX(m *member) float64 {
	if m.used.isEmpty() {
		return float64(*m.Diverged)
	}
	return m.used.points.Last()
}

// mostReach returns the furthest x that over half of some ends reach.
func mostReach(ends []float64) float64 {
	slices.Sort(ends)
	return ends[(len(ends)-1)/2]
}

// commonBudget returns where most runs of most groups end. A run that diverged does not say how long it was meant to be.
func commonBudget(members []*member) float64 {
	groups, inEach := by(those(members, func(m *member) bool { return m.Diverged == nil }), byGroup)
	if len(groups) == 0 {
		return slices.Max(collect(members, func(m *member) float64 { return float64(*m.Diverged) }))
	}
	return mostReach(collect(groups, func(group string) float64 { return mostReach(collect(inEach[group], lastX)) }))
}

// reaches reports whether a curve has come as near to the budget as the way it is logged allows.
func reaches(c stats.Curve, budget float64) bool {
	if c.Last() >= min(budget, nearlyThere*budget) {
		return true
	}
	longestStep := 0.0
	for i := max(1, len(c.X)-recentPoints); i < len(c.X); i++ {
		longestStep = max(longestStep, c.X[i]-c.X[i-1])
	}
	return c.Last()+longestStep > budget && c.Last() > (1-defaultWindow)*budget
}

// worstReturns returns, for each task on which a run diverged, the worst return that any of the runs logged there.
func worstReturns(members []*member) map[string]float64 {
	worst := map[string]float64{}
	tasks, onEach := by(members, byTask)
	for _, task := range tasks {
		finite := those(onEach[task], func(m *member) bool { return !m.used.isEmpty() })
		switch {
		case len(finite) == 0 || !slices.ContainsFunc(onEach[task], func(m *member) bool { return m.Diverged != nil }):
		case finite[0].used.LowerIsBetter:
			worst[task] = float64(slices.Max(collect(finite, func(m *member) Number { return m.used.summary.MaxY })))
		default:
			worst[task] = float64(slices.Min(collect(finite, func(m *member) Number { return m.used.summary.MinY })))
		}
	}
	return worst
}

// score turns each curve into one number, at a budget common to its task.
func (a *analyser) score() {
	a.Scoring = Scoring{
		Method: "final scores, as given", Confidence: stats.Confidence, Reps: cmp.Or(a.options.Reps, defaultReps),
		Budgets: map[string]Number{}, Short: []ShortRun{}, Unfinished: []GroupEnd{}, PastBudget: []GroupEnd{},
	}
	for _, m := range a.members {
		if m.used.sheet.Final {
			m.Score = new(m.used.summary.LastY)
		}
	}
	worst := worstReturns(a.members)
	for _, p := range panels(a.members) {
		budget := cmp.Or(a.options.Budget, commonBudget(p.members))
		if whole := a.wholeScore(p.members[0]); whole != nil {
			budget = whole.Budget
		}
		a.Scoring.Budgets[p.name] = Number(budget)
		for _, m := range p.members {
			if value, known := worst[m.Task]; known && m.Diverged != nil && float64(*m.Diverged) <= budget {
				m.worst = &value
			}
			a.scoreRun(m, budget)
		}
		a.listEnds(p.members, budget)
		a.Scoring.Method = map[string]string{
			"final": fmt.Sprintf("the mean over the last %.4g%% of the budget", 100*cmp.Or(a.options.Window, defaultWindow)),
			"best":  "the best value up to the budget",
			"auc":   "the area under the curve up to the budget, divided by its width",
		}[cmp.Or(a.options.Score, "final")]
		if a.options.Score == "best" {
			a.note("The best value of a noisy curve is biased upwards, and more so for runs that log more often.")
		}
	}
	if len(a.members) > 1 && !slices.ContainsFunc(a.members, func(m *member) bool { return m.Task != "" }) {
		a.note("No task was found in the logs or their names, so all runs count as one task's.")
	}
}

func (a *analyser) scoreRun(m *member, budget float64) {
	points := m.used.points
	switch whole := a.wholeScore(m); {
	case whole != nil && whole.Score != nil:
		m.Score = new(Number(*whole.Score))
	case m.worst != nil:
		m.Score = new(Number(*m.worst))
	case m.used.isEmpty():
		a.warn(m.used.sheet.File, 0, "%s has no score: it never logged a finite return", m.Name)
	case whole != nil, m.Diverged == nil && !reaches(points, budget):
		a.Scoring.Short = append(a.Scoring.Short, ShortRun{m.Name, Number(points.Last()), Number(budget)})
		a.note(shortRunsNote)
	case points.First() > budget:
		a.warn(m.used.sheet.File, 0, "%s has no score: its first point, at %s, is past the budget of %s", m.Name, plain(points.First()), plain(budget))
	case a.options.Score == "best":
		m.Score = new(Number(points.Best(budget, m.used.LowerIsBetter)))
	case a.options.Score == "auc":
		m.Score = new(Number(points.Area(budget)))
	default:
		m.Score = new(Number(points.Final(min(budget, points.Last()), cmp.Or(a.options.Window, defaultWindow))))
	}
	if m.used.LowerIsBetter {
		a.note("Lower is better for %s: the best score is the lowest, and improvement means a lower score.", m.used.Y.Name)
	}
}

// listEnds finds the groups on one task that stop before the budget, and those that go on past it.
func (a *analyser) listEnds(members []*member, budget float64) {
	end := func(runs []*member) GroupEnd {
		return GroupEnd{runs[0].Group, runs[0].Task, len(runs), Number(slices.Max(collect(runs, lastX))), Number(budget)}
	}
	groups, inEach := by(members, byGroup)
	for _, group := range groups {
		runs := inEach[group]
		if !slices.ContainsFunc(runs, hasScore) && end(runs).LastX < Number(budget) {
			a.Scoring.Unfinished = append(a.Scoring.Unfinished, end(runs))
		}
		if past := those(runs, func(m *member) bool { return min(lastX(m), nearlyThere*lastX(m)) > budget }); len(past) > 0 {
			a.Scoring.PastBudget = append(a.Scoring.PastBudget, end(past))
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

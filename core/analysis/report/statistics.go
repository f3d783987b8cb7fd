package report

import (
	"encoding/json"
	"math"

	"github.com/rollscope/rollscope/core/stats"
)

// EstimateOf converts an estimate for JSON.
func EstimateOf(e stats.Estimate) Estimate {
	if math.IsNaN(e.Low) {
		return Estimate{Point: Number(e.Point)}
	}
	return Estimate{Point: Number(e.Point), Low: new(Number(e.Low)), High: new(Number(e.High))}
}

// Ends returns an estimate's interval, or NaN twice.
func (e Estimate) Ends() (low, high float64) {
	if e.Low == nil {
		return math.NaN(), math.NaN()
	}
	return float64(*e.Low), float64(*e.High)
}

// Statistics compares groups of runs.
type Statistics struct {
	Groups  []Group `json:"groups"`
	Scoring Scoring `json:"scoring"`
	// Aggregates and SampleEfficiency are keyed by group, and Improvement by "X > Y" for groups X and Y.
	Aggregates       map[string]Aggregates `json:"aggregates"`
	Improvement      map[string]Estimate   `json:"probability_of_improvement"`
	Profile          Profile               `json:"profile"`
	SampleEfficiency map[string]Efficiency `json:"sample_efficiency"`
}

// Group is the runs of one configuration.
type Group struct {
	Name  string      `json:"name"`
	Runs  int         `json:"runs"`
	Tasks []TaskScore `json:"tasks"`
}

// TaskScore is the mean score of a group on one task, not normalised.
type TaskScore struct {
	Task string   `json:"task"`
	Runs int      `json:"runs"`
	Mean Estimate `json:"mean"` // with Student's t interval
	// Diverged counts the runs that are scored at the task's worst return.
	Diverged int `json:"diverged,omitempty"`
}

// Scoring states how curves became scores.
type Scoring struct {
	Method        string            `json:"method"`
	Normalisation string            `json:"normalisation"`
	Confidence    float64           `json:"confidence"`
	Reps          int               `json:"reps"`
	Budgets       map[string]Number `json:"budgets"` // by task
	Short         []ShortRun        `json:"short"`
	// Unfinished lists the groups of which no run on a task reaches the budget, and PastBudget those with data beyond it.
	Unfinished []GroupEnd `json:"unfinished"`
	PastBudget []GroupEnd `json:"past_budget"`
	// Resampled is set where there are very many groups. It names the best, which alone have bootstrap intervals.
	Resampled []string `json:"resampled,omitempty"`
}

// GroupEnd is how far some runs of a group on one task go.
type GroupEnd struct {
	Group  string `json:"group"`
	Task   string `json:"task"`
	Runs   int    `json:"runs"`
	LastX  Number `json:"last_x"` // of the longest
	Budget Number `json:"budget"`
}

// ShortRun is a run that has no score because it does not reach the budget.
type ShortRun struct {
	Run    string `json:"run"`
	LastX  Number `json:"last_x"`
	Budget Number `json:"budget"`
}

// Estimate is a statistic with its 95% interval. Low and High are nil where every task has one run.
type Estimate struct {
	Point Number  `json:"point"`
	Low   *Number `json:"low"`
	High  *Number `json:"high"`
}

// Aggregates are the four summaries of a group's scores across tasks.
type Aggregates struct {
	Median        Estimate `json:"median"`
	IQM           Estimate `json:"iqm"`
	Mean          Estimate `json:"mean"`
	OptimalityGap Estimate `json:"optimality_gap"`
}

// Band is a statistic at a series of points, with pointwise 95% intervals where there are any.
type Band struct {
	Point []Number `json:"point"`
	Low   []Number `json:"low"`
	High  []Number `json:"high"`
}

// Efficiency is a group's interquartile mean across tasks at each of a series of steps.
type Efficiency struct {
	Step []Number `json:"step"`
	IQM  Band     `json:"iqm"`
}

// Profile holds, for each group, the share of its scores above each threshold.
type Profile struct {
	Tau    []Number
	Groups map[string]Band
}

// MarshalJSON puts the groups beside "tau" in one object. A group of that very name becomes "tau (group)".
func (p Profile) MarshalJSON() ([]byte, error) {
	object := map[string]any{"tau": append([]Number{}, p.Tau...)}
	for name, band := range p.Groups {
		if name == "tau" {
			name = "tau (group)"
		}
		object[name] = band
	}
	return json.Marshal(object)
}

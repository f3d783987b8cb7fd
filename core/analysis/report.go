package analysis

import (
	"encoding/json"
	"math"

	"github.com/rollscope/rollscope/core/format/jsonnum"
)

// Number is a float64 whose non-finite values are the JSON strings "NaN", "Infinity" and "-Infinity".
type Number = jsonnum.Float

var notANumber = Number(math.NaN())

// Report is the result of an analysis. Its JSON is what `rollscope analyze --json` prints.
type Report struct {
	Version int     `json:"version"`
	Import  Import  `json:"import"`
	Runs    []Run   `json:"runs"`
	Groups  []Group `json:"groups"`

	Sessions []Session `json:"sessions"`
	Trials   []Trial   `json:"trials"`
	// Experiment is the first of Experiments that is a search, or nil.
	Experiment  *Experiment  `json:"experiment"`
	Experiments []Experiment `json:"experiments"`

	Scoring Scoring `json:"scoring"`
	// Aggregates and SampleEfficiency are keyed by group, and Improvement by "X > Y" for groups X and Y.
	Aggregates       map[string]Aggregates `json:"aggregates"`
	Improvement      map[string]Estimate   `json:"probability_of_improvement"`
	Profile          Profile               `json:"profile"`
	SampleEfficiency map[string]Efficiency `json:"sample_efficiency"`

	// Warnings are about the data. Notes are advice on reading the statistics.
	Warnings []Warning `json:"warnings"`
	Notes    []string  `json:"notes"`

	members []*member
	labs    []*lab
	// scoreWarnings and scoreNotes count those that come from scoring. SLM Lab's are listed after them.
	scoreWarnings, scoreNotes int
}

// Warning says what is wrong and where. Line counts from 1, and is 0 where no line is to blame.
type Warning struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Import says what became of each file.
type Import struct {
	Summary string `json:"summary"` // such as "197 runs read from 200 files, 2 cut short, 1 skipped"
	Files   []File `json:"files"`
}

// File is one line of the import report.
type File struct {
	File string `json:"file"`
	// Status is "read", "cut short" (read in part), "skipped", or "ignored" for a run's other output.
	Status string `json:"status"`
	Format string `json:"format,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Columns lists the numeric columns of a table that gave no curve, from which to choose Options.Y.
	Columns []string `json:"columns,omitempty"`
}

// Run is one training with its own seed.
type Run struct {
	Name      string `json:"name"`
	Format    string `json:"format"`
	Algorithm string `json:"algorithm,omitempty"`
	Task      string `json:"task,omitempty"`
	Seed      *int64 `json:"seed,omitempty"`
	Group     string `json:"group"`
	// Where names the rows in use, in a table with a metric column.
	Where string `json:"where,omitempty"`
	// Aggregated marks a curve that is already a summary of runs.
	Aggregated bool     `json:"aggregated,omitempty"`
	Series     []Series `json:"series"`
	// Score is not normalised. It is nil for a run that falls short of the budget.
	Score *Number `json:"score,omitempty"`
	// Diverged is the x from which the return is NaN or infinite to its end. If that is within the budget, Score is the task's worst return.
	Diverged *Number        `json:"diverged,omitempty"`
	Columns  []string       `json:"columns"` // what Options.X and Options.Y may name
	Settings map[string]any `json:"settings,omitempty"`
}

// Series summarises one return curve over its finite points, unsmoothed.
type Series struct {
	File   string `json:"file"`
	Role   string `json:"role"` // "train", "eval" or "unknown"
	X      string `json:"x"`
	Y      string `json:"y"`
	Unit   string `json:"unit"` // of x
	Count  int    `json:"count"`
	FirstX Number `json:"first_x"`
	LastX  Number `json:"last_x"`
	LastY  Number `json:"last_y"`
	MinY   Number `json:"min_y"`
	MaxY   Number `json:"max_y"`
	MeanY  Number `json:"mean_y"`
	// Used marks the series that is scored and drawn.
	Used bool `json:"used"`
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

// Session is the result of one SLM Lab session log.
type Session struct {
	Experiment int    `json:"experiment"` // an index into Report.Experiments
	Trial      int    `json:"trial"`
	Session    int    `json:"session"`
	Kind       string `json:"kind"` // "train", "eval" or "ckpt-eval"
	File       string `json:"file"` // within the experiment's folder
	// Body, as "agent,environment,body", is set where each body of a space session has logs of its own.
	Body    string            `json:"body,omitempty"`
	Rows    int               `json:"rows"`
	Metrics map[string]Number `json:"metrics"`
	Bodies  map[string]Body   `json:"bodies,omitempty"` // v2 and v3, keyed "agent,environment,body"
}

// Body is the result of one body of a v2 or v3 session.
type Body struct {
	Env       string `json:"env"`
	Rows      int    `json:"rows"`
	Strength  Number `json:"strength"`
	Speed     Number `json:"speed"`
	Stability Number `json:"stability"`
}

// Trial is the result of an SLM Lab trial, from its sessions' logs of one kind.
type Trial struct {
	Experiment int               `json:"experiment"` // an index into Report.Experiments
	Trial      int               `json:"trial"`
	Kind       string            `json:"kind"`
	Sessions   []int             `json:"sessions"`
	Metrics    map[string]Number `json:"metrics"`
}

// Experiment is one SLM Lab output folder.
type Experiment struct {
	Folder     string `json:"folder"`
	SpecName   string `json:"spec_name"`
	Generation string `json:"generation"` // "v2", "v3.1", "v3.2", "v4" or "v5"
	// SessionMetrics and TrialMetrics name this generation's metrics in the lab's order.
	SessionMetrics []string   `json:"session_metrics"`
	TrialMetrics   []string   `json:"trial_metrics"`
	Baselines      []Baseline `json:"baselines"`
	SortedBy       string     `json:"sorted_by"`
	TrialOrder     []int      `json:"trial_order"`
	// Variables holds each searched setting's value in each trial.
	Variables map[string]map[int]any `json:"variables"`
}

// Baseline is what SLM Lab's metrics on one environment are measured against.
type Baseline struct {
	Env    string  `json:"env"`
	Source string  `json:"source"`
	Random Number  `json:"random_baseline"`
	Solved *Number `json:"std_epi_reward,omitempty"` // v2 and v3
	Steps  *Number `json:"std_timestep,omitempty"`   // v2 and v3
}

package view

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/stats"
)

// Progress is told how far a stage of the work has come. It is called often, and only on the
// goroutine that started the work. The stage "reading" counts bytes.
type Progress func(stage string, done, total int64)

// Options says how runs are analysed. The zero value gives the defaults.
type Options struct {
	// X and Y name the columns of the curve, in place of the detected ones.
	X string `json:"x,omitempty"`
	Y string `json:"y,omitempty"`
	// Role is "train" or "eval". By default a task uses evaluation curves if all of its runs have them.
	Role string `json:"role,omitempty"`
	// EpisodeMean turns per-episode returns into the trailing mean of this many episodes.
	EpisodeMean int `json:"episode_mean,omitempty"`

	// GroupBy replaces the grouping by settings. Each entry is the name of a setting, "algorithm",
	// "task", "run", "folder:N" for the N-th part of the run's name (from its end, if N is negative), or "regex:PATTERN" for what the
	// pattern captures in that name.
	GroupBy []string `json:"group_by,omitempty"`
	// TaskBy replaces the detected task, and is written like GroupBy.
	TaskBy []string `json:"task_by,omitempty"`

	// Score is "final" (the default), "best" or "auc".
	Score string `json:"score,omitempty"`
	// Window is the share of the budget that the final score averages. The default is 0.1.
	Window float64 `json:"window,omitempty"`
	// Budget is the x at which every run is scored. By default each task has its own.
	Budget float64 `json:"budget,omitempty"`
	// Baselines is the text of a table of task, low score and high score, by which scores are normalised.
	Baselines string `json:"baselines,omitempty"`
	// Normalize is "minmax" to use each task's range where Baselines is empty, or "none". By default several tasks are
	// normalised by their ranges, unless they are known to share a scale.
	Normalize string `json:"normalize,omitempty"`
	// Reps is the number of bootstrap repetitions for the aggregates. The default is 50,000.
	Reps int `json:"reps,omitempty"`
	// Thresholds are the scores at which performance profiles are taken. By default they span the scores.
	Thresholds []float64 `json:"thresholds,omitempty"`
	// RankBy is "score", or for an SLM Lab search one of the lab's metrics. By default a search is ranked as the lab ranks it.
	RankBy string `json:"rank_by,omitempty"`

	// LabBaselines replaces SLM Lab's baseline, by environment; the key "" stands for every environment.
	// A value is the random return, and for v2 and v3 optionally also the solved return and the standard step count.
	LabBaselines map[string][]float64 `json:"lab_baselines,omitempty"`

	Progress Progress `json:"-"`
}

// ErrOptions is matched by every error that is caused by options and not by the logs.
var ErrOptions = errors.New("invalid option")

// What the zero values of Options.Window and Options.Reps stand for, and the limit of the second.
const (
	DefaultWindow = 0.1
	DefaultReps   = 50_000
	maxReps       = 1_000_000
)

// Invalid returns an error that matches [ErrOptions].
func Invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrOptions, fmt.Sprintf(format, args...))
}

// OneOf refuses a value that is set, but to none of the choices.
func OneOf[T ~string](name string, value T, choices ...T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return Invalid("%s is %q, but must be one of %q", name, value, choices)
}

// Validate reports what is wrong with the options, so that a caller can refuse them before reading any log.
func (o Options) Validate() error {
	if err := cmp.Or(
		OneOf("role", o.Role, "train", "eval"),
		OneOf("score", o.Score, "final", "best", "auc"),
		OneOf("normalize", o.Normalize, "minmax", "none"),
	); err != nil {
		return err
	}
	notFinite := func(v float64) bool { return !stats.Finite(v) }
	switch {
	case !(o.Window >= 0 && o.Window <= 1):
		return Invalid("window is %g, but must be a share between 0 and 1", o.Window)
	case o.Budget < 0 || notFinite(o.Budget):
		return Invalid("budget is %g, but must be a positive number", o.Budget)
	case o.EpisodeMean < 0:
		return Invalid("the episode mean is over %d episodes, but must be over at least 1", o.EpisodeMean)
	case o.Reps != 0 && (o.Reps < 100 || o.Reps > maxReps):
		return Invalid("reps is %d, but must be between 100 and %d", o.Reps, maxReps)
	case len(o.Thresholds) > 1000 || slices.ContainsFunc(o.Thresholds, notFinite):
		return Invalid("thresholds must be at most 1000 finite numbers")
	}
	for _, values := range o.LabBaselines {
		if len(values) != 1 && len(values) != 3 || slices.ContainsFunc(values, notFinite) || len(values) == 3 && values[0] == values[1] {
			return Invalid("a lab baseline is a random return, or a random return, a different solved return and a step count")
		}
	}
	_, groupErr := ParseKeys(o.GroupBy)
	_, taskErr := ParseKeys(o.TaskBy)
	_, baselinesErr := ParseBaselines(o.Baselines)
	return cmp.Or(groupErr, taskErr, baselinesErr)
}

// Stage returns the function that reports one stage.
func (p Progress) Stage(name string) func(done, total int64) {
	return func(done, total int64) {
		if p != nil {
			p(name, done, total)
		}
	}
}

// ScoringKey is a short text that differs wherever two views could score one run differently.
func (o Options) ScoringKey() string {
	return fmt.Sprint(cmp.Or(o.Score, "final"), " ", cmp.Or(o.Window, DefaultWindow), o.Budget, o.EpisodeMean, " ", o.Role, o.X, o.Y)
}

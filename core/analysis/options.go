package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/stats"
)

// Source is a file or folder to read.
type Source struct {
	FS   fs.FS
	Path string // the file or folder within FS; "" means all of it
	Name string // what the report calls it; "" names files by their paths within the folder
}

// Progress is told how far a stage of the work has come. It is called often, and only on the
// goroutine that started the work. The stage "reading" counts bytes.
type Progress func(stage string, done, total int64)

// LoadOptions says how files are read. The zero value suits a native program.
type LoadOptions struct {
	// MaxFileBytes refuses any larger log. The default is 8 GB.
	MaxFileBytes int64
	// Decimal is "point" or "comma". It settles numbers such as 1,234; by default each table's other numbers do.
	Decimal  string
	Progress Progress
	// Following is set for logs that are still being written. In a file that changed after it, a row waits for its newline.
	Following time.Time
	// Cache, if it is not nil, spares the reading of files whose name, size and time are what they were in its last use.
	Cache *Cache
}

// Cache keeps what was read from one set of files as it grows. Its zero value is empty, and it serves one [Load] at a time.
type Cache struct{ files logs.Cache }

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

	// LabBaselines replaces SLM Lab's baseline, by environment; the key "" stands for every environment.
	// A value is the random return, and for v2 and v3 optionally also the solved return and the standard step count.
	LabBaselines map[string][]float64 `json:"lab_baselines,omitempty"`

	Progress Progress `json:"-"`
}

// ErrOptions is matched by every error that is caused by options and not by the logs.
var ErrOptions = errors.New("invalid option")

const (
	defaultReps = 50_000
	maxReps     = 1_000_000
)

func optionError(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrOptions, fmt.Sprintf(format, args...))
}

func oneOf[T ~string](name string, value T, choices ...T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return optionError("%s is %q, but must be one of %q", name, value, choices)
}

// Validate reports what is wrong with the options, so that a caller can refuse them before reading any log.
func (o Options) Validate() error {
	if err := cmp.Or(
		oneOf("role", o.Role, "train", "eval"),
		oneOf("score", o.Score, "final", "best", "auc"),
		oneOf("normalize", o.Normalize, "minmax", "none"),
	); err != nil {
		return err
	}
	notFinite := func(v float64) bool { return !stats.Finite(v) }
	switch {
	case !(o.Window >= 0 && o.Window <= 1):
		return optionError("window is %g, but must be a share between 0 and 1", o.Window)
	case o.Budget < 0 || notFinite(o.Budget):
		return optionError("budget is %g, but must be a positive number", o.Budget)
	case o.EpisodeMean < 0:
		return optionError("the episode mean is over %d episodes, but must be over at least 1", o.EpisodeMean)
	case o.Reps != 0 && (o.Reps < 100 || o.Reps > maxReps):
		return optionError("reps is %d, but must be between 100 and %d", o.Reps, maxReps)
	case len(o.Thresholds) > 1000 || slices.ContainsFunc(o.Thresholds, notFinite):
		return optionError("thresholds must be at most 1000 finite numbers")
	}
	for _, values := range o.LabBaselines {
		if len(values) != 1 && len(values) != 3 || slices.ContainsFunc(values, notFinite) || len(values) == 3 && values[0] == values[1] {
			return optionError("a lab baseline is a random return, or a random return, a different solved return and a step count")
		}
	}
	_, groupErr := parseKeys(o.GroupBy)
	_, taskErr := parseKeys(o.TaskBy)
	_, baselinesErr := parseBaselines(o.Baselines)
	return cmp.Or(groupErr, taskErr, baselinesErr)
}

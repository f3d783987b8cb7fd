// Package report holds the parts of the JSON that `rollscope analyze --json` prints.
package report

import (
	"math"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/format/jsonnum"
)

// Number is a float64 whose non-finite values are the JSON strings "NaN", "Infinity" and "-Infinity".
type Number = jsonnum.Float

// NotANumber stands for a value that a run does not have.
var NotANumber = Number(math.NaN())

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

// Numbers converts values for JSON.
func Numbers(values []float64) []Number {
	return collect.Map(values, func(v float64) Number { return Number(v) })
}

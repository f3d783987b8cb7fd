// Package logs reads training logs of every supported format into one model of runs.
//
// [Read] lists the files, reads each into sheets by its content, and gathers the sheets into runs.
// A library is an entry in libraries, and a format one file that calls register; docs/reference/logs.md gives the rules.
package logs

import (
	"io/fs"
	"time"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// Source is a file or folder to read.
type Source struct {
	FS   fs.FS
	Path string // within FS
	Name string // what to call it; "" names files by their paths within the folder
}

// Options says how files are read.
type Options struct {
	MaxFileBytes int64
	Decimal      byte // the decimal mark, or 0 to find it in each table
	// Following is set for logs that are still being written. In a file that changed after it, a row waits for its newline.
	Following time.Time
	Progress  func(done, total int64)
	// Cache, if it is not nil, supplies the files that have not changed since it was last used.
	Cache *Cache
}

// Drop is everything that was read from some sources.
type Drop struct {
	Files []File
	Runs  []*Run
	Labs  []*Lab
	// Packs holds what each pack among the files says of itself.
	Packs []PackNote
}

// Status is what became of a file.
type Status string

// The statuses of a file.
const (
	Whole    Status = "read"
	CutShort Status = "cut short"
	Skipped  Status = "skipped" // it might have been a log
	Ignored  Status = "ignored" // it is other output of a run
)

// File is the account of one file.
type File struct {
	Name     string
	Status   Status
	Format   string
	Reason   string // why it was skipped or ignored
	Problems []table.Problem
}

// Identity is what a run's files and their names say about it.
type Identity struct {
	Algorithm string
	Task      string
	Seed      *int64
	// Label is the run's name without its seed, task, times and ids.
	Label string
}

// Run is one training with its own seed.
type Run struct {
	Identity
	Name   string
	Folder string
	Sheets []*Sheet // the one to prefer comes first
	// Settings holds what was saved with the run, nested keys joined by dots.
	Settings map[string]any
	// Configuration holds, as text, the settings that could change the result. It is empty where the
	// settings are too few to tell configurations apart, and Label then does so.
	Configuration map[string]string
	// Cells holds the columns of a long table that have one value in all of the run's rows.
	Cells map[string]string
	// Guesses holds what was settled about the run by a loose match.
	Guesses []Guess
	// Packed is set for a run that comes from a pack.
	Packed *Packed
}

// Sheet is one table of a run, with every numeric column.
type Sheet struct {
	*table.Table
	File   string
	Format string
	Curves []Curve // the returns found in it, evaluation first
	Where  string  // which rows of a table with a metric column these are
	// Final marks one row of a table of final scores.
	Final bool
	// Ranges holds, for each column that is already a mean over runs, their minimum and maximum.
	Ranges map[*table.Column][2]*table.Column
	// Doubt says why the curves may be the wrong ones or, where there is none, what to do about it.
	Doubt string
	// Unit is set in a sheet of a reduced pack, whose first column is the x of its second.
	Unit string

	format      *format
	library     *library          // whose returns it has
	stepMetrics map[string]string // the x that the program chose for each metric
	role        Role              // what the file's name or folder says
	part        part
	home        string // the folder whose files it continues, if not its own
	fromJSON    bool
	start       float64 // of a monitor file: t_start
}

// part is what a file says about one of the runs in it.
type part struct {
	Identity
	name     string            // "" where the whole file is one run
	labelled bool              // Label comes from a column, and the file's name adds nothing to it
	split    map[string]string // the columns, beyond the usual keys, that tell the file's runs apart
	repeats  string            // the column by whose repeated values it was found
	cells    map[string]string
}

// Role says whether returns come from training or from evaluation.
type Role string

// The roles of a curve.
const (
	Train   Role = "train"
	Eval    Role = "eval"
	Unknown Role = "unknown"
)

// Kind says what one point of a curve is.
type Kind int

// The kinds of point.
const (
	Unstated Kind = iota
	Episode       // the return of one episode
	Lagging       // the mean of the last 100 episodes or so
	Batch         // the mean of the episodes since the last point
)

// The units of x.
const (
	Steps      = "environment steps"
	frames     = "frames"
	Episodes   = "episodes"
	Iterations = "iterations"
	calls      = "logging calls"
	Seconds    = "seconds"
	rowNumbers = "rows"

	vectorSteps        = "vector environment steps"
	evaluationSteps    = "evaluation steps"
	evaluationEpisodes = "evaluation episodes"
)

// Curve is a pair of columns to draw and score.
type Curve struct {
	X, Y          *table.Column
	Unit          string // of X
	Role          Role
	Kind          Kind
	LowerIsBetter bool
	// Assumed is set where X counts steps, and nothing says that they are the environment's.
	Assumed bool
}

// UnitName returns what to call the unit of X.
func (c Curve) UnitName() string {
	if c.Assumed && c.Unit == Steps {
		return "steps"
	}
	return c.Unit
}

// FollowsTraining reports whether x says how far training has come, and does not just count evaluations.
func (c Curve) FollowsTraining() bool {
	return c.Unit != evaluationSteps && c.Unit != evaluationEpisodes
}

// Package view holds everything that a user can choose about some logs, and reads and checks a saved view.
package view

import (
	"github.com/rollscope/rollscope/core/chart"
)

const (
	viewVersion  = 2
	maxViewBytes = 4 << 20
)

// Names in brackets stand for what was detected in each run, whatever its own column is called.
const (
	Return        = "(return)"
	StepsAxis     = "(steps)"
	EpisodesAxis  = "(episodes)"
	IterationAxis = "(iterations)"
	TimeAxis      = "(time)"
)

// Unless a view says otherwise, curves of at least FewestSmoothed points are smoothed with this weight.
const (
	DefaultSmoothing = 0.6
	FewestSmoothed   = 200
)

// View holds everything that a user chose about some logs. Its JSON is the saved view, and leaves out
// defaults. The zero value is the first chart. docs/reference/views.md describes each field.
//
// Runs are named as in analysis.RunList, and groups by their keys. A name that matches nothing is passed over.
type View struct {
	// Version is always written, and is taken to be this release's if it is left out.
	Version int     `json:"version,omitempty"`
	Section Section `json:"section,omitempty"`

	// Options choose the return's columns, the groups that colours stand for, the tasks and the scoring.
	Options
	Decimal     string       `json:"decimal,omitempty"` // for LoadOptions
	Corrections []Correction `json:"corrections,omitempty"`
	// ColumnAliases and TaskAliases map a name as logged to the name under which it is shown and pooled.
	// A column whose alias is "(return)" becomes the return.
	ColumnAliases map[string]string `json:"column_aliases,omitempty"`
	TaskAliases   map[string]string `json:"task_aliases,omitempty"`
	// Joined lists the parts of each pre-empted run, in order. The whole takes the name of the first.
	Joined [][]string `json:"joined,omitempty"`

	// Filter is a regular expression for a run's name, group or task, or if it holds "=" a setting as name=value. Case does not matter.
	Filter string `json:"filter,omitempty"`
	// Brushes narrow a sweep's trials further, and with them the runs. They are keyed by setting, or by "(score)".
	Brushes map[string]Brush `json:"brushes,omitempty"`
	Naming
	// Sort is the column of the run list, with "-" before it for falling order. Only the page reads it.
	Sort string `json:"sort,omitempty"`

	// DashBy and PanelBy divide the groups further, and are written like GroupBy. Each task has its own panels,
	// unless GroupBy or DashBy holds "task".
	DashBy  []string `json:"dash_by,omitempty"`
	PanelBy []string `json:"panel_by,omitempty"`

	// Metrics are drawn after the Pinned. With neither, the "(return)" is.
	Metrics      []string `json:"metrics,omitempty"`
	Pinned       []string `json:"pinned,omitempty"`
	MetricFilter string   `json:"metric_filter,omitempty"` // only the page reads it
	// Axis is "(steps)" (the default), "(episodes)", "(iterations)", "(time)" or any metric.
	Axis    string           `json:"axis,omitempty"`
	XScale  Scale            `json:"x_scale,omitzero"`
	YScales map[string]Scale `json:"y_scales,omitempty"` // by a figure's ID, or else by metric
	// Zoom is the lowest and highest x of every panel of curves, in place of the limits of XScale.
	Zoom []float64 `json:"zoom,omitempty"`
	// ClipOutliers fits each y axis to the bulk of its values, and marks the rest at its edge.
	ClipOutliers bool `json:"clip_outliers,omitempty"`
	// Smoothing is TensorBoard's weight: by default 0.6 for curves of 200 points or more, and 0 for others.
	// SmoothWindow, in units of x, replaces it by a centred mean.
	Smoothing    *float64 `json:"smoothing,omitempty"`
	SmoothWindow float64  `json:"smooth_window,omitempty"`
	// Center is "mean" (the default), "median" or "iqm".
	Center string `json:"center,omitempty"`
	// Band is "interval" (the default), "deviation", "quartiles", "range" or "none".
	Band string `json:"band,omitempty"`
	// Members draws each run behind its group, and NoRaw leaves out the unsmoothed line.
	Members    bool        `json:"members,omitempty"`
	NoRaw      bool        `json:"no_raw,omitempty"`
	References []Reference `json:"references,omitempty"`

	Lab LabChoice `json:"lab,omitzero"`

	// Titles is keyed by the ID of a grid, figure or table. A grid's axis titles go to all of its figures.
	Titles map[string]Titles `json:"titles,omitempty"`
	// Grids is keyed by the ID of a grid.
	Grids  map[string]GridLayout `json:"grids,omitempty"`
	Export chart.Layout          `json:"export,omitzero"`
}

// Section is a part of the results.
type Section string

// The sections. A view that names none opens at the curves.
const (
	CurvesSection  Section = "curves"
	CompareSection Section = "compare"
	SweepSection   Section = "sweep"
	LabSection     Section = "lab"
	ImportSection  Section = "import"
)

// Naming holds the choices of a view that name runs and groups.
type Naming struct {
	// Only and OnlyGroups, unless both are empty, list what is ticked. Hidden and HiddenGroups list what is not, and win.
	Only         []string `json:"only,omitempty"`
	OnlyGroups   []string `json:"only_groups,omitempty"`
	Hidden       []string `json:"hidden,omitempty"`
	HiddenGroups []string `json:"hidden_groups,omitempty"`
	// Excluded maps a run to the reason, which may be "". Unlike the hidden, these are listed with every result.
	Excluded map[string]string `json:"excluded,omitempty"`
	RunNames map[string]string `json:"run_names,omitempty"`

	// Names renames groups. Groups of one name are one group.
	Names map[string]string `json:"names,omitempty"`
	// Order lists the groups that come first.
	Order  []string         `json:"order,omitempty"`
	Styles map[string]Style `json:"styles,omitempty"`
	// Versus is the group to which the probability of improvement is drawn. By default every pair is.
	Versus string `json:"versus,omitempty"`
	// Anchors maps a detected group to one of its runs, by which it is found when more runs change its key.
	Anchors map[string]string `json:"anchors,omitempty"`
}

// Correction replaces what was guessed about some runs. A later one wins.
type Correction struct {
	// Runs and Format say which runs are meant. Either may be empty, for any.
	Runs   []string `json:"runs,omitempty"`
	Format string   `json:"format,omitempty"`

	X     string `json:"x,omitempty"`
	Y     string `json:"y,omitempty"`
	Task  string `json:"task,omitempty"`
	Group string `json:"group,omitempty"`
	Seed  *int64 `json:"seed,omitempty"`
}

// Style is how a group is drawn.
type Style struct {
	Color string `json:"color"`          // as #RRGGBB
	Dash  int    `json:"dash,omitempty"` // 0 solid, 1 dashed, 2 dotted
}

// Scale is the kind of an axis, and the limits that were typed for it.
type Scale struct {
	Log bool     `json:"log,omitempty"`
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
}

// Reference is a labelled line on the panels of a metric.
type Reference struct {
	Label    string  `json:"label,omitempty"`
	At       float64 `json:"at"`
	Vertical bool    `json:"vertical,omitempty"` // At is an x
	Metric   string  `json:"metric,omitempty"`   // by default the return, or for a vertical line every metric
	Task     string  `json:"task,omitempty"`     // by default every task
}

// LabChoice opens an SLM Lab experiment, one of its trials, or one of that trial's sessions.
type LabChoice struct {
	Experiment string `json:"experiment,omitempty"` // by default the first
	Trial      *int   `json:"trial,omitempty"`
	Session    *int   `json:"session,omitempty"`
	// Kind is "train", "eval" or "ckpt-eval". By default it is the kind by which the trial is ranked.
	Kind string `json:"kind,omitempty"`
	// Metric is what the searched settings are drawn against. By default it is the one that ranks the trials.
	Metric string `json:"metric,omitempty"`
}

// Titles replaces the texts that are not nil.
type Titles struct {
	Title *string `json:"title,omitempty"`
	X     *string `json:"x,omitempty"`
	Y     *string `json:"y,omitempty"`
}

// GridLayout arranges the panels of a grid, which are named by their IDs.
type GridLayout struct {
	Columns int      `json:"columns,omitempty"`
	Order   []string `json:"order,omitempty"` // those that come first
	Hidden  []string `json:"hidden,omitempty"`
}

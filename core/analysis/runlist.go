package analysis

// RunList is what there is to choose from in some logs, as a view arranges them. It does not depend on
// the view's filter, selection, exclusions or axes.
type RunList struct {
	Import   Import    `json:"import"`
	Warnings []Warning `json:"warnings"`
	// Reduced, if set, says in a sentence that the logs are a reduced copy.
	Reduced string `json:"reduced,omitempty"`
	// View is the one that came with the logs, if they are a [Pack].
	View *View `json:"view,omitempty"`

	Runs   []RunRow   `json:"runs"`   // in natural order
	Groups []GroupRow `json:"groups"` // in the view's order
	Tasks  []string   `json:"tasks"`  // as logged, before any alias
	// Styles holds those that were just given out. Storing them in the view keeps them when more runs come.
	Styles map[string]Style `json:"styles"`
	// Smoothing is the weight that the longest return gets where the view sets none.
	Smoothing float64 `json:"smoothing"`
	// Settings names those that differ between runs, the most telling first.
	Settings []string `json:"settings"`
	// Metrics has the return first, and then the rest in natural order. Axes has the detected ones; any metric is an axis too.
	Metrics []Choice `json:"metrics"`
	Axes    []Choice `json:"axes"`
	// Keys suggests entries for GroupBy, DashBy, PanelBy and TaskBy.
	Keys []Choice `json:"keys"`
	// Formats lists each kind of log with the columns that were taken for its return, so that they can be corrected.
	Formats []FormatRow `json:"formats"`
	// Joinable suggests entries for View.Joined: runs of one seed, of which each starts where the last one ends.
	Joinable [][]string `json:"joinable"`
	Labs     []LabRow   `json:"labs"`
}

// RunRow is one run.
type RunRow struct {
	Name   string `json:"name"`  // what a view calls it
	Label  string `json:"label"` // what to show: its new name, or Name without the folders that all share
	Group  string `json:"group"` // the key
	Task   string `json:"task,omitempty"`
	Seed   *int64 `json:"seed,omitempty"`
	Format string `json:"format"`
	// Status is "read", "cut short" (a file was read in part), "diverged" (its last values are not finite), "ended early" (it has no score) or "no return".
	Status string   `json:"status"`
	Parts  []string `json:"parts,omitempty"` // of a joined run
	Points int      `json:"points"`
	LastX  Number   `json:"last_x"`
	// Values is beside RunList.Settings, with "" where the run lacks one.
	Values []string `json:"values"`
}

// GroupRow is one group.
type GroupRow struct {
	Key  string `json:"key"`  // of View.Names and View.Order
	Name string `json:"name"` // after renaming
	// StyleKey is the key of View.Styles. Groups that differ only in dash or panel share it.
	StyleKey string `json:"style_key"`
	Style
	Runs int `json:"runs"`
}

// Choice is a metric, an axis or a key to group by.
type Choice struct {
	ID    string `json:"id"` // what a view calls it
	Label string `json:"label"`
	Runs  int    `json:"runs"` // how many have it
	// Columns names the logged columns that an alias has put under a metric.
	Columns []string `json:"columns,omitempty"`
}

// FormatRow is the runs of one format that use the same columns. X and Y are "" where no return was found.
type FormatRow struct {
	Format  string   `json:"format"`
	X       string   `json:"x"`
	Y       string   `json:"y"`
	Runs    []int    `json:"runs"` // indices into RunList.Runs
	Columns []string `json:"columns"`
}

// LabRow is one SLM Lab experiment.
type LabRow struct {
	ID         string          `json:"id"` // for LabChoice.Experiment
	Name       string          `json:"name"`
	Generation string          `json:"generation"`
	Metrics    []string        `json:"metrics"` // for LabChoice.Metric
	Sessions   []LabSessionRow `json:"sessions"`
}

// LabSessionRow is one session of an experiment.
type LabSessionRow struct {
	Trial   int      `json:"trial"`
	Session int      `json:"session"`
	Kinds   []string `json:"kinds"`
	Runs    []int    `json:"runs"` // indices into RunList.Runs, one for each body
}

// Selection holds indices into RunList.Runs.
type Selection struct {
	Total   int   `json:"-"`
	Matched []int `json:"matched"` // those that pass the filter
	Used    []int `json:"used"`    // those of them that are ticked and not excluded
	// Renamed, if it is set, replaces the view's fields that name runs or groups: it has each under its present name.
	Renamed *Naming `json:"renamed,omitempty"`
}
